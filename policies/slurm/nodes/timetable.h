/* The backfill loop's plan: its window cut into slices of time, each with the nodes that no waiting
 * job has reserved then. Running jobs are not in it, and a reservation takes whole nodes.
 *
 *     slice      [0, 60)    [60, 90)    [90, end of the window)
 *     nodes      0-3        none        0-2                         after two reservations
 *
 * If licences are planned, each slice also counts those that are left. */
#ifndef BL_POLICIES_SLURM_NODES_TIMETABLE_H
#define BL_POLICIES_SLURM_NODES_TIMETABLE_H

#include "base/bits.h"
#include "sim/machine.h"

typedef struct bl_time_slice {
    bl_time begin;
    size_t row; /* where its words are in `rows` */
} bl_time_slice;

/* Start with all zeros. */
typedef struct bl_timetable {
    size_t node_words, row_words; /* a row has a set of nodes, and then a count for each extra */
    bl_time end;
    BL_VEC(bl_time_slice) slices;
    BL_VEC(bl_bits) rows;
    int64_t records; /* all the slices ever made, which is what Slurm limits */
} bl_timetable;

/* Starts afresh with one slice, which has the nodes and, if they are planned, all licences. */
bool bl_timetable_begin(bl_timetable *table, const bl_machine *machine, bool plans_licences,
                        const bl_bits *nodes, bl_time begin, bl_time end, bl_error *error);
void bl_timetable_free(bl_timetable *table);

/* What the slices that a job would touch leave for it. */
typedef struct bl_gap {
    bool lacks_licences;
    bl_time better_from; /* the next time at which it would have something more, or BL_NEVER */
    bl_time next_slice;  /* the beginning of the first that it does not touch, or BL_NEVER */
} bl_gap;

/* Keeps in `nodes` those of `wanted` that are unreserved from `start` up to and including `end`. */
bl_gap bl_timetable_narrow(const bl_timetable *table, const bl_bits *wanted, bl_extra_list licences,
                           bl_time start, bl_time end, bl_bits *nodes);

/* What a job would keep from others over [start, end). */
typedef struct bl_planned_use {
    bl_time start, end;
    const bl_parcel *parcels;
    size_t parcel_count;
    bl_extra_list licences;
} bl_planned_use;

bool bl_timetable_clashes(const bl_timetable *table, const bl_planned_use *booking);
bool bl_timetable_book(bl_timetable *table, const bl_planned_use *booking, bl_error *error);

#endif
