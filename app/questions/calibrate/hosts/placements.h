/* Where and when a log's jobs ran. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_HOSTS_PLACEMENTS_H
#define BL_APP_QUESTIONS_CALIBRATE_HOSTS_PLACEMENTS_H

#include "sim/workload.h"

typedef struct bl_past_placement {
    const bl_job *job;
    /* When it surely had its hosts. That ends a little early, as logs often show a job starting
     * just before the one that it follows has gone. */
    bl_time start, end;
    uint32_t first, count; /* its hosts among the `members`; none if the log does not say */
} bl_past_placement;

/* Hosts are numbered from 0, and host h has the name h + 1. */
typedef struct bl_placements {
    const bl_workload *log;
    BL_VEC(bl_past_placement) jobs; /* all that ran, in order of start */
    size_t placed;                  /* how many of those have hosts */
    bl_names names;
    uint32_t host_count;
    BL_VEC(uint32_t) members;
    bool is_too_large; /* the lists are too long to be read, so the rest is incomplete */
} bl_placements;

/* Borrows the log. It must be freed even if this fails. */
bool bl_placements_init(bl_placements *placements, const bl_workload *log, bl_error *error);
void bl_placements_free(bl_placements *placements);

static inline uint32_t bl_placement_host(const bl_placements *all, const bl_past_placement *one,
                                         uint32_t n)
{
    return all->members.items[one->first + n];
}

#endif
