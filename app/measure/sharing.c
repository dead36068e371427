/* What sharing nodes gained, and what it cost whom. docs/reference/coscheduling.md has the
 * definitions. */
#include "app/measure/parts.h"
#include "app/measure/period.h"
#include "app/measure/score.h"
#include "app/measure/stints.h"
#include "sim/power/draw.h"
#include "sim/timeline.h"

/* Time multiplied by nodes, and by watts. */
typedef struct footprint {
    double node_time, energy;
} footprint;

typedef struct gains {
    footprint shared; /* as the jobs ran; a node counts once, however many are on it */
    double held;      /* node time, with each job's nodes counted for it alone */
    double log_speed; /* weighted by `held` */
    double solo_energy;
} gains;

/* A job without a node count may be scattered over more nodes than it would fill. */
static double nodes_alone(const bl_subject *subject, const bl_schedule *schedule, bl_stint stint)
{
    static const double ROUNDING = 1e-9;
    if (subject->setup.jobs[stint.job].nodes > 0)
        return stint.placed.nodes;
    double cores = 0, gpus = 0, memory = 0;
    bl_parcels parcels = bl_schedule_parcels(schedule, stint.placed);
    BL_EACH_PARCEL (parcel, parcels) {
        bl_resources each = bl_machine_group_of(subject->setup.machine, parcel->node)->each;
        double count = parcel->count;
        cores += count * parcel->amount.cores / each.cores;
        gpus += each.gpus ? count * parcel->amount.gpus / each.gpus : 0;
        memory += each.memory ? count * (double)parcel->amount.memory / (double)each.memory : 0;
    }
    return fmax(1, ceil(fmax(cores, fmax(gpus, memory)) - ROUNDING));
}

static void add_stint(gains *sum, const bl_subject *subject, const bl_schedule *schedule,
                      bl_stint stint)
{
    const bl_job *job = &subject->setup.jobs[stint.job];
    double elapsed = (double)bl_stint_length(&stint), work = stint.work;
    double nodes = nodes_alone(subject, schedule, stint);
    double speed = work / elapsed * bl_speed_kept(subject, job);
    bl_draw draw = bl_stint_draw(subject->setup.machine, schedule, stint);
    sum->held += nodes * elapsed;
    sum->log_speed += nodes * elapsed * log(speed);
    sum->shared.energy += draw.added * elapsed;
    sum->solo_energy += (draw.idle * nodes / stint.placed.nodes + draw.added) * work;
}

/* Adds the time by which the stint keeps its nodes occupied for longer than those before it did.
 * Stints must come in order of start. */
static void occupy(footprint *sum, bl_time *busy_until, const bl_machine *machine,
                   const bl_schedule *schedule, bl_stint stint)
{
    bl_parcels parcels = bl_schedule_parcels(schedule, stint.placed);
    BL_EACH_NODE (node, parcel, parcels) {
        if (stint.end <= busy_until[node])
            continue;
        double longer = (double)(stint.end - BL_MAX(stint.start, busy_until[node]));
        sum->node_time += longer;
        sum->energy += longer * bl_machine_group_of(machine, node)->power.idle;
        busy_until[node] = stint.end;
    }
}

static bool record_gains(const bl_meter *meter, bl_error *error)
{
    const bl_subject *subject = meter->subject;
    const bl_schedule *schedule = meter->schedule;
    const bl_machine *machine = subject->setup.machine;
    bl_range measured = subject->measured;
    gains sum = {0};
    bl_timeline timeline = {0};
    bl_time *busy_until = bl_alloc((size_t)machine->nodes, sizeof *busy_until, error);
    bool ok = busy_until && bl_timeline_init(&timeline, schedule, error);
    for (size_t i = 0; ok && i < timeline.count; i++) {
        bl_stint stint = bl_schedule_stint(schedule, timeline.items[i].stint);
        bool is_measured =
            stint.job >= measured.first && stint.job < measured.first + measured.count;
        if (!timeline.items[i].starts || !is_measured || stint.work <= 0 ||
            !bl_stint_is_of_last_attempt(schedule, &stint))
            continue;
        add_stint(&sum, subject, schedule, stint);
        occupy(&sum.shared, busy_until, machine, schedule, stint);
    }
    double packing = bl_ratio(sum.held, sum.shared.node_time);
    bl_record_metric(meter, BL_METRIC_THROUGHPUT, packing * exp(bl_ratio(sum.log_speed, sum.held)));
    bl_record_metric(meter, BL_METRIC_JOBS_PER_NODE, packing);
    bl_record_metric(meter, BL_METRIC_ENERGY_SAVED,
                     1 - bl_ratio(sum.shared.energy, sum.solo_energy));
    free(timeline.items);
    free(busy_until);
    return ok;
}

/* The jobs of one kind that made one choice. */
typedef struct camp {
    double jobs, wait, charge, solo_price;
} camp;

/* The metrics of one kind of job. */
typedef struct kind {
    bool has_gpus;
    bl_metric_id mean_slowdown;

    struct camp_metrics {
        bl_metric_id jobs, wait, charge;
    } in, out;
} kind;

static const kind kinds[] = {
    {true,
     BL_METRIC_GPU_SLOWDOWN_MEAN,
     {BL_METRIC_GPU_IN_JOBS, BL_METRIC_GPU_IN_WAIT, BL_METRIC_GPU_IN_CHARGE},
     {BL_METRIC_GPU_OUT_JOBS, BL_METRIC_GPU_OUT_WAIT, BL_METRIC_GPU_OUT_CHARGE}},
    {false,
     BL_METRIC_CPU_SLOWDOWN_MEAN,
     {BL_METRIC_CPU_IN_JOBS, BL_METRIC_CPU_IN_WAIT, BL_METRIC_CPU_IN_CHARGE},
     {BL_METRIC_CPU_OUT_JOBS, BL_METRIC_CPU_OUT_WAIT, BL_METRIC_CPU_OUT_CHARGE}},
};

static void record_camp(const bl_meter *meter, struct camp_metrics metrics, const camp *sum)
{
    bl_record_metric(meter, metrics.jobs, sum->jobs);
    bl_record_metric(meter, metrics.wait, bl_ratio(sum->wait, sum->jobs));
    bl_record_metric(meter, metrics.charge, bl_ratio(sum->charge, sum->solo_price));
}

/* Returns how many of the jobs were killed because they were slowed. */
static size_t record_kind(const bl_meter *meter, const kind *of, double *slowdowns)
{
    const bl_subject *subject = meter->subject;
    const bl_schedule *schedule = meter->schedule;
    bl_range measured = subject->measured;
    camp in = {0}, out = {0};
    size_t count = 0, killed = 0;
    for (size_t i = measured.first; i < measured.first + measured.count; i++) {
        const bl_job *job = &subject->setup.jobs[i];
        if ((job->gpus > 0) != of->has_gpus || !bl_outcome_ran(&schedule->outcomes[i]))
            continue;
        bl_score score = bl_score_job_for(subject, schedule, i, BL_SCORE_CHARGE);
        slowdowns[count++] = score.slowdown;
        killed += score.killed_by_slowdown;
        bl_stint last = bl_schedule_stint(schedule, i);
        camp *sum = bl_stint_is_exclusive(&subject->setup, schedule, &last) ? &out : &in;
        sum->jobs++;
        sum->wait += score.wait;
        sum->charge += score.charge;
        sum->solo_price += bl_solo_price(subject, schedule, i);
    }
    bl_record_distribution(meter, of->mean_slowdown, slowdowns, count);
    record_camp(meter, of->in, &in);
    record_camp(meter, of->out, &out);
    return killed;
}

/* Every job runs in the end, so only what is done by the last arrival tells machines apart. */
static void record_takings(const bl_meter *meter)
{
    const bl_subject *subject = meter->subject;
    const bl_schedule *schedule = meter->schedule;
    bl_range measured = subject->measured;
    bl_time until = 0;
    for (size_t i = measured.first; i < measured.first + measured.count; i++)
        until = BL_MAX(until, bl_submitted(subject, schedule, i));
    double revenue = 0, delivered = 0;
    for (size_t i = measured.first; i < measured.first + measured.count; i++) {
        if (schedule->outcomes[i].fate == BL_REJECTED || schedule->outcomes[i].end > until)
            continue;
        revenue += bl_score_job_for(subject, schedule, i, BL_SCORE_CHARGE).charge;
        if (bl_job_finished(subject, schedule, i))
            delivered += bl_work_price(subject, schedule, i);
    }
    bl_record_metric(meter, BL_METRIC_REVENUE, revenue);
    bl_record_metric(meter, BL_METRIC_WORK_DELIVERED, delivered);
}

static bool record_opting(const bl_meter *meter, bl_error *error)
{
    const bl_setup *setup = &meter->subject->setup;
    const bl_schedule *schedule = meter->schedule;
    bl_range measured = meter->subject->measured;
    if (!schedule->users_out)
        return true;
    bool *is_counted = bl_alloc(bl_names_count(&setup->names->users), sizeof(bool), error);
    if (!is_counted)
        return false;
    double jobs = 0, users = 0, users_out = 0, their_jobs = 0, jobs_out = 0;
    for (size_t i = measured.first; i < measured.first + measured.count; i++) {
        if (!bl_opting_covers(setup->opting, &setup->jobs[i]))
            continue;
        bl_name user = setup->jobs[i].user;
        jobs++;
        users += !is_counted[user];
        users_out += !is_counted[user] && schedule->users_out[user];
        their_jobs += schedule->users_out[user];
        jobs_out += schedule->opted_out[i];
        is_counted[user] = true;
    }
    bl_record_metric(meter, BL_METRIC_JOBS_OUT, bl_ratio(jobs_out, jobs));
    bl_record_metric(meter, BL_METRIC_USERS_OUT_AT_END, bl_ratio(users_out, users));
    bl_record_metric(meter, BL_METRIC_JOBS_OUT_AT_END, bl_ratio(their_jobs, jobs));
    free(is_counted);
    return true;
}

bool bl_measure_sharing(const bl_meter *meter, bl_error *error)
{
    const bl_subject *subject = meter->subject;
    if (!subject->is_about_sharing || !meter->schedule->placements ||
        !bl_wants_part(meter, BL_PART_SHARING))
        return true;
    double *slowdowns = bl_alloc(subject->measured.count, sizeof *slowdowns, error);
    bool ok = slowdowns && record_gains(meter, error) && record_opting(meter, error);
    record_takings(meter);
    size_t killed = 0;
    for (size_t k = 0; ok && k < BL_COUNT(kinds); k++)
        killed += record_kind(meter, &kinds[k], slowdowns);
    bl_record_metric(meter, BL_METRIC_KILLED_BY_SLOWDOWN, (double)killed);
    if (subject->setup.interference && subject->setup.interference->storage)
        bl_record_metric(meter, BL_METRIC_STORAGE_SATURATED,
                         bl_fraction_used((double)meter->schedule->storage_saturated, 1,
                                          bl_whole_period(subject, meter->schedule)));
    free(slowdowns);
    return ok;
}
