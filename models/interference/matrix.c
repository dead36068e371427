/* A job runs as slowly as it was measured to beside the worst of its neighbours. */
#include <string.h>

#include "models/interference/model.h"
#include "models/interference/pairs.h"

typedef struct settings {
    const char *path, *pool;
} settings;

typedef struct matrix {
    size_t count;
    double slowdowns[];
} matrix;

static void assess(const void *state, const bl_node_group *node, const bl_tenant *tenants,
                   size_t count, bl_harm *harms)
{
    (void)node;
    const matrix *model = state;
    uint32_t copies[BL_APPS_MAX], present[BL_APPS_MAX];
    size_t kinds = 0;
    for (size_t i = 0; i < count; i++)
        copies[tenants[i].app] = 0;
    for (size_t i = 0; i < count; i++)
        if (copies[tenants[i].app]++ == 0)
            present[kinds++] = tenants[i].app;
    for (size_t i = 0; i < count; i++) {
        uint32_t app = tenants[i].app;
        double worst = 0;
        for (size_t k = 0; k < kinds; k++)
            if (present[k] != app || copies[app] > 1)
                worst = BL_MAX(worst, model->slowdowns[app * model->count + present[k]]);
        harms[i] = (bl_harm){{worst - 1}};
    }
}

static matrix *complete(bl_pairs *pairs, bl_notes *notes, bl_error *error)
{
    size_t count = pairs->apps.list.count, cells = count * count, missing = 0;
    for (size_t cell = 0; cell < cells; cell++)
        missing += pairs->slowdowns[cell] == 0;
    if (missing > 0 &&
        !(bl_pairs_predict(pairs->slowdowns, count, error) &&
          bl_note(notes, error,
                  "Of the %zu pairs of applications, %zu were measured; a fit predicts the rest.",
                  cells, cells - missing)))
        return NULL;
    matrix *model = bl_alloc(1, sizeof *model + cells * sizeof(double), error);
    if (model) {
        model->count = count;
        memcpy(model->slowdowns, pairs->slowdowns, cells * sizeof(double));
    }
    return model;
}

static void *create(const void *config, bl_apps *apps, bl_notes *notes, bl_error *error)
{
    const settings *set = config;
    bl_pairs pairs;
    matrix *model = bl_pairs_read(&pairs, set->path, set->pool, apps, error)
                        ? complete(&pairs, notes, error)
                        : NULL;
    bl_apps replaced = *apps;
    *apps = pairs.apps;
    pairs.apps = replaced;
    bl_pairs_free(&pairs);
    return model;
}

static const bl_param params[] = {
    {BL_PARAM(settings, path, "path", PATH, NULL, "a CSV of app, neighbour and slowdown"),
     .required = true},
    {BL_PARAM(settings, pool, "pool", TEXT, NULL, "only the rows with this in the column pool")},
    {0},
};

const bl_interference_model bl_matrix_model = {
    .component = {"matrix", "Measured slowdowns of pairs; a fit predicts the other pairs", params,
                  sizeof(settings), NULL},
    .create = create,
    .assess = assess,
};
