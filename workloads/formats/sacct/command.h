/* What the command in a SubmitLine asks for. */
#ifndef BL_WORKLOADS_FORMATS_SACCT_COMMAND_H
#define BL_WORKLOADS_FORMATS_SACCT_COMMAND_H

#include "sim/workload.h"

typedef struct bl_sacct_command {
    bl_ask ask; /* of its totals, only `gpus` can be set */
    bool makes_array;
    int32_t throttle;
} bl_sacct_command;

/* Commands that were read lately, since most are repeated. All zeros is an empty one. */
typedef struct bl_sacct_commands {
    bl_names lines;
    BL_VEC(bl_sacct_command) read; /* of line n at n - 1 */
} bl_sacct_commands;

/* Adds the texts that the command has to `names`, which must be the same in every call. A line that
 * is no such command asks for nothing, and an option whose value cannot be read is among the
 * ignored ones. Only a lack of memory is a failure. */
bool bl_sacct_read_command(bl_sacct_commands *recent, const char *line, bl_job_names *names,
                           bl_sacct_command *command, bl_error *error);
void bl_sacct_commands_free(bl_sacct_commands *recent);

#endif
