/* The scheduler's own guesses at run times. */
#include "models/models.h"
#include "sim/estimates.h"

static const bl_predictor none = {
    .component = {.name = "none", .summary = "Plan with the request"},
};

typedef struct last_two {
    bl_time latest, before; /* 0 until that many jobs have finished */
} last_two;

/* AVE2 of Gaussier et al. (SC15), after Tsafrir, Etsion and Feitelson. */
static bl_time predict_mean(const void *config, const void *memory, const bl_request *job)
{
    (void)config;
    const last_two *user = memory;
    if (user->before == 0)
        return job->limit;
    bl_time mean = (user->latest + user->before) / 2;
    return mean < BL_SECOND ? mean : mean - mean % BL_SECOND;
}

static void remember(const void *config, void *memory, const bl_request *job, bl_time runtime)
{
    (void)config, (void)job;
    last_two *user = memory;
    *user = (last_two){.latest = runtime, .before = user->latest};
}

static const bl_predictor last2 = {
    .component = {.name = "last2",
                  .summary =
                      "The mean of the user's last two finished jobs; with sjbf this is EASY++"},
    .memory_size = sizeof(last_two),
    .predict = predict_mean,
    .learn = remember,
};

const bl_catalog bl_predictor_catalog = {
    .kind = "predictor",
    .components = (const bl_component *const[]){&none.component, &last2.component, NULL},
};
