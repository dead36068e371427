#include "policies/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/spec.h"
#include "batchlab/plugin.h"
#include "sim/engine.h"

typedef struct plugin_config {
    const char *path;
    const char *whole; /* the spec as it was written, with the plug-in's own parameters */
} plugin_config;

typedef struct host {
    void *library;
    bl_policy policy; /* a copy, with zeros for all that the plug-in is too old to have */
    char *settings;   /* cut into the texts of `config` */
    void *config, *state;
} host;

static bool copy_descriptor(const bl_plugin *plugin, bl_policy *policy, bl_error *error)
{
    const size_t abi1_size = offsetof(bl_policy, traits);
    if (plugin->abi < 1 || plugin->abi > BL_PLUGIN_ABI)
        return bl_fail(error,
                       "it was built for plug-in ABI %u, and this batchlab has ABI 1 to %d; "
                       "rebuild it against this version's header",
                       plugin->abi, BL_PLUGIN_ABI);
    size_t size = plugin->abi == 1 ? abi1_size : plugin->policy_size;
    if (size < abi1_size || size > sizeof *policy)
        return bl_fail(error, "its descriptor is not of a size that this batchlab knows; rebuild "
                              "it against this version's header, with BL_PLUGIN(your_policy);");
    if (plugin->policy)
        memcpy(policy, plugin->policy, size);
    return policy->schedule || bl_fail(error, "its policy has no schedule function");
}

static bool load(host *self, const char *path, bl_error *error)
{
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
    const bl_plugin *plugin = dlsym(self->library, "batchlab_plugin");
    if (!plugin)
        return bl_fail(
            error,
            "this library is not a batchlab plug-in; end its source with BL_PLUGIN(your_policy);");
    return copy_descriptor(plugin, &self->policy, error);
}

static bool configure(host *self, const char *whole, bl_error *error)
{
    const bl_component *component = &self->policy.component;
    bool has_own_label = false;
    for (const bl_param *param = component->params; param && param->name; param++) {
        has_own_label |= strcasecmp(param->name, BL_LABEL) == 0;
        if (param->offset >= component->config_size)
            return bl_fail(error,
                           "its parameter %s lies outside config_size; set that to the size of its "
                           "configuration",
                           param->name);
    }
    self->settings = bl_strdup(strchr(whole, ':') + 1, error);
    self->config = bl_alloc(1, component->config_size, error);
    return self->settings && self->config &&
           bl_component_configure(component, self->config, self->settings,
                                  has_own_label ? BL_CHOICES("path") : BL_CHOICES("path", BL_LABEL),
                                  error);
}

static void destroy(void *state)
{
    host *self = state;
    if (self->state && self->policy.create && self->policy.destroy)
        self->policy.destroy(self->state);
    if (self->library)
        dlclose(self->library);
    free(self->settings);
    free(self->config);
    free(self);
}

static void *create(const void *config, bl_view *view, bl_error *error)
{
    const plugin_config *given = config;
    host *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    if (load(self, given->path, error) && configure(self, given->whole, error) &&
        bl_engine_host(view, &self->policy, error)) {
        bl_error_set(error, "its create function returned NULL");
        self->state =
            self->policy.create ? self->policy.create(self->config, view, error) : self->config;
    }
    if (self->state)
        return self;
    bl_error_prefix(error, "%s", given->path);
    destroy(self);
    return NULL;
}

/* A plug-in may fail without saying why. */
static bl_error *blank(bl_error *error)
{
    static const char unexplained[] = "it failed without a message";
    memcpy(error->message, unexplained, sizeof unexplained);
    return error;
}

typedef bool job_hook(void *state, bl_view *view, const bl_request *job, bl_error *error);

static bool pass_on(host *self, job_hook *hook, bl_view *view, const bl_request *job,
                    bl_error *error)
{
    bl_error own;
    return !hook || hook(self->state, view, job, blank(&own)) ||
           bl_fail(error, "plug-in %s: %s", self->policy.component.name, own.message);
}

static bool arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    return pass_on(state, ((host *)state)->policy.arrive, view, job, error);
}

static bool cancel(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    return pass_on(state, ((host *)state)->policy.cancel, view, job, error);
}

static bool inherit(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    return pass_on(state, ((host *)state)->policy.inherit, view, job, error);
}

static bool end(void *state, bl_view *view, const bl_request *job, bool completed, bl_error *error)
{
    host *self = state;
    bl_error own;
    return !self->policy.end || self->policy.end(self->state, view, job, completed, blank(&own)) ||
           bl_fail(error, "plug-in %s: %s", self->policy.component.name, own.message);
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    host *self = state;
    return self->policy.schedule(self->state, view, blank(error));
}

static const bl_param params[] = {
    {BL_PARAM(plugin_config, path, "path", PATH, NULL, "the shared library"), .required = true},
    {BL_PARAM(plugin_config, whole, BL_ANY_PARAMETER, TEXT, NULL,
              "any parameter of the plug-in's own")},
    {0},
};

const bl_policy bl_policy_plugin = {
    .component =
        {
            .name = "plugin",
            .summary = "Your own policy, from a shared library",
            .params = params,
            .config_size = sizeof(plugin_config),
        },
    .create = create,
    .destroy = destroy,
    .arrive = arrive,
    .end = end,
    .cancel = cancel,
    .inherit = inherit,
    .schedule = schedule,
};

bool bl_plugin_traits(const void *config, uint32_t *traits, bl_error *error)
{
    const char *path = ((const plugin_config *)config)->path;
    host probe = {0};
    bool ok = load(&probe, path, error) || bl_fail_in(error, "%s", path);
    *traits = probe.policy.traits;
    if (probe.library)
        dlclose(probe.library);
    return ok;
}
