#include "models/interference/mix.h"

#include "base/spec.h"

static bool read_weights(const bl_apps *apps, const char *list, double *weights, bl_error *error)
{
    static const bl_param weight = {"weight", BL_PARAM_REAL, .min = 1e-9, .max = 1e9};
    char *copy = bl_strdup(list, error), *rest = copy, *name = NULL, *value;
    bool ok = copy != NULL;
    while (ok && (ok = bl_next_setting(&rest, &name, &value, error)) && name) {
        uint32_t app = bl_apps_require(apps, name, error);
        ok = app != BL_NO_APP && (weights[app] == 0 || bl_fail(error, "%s is given twice", name)) &&
             (bl_param_set(&weight, &weights[app], value, error) || bl_fail_in(error, "%s", name));
    }
    free(copy);
    return ok;
}

/* Fills `cumulative` with running sums of the weights of one kind of application. Returns false if
 * none of that kind has a weight. */
static bool accumulate(double *cumulative, const bl_apps *apps, const double *weights, bool gpu)
{
    double total = 0;
    for (size_t app = 0; app < apps->list.count; app++) {
        total += apps->list.items[app].gpu == gpu ? weights[app] : 0;
        cumulative[app] = total;
    }
    return total > 0;
}

bool bl_app_mix_init(bl_app_mix *mix, const bl_apps *apps, const char *list, bl_error *error)
{
    double listed[BL_APPS_MAX] = {0}, usual[BL_APPS_MAX] = {0};
    if (list && !read_weights(apps, list, listed, error))
        return false;
    mix->count = apps->list.count;
    for (size_t app = 0; app < mix->count; app++)
        usual[app] = apps->list.items[app].weight;
    for (int gpu = 0; gpu < 2; gpu++) {
        double *cumulative = mix->cumulative[gpu];
        if (!accumulate(cumulative, apps, listed, gpu) &&
            !accumulate(cumulative, apps, usual, gpu) &&
            !accumulate(cumulative, apps, listed, !gpu) &&
            !accumulate(cumulative, apps, usual, !gpu))
            return bl_fail(error, "no application has a weight; give some, as in milc=1,toast=2");
    }
    return true;
}

uint32_t bl_app_mix_draw(const bl_app_mix *mix, bool gpu, double chance)
{
    const double *cumulative = mix->cumulative[gpu];
    double total = cumulative[mix->count - 1];
    uint32_t app = 0;
    while (cumulative[app] <= chance * total && cumulative[app] < total)
        app++;
    return app;
}
