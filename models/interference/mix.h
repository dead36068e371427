/* Draws applications for jobs that name none. */
#ifndef BL_MODELS_INTERFERENCE_MIX_H
#define BL_MODELS_INTERFERENCE_MIX_H

#include "models/interference/apps.h"

typedef struct bl_app_mix {
    size_t count;
    double cumulative[2][BL_APPS_MAX]; /* weights for jobs without GPUs, and with */
} bl_app_mix;

/* `list` is like "milc=1,toast=2", or NULL. Jobs draw from the listed applications of their own
 * kind; failing that, from the default mix of their kind; failing that, from the other kind. */
bool bl_app_mix_init(bl_app_mix *mix, const bl_apps *apps, const char *list, bl_error *error);

/* Returns an application for a job with or without GPUs, given a draw that is uniform on [0, 1). */
uint32_t bl_app_mix_draw(const bl_app_mix *mix, bool gpu, double chance);

#endif
