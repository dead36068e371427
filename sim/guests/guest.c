#include "sim/guests/guest.h"

#include <dlfcn.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/spec.h"
#include "sim/guests/python.h"

const bl_param bl_plugin_params[] = {
    {BL_PARAM(bl_guest_config, path, "path", PATH, NULL, "the shared library"), .required = true},
    {BL_PARAM(bl_guest_config, whole, BL_ANY_PARAMETER, TEXT, NULL,
              "any parameter of the plug-in's own")},
    {0},
};

const bl_param bl_python_params[] = {
    {BL_PARAM(bl_guest_config, path, "path", PATH, NULL, "the Python file")},
    {BL_PARAM(bl_guest_config, class_name, "class", TEXT, NULL, "which class, if it has several")},
    {BL_PARAM(bl_guest_config, object, "object", TEXT, NULL,
              "set by the Python package in place of a path")},
    {BL_PARAM(bl_guest_config, whole, BL_ANY_PARAMETER, TEXT, NULL,
              "any parameter of the class's __init__")},
    {0},
};

bool bl_python_validate(const void *config, bl_error *error)
{
    const bl_guest_config *given = config;
    return given->path || given->object ||
           bl_fail(error, "path is missing; write python:path=FILE.py");
}

static const struct role {
    const char *name, *symbol, *macro;
    size_t first_size, size; /* of its descriptor: in the first release that had one, and now */
    const char *required_hook;
} roles[] = {
    [BL_GUEST_POLICY] = {"policy", "batchlab_plugin", "BL_PLUGIN", offsetof(bl_policy, traits),
                         sizeof(bl_policy), "schedule"},
    [BL_GUEST_PREDICTOR] = {"predictor", "batchlab_predictor_plugin", "BL_PREDICTOR_PLUGIN",
                            offsetof(bl_predictor, learn) + sizeof(void (*)(void)),
                            sizeof(bl_predictor), "predict"},
    [BL_GUEST_SELECTOR] = {"selector", "batchlab_selector_plugin", "BL_SELECTOR_PLUGIN",
                           offsetof(bl_node_selector, choose) + sizeof(void (*)(void)),
                           sizeof(bl_node_selector), "choose"},
};

/* What a plug-in exports is laid out alike for every role. ABI 1 has no size. */
static bool copy_descriptor(bl_guest *self, const struct role *role, const void *exported,
                            bl_error *error)
{
    bl_plugin plugin = {.policy_size = role->first_size};
    memcpy(&plugin, exported, offsetof(bl_plugin, policy_size));
    if (plugin.abi < 1 || plugin.abi > BL_PLUGIN_ABI)
        return bl_fail(error,
                       "it was built for plug-in ABI %u, and this batchlab has ABI 1 to %d; "
                       "rebuild it against this version's header",
                       plugin.abi, BL_PLUGIN_ABI);
    if (plugin.abi > 1)
        memcpy(&plugin, exported, sizeof plugin);
    if (plugin.policy_size < role->first_size || plugin.policy_size > role->size)
        return bl_fail(error,
                       "its descriptor is not of a size that this batchlab knows; rebuild "
                       "it against this version's header, with %s(your_%s);",
                       role->macro, role->name);
    if (plugin.policy)
        memcpy(self, plugin.policy, plugin.policy_size);
    return true;
}

static bool load_plugin(bl_guest *self, const struct role *role, bl_error *error)
{
    const char *path = self->given->path;
    if (access(path, R_OK) != 0)
        return bl_fail(error, "%s", strerror(errno));
    /* Without a slash, dlopen would search the system's libraries instead. */
    char *here = bl_format(error, "%s%s", strchr(path, '/') ? "" : "./", path);
    if (!here)
        return false;
    self->library = dlopen(here, RTLD_NOW | RTLD_LOCAL);
    free(here);
    if (!self->library)
        return bl_fail(error, "it cannot be loaded (%s); build a plug-in with `cc -shared -fPIC`",
                       dlerror());
    const void *exported = dlsym(self->library, role->symbol);
    if (!exported)
        return bl_fail(
            error,
            "this library is not a batchlab plug-in with a %s; end its source with %s(your_%s);",
            role->name, role->macro, role->name);
    return copy_descriptor(self, role, exported, error);
}

static bool load_python(bl_guest *self, const struct role *role, bl_error *error)
{
    const void *descriptor = bl_python_descriptor((size_t)(role - roles), error);
    if (descriptor)
        memcpy(self, descriptor, role->size);
    return descriptor != NULL;
}

static bool find_hooks(bl_guest *self, bl_guest_role role, bl_error *error)
{
    bool is_whole = false;
    switch (role) {
    case BL_GUEST_POLICY:
        self->create = self->policy.create;
        self->destroy = self->policy.destroy;
        is_whole = self->policy.schedule != NULL;
        break;
    case BL_GUEST_PREDICTOR:
        self->create = self->predictor.create;
        self->destroy = self->predictor.destroy;
        is_whole = self->predictor.predict != NULL;
        break;
    case BL_GUEST_SELECTOR:
        self->create = self->selector.create;
        self->destroy = self->selector.destroy;
        is_whole = self->selector.choose != NULL;
        break;
    }
    return is_whole ||
           bl_fail(error, "its %s has no %s function", roles[role].name, roles[role].required_hook);
}

static bool is_python(const bl_guest_config *config)
{
    return strncasecmp(config->whole + strspn(config->whole, " \t\"'"), "python",
                       strlen("python")) == 0;
}

static bool blame_file(const bl_guest *self, bl_error *error)
{
    return self->given->path && bl_fail_in(error, "%s", self->given->path);
}

bl_guest *bl_guest_open(bl_guest_role role, const bl_guest_config *config, bl_error *error)
{
    bl_guest *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->given = config;
    if ((is_python(config) ? load_python : load_plugin)(self, &roles[role], error) &&
        find_hooks(self, role, error))
        return self;
    blame_file(self, error);
    bl_guest_close(self);
    return NULL;
}

static bool configure_plugin(bl_guest *self, bl_error *error)
{
    const bl_component *component = &self->component;
    bool has_own_label = false;
    for (const bl_param *param = component->params; param && param->name; param++) {
        has_own_label |= strcasecmp(param->name, BL_LABEL) == 0;
        if (param->offset >= component->config_size)
            return bl_fail(error,
                           "its parameter %s lies outside config_size; set that to the size of its "
                           "configuration",
                           param->name);
    }
    self->config = bl_alloc(1, component->config_size, error);
    return self->config &&
           bl_component_configure(component, self->config, self->settings,
                                  has_own_label ? BL_CHOICES("path") : BL_CHOICES("path", BL_LABEL),
                                  error);
}

/* Only the class knows its parameters' types, so it gets keys and values in turn, and then NULL. */
static bool configure_python(bl_guest *self, bl_error *error)
{
    char *rest = self->settings, **texts = bl_alloc(2 * strlen(rest) + 2, sizeof *texts, error);
    self->config = texts;
    for (; texts && bl_next_setting(&rest, &texts[0], &texts[1], error); texts += 2)
        if (!texts[0])
            return true;
    return false;
}

bool bl_guest_start(bl_guest *self, bl_view *view, bl_error *error)
{
    self->settings = bl_strdup(strchr(self->given->whole, ':') + 1, error);
    if (self->settings && (self->library ? configure_plugin : configure_python)(self, error)) {
        bl_error_set(error, "its create function returned NULL");
        self->state = self->create ? self->create(self->config, view, error) : self->config;
    }
    return self->state || blame_file(self, error);
}

bl_guest *bl_guest_create(bl_guest_role role, const bl_guest_config *config, bl_view *view,
                          bl_error *error)
{
    bl_guest *self = bl_guest_open(role, config, error);
    if (!self || bl_guest_start(self, view, error))
        return self;
    bl_guest_close(self);
    return NULL;
}

void bl_guest_close(void *guest)
{
    bl_guest *self = guest;
    if (!self)
        return;
    if (self->state && self->create && self->destroy)
        self->destroy(self->state);
    if (self->library)
        dlclose(self->library);
    free(self->settings);
    free(self->config);
    free(self);
}

bl_error *bl_guest_error(bl_error *error)
{
    static const char unexplained[] = "it failed without a message";
    memcpy(error->message, unexplained, sizeof unexplained);
    return error;
}
