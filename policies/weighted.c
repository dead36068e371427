/* Backfilling over a queue in which age, size, length, queue and fair-share all count, as they do
 * in most production schedulers. It is the policy that `calibrate` fits.
 *
 * Every weight is in hours of waiting. With size=2,length=-1, a job that is twice as wide as
 * another and twice as long goes first, unless the other has waited an hour longer. */
#include <math.h>

#include "policies/backfill/backfill.h"
#include "policies/recent_use.h"
#include "sim/site_view.h"

/* Recent use below this fraction of the machine hardly counts against anyone. */
static const double LIGHT_USE = 0.001;

static const bl_time FAIR_SHARE_PERIOD = 15 * BL_MINUTE;

enum {
    BY_USER,
    BY_ACCOUNT,
    BY_ARRAY
};

typedef struct weighted_config {
    double size, length, queue, fair_share;
    int shared_by, backfill;
    bl_time half_life;
    int64_t depth;
} weighted_config;

enum {
    LENGTHS = 64
};

typedef struct standing {
    bl_time handicap, until;
} standing;

typedef struct weighted {
    const weighted_config *config;
    bl_view *view;
    bl_wait_queue *queue;
    bl_shadow shadow;
    bl_recent_use use;
    BL_VEC(standing) standings; /* by consumer */
} weighted;

/* It is 0 without fair-share, and for a job that has no user, account or array. */
static uint32_t consumer_of(const weighted *self, const bl_request *job)
{
    const weighted_config *config = self->config;
    return config->fair_share == 0           ? 0
           : config->shared_by == BY_USER    ? job->user
           : config->shared_by == BY_ACCOUNT ? job->account
                                             : bl_view_submission(self->view, job).array;
}

/* Whole doublings of a minute. */
static int64_t length_of(const weighted *self, const bl_request *job)
{
    return self->config->length == 0
               ? 0
               : 63 - __builtin_clzll((uint64_t)(job->planned / BL_MINUTE) | 1);
}

static int64_t tier(void *context, const bl_request *job)
{
    return (int64_t)consumer_of(context, job) * LENGTHS + length_of(context, job);
}

static bl_time from_hours(double hours)
{
    return llround(fmax(-1e12, fmin(hours, 1e12)) * BL_HOUR);
}

static bl_time lead(void *context, const bl_request *job)
{
    const weighted *self = context;
    const weighted_config *config = self->config;
    return from_hours(config->size * log2(job->shape.cores) +
                      config->length * (double)length_of(self, job) +
                      config->queue * job->priority);
}

static bl_time handicap(void *context, int64_t of_tier)
{
    weighted *self = context;
    uint32_t consumer = (uint32_t)(of_tier / LENGTHS);
    standing *own = &self->standings.items[consumer];
    bl_time now = bl_view_now(self->view);
    if (now >= own->until) {
        double use = bl_recent_use_of(&self->use, consumer, now) / bl_view_cores(self->view);
        *own = (standing){from_hours(self->config->fair_share * log2(1 + use / LIGHT_USE)),
                          now - now % FAIR_SHARE_PERIOD + FAIR_SHARE_PERIOD};
    }
    return own->handicap;
}

static bool admit(weighted *self, const bl_request *job, bl_error *error)
{
    uint32_t consumer = consumer_of(self, job);
    return bl_vec_extend(&self->standings, (size_t)consumer + 1, error) &&
           bl_recent_use_admit(&self->use, consumer, error);
}

static void count_use(weighted *self, const bl_request *job, int64_t sign)
{
    uint32_t consumer = consumer_of(self, job);
    if (consumer)
        bl_recent_use_count(&self->use, consumer, sign * job->shape.cores, bl_view_now(self->view));
}

static void started(void *context, const bl_request *job)
{
    count_use(context, job, 1);
}

static void destroy(void *state)
{
    weighted *self = state;
    self->queue->type->destroy(self->queue);
    free(self->use.consumers.items);
    free(self->standings.items);
    free(self);
}

static void *create(const void *config, bl_view *view, bl_error *error)
{
    weighted *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (weighted){.config = config, .view = view};
    self->use = (bl_recent_use){.half_life = self->config->half_life, .period = FAIR_SHARE_PERIOD};
    bl_leads leads = {
        self,   tier, lead, self->config->fair_share > 0 ? handicap : NULL, FAIR_SHARE_PERIOD,
        started};
    if ((self->queue = bl_led_queue(view, &leads, error)))
        return self;
    free(self);
    return NULL;
}

static bool arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view;
    weighted *self = state;
    return admit(self, job, error) && self->queue->type->add(self->queue, job, error);
}

static bool inherit(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view;
    weighted *self = state;
    if (!admit(self, job, error))
        return false;
    count_use(self, job, 1);
    return true;
}

static bool end(void *state, bl_view *view, const bl_request *job, bool completed, bl_error *error)
{
    (void)view, (void)completed, (void)error;
    count_use(state, job, -1);
    return true;
}

static bool cancel(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)error;
    weighted *self = state;
    bl_backfill_withdraw(self->queue, &self->shadow, job, view);
    return true;
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    weighted *self = state;
    return bl_backfill_pass(self->queue, (bl_backfill)self->config->backfill,
                            (size_t)self->config->depth, &self->shadow, view, error);
}

#define PARAM(...) BL_PARAM(weighted_config, __VA_ARGS__)

static const bl_param params[] = {
    {PARAM(size, "size", REAL, "0",
           "hours of waiting that each doubling of a job's processors is worth"),
     .min = -1e5, .max = 1e5},
    {PARAM(length, "length", REAL, "0", "likewise for each whole doubling of its planned time"),
     .min = -1e5, .max = 1e5},
    {PARAM(queue, "queue", REAL, "1", "likewise for each unit of its queue's priority"),
     .max = 1e5},
    {PARAM(fair_share, "fair-share", REAL, "0",
           "hours lost for each doubling of its owner's recent use"),
     .max = 1e5},
    {PARAM(shared_by, "shared-by", CHOICE, "user", "who the owners are"),
     .choices = BL_CHOICES("user", "account", "array")},
    {PARAM(half_life, "half-life", DURATION, "7d", "how fast past use is forgotten"), .min = 60,
     .max = 1e9},
    {PARAM(depth, "depth", INTEGER, "1", "how many blocked jobs get a reservation"), .min = 1,
     .max = BL_DEPTH_MAX},
    BL_BACKFILL_PARAM(weighted_config, backfill),
    {0},
};

const bl_policy bl_policy_weighted = {
    .component =
        {
            .name = "weighted",
            .summary =
                "Backfilling by age, size, length, queue and fair-share; `calibrate` fits it",
            .params = params,
            .config_size = sizeof(weighted_config),
        },
    .traits = BL_HEEDS_LIMITS,
    .create = create,
    .destroy = destroy,
    .arrive = arrive,
    .end = end,
    .cancel = cancel,
    .inherit = inherit,
    .schedule = schedule,
};
