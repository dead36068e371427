/* How much of the machine a run used, and the energy that this took. */
#include "app/measure/parts.h"
#include "app/measure/period.h"
#include "app/measure/score.h"
#include "app/measure/stints.h"
#include "models/energy.h"

/* Adds to `used`, for each row of the machine's table, the amount held times the time held. */
static void sum_use(const bl_machine *machine, const bl_schedule *schedule, bl_period during,
                    double *used)
{
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        double time = bl_overlap(during, stint.start, stint.end);
        for (uint32_t resource = 0; resource < BL_FIRST_EXTRA; resource++)
            used[resource] += time * (double)bl_stint_amount(machine, &stint, resource);
        /* A machine may have thousands of extras, of which a stint holds few. */
        for (size_t e = 0; e < stint.extras.count; e++) {
            uint32_t resource = stint.extras.items[e].resource;
            used[resource] += time * (double)bl_stint_amount(machine, &stint, resource);
        }
    }
}

static bool record_use(const bl_meter *meter, bl_period during, bl_error *error)
{
    const bl_machine *machine = meter->subject->setup.machine;
    double *used = bl_alloc(bl_machine_resource_count(machine), sizeof *used, error);
    if (!used)
        return false;
    sum_use(machine, meter->schedule, during, used);
    for (uint32_t resource = 0; resource < bl_machine_resource_count(machine); resource++) {
        double capacity = bl_machine_resource(machine, resource).total;
        bl_record_for_resource(meter, BL_METRIC_USED_CORES, resource,
                               bl_fraction_used(used[resource], capacity, during));
    }
    free(used);
    return true;
}

static void record_cores_otherwise(const bl_meter *meter, bl_period during)
{
    const bl_schedule *schedule = meter->schedule;
    bl_period common = bl_arrival_period(meter->subject);
    double useful = 0, used = 0, cores = meter->subject->setup.machine->cores;
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        used += bl_overlap(common, stint.start, stint.end) * stint.amount.cores;
        if (bl_stint_is_of_last_attempt(schedule, &stint) &&
            bl_job_finished(meter->subject, schedule, stint.job))
            useful += bl_overlap(during, stint.start, stint.end) * stint.amount.cores;
    }
    bl_record(meter, BL_METRIC_USEFUL, bl_fraction_used(useful, cores, during));
    bl_record(meter, BL_METRIC_USED_IN_COMMON, bl_fraction_used(used, cores, common));
}

static double seconds_of(bl_period period)
{
    return period.until > period.from ? bl_seconds(period.until - period.from) : (double)NAN;
}

static double kwh_used(const bl_machine *machine, const bl_schedule *schedule, bl_period during)
{
    if (!bl_machine_has_power(machine) || !schedule->placements || during.until <= during.from)
        return (double)NAN;
    double energy = bl_machine_idle_watts(machine) * (double)(during.until - during.from);
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        energy += bl_stint_draw(machine, schedule, stint).added *
                  bl_overlap(during, stint.start, stint.end);
    }
    return bl_kwh(energy);
}

static void record_energy(const bl_meter *meter, bl_period during)
{
    const bl_subject *subject = meter->subject;
    double kwh = kwh_used(subject->setup.machine, meter->schedule, during);
    bl_record(meter, BL_METRIC_ENERGY, kwh);
    if (subject->electricity_price > 0)
        bl_record(meter, BL_METRIC_ENERGY_COST, kwh * subject->electricity_price);
}

bool bl_measure_utilization(const bl_meter *meter, bl_error *error)
{
    bool wants_use = bl_wants_part(meter, BL_PART_UTILIZATION),
         wants_energy = bl_wants_part(meter, BL_PART_ENERGY);
    if (!wants_use && !wants_energy)
        return true;
    bl_period whole = bl_whole_period(meter->subject, meter->schedule),
              during = bl_measured_period(meter->subject, whole);
    bl_record(meter, BL_METRIC_MAKESPAN, seconds_of(whole));
    bl_record(meter, BL_METRIC_PERIOD, seconds_of(during));
    if (wants_use && !record_use(meter, during, error))
        return false;
    if (wants_use)
        record_cores_otherwise(meter, during);
    if (wants_energy)
        record_energy(meter, during);
    return true;
}
