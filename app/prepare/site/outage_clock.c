#include "app/prepare/site/outage_clock.h"

#include <math.h>

#define OUTAGES_MAX 100000

static bool copy_text(char **copy, const char *text, bl_error *error)
{
    return !text || !*text || (*copy = bl_strdup(text, error));
}

bl_time bl_outage_shift(const bl_outage_clock *clock, bl_time time)
{
    return llround(bl_seconds(time - clock->first_submit) * (clock->arrival_scale - 1)) * BL_SECOND;
}

bool bl_add_outages(bl_machine *machine, bl_outage outage, const bl_node_spans *spans,
                    const bl_outage_clock *clock, bl_error *error)
{
    bl_outage bare = outage;
    bare.account = bare.queue = bare.name = bare.user = NULL;
    bare.start += bl_outage_shift(clock, outage.start);
    bare.end += bl_outage_shift(clock, outage.start);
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
