#ifndef BL_POLICIES_POLICIES_H
#define BL_POLICIES_POLICIES_H

#include "batchlab/policy.h"
#include "sim/base/catalog.h"

/* Its components are bl_policy descriptors. */
extern const bl_catalog bl_policy_catalog;

#endif
