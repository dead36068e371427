/* The catalogs of models. Their components are the descriptors that sim/ declares. */
#ifndef BL_MODELS_MODELS_H
#define BL_MODELS_MODELS_H

#include "base/catalog.h"

extern const bl_catalog bl_utility_catalog;      /* bl_utility_model */
extern const bl_catalog bl_estimate_catalog;     /* bl_estimate_model */
extern const bl_catalog bl_predictor_catalog;    /* bl_predictor */
extern const bl_catalog bl_charging_catalog;     /* bl_charging_model */
extern const bl_catalog bl_interference_catalog; /* bl_interference_model */
extern const bl_catalog bl_profiles_catalog;     /* bl_profile_source */
extern const bl_catalog bl_opting_catalog;       /* plain components; see opting.h */

#endif
