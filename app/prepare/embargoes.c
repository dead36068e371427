#include "app/prepare/embargoes.h"

#include <inttypes.h>

#include "app/prepare/rule_names.h"
#include "app/scenario/hold_rule.h"
#include "app/scenario/window.h"
#include "base/random.h"

/* A rule in the terms of one log. */
typedef struct placed_rule {
    const char *text;
    bl_hold_rule given;
    bl_name user, account, queue;
    bl_time from, until;
    char *stream; /* the purpose of its random numbers */
    bool names_stranger, covers_any;
} placed_rule;

/* Only the class names the stream. So no other rule can change the draws, and a larger share or a
 * longer period adds to the jobs that were held without swapping any. */
static char *name_stream(const bl_hold_rule *rule, bl_error *error)
{
    return bl_format(error, "hold\n%s\n%s\n%s\n%" PRId64 "\n%" PRId64 "\n%" PRId64 "\n%" PRId64,
                     rule->user ? rule->user : "", rule->account ? rule->account : "",
                     rule->queue ? rule->queue : "", BL_MAX(rule->min_cores, 1), rule->max_cores,
                     rule->over_time, rule->max_time);
}

static bool place_rule(placed_rule *rule, const bl_workload *log, const char *zone, bl_notes *notes,
                       bl_error *error)
{
    const bl_hold_rule *given = &rule->given;
    const bl_job_names *names = &log->names;
    if (!bl_hold_rule_parse(&rule->given, rule->text, error))
        return false;
    bl_options dates = {.from = given->from, .until = given->until, .timezone = zone};
    bl_rule_names found = {.option = "hold", .rule = rule->text, .notes = notes};
    bool ok =
        bl_place_window(log, &dates, &rule->from, &rule->until, error) &&
        (rule->stream = name_stream(given, error)) &&
        bl_rule_name(&found, &names->users, "user", given->user, &rule->user, error) &&
        bl_rule_name(&found, &names->accounts, "account", given->account, &rule->account, error) &&
        bl_rule_name(&found, &names->queues, "queue", given->queue, &rule->queue, error);
    rule->names_stranger = found.has_stranger;
    return ok;
}

static bool covers(const placed_rule *rule, const bl_job *logged)
{
    return (!rule->user || rule->user == logged->user) &&
           (!rule->account || rule->account == logged->account) &&
           (!rule->queue || rule->queue == logged->queue) &&
           logged->cores >= rule->given.min_cores &&
           (!rule->given.max_cores || logged->cores <= rule->given.max_cores) &&
           logged->limit > rule->given.over_time &&
           (!rule->given.max_time || logged->limit <= rule->given.max_time) &&
           logged->submit >= rule->from && logged->submit < rule->until && !rule->names_stranger;
}

static bl_time draw(const placed_rule *rule, const bl_job *job, uint64_t seed)
{
    const bl_hold_rule *given = &rule->given;
    if (given->share == 1 && given->lengths.count == 1)
        return given->lengths.items[0];
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, rule->stream, bl_job_stream(job));
    if (gsl_rng_uniform(rng) >= given->share)
        return 0;
    return given->lengths.items[(size_t)(gsl_rng_uniform(rng) * (double)given->lengths.count)];
}

/* A job that is under way has been launched, and so has one of which this is a further piece. */
static void impose(placed_rule *rules, size_t count, const bl_job_set *jobs, uint64_t seed,
                   bl_embargo *embargoes)
{
    for (size_t i = 0; i < jobs->count; i++) {
        const bl_job *job = &jobs->items[i], *logged = bl_job_set_submitted(jobs, job);
        if (job->flags & (BL_JOB_UNDER_WAY | BL_JOB_CONTINUES))
            continue;
        for (placed_rule *rule = rules; rule < rules + count; rule++) {
            if (!covers(rule, logged))
                continue;
            rule->covers_any = true;
            bl_time length = draw(rule, job, seed);
            if (length > embargoes[i].length)
                embargoes[i] = (bl_embargo){length, rule->text};
        }
    }
}

bool bl_draw_embargoes(bl_embargo **embargoes, const bl_scenario *scenario, const bl_job_set *jobs,
                       bl_notes *notes, bl_error *error)
{
    size_t count = bl_scenario_count(scenario, "hold");
    *embargoes = NULL;
    if (count == 0)
        return true;
    bl_options options = bl_scenario_options(scenario);
    placed_rule *rules = bl_alloc(count, sizeof *rules, error);
    bool ok = rules && (*embargoes = bl_alloc(jobs->count, sizeof **embargoes, error));
    for (size_t i = 0; ok && i < count; i++) {
        rules[i].text = bl_scenario_value(scenario, "hold", i);
        ok = place_rule(&rules[i], jobs->log, options.timezone, notes, error) ||
             bl_fail_in(error, "--hold %.200s", rules[i].text);
    }
    if (ok)
        impose(rules, count, jobs, (uint64_t)options.seed, *embargoes);
    for (size_t i = 0; rules && i < count; i++) {
        ok = ok && (rules[i].covers_any || rules[i].names_stranger ||
                    bl_note(notes, error,
                            "--hold %.200s changes nothing, as no job that it covers is replayed.",
                            rules[i].text));
        bl_hold_rule_free(&rules[i].given);
        free(rules[i].stream);
    }
    free(rules);
    return ok;
}
