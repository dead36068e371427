/* What the program's commands do with a log that has loaded. Their output is thrown away. */
#ifndef BL_TESTS_FUZZ_COMMANDS_H
#define BL_TESTS_FUZZ_COMMANDS_H

#include "app/scenario/scenario.h"
#include "sim/workload.h"

/* Any `choice` names a command; 0 is a replay. An error is a fair outcome, but it aborts if a
 * schedule fails its check or a log that was written cannot be read. */
void fuzz_command(size_t choice, bl_scenario *scenario, const bl_workload *log);

#endif
