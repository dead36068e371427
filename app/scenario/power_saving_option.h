/* The value of --power-saving. */
#ifndef BL_APP_SCENARIO_POWER_SAVING_OPTION_H
#define BL_APP_SCENARIO_POWER_SAVING_OPTION_H

#include "base/error.h"
#include "batchlab/time.h"

typedef struct bl_power_saving_option {
    bl_time idle; /* BL_NEVER for `none`; negative if it is not given */
    int64_t keep;
} bl_power_saving_option;

bool bl_parse_power_saving(const char *text, bl_power_saving_option *option, bl_error *error);

#endif
