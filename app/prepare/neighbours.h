/* A scenario's co-scheduling: each job's application, who opts out, and the interference model. */
#ifndef BL_APP_PREPARE_NEIGHBOURS_H
#define BL_APP_PREPARE_NEIGHBOURS_H

#include "app/prepare/job_set.h"
#include "app/scenario/options.h"
#include "models/interference/apps.h"
#include "models/interference/opting.h"
#include "sim/profiles.h"

typedef struct bl_neighbours {
    bl_interference interference; /* `assess` is NULL if there is none */
    bl_apps apps;
    uint32_t *job_apps; /* by the jobs' positions; NULL if nothing depends on them */
    void *model;
    bl_profiles profiles;
    void *profiles_model;
    bl_choosy_users users;
} bl_neighbours;

/* It also changes the jobs that opt out or get fewer cores. It must not move, and must be freed
 * even if this fails. */
bool bl_neighbours_init(bl_neighbours *neighbours, bl_job_set *jobs, const bl_options *options,
                        const bl_machine *machine, bl_notes *notes, bl_error *error);

/* For jobs that have been split since: gives each piece the application of its job. */
bool bl_neighbours_follow_pieces(bl_neighbours *neighbours, const bl_job_set *jobs,
                                 bl_error *error);
void bl_neighbours_free(bl_neighbours *neighbours);

#endif
