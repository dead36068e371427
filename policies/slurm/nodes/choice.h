/* The state of the planner for a cluster, and what both loops do to find a job's nodes. */
#ifndef BL_POLICIES_SLURM_NODES_CHOICE_H
#define BL_POLICIES_SLURM_NODES_CHOICE_H

#include "policies/slurm/nodes/answers.h"
#include "policies/slurm/nodes/calendar.h"
#include "policies/slurm/nodes/fitting.h"
#include "policies/slurm/nodes/timetable.h"

/* The power that backfill has reserved for a job. It is in the engine's plan until the pass ends.
 */
typedef struct bl_power_booking {
    bl_shape shape;
    bl_time start, end;
} bl_power_booking;

typedef struct bl_nodes {
    bl_slurm_planner base;
    bl_slurm *slurm;
    bl_calendar calendar;
    bl_fitting fitting;
    BL_VEC(bl_power_booking) power_bookings;
    bl_timetable timetable;
    bl_answers answers;
    bl_answer personal; /* for a job that cannot share one */
    bool is_planning, has_begun, is_watched;
    bool was_late; /* some estimate of this pass has come out beyond the window */
    bl_time next_opening;

    /* Sets of nodes, each of `words`. */
    size_t words;
    bl_bits *open;    /* up, and in this pass not blocked */
    bl_bits *wanted;  /* by the job in question, at the time in question */
    bl_bits *allowed; /* those of them that it may be given */
    bl_bits *slow;    /* see note_slow_nodes */
    const bl_request *preemptor;
    bl_time preempted_at;
} bl_nodes;

static inline const bl_kind *bl_nodes_kind_of(const bl_nodes *self, const bl_shape *shape)
{
    return bl_view_kind(self->slurm->view, shape->kind);
}

static inline int32_t bl_nodes_count(const bl_nodes *self, const bl_bits *set)
{
    return bl_bits_count_range(set, 0, self->slurm->site.machine->nodes);
}

/* Puts all nodes of the groups into the set, or takes them out. */
void bl_nodes_put_groups(const bl_nodes *self, const uint32_t *groups, size_t count, bl_bits *set,
                         bool is_in);

/* Sets `wanted` to the nodes that the job in question could use at some time from `from`, and
 * returns the first such time. */
bl_time bl_nodes_want_own_nodes(bl_nodes *self, bl_time from);

/* Since 26.05 a job is not drawn into a reservation that it would outlast. */
bool bl_nodes_would_outlast_magnet(const bl_nodes *self, const bl_slurm_try *attempt);

/* Takes out the nodes that the job may not share with the users who are on them. */
void bl_nodes_keep_off_other_users(bl_nodes *self, const bl_request *job, bl_bits *nodes);

/* For a job that has just preempted others: whether it fits on the allowed nodes that come free
 * first. */
bool bl_nodes_fits_before_all_victims_are_gone(bl_nodes *self, const bl_request *job);

/* BL_PASSED_OVER if no victims on the allowed nodes would make room. */
bl_verdict bl_nodes_start_by_preempting(bl_nodes *self, const bl_slurm_try *attempt);

#endif
