/* A job runs as slowly as it was measured to beside the worst of its neighbours. */
#include <string.h>

#include "models/interference/model.h"
#include "models/interference/pairs.h"

typedef struct settings {
    const char *path, *pool;
} settings;

bl_matrix *bl_matrix_create(size_t count, bl_error *error)
{
    bl_matrix *model = bl_alloc(1, sizeof *model + count * count * sizeof(double), error);
    if (model)
        model->count = count;
    return model;
}

static void assess(const void *state, const bl_node_group *node, const bl_tenant *tenants,
                   size_t count, bl_harm *harms)
{
    (void)node;
    const bl_matrix *model = state;
    bl_census census;
    bl_take_census(&census, tenants, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t app = tenants[i].app;
        double worst = 0;
        for (size_t k = 0; k < census.count; k++)
            if (census.present[k] != app || census.of[app].tenants > 1)
                worst = BL_MAX(worst, model->slowdowns[app * model->count + census.present[k]]);
        harms[i] = (bl_harm){{worst - 1}};
    }
}

static bl_matrix *complete(bl_pairs *pairs, bl_notes *notes, bl_error *error)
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
    bl_matrix *model = bl_matrix_create(count, error);
    if (model)
        memcpy(model->slowdowns, pairs->slowdowns, cells * sizeof(double));
    return model;
}

static void *create(const void *config, bl_apps *apps, bl_notes *notes, bl_error *error)
{
    const settings *set = config;
    bl_pairs pairs;
    bl_matrix *model = bl_pairs_read(&pairs, set->path, set->pool, apps, error)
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
