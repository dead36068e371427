#include "app/questions/parallel.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/memory.h"

typedef struct work {
    void (*task)(void *context, size_t index);
    void *context;
    size_t count;
    locale_t locale; /* the caller's, which a new thread does not inherit */
    atomic_size_t next;
} work;

static void *work_through(void *argument)
{
    work *shared = argument;
    uselocale(shared->locale);
    for (size_t index; (index = atomic_fetch_add(&shared->next, 1)) < shared->count;)
        shared->task(shared->context, index);
    return NULL;
}

static size_t usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

void bl_parallel_for(size_t count, size_t threads, void (*task)(void *context, size_t index),
                     void *context)
{
    work shared = {
        .task = task, .context = context, .count = count, .locale = uselocale((locale_t)0)};
    threads = threads ? threads : usable_cores();
    threads = BL_MIN(threads, count);
    /* This thread works too, so threads that cannot be had only make it slower. */
    pthread_t *others = threads > 1 ? calloc(threads - 1, sizeof *others) : NULL;
    size_t started = 0;
    while (others && started + 1 < threads &&
           pthread_create(&others[started], NULL, work_through, &shared) == 0)
        started++;
    work_through(&shared);
    for (size_t i = 0; i < started; i++)
        pthread_join(others[i], NULL);
    free(others);
}
