/* A guest is a policy, a predictor or a selector whose code is the user's: a plug-in, or a class in
 * Python. Each catalog has the components `plugin` and `python`, which open a guest for each run
 * and pass their calls on to it. */
#ifndef BL_SIM_GUESTS_GUEST_H
#define BL_SIM_GUESTS_GUEST_H

#include "base/error.h"
#include "batchlab/plugin.h"

typedef enum bl_guest_role {
    BL_GUEST_POLICY,
    BL_GUEST_PREDICTOR,
    BL_GUEST_SELECTOR,
} bl_guest_role;

typedef struct bl_guest_config {
    const char *path;
    const char *class_name, *object; /* only in Python */
    const char *whole; /* the spec as it was written, with the guest's own parameters */
} bl_guest_config;

extern const bl_param bl_plugin_params[], bl_python_params[];
bool bl_python_validate(const void *config, bl_error *error);

#define BL_PLUGIN_COMPONENT(role)                                                                  \
    {                                                                                              \
        .name = "plugin", .summary = "Your own " role ", from a shared library",                   \
        .params = bl_plugin_params, .config_size = sizeof(bl_guest_config)                         \
    }

#define BL_PYTHON_COMPONENT(role)                                                                  \
    {                                                                                              \
        .name = "python", .summary = "Your own " role ", from a class in a Python file",           \
        .params = bl_python_params, .config_size = sizeof(bl_guest_config),                        \
        .validate = bl_python_validate                                                             \
    }

typedef struct bl_guest {
    /* A copy of its descriptor, with zeros for all that a plug-in is too old to have. */
    union {
        bl_component component;
        bl_policy policy;
        bl_predictor predictor;
        bl_node_selector selector;
    };

    void *state; /* for its hooks, once it has started */
    const bl_guest_config *given;

    void *(*create)(const void *config, bl_view *view, bl_error *error);
    void (*destroy)(void *state);
    void *library;  /* NULL in Python */
    char *settings; /* cut into the texts of `config` */
    void *config;
} bl_guest;

/* Finds the guest's descriptor; NULL with an error. `config` is that of the component `plugin` or
 * `python`, and is borrowed. */
bl_guest *bl_guest_open(bl_guest_role role, const bl_guest_config *config, bl_error *error);

/* Gives it its parameters and calls its `create`. It must be closed even if this fails. */
bool bl_guest_start(bl_guest *guest, bl_view *view, bl_error *error);

/* Both of those. */
bl_guest *bl_guest_create(bl_guest_role role, const bl_guest_config *config, bl_view *view,
                          bl_error *error);

/* It serves as a descriptor's `destroy`, and accepts NULL. */
void bl_guest_close(void *guest);

/* Prepares an error for a guest's hook, which may fail without saying why. */
bl_error *bl_guest_error(bl_error *error);

#endif
