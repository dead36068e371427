#ifndef BL_POLICIES_POLICIES_H
#define BL_POLICIES_POLICIES_H

#include "sim/policy.h"

/* Its components are bl_policy descriptors. */
extern const bl_catalog bl_policy_catalog;

#endif
