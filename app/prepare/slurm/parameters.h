/* The values that a site gives the parameters of the policy `slurm`, which have the names of
 * Slurm's settings: its own, or else the defaults of its release. */
#ifndef BL_APP_PREPARE_SLURM_PARAMETERS_H
#define BL_APP_PREPARE_SLURM_PARAMETERS_H

#include "app/prepare/site/site_scheduler.h"
#include "workloads/machine/slurm/conf.h"

typedef struct bl_slurm_given {
    char *value; /* in the policy's spelling; NULL if the site gives none */
    const char *place;
} bl_slurm_given;

/* By parameter. All zeros is empty. */
typedef BL_VEC(bl_slurm_given) bl_slurm_parameters;

/* Adds to the conf's remarks the values that the policy cannot follow, or that Slurm would not. The
 * parameters borrow from it, and must be freed even if this fails. */
bool bl_slurm_parameters_init(bl_slurm_parameters *parameters, bl_slurm_conf *conf,
                              bl_error *error);
void bl_slurm_parameters_free(bl_slurm_parameters *parameters);

/* The hook `policy_default` of site_scheduler.h. `parameters` is NULL if there is no site. */
bl_site_default bl_slurm_parameter(const bl_slurm_parameters *parameters, const bl_param *param,
                                   const void *config);

/* Whether the setting of this name gives some parameter its value, and this one. */
bool bl_slurm_is_parameter(const char *key);
bool bl_slurm_names_parameter(const char *key, const char *parameter);

/* Whether the parameter is no setting of Slurm's, but a fact that the model needs. */
bool bl_slurm_is_only_modelled(const char *parameter);

#endif
