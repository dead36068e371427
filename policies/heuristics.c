/* Published scores that look at one job at a time. Times are seconds, as in the papers. */
#include <math.h>

#include "base/memory.h"
#include "policies/backfill/scored_queue.h"
#include "sim/site_view.h"

static const bl_param params[] = {BL_SCORED_PARAMS, {0}};

static bool score_each(void *context, bl_view *view, const bl_request *const *jobs, size_t count,
                       double *scores, bl_error *error)
{
    (void)error;
    for (size_t i = 0; i < count; i++)
        scores[i] = ((const bl_ranking *)context)->score(view, jobs[i]);
    return true;
}

/* Under pairing one job's failure to fit says nothing of another's, so an index would only cost. */
static void *create(const bl_scored_config *config, bl_view *view, const bl_ranking *rule,
                    bl_error *error)
{
    if (bl_view_surroundings(view).machine->sharing == BL_PAIRED)
        return bl_scored_policy_create(config, (bl_scorer){score_each, (void *)rule, NULL}, error);
    bl_ranking ranking = {rule->score, rule->ages, config->max_wait};
    return bl_backfill_create(bl_ranked_queue(view, &ranking, error), (bl_backfill)config->backfill,
                              error);
}

/* How a score changes as its job waits; see bl_ranking. */
enum {
    NEVER_RISES,
    AGES
};

/* Defines bl_policy_NAME from the function NAME. */
#define HEURISTIC(NAME, TREND, SUMMARY)                                                            \
    static void *create_##NAME(const void *config, bl_view *view, bl_error *error)                 \
    {                                                                                              \
        static const bl_ranking rule = {NAME, .ages = (TREND) == AGES};                            \
        return create(config, view, &rule, error);                                                 \
    }                                                                                              \
    const bl_policy bl_policy_##NAME = {                                                           \
        .component = {#NAME, SUMMARY, params, sizeof(bl_scored_config), NULL},                     \
        BL_BACKFILL_POLICY(create_##NAME)}

static double area(const bl_request *job)
{
    return job->shape.cores * bl_seconds(job->planned);
}

static double waited_per_second_planned(bl_view *view, const bl_request *job)
{
    return (double)(bl_view_now(view) - job->arrival) / (double)job->planned;
}

/* Chun and Culler, CCGrid 2002. */
static double firstprice(bl_view *view, const bl_request *job)
{
    return bl_view_value(view, job, bl_view_now(view) + job->planned) / area(job);
}

HEURISTIC(firstprice, NEVER_RISES, "Most value per processor-second first");

/* Most of what a job is worth goes soon after it arrives, so this is the rival to beat for any
 * policy that reads curves. */
static double lifo(bl_view *view, const bl_request *job)
{
    (void)view;
    return (double)job->order;
}

HEURISTIC(lifo, NEVER_RISES, "The newest job first");

/* Carastan-Santos, de Camargo, Trystram and Zrigui, CCGrid 2019. */
static double saf(bl_view *view, const bl_request *job)
{
    (void)view;
    return -area(job);
}

HEURISTIC(saf, NEVER_RISES, "Smallest area (size x planned time) first");

/* This and the next two are as Carastan-Santos and de Camargo have them (SC17). */
static double wfp3(bl_view *view, const bl_request *job)
{
    double ratio = waited_per_second_planned(view, job);
    return ratio * ratio * ratio * job->shape.cores;
}

HEURISTIC(wfp3, AGES,
          "Wide jobs that have waited long for their length first: largest (wait / planned time)^3 "
          "x size");

/* A serial job counts as two processors, where the original divides by zero. */
static double unicef(bl_view *view, const bl_request *job)
{
    return waited_per_second_planned(view, job) / log2(BL_MAX(job->shape.cores, 2));
}

HEURISTIC(
    unicef, AGES,
    "Small, short jobs that have waited long first: largest wait / (log2(size) x planned time)");

static double f1(bl_view *view, const bl_request *job)
{
    double submitted = bl_seconds(job->submit - bl_view_origin(view));
    return -(log10(bl_seconds(job->planned)) * job->shape.cores +
             870 * log10(BL_MAX(submitted, 1)));
}

HEURISTIC(f1, NEVER_RISES,
          "Small, short and early jobs first: smallest log10(planned time) x size + 870 "
          "log10(submit time)");
