/* The scheduler's own guesses at run times. */
#include "models/estimates/estimates.h"
#include "models/models.h"

static const bl_predictor none = {
    .component = {.name = "none", .summary = "Plan with the request"},
};

typedef struct last_two {
    bl_time latest, before; /* 0 until that many jobs have finished */
} last_two;

/* By user. Jobs with none have nothing in common, so nothing is learnt of them. */
typedef BL_VEC(last_two) users;

static void *create(const void *config, bl_view *view, bl_error *error)
{
    (void)config, (void)view;
    return bl_alloc(1, sizeof(users), error);
}

static void destroy(void *state)
{
    free(((users *)state)->items);
    free(state);
}

/* AVE2 of Gaussier et al. (SC15), after Tsafrir, Etsion and Feitelson. */
static bool predict_mean(void *state, bl_view *view, const bl_request *job, bl_time *planned,
                         bl_error *error)
{
    (void)view, (void)error;
    const users *all = state;
    const last_two *user = job->user < all->count ? &all->items[job->user] : NULL;
    if (user && user->before > 0) {
        bl_time mean = (user->latest + user->before) / 2;
        *planned = mean < BL_SECOND ? mean : mean - mean % BL_SECOND;
    }
    return true;
}

static bool remember(void *state, bl_view *view, const bl_request *job, bl_time runtime,
                     bl_error *error)
{
    (void)view;
    users *all = state;
    if (!bl_vec_extend(all, (size_t)job->user + 1, error))
        return false;
    if (job->user)
        all->items[job->user] =
            (last_two){.latest = runtime, .before = all->items[job->user].latest};
    return true;
}

static const bl_predictor last2 = {
    .component = {.name = "last2",
                  .summary =
                      "The mean of the user's last two finished jobs; with sjbf this is EASY++"},
    .create = create,
    .destroy = destroy,
    .predict = predict_mean,
    .learn = remember,
};

const bl_catalog bl_predictor_catalog = {
    .kind = "predictor",
    .components = (const bl_component *const[]){&none.component, &last2.component,
                                                &bl_predictor_learned.component,
                                                &bl_predictor_confidence.component,
                                                &bl_predictor_from_plugin.component,
                                                &bl_predictor_from_python.component, NULL},
};
