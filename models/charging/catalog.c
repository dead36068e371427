/* The charging models, and the choice of one by its name or its file. */
#include <string.h>

#include "models/charging/charging.h"
#include "models/models.h"

const bl_catalog bl_charging_catalog = {
    .kind = "charging model",
    .components =
        (const bl_component *const[]){&bl_charging_machine.component, &bl_charging_su.component,
                                      &bl_charging_gadi.component, &bl_charging_nersc.component,
                                      &bl_charging_slurm.component, &bl_charging_cloud.component,
                                      &bl_charging_file.component, NULL},
};

bool bl_charging_parse(bl_spec *spec, const char *text, bl_error *error)
{
    bool is_path = strcspn(text, "./") < strcspn(text, ":");
    if (!is_path)
        return bl_spec_parse(spec, &bl_charging_catalog, text, error);
    /* The path is set afterwards, so that its commas and quotes need no escaping. */
    return bl_spec_parse(spec, &bl_charging_catalog, "file:path=-", error) &&
           bl_param_set(spec->component->params, spec->config, text, error);
}
