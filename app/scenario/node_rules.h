/* The values of --failures, --checkpoint and --power-saving. */
#ifndef BL_APP_SCENARIO_NODE_RULES_H
#define BL_APP_SCENARIO_NODE_RULES_H

#include "base/error.h"
#include "sim/setup.h"

typedef struct bl_power_saving_option {
    bl_time idle; /* BL_NEVER for `none`; negative if it is not given */
    int64_t keep;
} bl_power_saving_option;

bool bl_parse_failures(const char *text, bl_failures *failures, bl_error *error);
bool bl_parse_checkpoints(const char *text, bl_checkpoints *checkpoints, bl_error *error);
bool bl_parse_power_saving(const char *text, bl_power_saving_option *option, bl_error *error);

#endif
