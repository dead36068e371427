#include "workloads/formats/sacct/tasks.h"

#include <stdlib.h>
#include <string.h>

/* Takes the mark, if it is not NUL, and the number after it. Leaves both as they are if that fails.
 */
static bool take_number(const char **at, char mark, int64_t *number)
{
    if (mark && **at != mark)
        return false;
    const char *start = *at + (mark != '\0');
    size_t digits = strspn(start, "0123456789");
    if (digits == 0 || digits > 9)
        return false;
    *number = strtol(start, NULL, 10);
    *at = start + digits;
    return true;
}

bool bl_sacct_next_task(bl_sacct_tasks *tasks)
{
    bool has_begun = tasks->stride > 0;
    if (has_begun && (tasks->task += tasks->stride) <= tasks->last)
        return true;
    if (!take_number(&tasks->rest, has_begun ? ',' : '\0', &tasks->task))
        return false;
    tasks->last = tasks->task;
    tasks->stride = 1;
    if (take_number(&tasks->rest, '-', &tasks->last))
        (void)take_number(&tasks->rest, ':', &tasks->stride);
    return tasks->stride > 0 && tasks->task <= tasks->last;
}

bool bl_sacct_tasks_are_known(const char *list)
{
    bl_sacct_tasks tasks = {.rest = list};
    int64_t count = 0, throttle;
    while (bl_sacct_next_task(&tasks))
        if (++count > BL_SACCT_TASKS_MAX)
            return false;
    (void)take_number(&tasks.rest, '%', &throttle);
    return count > 0 && strcmp(tasks.rest, "]") == 0;
}
