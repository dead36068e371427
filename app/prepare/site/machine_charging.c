#include "app/prepare/site/machine_charging.h"

#include <string.h>
#include <sys/stat.h>

#include "models/charging/charging.h"
#include "workloads/machine/load.h"

static bool has_billing_weights(const bl_machine *machine)
{
    for (size_t i = 0; i < machine->queues.count; i++)
        if (machine->queues.items[i].billing_weights)
            return true;
    return false;
}

/* As in a scenario file, a path is relative to the file that holds it. */
static bool take_from_file(bl_scenario *chosen, char *text, const char *path, bl_error *error)
{
    const cJSON value = {.type = cJSON_String, .valuestring = text};
    return bl_scenario_set_json(chosen, "charging", &value, path, error) ||
           bl_fail_in(error, "%s", path);
}

bool bl_choose_charging(bl_scenario *chosen, const bl_scenario *scenario, const bl_site *site,
                        bl_error *error)
{
    bl_options options = bl_scenario_options(scenario);
    if (strcmp(options.charging, BL_MACHINE_CHARGING) != 0)
        return bl_scenario_set(chosen, "charging", options.charging, error);
    if (site->machine.charging)
        return take_from_file(chosen, site->machine.charging, options.machine, error);
    bool has_weights = site->scheduler && has_billing_weights(&site->machine);
    return bl_scenario_set(chosen, "charging",
                           has_weights ? site->scheduler->charging : bl_charging_su.component.name,
                           error);
}

bool bl_foresee_charging(bl_scenario *chosen, const bl_scenario *scenario, bl_error *error)
{
    const char *path = bl_scenario_value(scenario, "machine", 0);
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    bl_site site = {0};
    bool ok = bl_machine_load(&site.machine, path, error) &&
              bl_choose_charging(chosen, scenario, &site, error);
    bl_machine_free(&site.machine);
    return ok || !bl_error_is_memory(error);
}
