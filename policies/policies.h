#ifndef BL_POLICIES_POLICIES_H
#define BL_POLICIES_POLICIES_H

#include "base/spec.h"
#include "batchlab/policy.h"

/* Its components are bl_policy descriptors. */
extern const bl_catalog bl_policy_catalog;

/* The traits of a configured policy. It fails only if a plug-in cannot be loaded. */
bool bl_policy_traits(const bl_spec *policy, uint32_t *traits, bl_error *error);

/* False if a queue's priority is known to play no part in the configured policy's decisions. */
bool bl_policy_may_heed_priority(const bl_spec *policy);

#endif
