/* The metrics that sum up jobs' scores, for a whole run and for each group of --by. */
#include "app/measure/energy.h"
#include "app/measure/parts.h"
#include "app/measure/score.h"
#include "app/measure/stints.h"

/* Running sums and samples over some of a run's jobs. */
typedef struct tally {
    const bl_meter *meter;
    unsigned scoring; /* the bl_scoring that the wanted metrics need */
    bool wants_core_hours;
    double *waits, *turnarounds, *slowdowns; /* one block, with room for every measured job */
    bl_consumption *stints;                  /* NULL unless the jobs' energy is summed */

    struct sums {
        size_t ran, killed, rejected, cancelled, with_curve, late, unpriced;
        double offered, delivered, charge, core_seconds, slowed;
        bl_consumption used;
    } sums;
} tally;

static bool wants_users(const bl_meter *meter)
{
    return bl_wants_part(meter, BL_PART_FAIRNESS) || bl_wants_part(meter, BL_PART_EXAGGERATION);
}

static bool wants_sums(const bl_meter *meter)
{
    return bl_wants_part(meter, BL_PART_CONSUMPTION) || bl_wants_part(meter, BL_PART_JOBS) ||
           bl_wants_part(meter, BL_PART_UTILITY) || bl_wants_part(meter, BL_PART_CHARGE) ||
           bl_wants_part(meter, BL_PART_CORE_HOURS) || bl_wants_part(meter, BL_PART_SLOWING);
}

static bool tally_init(tally *self, const bl_meter *meter, bl_error *error)
{
    size_t count = meter->subject->measured.count;
    double *samples = bl_alloc(3 * count, sizeof *samples, error);
    if (!samples)
        return false;
    bool wants_value = bl_wants_part(meter, BL_PART_UTILITY) || wants_users(meter);
    *self = (tally){
        .meter = meter,
        .scoring = (wants_value ? BL_SCORE_VALUE : 0U) |
                   (bl_wants_part(meter, BL_PART_CHARGE) ? BL_SCORE_CHARGE : 0U),
        .wants_core_hours = bl_wants_part(meter, BL_PART_CORE_HOURS),
        .waits = samples,
        .turnarounds = samples + count,
        .slowdowns = samples + 2 * count,
    };
    return true;
}

/* For some of the jobs, whose energy is not the machine's. It must be freed even if this fails. */
static bool group_tally_init(tally *self, const bl_meter *meter, bl_error *error)
{
    return tally_init(self, meter, error) &&
           (!bl_wants_part(meter, BL_PART_CONSUMPTION) ||
            bl_measure_stint_energy(meter->subject, meter->schedule, &self->stints, error));
}

static void tally_free(tally *self)
{
    free(self->waits);
    free(self->stints);
}

static inline bl_score count_job(tally *self, size_t job)
{
    const bl_subject *subject = self->meter->subject;
    const bl_schedule *schedule = self->meter->schedule;
    bl_score score = bl_score_job_for(subject, schedule, job, self->scoring);
    struct sums *sums = &self->sums;
    sums->with_curve += bl_bears_curve(&subject->setup, job);
    sums->offered += score.offered;
    sums->charge += score.charge;
    sums->unpriced += score.unpriced;
    if (self->stints)
        bl_consumption_add(&sums->used, bl_job_consumption(schedule, self->stints, job), 1);
    if (self->wants_core_hours)
        sums->core_seconds +=
            bl_attempt_core_seconds(schedule, bl_schedule_stint(schedule, job)) +
            bl_seconds(bl_schedule_head_start(schedule, job)) * schedule->jobs[job].cores;
    if (!bl_outcome_ran(&schedule->outcomes[job])) {
        sums->rejected += schedule->outcomes[job].fate == BL_REJECTED;
        sums->cancelled += schedule->outcomes[job].fate == BL_CANCELLED;
        return score;
    }
    self->waits[sums->ran] = score.wait;
    self->turnarounds[sums->ran] = score.turnaround;
    self->slowdowns[sums->ran] = score.bounded_slowdown;
    sums->ran++;
    sums->killed += score.killed;
    sums->late += score.late;
    sums->slowed += score.slowdown;
    sums->delivered += score.delivered;
    return score;
}

static void record_sums(const tally *self, const bl_meter *meter)
{
    const struct sums *sums = &self->sums;
    bl_record_metric(meter, BL_METRIC_FINISHED, (double)(sums->ran - sums->killed));
    bl_record_metric(meter, BL_METRIC_KILLED, (double)sums->killed);
    bl_record_metric(meter, BL_METRIC_REJECTED, (double)sums->rejected);
    bl_record_metric(meter, BL_METRIC_CANCELLED, (double)sums->cancelled);
    bl_record_distribution(meter, BL_METRIC_WAIT_MEAN, self->waits, sums->ran);
    bl_record_distribution(meter, BL_METRIC_TURNAROUND_MEAN, self->turnarounds, sums->ran);
    bl_record_distribution(meter, BL_METRIC_SLOWDOWN_MEAN, self->slowdowns, sums->ran);

    bl_record_metric(meter, BL_METRIC_DELIVERED, sums->delivered);
    bl_record_metric(meter, BL_METRIC_OFFERED, sums->offered);
    bl_record_metric(meter, BL_METRIC_UTILITY, bl_ratio(sums->delivered, sums->offered));
    bl_record_metric(meter, BL_METRIC_MISSED, (double)sums->late);
    bl_record_metric(meter, BL_METRIC_MISSED_FRACTION,
                     bl_ratio((double)sums->late, (double)sums->with_curve));

    if (bl_wants_part(meter, BL_PART_CHARGE))
        bl_record_charge(meter, sums->charge, sums->unpriced, meter->subject->billing);
    bl_record_metric(meter, BL_METRIC_CPU_HOURS, sums->core_seconds / 3600);
    if (self->stints)
        bl_record_consumption(meter, sums->used);
    if (meter->schedule->work)
        bl_record_metric(meter, BL_METRIC_SLOWED, bl_ratio(sums->slowed, (double)sums->ran));
}

/* Whether any wanted metric needs more of a job than its outcome. */
static bool needs_scores(const bl_meter *meter)
{
    const bool *wants = meter->wanted->metrics;
    return wants[BL_METRIC_FINISHED] || wants[BL_METRIC_KILLED] || wants[BL_METRIC_REJECTED] ||
           wants[BL_METRIC_CANCELLED] || bl_wants_distribution(meter, BL_METRIC_TURNAROUND_MEAN) ||
           bl_wants_part(meter, BL_PART_UTILITY) || bl_wants_part(meter, BL_PART_CHARGE) ||
           bl_wants_part(meter, BL_PART_CORE_HOURS) || bl_wants_part(meter, BL_PART_SLOWING) ||
           wants_users(meter);
}

/* Searches mostly want only waits or slowdowns, and then the jobs themselves need not be read. */
static bool measure_outcomes(const bl_meter *meter, bl_metric_id mean, bl_error *error)
{
    if (!bl_wants_distribution(meter, mean))
        return true;
    const bl_schedule *schedule = meter->schedule;
    bl_range measured = meter->subject->measured;
    double *sample = bl_alloc(measured.count, sizeof *sample, error);
    if (!sample)
        return false;
    size_t ran = 0;
    for (size_t i = measured.first; i < measured.first + measured.count; i++)
        if (bl_outcome_ran(&schedule->outcomes[i]))
            sample[ran++] = mean == BL_METRIC_WAIT_MEAN
                                ? bl_wait_of(schedule, i)
                                : bl_bounded_slowdown_of(meter->subject, schedule, i);
    bl_record_distribution(meter, mean, sample, ran);
    free(sample);
    return true;
}

bool bl_measure_jobs(const bl_meter *meter, bl_error *error)
{
    if (!needs_scores(meter))
        return measure_outcomes(meter, BL_METRIC_WAIT_MEAN, error) &&
               measure_outcomes(meter, BL_METRIC_SLOWDOWN_MEAN, error);
    const bl_setup *setup = &meter->subject->setup;
    tally self = {0};
    bl_user_sums *users = bl_alloc(bl_names_count(&setup->names->users), sizeof *users, error);
    bool ok = users && tally_init(&self, meter, error);
    bl_range measured = meter->subject->measured;
    for (size_t i = measured.first; ok && i < measured.first + measured.count; i++) {
        bl_score score = count_job(&self, i);
        bl_user_sums *user = &users[setup->jobs[i].user];
        user->offered += score.offered;
        user->delivered += score.delivered;
        user->slowdown += score.bounded_slowdown;
        user->submitted++;
        user->ran += bl_outcome_ran(&meter->schedule->outcomes[i]);
    }
    if (ok) {
        record_sums(&self, meter);
        bl_record_fairness(meter, users);
    }
    tally_free(&self);
    free(users);
    return ok;
}

bool bl_measure_members(const bl_meter *meter, const uint32_t *jobs, size_t count, bl_error *error)
{
    tally self = {0};
    bool ok = group_tally_init(&self, meter, error);
    for (size_t i = 0; ok && i < count; i++)
        count_job(&self, jobs[i]);
    if (ok)
        record_sums(&self, meter);
    tally_free(&self);
    return ok;
}

static void add_group(tally *self, const bl_groups *groups, size_t group, cJSON *list)
{
    self->sums = (struct sums){0};
    for (size_t m = groups->starts[group]; m < groups->starts[group + 1]; m++)
        count_job(self, groups->members[m]);
    bl_meter of_group = *self->meter;
    of_group.object = bl_json_add_object(list, NULL);
    bl_label room;
    bl_json_add_text(of_group.object, "name", bl_group_name(groups, group, &room));
    record_sums(self, &of_group);
}

static bool add_groups(const bl_meter *meter, bl_grouping by, const char *key, bl_error *error)
{
    const bl_subject *subject = meter->subject;
    tally self = {0};
    bl_groups groups;
    bool ok = bl_groups_init(&groups, by, subject->setup.jobs, subject->measured,
                             subject->setup.names, error) &&
              group_tally_init(&self, meter, error);
    bl_meter of_list = *meter;
    of_list.object = bl_json_add_array(meter->object, key);
    for (size_t g = 0; ok && g < groups.count; g++)
        if (groups.starts[g] < groups.starts[g + 1])
            add_group(&self, &groups, g, of_list.object);
    ok = ok && bl_measure_shares(&of_list, &groups, error);
    tally_free(&self);
    bl_groups_free(&groups);
    return ok;
}

bool bl_measure_groups(const bl_meter *meter, bl_error *error)
{
    if (!wants_sums(meter) && !bl_wants_part(meter, BL_PART_FAIR_SHARE))
        return true;
    bl_grouping by = meter->subject->by;
    return (by == BL_BY_NOTHING || add_groups(meter, by, "groups", error)) &&
           (!meter->wanted->classes || by == BL_BY_CLASS ||
            add_groups(meter, BL_BY_CLASS, BL_CLASSES, error));
}
