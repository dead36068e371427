/* Keeping a command's output files apart from its inputs, and from each other. */
#ifndef BL_APP_CLI_OUTPUTS_H
#define BL_APP_CLI_OUTPUTS_H

#include "app/cli/command.h"
#include "base/names.h"
#include "base/output.h"

/* The first adds the path of every file that the call's scenarios name, and the second also that of
 * the scenario or study itself. */
bool cli_list_sources(const cli_call *call, bl_names *paths, bl_error *error);
bool cli_list_inputs(const cli_call *call, bl_names *paths, bl_error *error);

/* Opens a file to write, unless it is also one of the call's inputs. With a NULL path it succeeds
 * and opens nothing. */
bool cli_open_output(const cli_call *call, const char *path, bl_output *output, bl_error *error);

/* Whether the options name different files and --report can be written, so that a bad path does not
 * cost a whole run. */
bool cli_check_outputs(const cli_call *call, bl_error *error);

#endif
