#include "app/questions/capacity/axis.h"

#include <math.h>
#include <string.h>

#include "app/prepare/experiment.h"
#include "app/prepare/site/site_files.h"
#include "base/units.h"
#include "sim/power/draw.h"
#include "workloads/machine/fields.h"

#define NODES_PREFIX "nodes."
#define GROWTH 4 /* by default, sizes go up to this many times the present one */
#define NODES_AT_LEAST 16
#define POWER_STEPS_AT_LEAST 30
#define LOAD_STEP 0.01
#define LOWEST_LOAD 0.05

static bool is_whole(double value)
{
    return value == floor(value);
}

bool bl_capacity_axis_parse(bl_capacity_axis *axis, const bl_scenario *scenario, bl_error *error)
{
    if (strcmp(axis->vary, "procs") == 0)
        axis->kind = BL_VARY_PROCS;
    else if (strcmp(axis->vary, "load") == 0)
        axis->kind = BL_VARY_LOAD;
    else if (strcmp(axis->vary, "power-cap") == 0)
        axis->kind = BL_VARY_POWER_CAP;
    else if (strncmp(axis->vary, NODES_PREFIX, strlen(NODES_PREFIX)) == 0)
        axis->kind = BL_VARY_NODES;
    else
        return bl_fail(error, "--vary %.100s: write procs, nodes.GROUP, power-cap or load",
                       axis->vary);
    bool has_nodes = bl_scenario_has_machine(scenario);
    if (axis->kind == BL_VARY_PROCS && has_nodes)
        return bl_fail(error, "a --machine grows by nodes; give --vary nodes.GROUP or --vary load");
    if (axis->kind == BL_VARY_NODES && !has_nodes)
        return bl_fail(error, "--vary %.100s needs nodes; give --machine", axis->vary);
    if (axis->max > 0 && axis->min > axis->max)
        return bl_fail(error, "--min is above --max");
    return axis->kind == BL_VARY_LOAD ||
           (is_whole(axis->min) && is_whole(axis->max) && is_whole(axis->step)) ||
           bl_fail(error, "--min, --max and --step must be whole numbers unless load is varied");
}

static double widest_job(const bl_experiment *experiment, double at_most)
{
    double widest = 1;
    for (size_t i = 0; i < experiment->jobs.count; i++)
        if (experiment->jobs.items[i].cores <= at_most &&
            !bl_job_never_ran(&experiment->jobs.items[i]))
            widest = fmax(widest, experiment->jobs.items[i].cores);
    return widest;
}

/* Ends that the user left open become multiples of the step. */
static void default_range(bl_capacity_axis *axis, double min, double max)
{
    if (axis->max == 0)
        axis->max = ceil(max / axis->step) * axis->step;
    if (axis->min == 0)
        axis->min = fmin(ceil(min / axis->step) * axis->step, axis->max);
}

static void settle_procs(bl_capacity_axis *axis, const bl_experiment *experiment)
{
    axis->present = experiment->site.machine.cores;
    double most = fmax(GROWTH * fmax(axis->present, axis->min), widest_job(experiment, INFINITY));
    axis->least = widest_job(experiment, axis->max > 0 ? axis->max : most);
    default_range(axis, axis->least, fmin(most, BL_CORES_MAX));
}

static bool settle_nodes(bl_capacity_axis *axis, const bl_machine *machine, bl_error *error)
{
    const char *name = axis->vary + strlen(NODES_PREFIX);
    bool found = false;
    for (size_t g = 0; g < machine->groups.count; g++)
        if (bl_group_answers_to(machine, g, name)) {
            found = true;
            axis->present += machine->groups.items[g].count;
        }
    if (!found)
        return bl_fail_unknown_group(machine, name, error);
    double others = machine->nodes - axis->present;
    double most = fmax(GROWTH * fmax(axis->present, axis->min), NODES_AT_LEAST);
    axis->least = others > 0 ? 0 : 1;
    default_range(axis, axis->least, fmin(most, BL_NODES_MAX - others));
    return true;
}

/* With no cap, the present one is what the machine draws at full load. */
static bool settle_power_cap(bl_capacity_axis *axis, const bl_experiment *given, bl_error *error)
{
    const bl_machine *machine = &given->site.machine;
    const bl_series *cap = &given->power_cap.watts;
    if (!bl_machine_has_power(machine))
        return bl_fail(error, "--vary power-cap needs to know what nodes draw; give a --machine "
                              "whose nodes have \"power\"");
    if (bl_series_varies(cap))
        return bl_fail(error, "--vary power-cap tries caps that never change; leave out the file "
                              "of --power-cap");
    axis->least = bl_machine_idle_watts(machine);
    double full = axis->least + bl_machine_full_load_watts(machine);
    axis->present = bl_series_is_empty(cap) ? full : bl_series_at(cap, 0);
    if (axis->max == 0) /* A round number above it would be an answer that caps nothing. */
        axis->max = ceil(fmax(fmax(full, axis->present), axis->min));
    if (axis->step == 0)
        axis->step = pow(10, floor(log10(fmax((full - axis->least) / POWER_STEPS_AT_LEAST, 1))));
    default_range(axis, fmax(axis->least, 1), axis->max);
    return axis->min >= axis->least ||
           bl_fail(error,
                   "the range begins below the %s W that the idle machine draws; raise it, "
                   "or write its unit, as in --min 600kW",
                   bl_ten_digits(axis->least).text);
}

bool bl_capacity_axis_settle(bl_capacity_axis *axis, const bl_scenario *scenario,
                             const bl_workload *log, bl_error *error)
{
    if (axis->step == 0 && axis->kind != BL_VARY_POWER_CAP)
        axis->step = axis->kind == BL_VARY_LOAD ? LOAD_STEP : 1;
    bl_experiment given;
    bool ok = bl_experiment_init(&given, scenario, log, error) &&
              (given.jobs.count > 0 ||
               bl_fail(error, "there is no job to replay; `batchlab inspect` says why"));
    axis->arrival_scale = given.jobs.arrival_scale;
    if (ok && axis->kind == BL_VARY_NODES) {
        ok = settle_nodes(axis, &given.site.machine, error);
    } else if (ok && axis->kind == BL_VARY_POWER_CAP) {
        ok = settle_power_cap(axis, &given, error);
    } else if (ok && axis->kind == BL_VARY_PROCS) {
        settle_procs(axis, &given);
    } else if (ok) {
        axis->present = given.offered_load;
        default_range(axis, LOWEST_LOAD, axis->min < 1 ? 1 : 2 * axis->min);
    }
    bl_experiment_free(&given);
    /* A last, shorter step reaches --max. */
    axis->count = ok ? (size_t)ceil((axis->max - axis->min) / axis->step - 1e-6) + 1 : 0;
    return ok;
}

double bl_capacity_axis_value(const bl_capacity_axis *axis, size_t rank)
{
    size_t steps = axis->kind == BL_VARY_LOAD ? rank : axis->count - 1 - rank;
    double value = fmin(axis->min + (double)steps * axis->step, axis->max);
    return round(value * 1e6) / 1e6; /* 0.3, not 0.30000000000000004 */
}

bool bl_capacity_axis_apply(const bl_capacity_axis *axis, size_t rank, bl_scenario *scenario,
                            bl_error *error)
{
    double value = bl_capacity_axis_value(axis, rank);
    if (axis->kind == BL_VARY_LOAD) {
        bl_scenario_unset(scenario, "arrival-scale");
        return bl_scenario_set(scenario, "load", bl_exact_real(value).text, error);
    }
    if (bl_scenario_count(scenario, "load") > 0) {
        bl_scenario_unset(scenario, "load");
        if (!bl_scenario_set(scenario, "arrival-scale", bl_exact_real(axis->arrival_scale).text,
                             error))
            return false;
    }
    if (axis->kind != BL_VARY_NODES)
        return bl_scenario_set(scenario, axis->vary, bl_labelf("%.0f", value).text, error);
    char *setting = bl_format(error, "%s.count=%.0f", axis->vary, value);
    bool ok = setting && bl_scenario_set(scenario, "machine-set", setting, error);
    free(setting);
    return ok;
}
