/* A scenario's co-scheduling: each job's application, who opts out, and the interference model. */
#ifndef BL_APP_PREPARE_NEIGHBOURS_H
#define BL_APP_PREPARE_NEIGHBOURS_H

#include "models/interference/apps.h"

struct bl_experiment;

typedef struct bl_neighbours {
    bl_interference interference; /* `assess` is NULL if there is none */
    bl_apps apps;
    uint32_t *job_apps; /* by the experiment's jobs; NULL if nothing depends on them */
    void *model;
} bl_neighbours;

/* Fills the experiment's `neighbours`, and changes the jobs that opt out or get fewer cores. */
bool bl_neighbours_init(struct bl_experiment *experiment, bl_error *error);
void bl_neighbours_free(bl_neighbours *neighbours);

#endif
