/* The tasks of an array that never started, which sacct gives in one row with an id such as
 * 812_[4,9-20:2%3]: task 4, and every second one from 9 to 20, of which 3 may run at once. */
#ifndef BL_WORKLOADS_FORMATS_SACCT_TASKS_H
#define BL_WORKLOADS_FORMATS_SACCT_TASKS_H

#include <stdbool.h>
#include <stdint.h>

/* The most tasks that are taken from one row. */
#define BL_SACCT_TASKS_MAX 100000

/* A walk through the list. Start from zeros, with `rest` at the text after the bracket. */
typedef struct bl_sacct_tasks {
    const char *rest;
    int64_t task, last, stride;
} bl_sacct_tasks;

/* Moves to the next `task`. It is false at the end of the list, or of the part that can be read. */
bool bl_sacct_next_task(bl_sacct_tasks *tasks);

/* Whether all the list can be read, and is not too long. sacct cuts a long one short with "...". */
bool bl_sacct_tasks_are_known(const char *list);

#endif
