#include "sim/asks.h"

#include <string.h>

bool bl_asks_set(bl_asks *asks, bl_name id, const bl_ask *ask, bl_error *error)
{
    if (!bl_vec_reserve(&asks->by_job, (size_t)id + 1, error))
        return false;
    while (asks->by_job.count <= id)
        asks->by_job.items[asks->by_job.count++] = 0;
    return bl_names_intern(&asks->distinct, (const char *)ask, sizeof *ask, &asks->by_job.items[id],
                           error);
}

bl_ask bl_asks_get(const bl_asks *asks, bl_name id)
{
    bl_ask ask = {0};
    if (id < asks->by_job.count && asks->by_job.items[id])
        memcpy(&ask, bl_names_text(&asks->distinct, asks->by_job.items[id]), sizeof ask);
    return ask;
}

void bl_asks_free(bl_asks *asks)
{
    bl_names_free(&asks->distinct);
    free(asks->by_job.items);
    *asks = (bl_asks){0};
}
