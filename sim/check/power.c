/* No start was planned to take the machine over its power cap, as far as the cap was known then.
 * The machine may still go over it when a job outlives its plan, when the cap falls with too little
 * notice, and with the jobs that a warm start inherits. */
#include <math.h>

#include "base/radix.h"
#include "base/units.h"
#include "sim/check/rules.h"
#include "sim/gpus/gpu_fractions.h"
#include "sim/timeline.h"

#define TOLERANCE 1e-9 /* of the cap, for errors of arithmetic */

typedef struct running {
    uint32_t stint;
    double watts;
    bl_time planned_end;
} running;

typedef struct replay {
    const bl_setup *setup;
    const bl_schedule *schedule;
    double idle;
    long double drawn; /* by the running stints */
    BL_VEC(running) running;
    uint32_t *places;          /* in `running`, by stint */
    bl_planned_stint *planned; /* by start, and then job */
} replay;

static double idle_watts(const bl_machine *machine)
{
    double watts = 0;
    for (size_t g = 0; g < machine->groups.count; g++)
        watts += machine->groups.items[g].count * machine->groups.items[g].power.idle;
    return watts;
}

static double added_watts(const bl_machine *machine, const bl_job *job, bl_extra_list extras,
                          bl_parcels parcels)
{
    double modelled = 0, idle = 0, measured = bl_job_measured_watts(job);
    BL_EACH_PARCEL (parcel, parcels) {
        const bl_node_group *group = bl_machine_group_of(machine, parcel->node);
        const bl_power *power = &group->power;
        idle += parcel->count * power->idle;
        modelled += parcel->count * power->per_core * parcel->amount.cores;
        modelled += parcel->count * power->per_gpu * parcel->amount.gpus *
                    bl_gpu_fraction_on(machine, group, extras);
    }
    return measured > 0 ? fmax(measured - idle, 0) : modelled;
}

static int by_start_and_job(const void *left, const void *right)
{
    const bl_planned_stint *a = left, *b = right;
    return a->start != b->start ? BL_COMPARE(a->start, b->start) : BL_COMPARE(a->job, b->job);
}

/* With no record of its plan, a stint in a run without surprises was planned for all its time. */
static bl_time planned_end(const replay *self, const bl_stint *stint)
{
    bl_planned_stint key = {.start = stint->start - stint->boot, .job = stint->job};
    size_t count = self->schedule->planned_stints.count;
    const bl_planned_stint *found =
        count ? bsearch(&key, self->planned, count, sizeof key, by_start_and_job) : NULL;
    bl_time end = found ? found->end : key.start + 1;
    return self->schedule->disturbances == 0 ? BL_MAX(end, stint->end) : end;
}

static bool check_moment(const replay *self, bl_time start, bl_time moment, double drawn,
                         bl_error *error)
{
    double cap = bl_series_at(&self->setup->power_cap->watts, moment);
    return self->idle + drawn <= cap * (1 + TOLERANCE) ||
           bl_fail(error,
                   "its start at %s s plans the machine to draw %s W at %s s, over the power cap "
                   "of %s W",
                   bl_exact_seconds(start).text, bl_ten_digits(self->idle + drawn).text,
                   bl_exact_seconds(moment).text, bl_ten_digits(cap).text);
}

/* What is running only draws less as time goes on, so only each new low of the cap can matter. */
static bool check_start(const replay *self, bl_time start, bl_time end, bl_error *error)
{
    const bl_power_cap *cap = self->setup->power_cap;
    if (!check_moment(self, start, start, (double)self->drawn, error))
        return false;
    end = BL_MIN(end,
                 start + BL_MIN(cap->notice, cap->watts.period ? cap->watts.period : BL_NEVER) + 1);
    double lowest = self->idle + (double)self->drawn;
    for (bl_time moment = start; (moment = bl_series_next_change(&cap->watts, moment)) < end;) {
        if (bl_series_at(&cap->watts, moment) >= lowest)
            continue;
        lowest = bl_series_at(&cap->watts, moment);
        double drawn = 0;
        for (size_t i = 0; i < self->running.count; i++)
            drawn += self->running.items[i].planned_end > moment ? self->running.items[i].watts : 0;
        if (!check_moment(self, start, moment, drawn, error))
            return false;
    }
    return true;
}

static bool begin(replay *self, uint32_t number, bl_error *error)
{
    const bl_setup *setup = self->setup;
    bl_stint stint = bl_schedule_stint(self->schedule, number);
    const bl_job *job = &setup->jobs[stint.job];
    running new = {number,
                   added_watts(setup->machine, job, stint.extras,
                               bl_schedule_parcels(self->schedule, stint.placed)),
                   planned_end(self, &stint)};
    self->places[number] = (uint32_t)self->running.count;
    self->drawn += new.watts;
    if (!bl_vec_push(&self->running, new, error))
        return false;
    bl_time granted = stint.start - stint.boot;
    bool is_inherited = job->flags & BL_JOB_UNDER_WAY && granted == setup->begin;
    return is_inherited || new.watts == 0 || check_start(self, granted, new.planned_end, error) ||
           bl_check_blame(setup, stint.job, error);
}

static void finish(replay *self, uint32_t number)
{
    running *own = &self->running.items[self->places[number]];
    self->drawn -= own->watts;
    *own = self->running.items[--self->running.count];
    self->places[own->stint] = self->places[number];
}

/* A job holds its power from when it is given its nodes, which may have yet to boot. */
static bool list_holdings(bl_timeline *timeline, const bl_schedule *schedule, bl_error *error)
{
    if (!bl_timeline_init(timeline, schedule, error))
        return false;
    for (bl_change *change = timeline->items; change < timeline->items + timeline->count;
         change++) {
        bl_time boot = change->starts ? bl_schedule_stint(schedule, change->stint).boot : 0;
        change->time = 2 * (change->time - boot) + change->starts; /* Ends go first. */
    }
    return bl_sort_by_key(timeline->items, timeline->count, sizeof *timeline->items, error);
}

bool bl_check_power(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    if (!setup->power_cap)
        return true;
    size_t plans = schedule->planned_stints.count;
    replay self = {setup, schedule, idle_watts(setup->machine),
                   .places = bl_alloc(bl_schedule_stint_count(schedule), sizeof(uint32_t), error),
                   .planned = bl_alloc(plans, sizeof(bl_planned_stint), error)};
    bl_timeline timeline = {0};
    bool ok = self.places && self.planned && list_holdings(&timeline, schedule, error);
    for (size_t i = 0; ok && i < plans; i++)
        self.planned[i] = schedule->planned_stints.items[i];
    if (ok)
        bl_sort(self.planned, plans, sizeof *self.planned, by_start_and_job);
    for (size_t i = 0; ok && i < timeline.count; i++)
        if (timeline.items[i].starts)
            ok = begin(&self, timeline.items[i].stint, error);
        else if (self.running.count > 0)
            finish(&self, timeline.items[i].stint);
    free(timeline.items);
    free(self.running.items);
    free(self.places);
    free(self.planned);
    return ok;
}

bool bl_check_outlasts_cap(const bl_setup *setup, const bl_job *job, const bl_node_group *group,
                           int32_t nodes)
{
    const bl_series *cap = &setup->power_cap->watts;
    bl_resources most = {(job->cores + nodes - 1) / nodes, (job->gpus + nodes - 1) / nodes, 0};
    bl_parcel parcel = {group->first, nodes, most};
    double lasting =
        bl_series_extremes(cap, cap->steps.items[cap->steps.count - 1].time, BL_NEVER).lowest;
    /* The plan may round a job up by a small part of a watt. */
    return group->grain <= 1 &&
           idle_watts(setup->machine) +
                   added_watts(setup->machine, job, bl_demands_of(setup->demands, job),
                               (bl_parcels){&parcel, 1, 0}) +
                   2 / setup->power_cap->units_per_watt <=
               lasting;
}
