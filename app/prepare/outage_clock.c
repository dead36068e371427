#include "app/prepare/outage_clock.h"

#include <math.h>

#define OUTAGES_MAX 100000

static bool copy_text(char **copy, const char *text, bl_error *error)
{
    return !text || !*text || (*copy = bl_strdup(text, error));
}

bool bl_add_outages(bl_machine *machine, bl_outage outage, const bl_node_spans *spans,
                    const bl_outage_clock *clock, bl_error *error)
{
    double moved = bl_seconds(outage.start - clock->first_submit) * (clock->arrival_scale - 1);
    bl_outage bare = outage;
    bare.account = bare.queue = bare.name = bare.user = NULL;
    bare.start += llround(moved) * BL_SECOND;
    bare.end += llround(moved) * BL_SECOND;
    for (size_t i = 0; i < spans->count; i++) {
        if (machine->outages.count == OUTAGES_MAX)
            return bl_fail(error, "there are too many outages; the limit is %d", OUTAGES_MAX);
        bare.first = spans->items[i].first;
        bare.count = spans->items[i].count;
        if (!bl_vec_push(&machine->outages, bare, error))
            return false;
        bl_outage *added = &machine->outages.items[machine->outages.count - 1];
        if (!copy_text(&added->account, outage.account, error) ||
            !copy_text(&added->user, outage.user, error) ||
            !copy_text(&added->queue, outage.queue, error) ||
            !copy_text(&added->name, outage.name, error))
            return false;
    }
    return true;
}
