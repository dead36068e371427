/* The state of the `slurm` policy, and the few things that all its parts do to it. */
#ifndef BL_POLICIES_SLURM_STATE_H
#define BL_POLICIES_SLURM_STATE_H

#include "policies/slurm/planner.h"

/* A group's counts, which start afresh with each pass. */
typedef struct bl_pass_count {
    uint64_t pass;
    int64_t tried, reserved;
    bool closed;
} bl_pass_count;

typedef struct bl_slurm {
    const bl_slurm_config *config;
    bl_slurm_rules rules;
    bl_view *view;
    bl_surroundings site;
    bl_time now;

    bl_books *books;
    bool period_has_ended; /* since the last pass */
    bl_slurm_planner *planner;
    BL_VEC(const bl_request *) newcomers; /* they have arrived but are not queued; some are NULL */
    bl_time last_submission;
    BL_VEC(const bl_outage *) magnets; /* the last outage of each magnetic reservation */
    BL_VEC(bl_entry) new_entries;
    bl_slurm_queue queue;
    bl_residents residents;
    uint64_t departures;
    int64_t *in_use; /* by the machine's extras; only those that are machine-wide are counted */

    /* A loop on a timer is skipped until it is "due", since a pass would come out as the last. */
    bl_time main_due, backfill_due;
    bl_time event_pass, last_event_pass; /* the first is BL_NEVER unless one is expected */
    bl_time last_full_pass, last_backfill;

    uint64_t pass;
    bl_names group_keys;
    BL_VEC(bl_pass_count) counts;
    bl_entries reordered;
    bl_resident_list victims;

    /* The first failure waits here until the hook that met it returns. */
    bool failed;
    bl_error error;
} bl_slurm;

/* Remembers a failure of a call that was given `&slurm->error`, and returns `ok`. */
static inline bool bl_slurm_check(bl_slurm *slurm, bool ok)
{
    slurm->failed |= !ok;
    return ok;
}

/* From `time` on, a pass of either loop may come out differently. */
static inline void bl_slurm_expect_change(bl_slurm *slurm, bl_time time)
{
    slurm->main_due = BL_MIN(slurm->main_due, time);
    slurm->backfill_due = BL_MIN(slurm->backfill_due, time);
}

/* When the loops first see a job that has arrived. */
bl_time bl_slurm_noticed_at(const bl_slurm *slurm, const bl_request *job);

static inline const bl_queue *bl_slurm_partition(const bl_slurm *slurm, const bl_entry *entry)
{
    return &slurm->site.queues[entry->standing.queue];
}

/* Starts the attempt's job, on the parcels unless they are NULL, if limits allow that. */
bl_verdict bl_slurm_start(bl_slurm *slurm, const bl_slurm_try *attempt, const bl_parcels *parcels);

/* Whether a limit forbids the attempt's job these parcels, which may be NULL. */
bool bl_slurm_forbids(bl_slurm *slurm, const bl_slurm_try *attempt, const bl_parcels *parcels);

/* Takes note of a job that has come onto the machine, or is leaving it. */
void bl_slurm_settle(bl_slurm *slurm, const bl_request *job, uint32_t priority,
                     const bl_parcels *parcels);
void bl_slurm_unsettle(bl_slurm *slurm, const bl_request *job);

/* Turns away all the jobs of a batch, during a pass. */
void bl_slurm_refuse(bl_slurm *slurm, bl_slurm_batch *batch, const char *reason);

/* When the power cap first has room for the job. */
static inline bl_time bl_slurm_power_from(const bl_slurm *slurm, const bl_slurm_try *attempt)
{
    return bl_view_power_from(slurm->view, &attempt->entry->shape, attempt->job->planned,
                              slurm->now);
}

/* Whether a machine-wide resource that the entry needs is short at present. */
bool bl_slurm_lacks_licences(const bl_slurm *slurm, const bl_entry *entry);

#endif
