/* FirstReward (Irwin, Grit and Chase, HPDC 2004) weighs what a job yields against what the others
 * lose while it runs. Theirs is for serial jobs and straight curves; the extension is ours. */
#include "base/memory.h"
#include "policies/backfill/scored_queue.h"

typedef struct firstreward_config {
    bl_scored_config scored;
    double alpha, discount;
} firstreward_config;

typedef struct yielder {
    const bl_request *job;
    double yield;
} yielder;

typedef struct firstreward {
    const firstreward_config *config;
    BL_VEC(yielder) yielders; /* the jobs that have something to lose */
} firstreward;

static double loss_of_others(const firstreward *self, bl_view *view, const bl_request *job)
{
    bl_time later = bl_view_now(view) + job->planned;
    double loss = 0;
    for (size_t i = 0; i < self->yielders.count; i++) {
        const yielder *other = &self->yielders.items[i];
        if (other->job != job)
            loss += other->yield - bl_view_value(view, other->job, later + other->job->planned);
    }
    return loss;
}

static bool score(void *context, bl_view *view, const bl_request *const *jobs, size_t count,
                  double *scores, bl_error *error)
{
    firstreward *self = context;
    self->yielders.count = 0;
    for (size_t i = 0; i < count; i++) {
        scores[i] = bl_view_value(view, jobs[i], bl_view_now(view) + jobs[i]->planned);
        if (scores[i] > 0 && !bl_vec_push(&self->yielders, ((yielder){jobs[i], scores[i]}), error))
            return false;
    }
    double alpha = self->config->alpha;
    for (size_t i = 0; i < count; i++) {
        const bl_request *job = jobs[i];
        double present_value = scores[i] / (1 + self->config->discount * bl_hours(job->planned));
        double cost = loss_of_others(self, view, job) * job->shape.cores / bl_view_cores(view);
        scores[i] = (alpha * present_value - (1 - alpha) * cost) /
                    (job->shape.cores * bl_seconds(job->planned));
    }
    return true;
}

static void destroy(void *context)
{
    free(((firstreward *)context)->yielders.items);
    free(context);
}

static void *create(const void *config, bl_view *view, bl_error *error)
{
    (void)view;
    firstreward *self = bl_duplicate(&(firstreward){.config = config}, 1, sizeof *self, error);
    return self ? bl_scored_policy_create(config, (bl_scorer){score, self, destroy}, error) : NULL;
}

static const bl_param params[] = {
    {BL_PARAM(firstreward_config, alpha, "alpha", REAL, "0.3",
              "weight of a job's own value against the others' loss (assumed)"),
     .min = 0, .max = 1},
    {BL_PARAM(firstreward_config, discount, "discount", REAL, "0.01",
              "discount rate for each hour of planned time (assumed)"),
     .min = 0, .max = 100},
    BL_SCORED_PARAMS,
    {0},
};

const bl_policy bl_policy_firstreward = {
    .component =
        {
            .name = "firstreward",
            .summary = "Most value, less what the other jobs lose meanwhile, first",
            .params = params,
            .config_size = sizeof(firstreward_config),
        },
    BL_BACKFILL_POLICY(create),
};
