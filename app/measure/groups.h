/* Jobs sorted into the groups of --by. */
#ifndef BL_APP_MEASURE_GROUPS_H
#define BL_APP_MEASURE_GROUPS_H

#include "app/scenario/window.h"
#include "base/units.h"

/* Of the jobs that ask for no GPU, and of those that do. It ends with NULL. */
extern const char *const bl_class_names[];

/* Group g is members[starts[g]] up to members[starts[g + 1]], in arrival order; it may be empty. */
typedef struct bl_groups {
    bl_grouping by;
    const bl_names *names; /* NULL for sizes and classes */
    size_t count;
    size_t *starts;
    uint32_t *members;
} bl_groups;

size_t bl_group_of(const bl_job *job, bl_grouping by);

/* Groups the jobs in `range`. It must be freed even if this fails. */
bool bl_groups_init(bl_groups *groups, bl_grouping by, const bl_job *jobs, bl_range range,
                    const bl_job_names *names, bl_error *error);
void bl_groups_free(bl_groups *groups);

/* The name lasts as long as `room` and the log do. Sizes are 1, 2, 3-4, 5-8 and so on. */
const char *bl_group_name(const bl_groups *groups, size_t group, bl_label *room);

#endif
