/* The running jobs that use the shared file system. What they want together is kept as a sum, so
 * that a start or an end costs nothing more while the file system has room. */
#ifndef BL_SIM_ENGINE_STORAGE_H
#define BL_SIM_ENGINE_STORAGE_H

#include "sim/engine/live.h"

/* Start with only `model` set. */
typedef struct bl_storage_use {
    const bl_storage *model;
    BL_VEC(bl_storage_client) clients;
    BL_VEC(bl_live_job *) jobs; /* in step with the clients */
    int64_t load;               /* a whole number, so that it does not drift */
    bool has_changed, is_saturated;
} bl_storage_use;

/* Passes over a job that demands nothing. */
bool bl_storage_join(bl_storage_use *use, bl_live_job *job, bl_storage_client client,
                     bl_error *error);
void bl_storage_leave(bl_storage_use *use, bl_live_job *job);

/* Tells how much the job's neighbours now slow it, and returns the harm that storage last added. */
double bl_storage_set_slowdown(bl_storage_use *use, const bl_live_job *job, double slowdown);

/* Brings the clients' harms up to date, and returns whether any may have changed. */
bool bl_storage_settle(bl_storage_use *use);

void bl_storage_use_free(bl_storage_use *use);

#endif
