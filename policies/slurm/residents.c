#include "policies/slurm/residents.h"

#include <string.h>

enum {
    FEW = 16
};

void bl_residents_free(bl_residents *self)
{
    for (size_t i = 0; i < self->all.count; i++)
        free(self->all.items[i]);
    free(self->all.items);
}

static void forget_gone(bl_residents *self)
{
    size_t kept = 0, in_order = 0;
    for (size_t i = 0; i < self->all.count; i++) {
        bl_resident *resident = self->all.items[i];
        if (resident->job) {
            self->all.items[kept++] = resident;
            in_order += i < self->in_order;
        } else {
            free(resident);
        }
    }
    self->all.count = kept;
    self->in_order = in_order;
    self->gone = 0;
}

bl_resident *bl_residents_add(bl_residents *self, const bl_resident *described,
                              const bl_parcels *parcels, bl_error *error)
{
    if (self->gone > self->all.count / 2)
        forget_gone(self);
    size_t count = parcels ? parcels->count : 0;
    bl_resident *resident = bl_alloc(1, sizeof *resident + count * sizeof(bl_parcel), error);
    if (!resident || !bl_vec_push(&self->all, resident, error)) {
        free(resident);
        return NULL;
    }
    *resident = *described;
    for (size_t i = 0; i < count; i++) {
        resident->parcels[resident->parcel_count++] = parcels->items[i];
        resident->nodes += parcels->items[i].count;
    }
    self->version++;
    self->nodes += (size_t)resident->nodes;
    self->owners += resident->keeps_out_other_users;
    *bl_view_note(resident->job) = resident;
    return resident;
}

void bl_residents_remove(bl_residents *self, bl_resident *resident)
{
    resident->job = NULL;
    self->gone++;
    self->version++;
    self->nodes -= (size_t)resident->nodes;
    self->owners -= resident->keeps_out_other_users;
    self->suspended -= resident->is_suspended;
    self->doomed -= resident->doomed_at != BL_NEVER;
}

void bl_residents_move_end(bl_residents *self, bl_resident *resident, bl_time end)
{
    self->in_order = end == resident->end ? self->in_order : 0;
    self->version += end != resident->end;
    resident->end = end;
}

static int by_end(const void *left, const void *right)
{
    return BL_COMPARE((*(bl_resident *const *)left)->end, (*(bl_resident *const *)right)->end);
}

/* A job that outlives its plan gets a later end, which the engine counts as a disturbance. */
static void follow_the_engine(bl_residents *self)
{
    for (size_t i = 0; i < self->all.count; i++) {
        bl_resident *resident = self->all.items[i];
        if (!resident->is_suspended && !bl_view_is_over(resident->job))
            bl_residents_move_end(
                self, resident,
                BL_MIN(resident->job->start + resident->job->planned, resident->doomed_at));
    }
}

const bl_resident_list *bl_residents_by_end(bl_residents *self, const bl_view *view)
{
    if (self->gone > 0)
        forget_gone(self);
    if (self->disturbances != bl_view_disturbances(view))
        follow_the_engine(self);
    self->disturbances = bl_view_disturbances(view);
    bl_resident **all = self->all.items;
    if (self->all.count - self->in_order > FEW) {
        bl_sort(all, self->all.count, sizeof(bl_resident *), by_end);
        self->in_order = self->all.count;
    }
    for (; self->in_order < self->all.count; self->in_order++) {
        bl_resident *unsorted = all[self->in_order];
        size_t at = self->in_order;
        for (; at > 0 && all[at - 1]->end > unsorted->end; at--)
            all[at] = all[at - 1];
        all[at] = unsorted;
    }
    return &self->all;
}
