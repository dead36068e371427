/* The present is the study's own scenario, and an axis is a change to it. But an axis may also hold
 * what the scenario leaves open, the machine or the policy, and its baseline then counts as the
 * present. An axis of logs gives each of them a present of its own. */
#include "app/questions/sweep/present.h"

#include <string.h>

#include "app/prepare/input.h"
#include "app/prepare/site/site_files.h"
#include "app/prepare/sources.h"
#include "app/questions/fidelity.h"
#include "app/scenario/recorded_policy.h"

static const bl_bias bias = {"the study's waits are likely too short",
                             "the study's waits are likely too long"};

static bool axis_sets(const bl_axis *axis, const char *option)
{
    for (size_t l = 0; l < axis->levels.count; l++)
        if (bl_scenario_count(&axis->levels.items[l].settings, option) > 0)
            return true;
    return false;
}

/* Whether the cell stands for its log, by having the first level of every other axis. */
static bool opens_a_log(const bl_study *study, size_t cell)
{
    for (size_t a = 0; a < study->axes.count; a++)
        if (bl_study_level(study, cell, a) > 0 && !axis_sets(&study->axes.items[a], "log"))
            return false;
    return true;
}

static bool take_log(const bl_study *study, size_t cell, bl_scenario *present, bl_error *error)
{
    bool ok = bl_scenario_override(present, &study->base, error);
    for (size_t a = 0; ok && a < study->axes.count; a++) {
        const bl_axis *axis = &study->axes.items[a];
        ok = !axis_sets(axis, "log") ||
             bl_scenario_override(
                 present, &axis->levels.items[bl_study_level(study, cell, a)].settings, error);
    }
    return ok;
}

/* The value that an axis gives the option at its baseline, or else at `level`. NULL if none does.
 */
static const char *value_on_axis(const bl_study *study, const char *option, size_t level)
{
    const char *value = NULL;
    for (size_t a = 0; !value && a < study->axes.count; a++) {
        const bl_axis *axis = &study->axes.items[a];
        size_t chosen = axis->baseline != BL_NO_CELL ? axis->baseline : level;
        if (chosen != BL_NO_CELL && !axis_sets(axis, "log"))
            value = bl_scenario_value(&axis->levels.items[chosen].settings, option, 0);
    }
    return value;
}

static bool settle_machine(const bl_study *study, const bl_workload *log, bl_scenario *present,
                           bl_error *error)
{
    if (bl_scenario_has_machine(present) || bl_scenario_count(present, "procs"))
        return true;
    const char *machine = value_on_axis(study, "machine", 0),
               *site = value_on_axis(study, "site", 0), *procs = value_on_axis(study, "procs", 0);
    if (site)
        return bl_scenario_set(present, "site", site, error);
    if (machine)
        return bl_scenario_set(present, "machine", machine, error);
    return log->procs > 0 || !procs || bl_scenario_set(present, "procs", procs, error);
}

static bool settle_policy(const bl_study *study, bl_scenario *present, bl_error *error)
{
    if (bl_scenario_count(present, "policy") == 1)
        return true;
    bl_scenario_unset(present, "policy");
    const char *baseline = value_on_axis(study, "policy", BL_NO_CELL);
    return baseline && !bl_is_recorded(baseline)
               ? bl_scenario_set(present, "policy", baseline, error)
               : bl_default_to_site_policy(present, error);
}

/* The study's runs have used up any pipe. */
static bool require_files(const bl_scenario *scenario, bl_error *error)
{
    bl_names paths = {0};
    bool ok = bl_scenario_sources(scenario, &paths, error);
    for (bl_name p = 1; ok && p < bl_names_count(&paths); p++)
        ok = bl_require_rereadable(bl_names_text(&paths, p), error);
    bl_names_free(&paths);
    return ok;
}

static bool replay(const bl_study *study, bl_scenario *present, bl_fidelity *fidelity,
                   bl_error *error)
{
    bl_workload own = {0};
    const bl_workload *log = study->log ? study->log : &own;
    bool ok =
        (study->log || (require_files(present, error) && bl_input_load(present, &own, error))) &&
        settle_machine(study, log, present, error) && settle_policy(study, present, error) &&
        bl_replay_present(fidelity, present, log, error);
    bl_workload_free(&own);
    return ok;
}

static bool note_failure(cJSON *result, bl_error *error)
{
    if (bl_error_is_memory(error))
        return false;
    bl_error_prefix(error, "The model was not checked against recorded waits");
    bl_json_add_text(bl_json_at(result, "notes"), NULL, error->message);
    return true;
}

static bool check_log(const bl_study *study, bl_scenario *present, cJSON *result, bl_error *error)
{
    const char *path = bl_scenario_value(present, "log", 0);
    bl_fidelity fidelity;
    if (!path)
        return true;
    if (!replay(study, present, &fidelity, error))
        return note_failure(result, error);
    fidelity.log = bl_titlef("%s", basename(path));
    return bl_add_fidelity(result, &fidelity, bias, error);
}

bool bl_study_add_fidelity(const bl_study *study, cJSON *result, bl_error *error)
{
    bool ok = true;
    for (size_t cell = 0; ok && cell < study->cells; cell++) {
        bl_scenario present = {0};
        ok = !opens_a_log(study, cell) ||
             (take_log(study, cell, &present, error) && check_log(study, &present, result, error));
        bl_scenario_free(&present);
    }
    return ok;
}
