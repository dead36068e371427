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
static double nodes_alone(const bl_subject *subject, const bl_schedule *schedule, bl_stint stint)
{
    static const double ROUNDING = 1e-9;
    if (subject->setup.jobs[stint.job].nodes > 0)
        return stint.allotments.count;
    double cores = 0, gpus = 0, memory = 0;
    for (size_t s = 0; s < stint.allotments.count; s++) {
        const bl_allotment *share = &schedule->allotments.items[stint.allotments.first + s];
        bl_resources each = bl_machine_group_of(subject->setup.machine, share->node)->each;
        cores += (double)share->amount.cores / each.cores;
        gpus += each.gpus ? (double)share->amount.gpus / each.gpus : 0;
        memory += each.memory ? (double)share->amount.memory / (double)each.memory : 0;
    }
    return fmax(1, ceil(fmax(cores, fmax(gpus, memory)) - ROUNDING));
}

static void add_job(gains *sum, const bl_subject *subject, const bl_schedule *schedule,
                    bl_stint stint)
{
    const bl_job *job = &subject->setup.jobs[stint.job];
    double elapsed = (double)(stint.end - stint.start),
           work = bl_schedule_work(schedule, stint.job);
    double nodes = nodes_alone(subject, schedule, stint);
    double speed = work / elapsed * bl_speed_kept(subject, job);
    bl_draw draw = bl_stint_draw(subject->setup.machine, schedule, stint);
    sum->held += nodes * elapsed;
    sum->log_speed += nodes * elapsed * log(speed);
    sum->shared.energy += draw.added * elapsed;
    sum->solo_energy += (draw.idle * nodes / stint.allotments.count + draw.added) * work;
}

/* Stints must come in order of start. */
static void occupy(footprint *sum, bl_time *busy_until, const bl_machine *machine,
                   const bl_schedule *schedule, bl_stint stint)
{
    for (size_t s = 0; s < stint.allotments.count; s++) {
        int32_t node = schedule->allotments.items[stint.allotments.first + s].node;
        if (stint.end <= busy_until[node])
            continue;
        double longer = (double)(stint.end - BL_MAX(stint.start, busy_until[node]));
        sum->node_time += longer;
        sum->energy += longer * bl_machine_group_of(machine, node)->power.idle;
        busy_until[node] = stint.end;
    }
}

static bool add_gains(const bl_subject *subject, const bl_schedule *schedule, cJSON *sharing,
                      bl_error *error)
{
    const bl_machine *machine = subject->setup.machine;
    bl_range measured = subject->measured;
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
        add_job(&sum, subject, schedule, stint);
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
static size_t add_kind(const bl_subject *subject, const bl_schedule *schedule, bool on_gpus,
                       double *slowdowns, cJSON *sharing)
{
    bl_range measured = subject->measured;
    camp in = {0}, out = {0};
    size_t count = 0, killed = 0;
    for (size_t i = measured.first; i < measured.first + measured.count; i++) {
        const bl_job *job = &subject->setup.jobs[i];
        if ((job->gpus > 0) != on_gpus || !bl_outcome_ran(&schedule->outcomes[i]))
            continue;
        bl_score score = bl_score_job(subject, schedule, i);
        slowdowns[count++] = score.slowdown;
        killed += score.killed_by_slowdown;
        camp *sum = bl_job_is_exclusive(&subject->setup, job) ? &out : &in;
        sum->jobs++;
        sum->wait += score.wait;
        sum->charge += score.charge;
        sum->solo_price += bl_solo_price(subject, schedule, i);
    }
    cJSON *kind = bl_json_add_object(sharing, on_gpus ? "gpu" : "cpu");
    bl_add_distribution(kind, "slowdown", slowdowns, count);
    add_camp(kind, "opted_in", &in);
    add_camp(kind, "opted_out", &out);
    return killed;
}

bool bl_add_sharing_figures(const bl_subject *subject, const bl_schedule *schedule, cJSON *run,
                            bl_error *error)
{
    if (!subject->is_about_sharing || bl_machine_is_pool(subject->setup.machine))
        return true;
    cJSON *sharing = bl_json_add_object(run, "sharing");
    double *slowdowns = bl_alloc(subject->measured.count, sizeof *slowdowns, error);
    bool ok = slowdowns && add_gains(subject, schedule, sharing, error);
    if (ok) {
        size_t killed = add_kind(subject, schedule, true, slowdowns, sharing);
        killed += add_kind(subject, schedule, false, slowdowns, sharing);
        bl_json_add_number(sharing, "killed_by_slowdown", (double)killed);
    }
    free(slowdowns);
    return ok;
}
