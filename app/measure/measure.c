#include "app/measure/measure.h"

#include <math.h>

#include "app/measure/draining.h"
#include "app/measure/fairness.h"
#include "app/measure/feedback.h"
#include "app/measure/groups.h"
#include "app/measure/interruptions.h"
#include "app/measure/resources.h"
#include "app/measure/shares.h"
#include "app/measure/sharing.h"
#include "app/measure/statistics.h"
#include "app/measure/usage.h"

/* Running sums and samples over some of a run's jobs. */
typedef struct tally {
    const bl_subject *subject;
    const bl_schedule *schedule;
    double *waits, *turnarounds, *slowdowns; /* with room for every measured job */

    struct sums {
        size_t ran, killed, rejected, late;
        double offered, delivered, charge, core_seconds;
    } sums;
} tally;

static bl_score count_job(tally *self, size_t index)
{
    bl_score score = bl_score_job(self->subject, self->schedule, index);
    struct sums *sums = &self->sums;
    sums->offered += score.offered;
    if (!bl_outcome_ran(&self->schedule->outcomes[index])) {
        sums->rejected++;
        return score;
    }
    self->waits[sums->ran] = score.wait;
    self->turnarounds[sums->ran] = score.turnaround;
    self->slowdowns[sums->ran] = score.bounded_slowdown;
    sums->ran++;
    sums->killed += score.killed;
    sums->late += score.late;
    sums->delivered += score.delivered;
    sums->charge += score.charge;
    sums->core_seconds += score.elapsed * self->subject->setup.jobs[index].cores;
    return score;
}

static void add_figures(tally *self, cJSON *object)
{
    const struct sums *sums = &self->sums;
    cJSON *jobs = bl_json_add_object(object, "jobs");
    bl_json_add_number(jobs, "finished", (double)(sums->ran - sums->killed));
    bl_json_add_number(jobs, "killed", (double)sums->killed);
    bl_json_add_number(jobs, "rejected", (double)sums->rejected);
    bl_add_distribution(object, "wait", self->waits, sums->ran);
    bl_add_distribution(object, "turnaround", self->turnarounds, sums->ran);
    bl_add_distribution(object, "bounded_slowdown", self->slowdowns, sums->ran);

    cJSON *utility = bl_json_add_object(object, "utility");
    bl_json_add_number(utility, "delivered", sums->delivered);
    bl_json_add_number(utility, "offered", sums->offered);
    bl_json_add_number(utility, "share",
                       sums->offered > 0 ? sums->delivered / sums->offered : (double)NAN);
    bl_json_add_number(utility, "missed_deadlines", (double)sums->late);
    size_t submitted = sums->ran + sums->rejected;
    bl_json_add_number(utility, "missed_share",
                       submitted ? (double)sums->late / (double)submitted : (double)NAN);

    cJSON *charge = bl_json_add_object(object, "charge");
    bl_json_add_number(charge, "total", sums->charge);
    bl_json_add_text(charge, "unit", self->subject->billing->unit);
    bl_json_add_number(bl_json_add_object(object, "usage"), "cpu_hours", sums->core_seconds / 3600);
}

static bool add_groups(tally *self, cJSON *run, bl_error *error)
{
    const bl_subject *subject = self->subject;
    bl_groups groups;
    bool ok = bl_groups_init(&groups, subject->by, subject->setup.jobs, subject->measured,
                             &subject->log->names, error);
    cJSON *list = bl_json_add_array(run, "groups");
    for (size_t g = 0; ok && g < groups.count; g++) {
        if (groups.starts[g] == groups.starts[g + 1])
            continue;
        self->sums = (struct sums){0};
        for (size_t m = groups.starts[g]; m < groups.starts[g + 1]; m++)
            count_job(self, groups.members[m]);
        bl_label room;
        cJSON *group = bl_json_add_object(list, NULL);
        bl_json_add_text(group, "name", bl_group_name(&groups, g, &room));
        add_figures(self, group);
    }
    ok = ok && bl_add_shares(subject, self->schedule, &groups, list, error);
    bl_groups_free(&groups);
    return ok;
}

static bool add_totals(tally *self, cJSON *run, bl_error *error)
{
    const bl_subject *subject = self->subject;
    bl_user_sums *users =
        bl_alloc(bl_names_count(&subject->log->names.users), sizeof *users, error);
    if (!users)
        return false;
    bl_range measured = subject->measured;
    for (size_t i = measured.first; i < measured.first + measured.count; i++) {
        bl_score score = count_job(self, i);
        bl_user_sums *user = &users[subject->setup.jobs[i].user];
        user->offered += score.offered;
        user->delivered += score.delivered;
        user->slowdown += score.bounded_slowdown;
        user->submitted++;
        user->ran += bl_outcome_ran(&self->schedule->outcomes[i]);
    }
    add_figures(self, run);
    bl_add_fairness(run, users, subject->setup.utility);
    free(users);
    return true;
}

bool bl_measure(const bl_subject *subject, const bl_schedule *schedule, const char *const *wanted,
                cJSON *run, bl_error *error)
{
    (void)wanted;
    bl_range measured = subject->measured;
    double *samples = bl_alloc(3 * measured.count, sizeof *samples, error);
    if (!samples)
        return false;
    tally self = {
        subject, schedule, samples, samples + measured.count, samples + 2 * measured.count, {0}};
    bool ok = add_totals(&self, run, error) &&
              bl_add_resource_figures(subject, schedule, run, error) &&
              bl_add_run_usage(subject, schedule, run, error);
    bl_json_add_number(bl_json_at(run, "usage"), "peak_cores", (double)schedule->peak_cores);
    bl_json_add_number(bl_json_at(run, "usage"), "peak_jobs", (double)schedule->peak_jobs);
    bl_json_add_number(run, "longest_queue", (double)schedule->longest_queue);
    bl_add_feedback(subject, schedule, samples, run);
    ok = ok && bl_add_sharing_figures(subject, schedule, run, error) &&
         bl_add_interruptions(subject, schedule, run, error) &&
         bl_add_draining(subject, schedule, run, error) &&
         (subject->by == BL_BY_NOTHING || add_groups(&self, run, error));
    free(samples);
    return ok && bl_json_check(run, error);
}
