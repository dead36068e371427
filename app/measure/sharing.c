#include "app/measure/sharing.h"

#include <math.h>

#include "app/measure/score.h"
#include "app/measure/statistics.h"
#include "models/energy.h"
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
static double nodes_alone(const bl_experiment *experiment, const bl_schedule *schedule,
                          bl_stint stint)
{
    static const double ROUNDING = 1e-9;
    if (experiment->jobs[stint.job].nodes > 0)
        return stint.shares.count;
    double cores = 0, gpus = 0, memory = 0;
    for (size_t s = 0; s < stint.shares.count; s++) {
        const bl_share *share = &schedule->shares.items[stint.shares.first + s];
        bl_resources each = bl_machine_group_of(&experiment->site.machine, share->node)->each;
        cores += (double)share->amount.cores / each.cores;
        gpus += each.gpus ? (double)share->amount.gpus / each.gpus : 0;
        memory += each.memory ? (double)share->amount.memory / (double)each.memory : 0;
    }
    return fmax(1, ceil(fmax(cores, fmax(gpus, memory)) - ROUNDING));
}

static void add_job(gains *sum, const bl_experiment *experiment, const bl_schedule *schedule,
                    bl_stint stint)
{
    const bl_job *job = &experiment->jobs[stint.job];
    double elapsed = (double)(stint.end - stint.start),
           work = bl_schedule_work(schedule, stint.job);
    double nodes = nodes_alone(experiment, schedule, stint);
    double speed = work / elapsed * bl_speed_kept(experiment, job);
    bl_draw draw = bl_stint_draw(&experiment->site.machine, schedule, stint);
    sum->held += nodes * elapsed;
    sum->log_speed += nodes * elapsed * log(speed);
    sum->shared.energy += draw.added * elapsed;
    sum->solo_energy += (draw.idle * nodes / stint.shares.count + draw.added) * work;
}

/* Stints must come in order of start. */
static void occupy(footprint *sum, bl_time *busy_until, const bl_machine *machine,
                   const bl_schedule *schedule, bl_stint stint)
{
    for (size_t s = 0; s < stint.shares.count; s++) {
        int32_t node = schedule->shares.items[stint.shares.first + s].node;
        if (stint.end <= busy_until[node])
            continue;
        double longer = (double)(stint.end - BL_MAX(stint.start, busy_until[node]));
        sum->node_time += longer;
        sum->energy += longer * bl_machine_group_of(machine, node)->power.idle;
        busy_until[node] = stint.end;
    }
}

static bool add_gains(const bl_experiment *experiment, const bl_schedule *schedule, cJSON *sharing,
                      bl_error *error)
{
    const bl_machine *machine = &experiment->site.machine;
    bl_range measured = experiment->measured;
    gains sum = {0};
    bl_timeline timeline = {0};
    bl_time *busy_until = bl_alloc((size_t)machine->nodes, sizeof *busy_until, error);
    bool ok = busy_until && bl_timeline_init(&timeline, schedule, error);
    for (size_t i = 0; ok && i < timeline.count; i++) {
        size_t index = timeline.items[i].stint;
        if (!timeline.items[i].starts || index < measured.first ||
            index >= measured.first + measured.count || bl_schedule_work(schedule, index) <= 0)
            continue;
        bl_stint stint = bl_schedule_stint(schedule, index);
        add_job(&sum, experiment, schedule, stint);
        occupy(&sum.shared, busy_until, machine, schedule, stint);
    }
    double packing = sum.held > 0 ? sum.held / sum.shared.node_time : (double)NAN;
    bl_json_add_number(sharing, "throughput",
                       sum.held > 0 ? packing * exp(sum.log_speed / sum.held) : (double)NAN);
    bl_json_add_number(sharing, "jobs_per_node", packing);
    bl_json_add_number(sharing, "energy_saved",
                       sum.solo_energy > 0 ? 1 - sum.shared.energy / sum.solo_energy : (double)NAN);
    free(timeline.items);
    free(busy_until);
    return ok;
}

/* The jobs of one kind that made one choice. */
typedef struct camp {
    double jobs, wait, charge, solo_price;
} camp;

static void add_camp(cJSON *kind, const char *key, const camp *sum)
{
    cJSON *object = bl_json_add_object(kind, key);
    bl_json_add_number(object, "jobs", sum->jobs);
    bl_json_add_number(object, "mean_wait", sum->jobs > 0 ? sum->wait / sum->jobs : (double)NAN);
    bl_json_add_number(object, "relative_charge",
                       sum->solo_price > 0 ? sum->charge / sum->solo_price : (double)NAN);
}

/* Returns how many of the jobs were killed because they were slowed. */
static size_t add_kind(const bl_experiment *experiment, const bl_schedule *schedule, bool on_gpus,
                       double *slowdowns, cJSON *sharing)
{
    bl_setup setup = bl_experiment_setup(experiment, NULL);
    bl_range measured = experiment->measured;
    camp in = {0}, out = {0};
    size_t count = 0, killed = 0;
    for (size_t i = measured.first; i < measured.first + measured.count; i++) {
        const bl_job *job = &experiment->jobs[i];
        if ((job->gpus > 0) != on_gpus || !bl_outcome_ran(&schedule->outcomes[i]))
            continue;
        bl_score score = bl_score_job(experiment, schedule, i);
        slowdowns[count++] = score.slowdown;
        killed += score.killed_by_slowdown;
        camp *sum = bl_job_is_exclusive(&setup, job) ? &out : &in;
        sum->jobs++;
        sum->wait += score.wait;
        sum->charge += score.charge;
        sum->solo_price += bl_solo_price(experiment, schedule, i);
    }
    cJSON *kind = bl_json_add_object(sharing, on_gpus ? "gpu" : "cpu");
    bl_add_distribution(kind, "slowdown", slowdowns, count);
    add_camp(kind, "opted_in", &in);
    add_camp(kind, "opted_out", &out);
    return killed;
}

bool bl_add_sharing_figures(const bl_experiment *experiment, const bl_schedule *schedule,
                            cJSON *run, bl_error *error)
{
    const bl_options *options = &experiment->options;
    bool wanted = experiment->neighbours.interference.assess || options->sharing ||
                  options->opt_out > 0 || options->cpu_job_cores > 0 ||
                  options->slowed_charging != BL_CHARGE_ELAPSED;
    if (!wanted || bl_machine_is_pool(&experiment->site.machine))
        return true;
    cJSON *sharing = bl_json_add_object(run, "sharing");
    double *slowdowns = bl_alloc(experiment->measured.count, sizeof *slowdowns, error);
    bool ok = slowdowns && add_gains(experiment, schedule, sharing, error);
    if (ok) {
        size_t killed = add_kind(experiment, schedule, true, slowdowns, sharing);
        killed += add_kind(experiment, schedule, false, slowdowns, sharing);
        bl_json_add_number(sharing, "killed_by_slowdown", (double)killed);
    }
    free(slowdowns);
    return ok;
}
