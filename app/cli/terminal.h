/* What commands share in talking to the user. Results go to standard output, the rest to standard
 * error. */
#ifndef BL_APP_CLI_TERMINAL_H
#define BL_APP_CLI_TERMINAL_H

#include "app/cli/command.h"
#include "app/cli/progress.h"
#include "app/report/render.h"
#include "sim/workload.h"

void cli_print_note(const char *note);
void cli_print_notes(const bl_notes *notes);

/* Prints the result's notes, then the result in the call's --format, unless one of the call's files
 * has taken standard output. For JSON it first adds the inputs' hashes. */
bool cli_show(const cli_call *call, const bl_renderer *renderer, cJSON *result, bl_error *error);

/* Fails if any write to standard output has. */
bool cli_flush_stdout(bl_error *error);

/* bl_input_load, with its progress shown. */
bool cli_load_log(const cli_call *call, bl_workload *log, bl_error *error);

#endif
