/* Applications: what each asks of the parts of a node that jobs share, and how much it minds. */
#ifndef BL_MODELS_INTERFERENCE_APPS_H
#define BL_MODELS_INTERFERENCE_APPS_H

#include "base/names.h"
#include "sim/interference.h"

#define BL_APP_PRESETS "models/interference/presets"
#define BL_APPS_MAX 1000
#define BL_NO_APP UINT32_MAX

typedef enum bl_contended {
    BL_MEMORY_BANDWIDTH,
    BL_L3_CACHE,
    BL_NETWORK
} bl_contended;

extern const char *const bl_contended_names[BL_CONTENDED];

typedef struct bl_app {
    double demand[BL_CONTENDED]; /* the fraction of a node's capacity that it uses when alone */
    double sensitivity[BL_CONTENDED];
    int64_t cores; /* on a node, at which `demand` holds; fewer demand in proportion */
    double serial; /* the fraction of its run time that does not depend on its cores */
    double weight; /* in the default mix */
    bool gpu;

    struct bl_app_storage {
        int64_t rate; /* the bytes a second that it moves alone, on average, for `cores` */
        double time;  /* the fraction of its time that this takes */
    } storage;
} bl_app;

/* How much of its demands it makes on a node where it has so many cores. */
static inline double bl_app_part(const bl_app *app, int32_t cores)
{
    return (double)BL_MIN(cores, app->cores) / (double)app->cores;
}

/* A weight, counted for more or less by a job's priority. */
static inline double bl_boosted(double weight, double boost, int32_t priority)
{
    double more = boost * priority;
    return more >= 0 ? weight * (1 + more) : weight / (1 - more);
}

/* Applications by number. Their names match whatever their case. All zeros is empty. */
typedef struct bl_apps {
    BL_VEC(bl_app) list;
    bl_names names;
} bl_apps;

/* Loads the presets, and then the applications of the file at `path`, if that is not NULL. `apps`
 * must be freed even if this fails. */
bool bl_apps_load(bl_apps *apps, const char *path, bl_error *error);
/* Adds only those of the file. */
bool bl_apps_read(bl_apps *apps, const char *path, bl_error *error);
void bl_apps_free(bl_apps *apps);

/* Adds an application, or replaces the one of that name. */
bool bl_apps_put(bl_apps *apps, const char *name, const bl_app *app, bl_error *error);

/* BL_NO_APP if there is none; bl_apps_require then also suggests a name in `error`. */
uint32_t bl_apps_find(const bl_apps *apps, const char *name);
uint32_t bl_apps_require(const bl_apps *apps, const char *name, bl_error *error);

/* The applications on one node. Only the entries of those that are present hold anything. */
typedef struct bl_census {
    size_t count;
    uint32_t present[BL_APPS_MAX];

    struct bl_app_count {
        int64_t tenants, cores;
    } of[BL_APPS_MAX];
} bl_census;

void bl_take_census(bl_census *census, const bl_tenant *tenants, size_t count);

#endif
