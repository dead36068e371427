#include "policies/slurm/nodes/calendar.h"

#include <string.h>

static int by_start(const void *left, const void *right)
{
    return BL_COMPARE((*(const bl_outage *const *)left)->start,
                      (*(const bl_outage *const *)right)->start);
}

static bool list_outages(bl_outage_list *list, const bl_machine *machine, bool announced,
                         bl_error *error)
{
    if (!(list->items = bl_alloc(machine->outages.count, sizeof(bl_outage *), error)))
        return false;
    for (size_t i = 0; i < machine->outages.count; i++)
        if ((machine->outages.items[i].onset == BL_ANNOUNCED) == announced)
            list->items[list->count++] = &machine->outages.items[i];
    bl_sort(list->items, list->count, sizeof(bl_outage *), by_start);
    return true;
}

bool bl_calendar_init(bl_calendar *self, const bl_surroundings *site, bl_error *error)
{
    const bl_machine *machine = site->machine;
    *self = (bl_calendar){.site = *site,
                          .up = bl_alloc(bl_bits_words(machine->nodes), sizeof(bl_bits), error)};
    for (size_t i = 0; i < machine->outages.count; i++)
        self->has_names |= machine->outages.items[i].name != NULL;
    return self->up && list_outages(&self->announced, machine, true, error) &&
           list_outages(&self->sudden, machine, false, error);
}

void bl_calendar_free(bl_calendar *self)
{
    free(self->announced.items);
    free(self->sudden.items);
    free(self->up);
}

static void advance_list(bl_outage_list *list, bl_time now)
{
    while (list->begun < list->count && list->items[list->begun]->start <= now)
        list->begun++;
    for (size_t i = list->first; i < list->begun; i++)
        if (list->items[i]->end <= now) {
            const bl_outage *over = list->items[i];
            list->items[i] = list->items[list->first];
            list->items[list->first++] = over;
        }
}

void bl_calendar_advance(bl_calendar *self, bl_time now)
{
    int32_t nodes = self->site.machine->nodes;
    advance_list(&self->announced, now);
    advance_list(&self->sudden, now);
    bl_bits_put_range(self->up, 0, nodes, true);
    for (size_t i = self->sudden.first; i < self->sudden.begun; i++)
        bl_bits_put_range(self->up, self->sudden.items[i]->first, self->sudden.items[i]->count,
                          false);
    for (int32_t node = 0; self->site.failed_until && node < nodes; node++)
        if (self->site.failed_until[node] > now)
            bl_bits_put(self->up, node, false);
}

bl_time bl_calendar_next_opening(const bl_calendar *self)
{
    for (size_t i = self->announced.begun; self->has_names && i < self->announced.count; i++)
        if (self->announced.items[i]->name)
            return self->announced.items[i]->start;
    return BL_NEVER;
}

static bool is_asked_for(const bl_outage *outage, const bl_kind *kind)
{
    return outage->name && strcmp(outage->name, kind->claimant.reservation) == 0;
}

bool bl_calendar_confines(const bl_calendar *self, const bl_kind *kind)
{
    for (size_t i = 0; *kind->claimant.reservation && i < self->announced.count; i++)
        if (is_asked_for(self->announced.items[i], kind))
            return !self->announced.items[i]->is_flexible;
    return false;
}

/* Those that have begun are in no order, but all of them start before any time that is asked
 * about. So each of these loops can end at the first outage that starts too late. */

bl_time bl_calendar_opening(const bl_calendar *self, const bl_kind *kind, bl_time from,
                            bl_bits *nodes)
{
    const bl_outage_list *list = &self->announced;
    bl_time opening = BL_NEVER;
    if (nodes)
        bl_bits_put_range(nodes, 0, self->site.machine->nodes, false);
    for (size_t i = list->first; i < list->count && list->items[i]->start <= opening; i++) {
        const bl_outage *outage = list->items[i];
        if (outage->end <= from || !is_asked_for(outage, kind))
            continue;
        opening = BL_MAX(from, outage->start);
        if (nodes)
            bl_bits_put_range(nodes, outage->first, outage->count, true);
    }
    return opening;
}

bl_time bl_calendar_closing(const bl_calendar *self, const bl_kind *kind)
{
    for (size_t i = self->announced.first; i < self->announced.begun; i++)
        if (is_asked_for(self->announced.items[i], kind))
            return self->announced.items[i]->end;
    return 0;
}

bool bl_calendar_keep_off(const bl_calendar *self, const bl_kind *kind, bl_time start, bl_time end,
                          bl_bits *nodes, bl_time *next)
{
    const bl_outage_list *list = &self->announced;
    bool overlaps = false;
    size_t i = list->first;
    for (; i < list->count && list->items[i]->start < end; i++) {
        const bl_outage *outage = list->items[i];
        /* A magnetic reservation is only for the entries that it has drawn. */
        if (outage->end <= start ||
            (outage->name ? is_asked_for(outage, kind) : bl_outage_admits(outage, &kind->claimant)))
            continue;
        bl_bits_put_range(nodes, outage->first, outage->count, false);
        overlaps = true;
    }
    *next = i < list->count ? list->items[i]->start : BL_NEVER;
    return overlaps;
}

bl_time bl_calendar_next_end(const bl_calendar *self, bl_time time)
{
    const bl_outage_list *list = &self->announced;
    bl_time next = BL_NEVER;
    for (size_t i = list->first; i < list->count && list->items[i]->start < next; i++)
        if (list->items[i]->end > time)
            next = BL_MIN(next, list->items[i]->end);
    return next;
}
