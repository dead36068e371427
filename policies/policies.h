#ifndef BL_POLICIES_POLICIES_H
#define BL_POLICIES_POLICIES_H

#include "base/catalog.h"
#include "batchlab/policy.h"

/* Its components are bl_policy descriptors. */
extern const bl_catalog bl_policy_catalog;

#endif
