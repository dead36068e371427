/* What commands share in talking to the user. Results go to standard output, the rest to standard
 * error. */
#ifndef BL_APP_CLI_TERMINAL_H
#define BL_APP_CLI_TERMINAL_H

#include "app/cli/command.h"
#include "app/questions/parallel.h"
#include "app/report/render.h"
#include "base/notes.h"

void cli_print_note(const char *note);
void cli_print_notes(const bl_notes *notes);

/* Prints the result's notes, then the result in the call's --format, unless one of the call's files
 * has taken standard output. For JSON it first adds the inputs' hashes. */
bool cli_show(const cli_call *call, const bl_renderer *renderer, cJSON *result, bl_error *error);

/* Fails if any write to standard output has. */
bool cli_flush_stdout(bl_error *error);

/* A bar that appears on a terminal, and only once the work has taken a while. */
typedef struct cli_progress {
    bl_progress hook;
    double began, drawn; /* seconds on the monotonic clock */
} cli_progress;

/* NULL unless standard error is a terminal. */
const bl_progress *cli_progress_begin(cli_progress *bar);
void cli_progress_end(const cli_progress *bar);

#endif
