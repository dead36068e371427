/* How much of the machine a run used. */
#include "app/measure/attempts.h"
#include "app/measure/parts.h"
#include "app/measure/period.h"
#include "app/measure/score.h"
#include "app/measure/stints.h"
#include "sim/gpus/gpu_cuts.h"
#include "sim/gpus/gpu_fractions.h"

/* Amounts held, times the time that they were held. */
typedef struct use {
    double *of_resources; /* by row of the machine's table */
    double useful_cores, cores_in_common;
} use;

/* Of a job that finished. What an attempt kept is spread evenly over its time. */
static double useful_core_time(const bl_meter *meter, size_t job, bl_period during)
{
    const bl_schedule *schedule = meter->schedule;
    double sum = 0, kept = 0;
    size_t number = job;
    do {
        bl_stint stint = bl_schedule_stint(schedule, number);
        if (stint.fate != BL_SUSPENDED) {
            bl_attempt attempt = bl_attempt_ending(&meter->subject->setup, schedule, number);
            kept = attempt.time > 0 ? 1 - (attempt.lost + attempt.overhead) / attempt.time : 0;
        }
        sum += kept * bl_overlap(during, stint.start, stint.end) * stint.amount.cores;
        number = stint.previous;
    } while (number);
    return sum;
}

static void sum_use(const bl_meter *meter, bl_period during, bl_period common, use *sums)
{
    const bl_machine *machine = meter->subject->setup.machine;
    const bl_schedule *schedule = meter->schedule;
    bool wants_useful = meter->wanted->metrics[BL_METRIC_USEFUL];
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        double time = bl_overlap(during, stint.start, stint.end);
        sums->of_resources[BL_CORES] += time * stint.amount.cores;
        sums->of_resources[BL_MEMORY] += time * (double)stint.amount.memory;
        if (stint.amount.gpus > 0)
            sums->of_resources[BL_GPUS] +=
                time * stint.amount.gpus *
                bl_stint_gpu_fraction(machine, meter->subject->log, schedule, &stint);
        /* A machine may have thousands of extras, of which a stint holds few. */
        for (size_t e = 0; e < stint.extras.count; e++) {
            uint32_t resource = stint.extras.items[e].resource;
            sums->of_resources[resource] +=
                time * (double)bl_stint_amount(machine, &stint, resource);
        }
        sums->cores_in_common += bl_overlap(common, stint.start, stint.end) * stint.amount.cores;
        if (wants_useful && i < schedule->count && bl_job_finished(meter->subject, schedule, i))
            sums->useful_cores += useful_core_time(meter, i, during);
    }
}

static bool record_use(const bl_meter *meter, bl_period during, bl_error *error)
{
    const bl_machine *machine = meter->subject->setup.machine;
    use sums = {.of_resources =
                    bl_alloc(bl_machine_resource_count(machine), sizeof(double), error)};
    if (!sums.of_resources)
        return false;
    bl_period common = bl_arrival_period(meter->subject);
    sum_use(meter, during, common, &sums);
    for (uint32_t resource = 0; resource < bl_machine_resource_count(machine); resource++) {
        double capacity = resource == BL_GPUS ? (double)bl_machine_physical_gpus(machine)
                                              : bl_machine_resource(machine, resource).total;
        bl_record_for_resource(meter, BL_METRIC_USED_CORES, resource,
                               bl_fraction_used(sums.of_resources[resource], capacity, during));
    }
    bl_record_metric(meter, BL_METRIC_USEFUL,
                     bl_fraction_used(sums.useful_cores, machine->cores, during));
    bl_record_metric(meter, BL_METRIC_USED_IN_COMMON,
                     bl_fraction_used(sums.cores_in_common, machine->cores, common));
    free(sums.of_resources);
    return true;
}

static double seconds_of(bl_period period)
{
    return period.until > period.from ? bl_seconds(period.until - period.from) : (double)NAN;
}

bool bl_measure_utilization(const bl_meter *meter, bl_error *error)
{
    if (!bl_wants_part(meter, BL_PART_UTILIZATION))
        return true;
    bl_period whole = bl_whole_period(meter->subject, meter->schedule),
              during = bl_measured_period(meter->subject, whole);
    bl_record_metric(meter, BL_METRIC_MAKESPAN, seconds_of(whole));
    bl_record_metric(meter, BL_METRIC_PERIOD, seconds_of(during));
    return record_use(meter, during, error);
}
