/* The energy, cost and carbon of a run, from the trace of its power. */
#include "app/measure/energy.h"

#include "app/measure/parts.h"
#include "app/measure/period.h"
#include "models/energy/power_trace.h"

static bl_metering metering_of(const bl_subject *subject, bl_period period)
{
    return (bl_metering){&subject->price.series, &subject->carbon.series, period.from,
                         period.until};
}

bool bl_measure_stint_energy(const bl_subject *subject, const bl_schedule *schedule,
                             bl_consumption **stints, bl_error *error)
{
    const bl_machine *machine = subject->setup.machine;
    bl_metering always = metering_of(subject, (bl_period){-BL_NEVER, BL_NEVER});
    *stints = NULL;
    return !bl_has_power_trace(machine, schedule) ||
           (*stints = bl_consumption_by_stint(machine, schedule, always, error));
}

void bl_record_consumption(const bl_meter *meter, bl_consumption used)
{
    bl_record_metric(meter, BL_METRIC_ENERGY, used.kwh);
    if (!bl_series_is_empty(&meter->subject->price.series))
        bl_record_metric(meter, BL_METRIC_ENERGY_COST, used.cost);
    if (!bl_series_is_empty(&meter->subject->carbon.series))
        bl_record_metric(meter, BL_METRIC_CARBON, used.carbon_kg);
}

static bool record_division(const bl_meter *meter, bl_period during, double kwh, bl_error *error)
{
    if (!meter->wanted->metrics[BL_METRIC_JOBS_ENERGY] &&
        !meter->wanted->metrics[BL_METRIC_IDLE_ENERGY])
        return true;
    static const bl_series none;
    bl_metering unpriced = {&none, &none, during.from, during.until};
    bl_consumption *stints =
        bl_consumption_by_stint(meter->subject->setup.machine, meter->schedule, unpriced, error);
    if (!stints)
        return false;
    double of_jobs = 0;
    for (size_t i = 0; i < bl_schedule_stint_count(meter->schedule); i++)
        of_jobs += stints[i].kwh;
    free(stints);
    bl_record_metric(meter, BL_METRIC_JOBS_ENERGY, of_jobs);
    /* On a machine that is always full, rounding must not leave a trace of either sign. */
    bl_record_metric(meter, BL_METRIC_IDLE_ENERGY,
                     fabs(kwh - of_jobs) > 1e-12 * kwh ? kwh - of_jobs : 0);
    return true;
}

static void record_past_series(const bl_meter *meter, const bl_series *watts, bl_period during)
{
    bl_time known = BL_MIN(meter->subject->price.until, meter->subject->carbon.until);
    if (known == BL_NEVER)
        return;
    known = BL_MIN(BL_MAX(known, during.from), during.until);
    bl_record_metric(meter, BL_METRIC_PAST_SERIES,
                     bl_ratio(bl_series_integral(watts, known, during.until),
                              bl_series_integral(watts, during.from, during.until)));
}

static bool record_trace(const bl_meter *meter, const bl_series *watts, bl_period during,
                         bl_error *error)
{
    bl_consumption total = bl_consumption_of(watts, metering_of(meter->subject, during));
    bl_record_consumption(meter, total);
    if (meter->wanted->metrics[BL_METRIC_PEAK_POWER])
        bl_record_metric(meter, BL_METRIC_PEAK_POWER,
                         bl_series_extremes(watts, during.from, during.until).highest / 1000);
    record_past_series(meter, watts, during);
    return record_division(meter, during, total.kwh, error);
}

bool bl_measure_energy(const bl_meter *meter, bl_error *error)
{
    if (!bl_wants_part(meter, BL_PART_CONSUMPTION) && !bl_wants_part(meter, BL_PART_ENERGY))
        return true;
    const bl_subject *subject = meter->subject;
    bl_period during = bl_measured_period(subject, bl_whole_period(subject, meter->schedule));
    if (!bl_has_power_trace(subject->setup.machine, meter->schedule) ||
        during.until <= during.from) {
        bl_record_consumption(meter, BL_NO_CONSUMPTION);
        return true;
    }
    bl_series watts;
    bool ok = bl_trace_power(&watts, subject->setup.machine, meter->schedule, error) &&
              record_trace(meter, &watts, during, error);
    bl_series_free(&watts);
    return ok;
}
