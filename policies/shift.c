/* EASY, but a flexible job steps aside while the forecast shows a better time for it to run.
 *
 * It is judged when it arrives, and again as each slot of the forecast begins, until `max-delay`
 * has passed. So it follows new forecasts, and one that a full machine kept from its cheap hours
 * can wait for the next. It keeps its place in the queue all the while, but has no reservation. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/random.h"
#include "batchlab/job_features.h"
#include "policies/backfill/backfill.h"
#include "policies/outlook.h"

/* A longer job is judged by so much of its time. */
#define LONGEST_JUDGED BL_WEEK

/* A smaller gain, as a fraction, is only rounding. */
#define ROUNDING 1e-9

enum {
    ANY_SIGNAL = BL_SIGNAL_KINDS
};

typedef struct config {
    int signal; /* a bl_signal_kind, or ANY_SIGNAL */
    bl_time max_delay;
    double gain, share;
    const char *queues, *column;
    bl_outlook_terms terms;
} config;

typedef struct flexible_job {
    uint64_t order;
    const bl_request *job; /* NULL once it has gone */
    bool is_aside;
} flexible_job;

typedef struct shifter {
    const config *config;
    bl_wait_queue *queue;
    bl_shadow shadow;
    bl_outlook *outlook; /* NULL if there is no signal */
    uint32_t queue_feature, column_feature;
    BL_VEC(flexible_job) flexible; /* in arrival order: all that may still be delayed */
    bl_time next_review;
} shifter;

static bool is_listed(const char *name, const char *list)
{
    for (size_t length; *list; list += length + (list[length] != '\0')) {
        length = strcspn(list, "/,");
        if (length == strlen(name) && strncmp(list, name, length) == 0)
            return true;
    }
    return false;
}

static bool says_yes(bl_view *view, const bl_request *job, uint32_t feature)
{
    const char *text = bl_view_text(view, job, feature);
    return strcasecmp(text, "yes") == 0 || strcasecmp(text, "true") == 0 ||
           bl_view_number(view, job, feature) > 0;
}

static bool is_flexible(const shifter *self, bl_view *view, const bl_request *job)
{
    const config *own = self->config;
    return (!own->queues || is_listed(bl_view_text(view, job, self->queue_feature), own->queues)) &&
           (!own->column || says_yes(view, job, self->column_feature)) &&
           bl_random_fraction(bl_view_seed(view), "flexible", bl_view_job_stream(job)) < own->share;
}

static bl_time last_start(const shifter *self, const bl_request *job)
{
    return job->arrival + self->config->max_delay;
}

/* It takes `gain` to make a job step aside, and any gain to keep it there. */
static bool has_better_time(const shifter *self, const flexible_job *flexible, bl_time now)
{
    bl_time length = BL_MIN(flexible->job->planned, LONGEST_JUDGED);
    double at_once = bl_outlook_mean(self->outlook, now, length),
           enough =
               at_once - fabs(at_once) * (ROUNDING + (flexible->is_aside ? 0 : self->config->gain));
    for (bl_time start = bl_outlook_next_slot(self->outlook, now);
         start <= last_start(self, flexible->job); start += self->config->terms.step)
        if (bl_outlook_mean(self->outlook, start, length) < enough)
            return true;
    return false;
}

static void judge(shifter *self, bl_view *view, flexible_job *flexible)
{
    bool is_aside = has_better_time(self, flexible, bl_view_now(view));
    if (is_aside == flexible->is_aside)
        return;
    flexible->is_aside = is_aside;
    bl_ranked_queue_set_aside(self->queue, flexible->job, is_aside);
    bl_view_mark_shifted(flexible->job, is_aside);
    if (self->shadow.job == flexible->job)
        bl_shadow_release(&self->shadow, view);
}

static void review(shifter *self, bl_view *view)
{
    self->next_review = bl_outlook_next_slot(self->outlook, bl_view_now(view));
    size_t kept = 0;
    for (size_t i = 0; i < self->flexible.count; i++) {
        flexible_job *each = &self->flexible.items[i];
        if (!each->job || each->job->start != BL_NEVER)
            continue;
        judge(self, view, each);
        if (self->next_review <= last_start(self, each->job))
            self->flexible.items[kept++] = *each;
    }
    self->flexible.count = kept;
}

static bool shift_arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    shifter *self = state;
    bl_view_mark_shifted(job, false);
    if (!self->queue->type->add(self->queue, job, error))
        return false;
    if (!self->outlook || !is_flexible(self, view, job))
        return true;
    if (!bl_vec_push(&self->flexible, ((flexible_job){job->order, job, false}), error))
        return false;
    judge(self, view, &self->flexible.items[self->flexible.count - 1]);
    return true;
}

static int by_order(const void *order, const void *flexible)
{
    return BL_COMPARE(*(const uint64_t *)order, ((const flexible_job *)flexible)->order);
}

static void forget(shifter *self, const bl_request *job)
{
    flexible_job *found = self->flexible.count
                              ? bsearch(&job->order, self->flexible.items, self->flexible.count,
                                        sizeof *found, by_order)
                              : NULL;
    if (found)
        found->job = NULL;
}

static bool shift_end(void *state, bl_view *view, const bl_request *job, bool completed,
                      bl_error *error)
{
    (void)view, (void)completed, (void)error;
    forget(state, job);
    return true;
}

static bool shift_cancel(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)error;
    shifter *self = state;
    forget(self, job);
    bl_backfill_withdraw(self->queue, &self->shadow, job, view);
    return true;
}

static bool shift_schedule(void *state, bl_view *view, bl_error *error)
{
    shifter *self = state;
    if (self->flexible.count > 0 && bl_view_now(view) >= self->next_review)
        review(self, view);
    if (self->flexible.count > 0)
        bl_view_wake(view, self->next_review);
    return bl_backfill_pass(self->queue, BL_BACKFILL_IN_ORDER, 1, &self->shadow, view, error);
}

static void shift_destroy(void *state)
{
    shifter *self = state;
    if (self->queue)
        self->queue->type->destroy(self->queue);
    bl_outlook_destroy(self->outlook);
    free(self->flexible.items);
    free(self);
}

static bool open_outlook(shifter *self, bl_view *view, bl_error *error)
{
    const config *own = self->config;
    bl_signal_kind kind = own->signal != ANY_SIGNAL            ? (bl_signal_kind)own->signal
                          : bl_view_has_signal(view, BL_PRICE) ? BL_PRICE
                                                               : BL_CARBON;
    return !bl_view_has_signal(view, kind) ||
           (self->outlook =
                bl_outlook_create(view, kind, own->terms, own->max_delay + LONGEST_JUDGED, error));
}

static double all_alike(bl_view *view, const bl_request *job)
{
    (void)view, (void)job;
    return 0;
}

static void *shift_create(const void *settings, bl_view *view, bl_error *error)
{
    const config *own = settings;
    shifter *self =
        bl_duplicate(&(shifter){.config = own, .next_review = -BL_NEVER}, 1, sizeof *self, error);
    if (!self)
        return NULL;
    bl_ranking by_arrival = {.score = all_alike, .max_wait = BL_NEVER};
    if ((self->queue = bl_ranked_queue(view, &by_arrival, error)) &&
        (self->queue_feature = bl_view_feature(view, "queue", error)) &&
        (!own->column || (self->column_feature = bl_view_feature(view, own->column, error))) &&
        open_outlook(self, view, error))
        return self;
    shift_destroy(self);
    return NULL;
}

static bool validate(const void *settings, bl_error *error)
{
    const config *own = settings;
    if (own->max_delay == BL_NEVER || own->terms.step == BL_NEVER || own->terms.cycle == BL_NEVER)
        return bl_fail(error, "max-delay, step and cycle must be durations such as 12h");
    return own->terms.cycle % own->terms.step == 0 ||
           bl_fail(error, "cycle must be a multiple of step");
}

static const bl_param params[] = {
    {BL_PARAM(config, signal, "signal", CHOICE, "any",
              "what to lower; `any` is the price if that is a file, and otherwise carbon"),
     .choices = BL_CHOICES("price", "carbon", "any")},
    {BL_PARAM(config, max_delay, "max-delay", DURATION, "12h",
              "until how long after its arrival a job may be kept back"),
     .min = 0, .max = 14 * 86400},
    {BL_PARAM(config, gain, "gain", REAL, "0.05",
              "the least fraction that a job must expect to save by waiting"),
     .min = 0, .max = 1},
    {BL_PARAM(config, queues, "queues", TEXT, NULL, "only jobs of these are flexible, as in a/b")},
    {BL_PARAM(config, column, "column", TEXT, NULL,
              "only jobs with yes, true or 1 in this column of the log are flexible")},
    {BL_PARAM(config, share, "share", REAL, "1", "only this fraction of jobs is flexible"),
     .min = 0, .max = 1},
    {BL_PARAM(config, terms.step, "step", DURATION, "15m", "how often jobs are judged anew"),
     .min = 60, .max = 86400},
    {BL_PARAM(config, terms.cycle, "cycle", DURATION, "1d",
              "after how long the forecast expects the signal to repeat"),
     .min = 60, .max = 7 * 86400},
    {BL_PARAM(config, terms.history, "history", INTEGER, "7", "how many past cycles it averages"),
     .min = 1, .max = 60},
    {0},
};

const bl_policy bl_policy_shift = {
    .component = {.name = "shift",
                  .summary = "EASY, delaying flexible jobs towards cheap or clean hours",
                  .params = params,
                  .config_size = sizeof(config),
                  .validate = validate},
    .create = shift_create,
    .destroy = shift_destroy,
    .arrive = shift_arrive,
    .end = shift_end,
    .cancel = shift_cancel,
    .schedule = shift_schedule,
    .traits = BL_HEEDS_LIMITS,
};
