/* The policies `plugin` and `python` run a guest, passing every call on to it. */
#ifndef BL_POLICIES_PLUGIN_H
#define BL_POLICIES_PLUGIN_H

#include "batchlab/policy.h"

/* Loads the library that a configuration of `plugin` names, just to read its traits. */
bool bl_plugin_traits(const void *config, uint32_t *traits, bl_error *error);

#endif
