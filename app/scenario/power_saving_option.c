#include "app/scenario/power_saving_option.h"

#include <string.h>

#include "base/spec.h"
#include "sim/machine.h"

bool bl_parse_power_saving(const char *text, bl_power_saving_option *option, bl_error *error)
{
    static const bl_param params[] = {
        {BL_PARAM(bl_power_saving_option, idle, "idle", DURATION, NULL,
                  "for how long a node is idle before it is switched off"),
         .max = 1e9},
        {BL_PARAM(bl_power_saving_option, keep, "keep", INTEGER, NULL,
                  "how many idle nodes stay on"),
         .max = BL_NODES_MAX},
        {0},
    };
    bool is_none = strcmp(text, "none") == 0;
    *option = (bl_power_saving_option){.idle = is_none ? BL_NEVER : -1};
    return is_none || bl_params_parse(params, option, text, error);
}
