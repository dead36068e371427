/* A policy in a shared library of its own, for `--policy plugin:path=FILE.so`. */
#ifndef BATCHLAB_PLUGIN_H
#define BATCHLAB_PLUGIN_H

#include "batchlab/policy.h"

/* It rises when a descriptor's layout changes. Later releases load the plug-ins of earlier ones. */
#define BL_PLUGIN_ABI 1

typedef struct bl_plugin {
    uint32_t abi;
    const bl_policy *policy;
} bl_plugin;

/* Write `BL_PLUGIN(my_policy);` once, after the policy's descriptor. */
#ifdef __cplusplus
#define BL_PLUGIN(policy)                                                                          \
    extern "C" BL_API const bl_plugin batchlab_plugin = {BL_PLUGIN_ABI, &(policy)}
#else
#define BL_PLUGIN(policy) BL_API const bl_plugin batchlab_plugin = {BL_PLUGIN_ABI, &(policy)}
#endif

#endif
