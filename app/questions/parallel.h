/* Independent tasks on threads, for the evaluator, and the progress of any long work. */
#ifndef BL_APP_QUESTIONS_PARALLEL_H
#define BL_APP_QUESTIONS_PARALLEL_H

#include <stddef.h>

/* Told, from any thread but one at a time, what fraction of some work is done. */
typedef struct bl_progress {
    void (*report)(void *context, double fraction);
    void *context;
} bl_progress;

/* Calls task(context, i) for each i below `count`, in rising order of start, and waits for all.
 * 0 threads means one for each core that the process may use. */
void bl_parallel_for(size_t count, size_t threads, void (*task)(void *context, size_t index),
                     void *context);

#endif
