/* A line that says what a command is doing and how far it has come. It appears only if standard
 * error is a terminal, and only once the work has taken a while. A thread of its own draws it, so
 * it shows the time passing even in work that reports nothing. Print nothing while one is open. */
#ifndef BL_APP_CLI_PROGRESS_H
#define BL_APP_CLI_PROGRESS_H

#include <pthread.h>
#include <stdbool.h>

#include "base/progress.h"

typedef struct cli_progress {
    bl_progress hook;
    const char *doing;
    double began; /* seconds on the monotonic clock */
    bool has_painter;
    pthread_t painter;

    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t ended;
    double fraction;
    bool is_over;
} cli_progress;

/* `doing` is a word or two, such as "Reading". Gives what the work is to report to, or NULL if no
 * line will be shown. It must be ended either way. */
const bl_progress *cli_progress_begin(cli_progress *bar, const char *doing);

/* For writing to `path`, which may be NULL. It shows nothing if that is the terminal itself. */
void cli_progress_begin_writing(cli_progress *bar, const char *path);

/* Erases the line. */
void cli_progress_end(cli_progress *bar);

#endif
