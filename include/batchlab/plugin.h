/* A policy in a shared library of its own, for `--policy plugin:path=FILE.so`. */
#ifndef BATCHLAB_PLUGIN_H
#define BATCHLAB_PLUGIN_H

#include "batchlab/policy.h"

/* Later releases load the plug-ins of earlier ones. Since ABI 2 a plug-in states the size of its
 * descriptor, so hooks that are added later are simply absent from it. */
#define BL_PLUGIN_ABI 2

typedef struct bl_plugin {
    uint32_t abi;
    const bl_policy *policy;
    size_t policy_size; /* since ABI 2 */
} bl_plugin;

/* Write `BL_PLUGIN(my_policy);` once, after the policy's descriptor. */
#ifdef __cplusplus
#define BL_PLUGIN(policy)                                                                          \
    extern "C" BL_API const bl_plugin batchlab_plugin = {BL_PLUGIN_ABI, &(policy),                 \
                                                         sizeof(bl_policy)}
#else
#define BL_PLUGIN(policy)                                                                          \
    BL_API const bl_plugin batchlab_plugin = {BL_PLUGIN_ABI, &(policy), sizeof(bl_policy)}
#endif

#endif
