/* Many workloads from one log, so that replications differ. */
#ifndef BL_WORKLOADS_TRANSFORMS_RESAMPLE_H
#define BL_WORKLOADS_TRANSFORMS_RESAMPLE_H

#include "base/catalog.h"
#include "workloads/transforms/resampler.h"

extern const bl_resampler bl_window_resampler, bl_user_resampler;
extern const bl_catalog bl_resample_catalog;

#endif
