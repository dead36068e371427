/* What commands share in talking to the user. Results go to standard output, the rest to standard
 * error. */
#ifndef BL_APP_CLI_TERMINAL_H
#define BL_APP_CLI_TERMINAL_H

#include "app/cli/command.h"
#include "app/report/render.h"
#include "app/study/parallel.h"
#include "sim/base/notes.h"
#include "sim/base/output.h"

void cli_print_note(const char *note);
void cli_print_notes(const bl_notes *notes);

/* Prints the result's notes, then the result in the call's --format. */
bool cli_show(const cli_call *call, const bl_renderer *renderer, const cJSON *result,
              bl_error *error);

/* Opens a file to write, unless it is also one of the call's inputs. With a NULL path it succeeds
 * and opens nothing. */
bool cli_open_output(const cli_call *call, const char *path, bl_output *output, bl_error *error);

/* A bar that appears on a terminal, and only once the work has taken a while. */
typedef struct cli_progress {
    bl_progress hook;
    double began, drawn; /* seconds on the monotonic clock */
} cli_progress;

/* NULL unless standard error is a terminal. */
const bl_progress *cli_progress_begin(cli_progress *bar);
void cli_progress_end(const cli_progress *bar);

#endif
