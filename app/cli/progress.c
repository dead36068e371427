#include "app/cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/units.h"

static const double FIRST_DRAWN_AFTER = 0.5, DRAWN_EVERY = 0.2; /* seconds */

static double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A line that wraps could not be drawn over. */
static int columns_to_use(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1 : 79;
}

static void draw(const char *doing, double elapsed, double fraction)
{
    static const char full[] = "##############################";
    const int width = (int)sizeof full - 1;
    char line[256];
    if (fraction > 0 && fraction < 1)
        snprintf(line, sizeof line, "%s [%-*.*s] %2d%%, about %s left", doing, width,
                 (int)(fraction * width), full, (int)(100 * fraction),
                 bl_human_duration(ceil(elapsed * (1 - fraction) / fraction)).text);
    else
        snprintf(line, sizeof line, "%s, %s so far", doing, bl_human_duration(round(elapsed)).text);
    fprintf(stderr, "\r%.*s\033[K", columns_to_use(), line);
}

/* False if the work ends first. */
static bool wait_for(cli_progress *bar, double seconds, double *fraction)
{
    double until = clock_seconds() + seconds;
    struct timespec deadline = {(time_t)until, (long)((until - floor(until)) * 1e9)};
    pthread_mutex_lock(&bar->lock);
    for (int status = 0; !bar->is_over && status == 0;)
        status = pthread_cond_clockwait(&bar->ended, &bar->lock, CLOCK_MONOTONIC, &deadline);
    bool goes_on = !bar->is_over;
    *fraction = bar->fraction;
    pthread_mutex_unlock(&bar->lock);
    return goes_on;
}

static void *paint(void *context)
{
    cli_progress *bar = context;
    double fraction;
    if (!wait_for(bar, FIRST_DRAWN_AFTER, &fraction))
        return NULL;
    do
        draw(bar->doing, clock_seconds() - bar->began, fraction);
    while (wait_for(bar, DRAWN_EVERY, &fraction));
    fputs("\r\033[K", stderr);
    return NULL;
}

static void hear(void *context, double fraction)
{
    cli_progress *bar = context;
    pthread_mutex_lock(&bar->lock);
    bar->fraction = fraction;
    pthread_mutex_unlock(&bar->lock);
}

const bl_progress *cli_progress_begin(cli_progress *bar, const char *doing)
{
    *bar = (cli_progress){.hook = {hear, bar},
                          .doing = doing,
                          .began = clock_seconds(),
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .ended = PTHREAD_COND_INITIALIZER};
    bar->has_painter =
        isatty(STDERR_FILENO) && pthread_create(&bar->painter, NULL, paint, bar) == 0;
    return bar->has_painter ? &bar->hook : NULL;
}

static bool is_device(const char *path)
{
    struct stat file;
    return (strcmp(path, "-") == 0 ? fstat(STDOUT_FILENO, &file) : stat(path, &file)) == 0 &&
           S_ISCHR(file.st_mode);
}

void cli_progress_begin_writing(cli_progress *bar, const char *path)
{
    if (path && is_device(path))
        *bar = (cli_progress){0};
    else
        (void)cli_progress_begin(bar, "Writing");
}

void cli_progress_end(cli_progress *bar)
{
    if (!bar->has_painter)
        return;
    pthread_mutex_lock(&bar->lock);
    bar->is_over = true;
    pthread_cond_signal(&bar->ended);
    pthread_mutex_unlock(&bar->lock);
    pthread_join(bar->painter, NULL);
}
