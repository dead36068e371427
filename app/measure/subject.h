/* What is measured: the jobs, the machine and the terms on which they are scored. It is all that
 * measuring, charts and the files of a run know about how a scenario was prepared. */
#ifndef BL_APP_MEASURE_SUBJECT_H
#define BL_APP_MEASURE_SUBJECT_H

#include "app/prepare/billing.h"
#include "app/prepare/energy/lined_up.h"
#include "app/scenario/window.h"
#include "sim/schedule.h"
#include "sim/setup.h"

/* It owns nothing, and may be copied and shared between threads. */
typedef struct bl_subject {
    bl_setup setup;         /* with a utility model, and with no policy */
    const bl_workload *log; /* the jobs as they were before the scenario changed them */
    bl_range measured;      /* the setup's jobs that are left after warm-up and cool-down */
    bl_grouping by;
    bl_time slowdown_bound; /* 0 for the customary one */

    const bl_billing *billing;
    bl_slowed_terms slowed;
    bl_lined_up price, carbon; /* of a kWh; empty if not given */
    bl_purchase purchase;
    bool is_about_sharing; /* whether the scenario asks what sharing nodes gains */

    /* These two put a moment of the log on the clock of the run. */
    const char *timezone; /* may be NULL */
    double arrival_scale;
} bl_subject;

struct bl_experiment;

/* The subject borrows from the experiment, which must outlive it. */
bl_subject bl_subject_of(const struct bl_experiment *experiment);

/* The job as the log has it. */
static inline const bl_job *bl_subject_logged(const bl_subject *subject, const bl_job *job)
{
    return &subject->log->jobs.items[job->origin];
}

/* When the job was submitted in this run. Under feedback that depends on the schedule. */
static inline bl_time bl_submitted(const bl_subject *subject, const bl_schedule *schedule,
                                   size_t job)
{
    return subject->setup.feedback ? schedule->outcomes[job].arrival
                                   : subject->setup.jobs[job].submit;
}

#endif
