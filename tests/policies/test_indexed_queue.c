/* The indexed queue against the scored one, which scores and tries every job at every pass. */
#include "policies/backfill/scored_queue.h"
#include "tests/policies/twins.h"

static const char *rule; /* the name of the policy that the twin stands in for */
static bl_scored_config config;

/* As docs/reference/policies.md has them. */
static double score_of(bl_view *view, const bl_request *job)
{
    bl_time now = bl_view_now(view);
    double n = job->shape.cores, p = bl_seconds(job->planned);
    double ratio = (double)(now - job->arrival) / (double)job->planned;
    double submit = bl_seconds(job->submit - bl_view_origin(view));
    if (strcmp(rule, "saf") == 0)
        return -n * p;
    if (strcmp(rule, "lifo") == 0)
        return (double)job->order;
    if (strcmp(rule, "wfp3") == 0)
        return ratio * ratio * ratio * n;
    if (strcmp(rule, "unicef") == 0)
        return ratio / log2(fmax(n, 2));
    if (strcmp(rule, "f1") == 0)
        return -(n * log10(p) + 870 * log10(fmax(submit, 1)));
    if (strcmp(rule, "firstprice") == 0)
        return bl_view_value(view, job, now + job->planned) / (n * p);
    return strcmp(rule, "prio") == 0 ? job->priority : 0;
}

static bool score_all(void *context, bl_view *view, const bl_request *const *jobs, size_t count,
                      double *scores, bl_error *error)
{
    (void)context, (void)error;
    for (size_t i = 0; i < count; i++)
        scores[i] = score_of(view, jobs[i]);
    return true;
}

static void *create(const void *unused, bl_view *view, bl_error *error)
{
    (void)unused, (void)view;
    return bl_scored_policy_create(&config, (bl_scorer){.score = score_all}, error);
}

static const bl_policy plain = {.component.name = "plain", BL_BACKFILL_POLICY(create)};

TEST(a_ranked_queue_does_as_one_that_scores_every_job)
{
    const char *const *rules = BL_CHOICES("saf", "wfp3", "unicef", "f1", "firstprice", "lifo");
    const char *const *backfills = BL_CHOICES("none", "easy", "sjbf", "easy");
    for (uint64_t seed = 0; seed < 90; seed++) {
        scene test;
        twins_set_scene(&test, seed);
        rule = rules[seed % 11 % 6];
        bool has_max_wait = seed % 7 < 2;
        config = (bl_scored_config){seed % 4 == 3 ? BL_BACKFILL_IN_ORDER : (int)(seed % 4),
                                    has_max_wait ? BL_MINUTE : BL_NEVER};
        bl_label tuned = bl_labelf("%s:backfill=%s,max-wait=%s", rule, backfills[seed % 4],
                                   has_max_wait ? "1m" : "none");
        twins_compare(&test, tuned.text, &plain, seed);
        scene_free(&test);
    }
}

TEST(an_indexed_queue_does_as_one_that_tries_every_job)
{
    for (uint64_t seed = 0; seed < 90; seed++) {
        scene test;
        twins_set_scene(&test, seed);
        rule = BL_CHOICES("easy", "sjbf", "prio")[seed / 3 % 3];
        config = (bl_scored_config){strcmp(rule, "sjbf") == 0 ? BL_BACKFILL_SHORTEST_FIRST
                                                              : BL_BACKFILL_IN_ORDER,
                                    BL_NEVER};
        twins_compare(&test, rule, &plain, seed);
        scene_free(&test);
    }
}

TEST(a_job_that_a_way_of_selecting_cannot_place_does_not_wait_for_ever)
{
    static const uint64_t seeds[] = {94, 1106};
    for (size_t i = 0; i < BL_COUNT(seeds); i++) {
        scene test;
        twins_set_scene(&test, seeds[i]);
        CHECK_OK(scene_run(&test, "easy"));
        scene_free(&test);
    }
}
