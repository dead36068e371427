/* Where a log's jobs stand in the site's accounting database: their associations and QOSs. */
#ifndef BL_APP_PREPARE_SITE_REGISTRY_H
#define BL_APP_PREPARE_SITE_REGISTRY_H

#include "app/prepare/job_set.h"
#include "workloads/accounts/database.h"

typedef struct bl_membership {
    uint32_t association;
    uint32_t qos;    /* may be BL_NO_QOS */
    bool may_use_it; /* the association is allowed the QOS that the job names */
} bl_membership;

/* All zeros is an empty one. */
typedef struct bl_registry {
    bl_database database;
    const bl_job_names *names;
    size_t listed;        /* how many of the associations the shares file has; 0 without one */
    bl_label first_added; /* to those */
    bl_names keys;
    BL_VEC(bl_membership) known; /* by `keys`, from the first */
} bl_registry;

/* Reads the files of associations and of QOSs; either may be NULL. It must be freed even if this
 * fails. */
bool bl_registry_open(bl_registry *registry, const char *shares, const char *qos,
                      const bl_job_names *names, bl_notes *notes, bl_error *error);
void bl_registry_free(bl_registry *registry);

/* Adds the job's association with one share, if it is new. */
bool bl_registry_look_up(bl_registry *registry, const bl_job *job, bl_membership *membership,
                         bl_error *error);

/* Exempts each job from those limits of its queue that its QOS lifts. */
bool bl_lift_queue_limits(bl_job_set *jobs, bl_registry *registry, bl_error *error);

#endif
