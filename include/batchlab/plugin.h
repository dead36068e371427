/* A policy, a predictor or a selector in a shared library of its own. `plugin:path=FILE.so` gives
 * it to --policy, --predictor or --select. One library may hold one of each. */
#ifndef BATCHLAB_PLUGIN_H
#define BATCHLAB_PLUGIN_H

#include "batchlab/policy.h"
#include "batchlab/predictor.h"
#include "batchlab/selector.h"

/* Later releases load the plug-ins of earlier ones. Since ABI 2 a plug-in states the size of its
 * descriptor, so hooks that are added later are simply absent from it. */
#define BL_PLUGIN_ABI 2

typedef struct bl_plugin {
    uint32_t abi;
    const bl_policy *policy;
    size_t policy_size; /* since ABI 2 */
} bl_plugin;

typedef struct bl_predictor_plugin {
    uint32_t abi;
    const bl_predictor *predictor;
    size_t predictor_size;
} bl_predictor_plugin;

typedef struct bl_selector_plugin {
    uint32_t abi;
    const bl_node_selector *selector;
    size_t selector_size;
} bl_selector_plugin;

#ifdef __cplusplus
#define BL_PLUGIN_EXPORT extern "C" BL_API const
#else
#define BL_PLUGIN_EXPORT BL_API const
#endif

/* Write `BL_PLUGIN(my_policy);` once, after the policy's descriptor. The others are alike. */
#define BL_PLUGIN(policy)                                                                          \
    BL_PLUGIN_EXPORT bl_plugin batchlab_plugin = {BL_PLUGIN_ABI, &(policy), sizeof(bl_policy)}
#define BL_PREDICTOR_PLUGIN(predictor)                                                             \
    BL_PLUGIN_EXPORT bl_predictor_plugin batchlab_predictor_plugin = {BL_PLUGIN_ABI, &(predictor), \
                                                                      sizeof(bl_predictor)}
#define BL_SELECTOR_PLUGIN(selector)                                                               \
    BL_PLUGIN_EXPORT bl_selector_plugin batchlab_selector_plugin = {BL_PLUGIN_ABI, &(selector),    \
                                                                    sizeof(bl_node_selector)}

#endif
