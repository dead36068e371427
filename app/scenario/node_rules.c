#include "app/scenario/node_rules.h"

#include <string.h>

#include "base/spec.h"
#include "sim/machine.h"

bool bl_parse_failures(const char *text, bl_failures *failures, bl_error *error)
{
    static const bl_param params[] = {
        {BL_PARAM(bl_failures, mtbf, "mtbf", DURATION, "365d",
                  "one node's mean time between failures"),
         .min = 60, .max = 1e10},
        {BL_PARAM(bl_failures, repair, "repair", DURATION, "4h", "how long a node is down"),
         .min = 1, .max = 1e9},
        {BL_PARAM(bl_failures, retries, "retries", INTEGER, "10",
                  "how often a job is queued again"),
         .min = 0, .max = 1000},
        {0},
    };
    return bl_params_parse(params, failures, text, error) &&
           (failures->repair < failures->mtbf ||
            bl_fail(error, "repair must be shorter than mtbf"));
}

bool bl_parse_checkpoints(const char *text, bl_checkpoints *checkpoints, bl_error *error)
{
    static const bl_param params[] = {
        {BL_PARAM(bl_checkpoints, every, "every", DURATION, "1h", "the work between checkpoints"),
         .min = 1, .max = 1e9},
        {BL_PARAM(bl_checkpoints, cost, "cost", DURATION, "2m", "how long one takes to write"),
         .min = 0, .max = 1e6},
        {BL_PARAM(bl_checkpoints, restart, "restart", DURATION, NULL,
                  "how long one takes to read; by default, as long as to write"),
         .min = 0, .max = 1e6},
        {0},
    };
    checkpoints->restart = -1;
    bool ok = bl_params_parse(params, checkpoints, text, error);
    if (checkpoints->restart < 0)
        checkpoints->restart = checkpoints->cost;
    return ok;
}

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
