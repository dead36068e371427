/* Independent tasks on threads, for the evaluator. */
#ifndef BL_APP_QUESTIONS_PARALLEL_H
#define BL_APP_QUESTIONS_PARALLEL_H

#include <stddef.h>

/* Calls task(context, i) for each i below `count`, in rising order of start, and waits for all.
 * 0 threads means one for each core that the process may use. */
void bl_parallel_for(size_t count, size_t threads, void (*task)(void *context, size_t index),
                     void *context);

#endif
