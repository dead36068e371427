#include "models/models.h"
#include "sim/utility.h"

extern const bl_utility_model bl_utility_synthetic, bl_utility_calendar, bl_utility_file;

const bl_catalog bl_utility_catalog = {
    .kind = "utility model",
    .components = (const bl_component *const[]){&bl_utility_synthetic.component,
                                                &bl_utility_calendar.component,
                                                &bl_utility_file.component, NULL},
};
