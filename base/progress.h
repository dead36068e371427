/* How far some long work has come. */
#ifndef BL_BASE_PROGRESS_H
#define BL_BASE_PROGRESS_H

/* Told, from any thread but one at a time, what fraction of the work is done. */
typedef struct bl_progress {
    void (*report)(void *context, double fraction);
    void *context;
} bl_progress;

/* `progress` may be NULL. */
static inline void bl_progress_report(const bl_progress *progress, double fraction)
{
    if (progress)
        progress->report(progress->context, fraction);
}

#endif
