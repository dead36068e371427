#include "app/measure/interruptions.h"

#include <math.h>

static double core_hours(const bl_subject *subject, bl_stint stint)
{
    return subject->setup.jobs[stint.job].cores * bl_hours(stint.end - stint.start);
}

static void add_failures(const bl_subject *subject, const bl_schedule *schedule, cJSON *run)
{
    double count = (double)schedule->node_failures, hit = 0, lost = 0, killed = 0;
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        if (stint.fate == BL_FAILED) {
            hit++;
            lost += core_hours(subject, stint);
            killed += i < schedule->count;
        }
    }
    cJSON *object = bl_json_add_object(run, "failures");
    bl_json_add_number(object, "count", count);
    bl_json_add_number(object, "jobs_hit", hit);
    bl_json_add_number(object, "jobs_per_failure", count > 0 ? hit / count : (double)NAN);
    bl_json_add_number(object, "lost_core_hours", lost);
    bl_json_add_number(object, "killed", killed);
}

static bool add_preemption(const bl_subject *subject, const bl_schedule *schedule, cJSON *run,
                           bl_error *error)
{
    bool *counted = bl_alloc(schedule->count, sizeof *counted, error);
    if (!counted)
        return false;
    double jobs = 0, lost = 0;
    for (size_t i = 0; i < schedule->interrupted.count; i++) {
        bl_stint stint = schedule->interrupted.items[i];
        if (stint.fate == BL_PREEMPTED) {
            jobs += !counted[stint.job];
            counted[stint.job] = true;
            lost += core_hours(subject, stint);
        }
    }
    free(counted);
    if (jobs > 0) {
        cJSON *object = bl_json_add_object(run, "preemption");
        bl_json_add_number(object, "jobs", jobs);
        bl_json_add_number(object, "lost_core_hours", lost);
    }
    return true;
}

bool bl_add_interruptions(const bl_subject *subject, const bl_schedule *schedule, cJSON *run,
                          bl_error *error)
{
    if (subject->setup.failures.mtbf > 0)
        add_failures(subject, schedule, run);
    return schedule->interrupted.count == 0 || add_preemption(subject, schedule, run, error);
}
