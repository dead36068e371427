#include "app/questions/verdict.h"

#include <math.h>

#include "app/prepare/input.h"
#include "base/units.h"

/* Smaller differences get no remark. The first is relative to the recorded wait, and the second is
 * between two fractions. */
static const double WAIT_TOLERANCE = 0.1, FRACTION_TOLERANCE = 0.05;

static double wait_of(const cJSON *row, const char *side, const char *metric)
{
    return bl_json_number(bl_json_at(row, side), metric);
}

/* A difference of less than a second is below what logs record. */
static bool is_off(const cJSON *row, const char *metric)
{
    double recorded = wait_of(row, "recorded", metric);
    return fabs(wait_of(row, "simulated", metric) - recorded) >
           BL_MAX(1, WAIT_TOLERANCE * recorded);
}

static bool judge_wait(const cJSON *row, const char *metric, const char *name, bl_notes *verdict,
                       bl_error *error)
{
    double recorded = wait_of(row, "recorded", metric),
           simulated = wait_of(row, "simulated", metric),
           relative = fabs(wait_of(row, "relative_error", metric));
    bl_label judgement =
        is_off(row, metric)
            ? bl_labelf("%s%stoo %s", isnan(relative) ? "" : bl_human_percent(relative).text,
                        isnan(relative) ? "" : " ", simulated < recorded ? "low" : "high")
            : bl_labelf("close");
    return bl_note(verdict, error, "The simulated %s wait is %s: %s against a recorded %s.", name,
                   judgement.text, bl_human_duration(simulated).text,
                   bl_human_duration(recorded).text);
}

/* Names the group that is off by the most waiting in all. */
static bool judge_groups(const cJSON *groups, bl_notes *verdict, bl_error *error)
{
    const cJSON *worst = NULL, *row;
    double most = 0, total = 0;
    cJSON_ArrayForEach (row, groups) {
        double gap = bl_json_number(row, "jobs") *
                     fabs(wait_of(row, "simulated", "mean") - wait_of(row, "recorded", "mean"));
        total += gap;
        if (gap > most && is_off(row, "mean")) {
            most = gap;
            worst = row;
        }
    }
    return !worst || cJSON_GetArraySize(groups) < 2 ||
           bl_note(verdict, error,
                   "The %s '%.80s' accounts for %s of the difference: a mean of %s against a "
                   "recorded %s, over %s.",
                   groups->string, bl_json_text(worst, "name"), bl_human_percent(most / total).text,
                   bl_human_duration(wait_of(worst, "simulated", "mean")).text,
                   bl_human_duration(wait_of(worst, "recorded", "mean")).text,
                   bl_human_tally(bl_json_number(worst, "jobs"), "job").text);
}

static bool judge_order(const cJSON *validation, bl_notes *verdict, bl_error *error)
{
    double excess = bl_json_number(validation, "backfilled.simulated") -
                    bl_json_number(validation, "backfilled.recorded");
    return fabs(excess) <= FRACTION_TOLERANCE ||
           bl_note(verdict, error,
                   "Jobs overtake earlier ones %s often than they really did, so the real "
                   "scheduler's priorities, limits or backfilling differ from the model's.",
                   excess > 0 ? "more" : "less");
}

static bool judge_machine(const cJSON *validation, bl_notes *verdict, bl_error *error)
{
    double gap = bl_json_number(validation, "utilization.mean_gap"),
           peak = bl_json_number(validation, "utilization.recorded_peak"),
           unpaired = bl_json_number(validation, "unpaired_jobs");
    return (gap <= FRACTION_TOLERANCE ||
            bl_note(verdict, error,
                    "Utilisation at a given time is off by %s of the machine on average. Where the "
                    "recorded line alone dips, look for downtime to give as --outages.",
                    bl_human_percent(gap).text)) &&
           (peak < 1.005 ||
            bl_note(verdict, error,
                    "The log has up to %s of the modelled machine in use, so the real one was "
                    "larger or ran several jobs on a processor.",
                    bl_human_percent(peak).text)) &&
           (unpaired == 0 ||
            bl_note(verdict, error,
                    "The waits leave out %s that the model rejects or the log has no wait for.",
                    bl_human_tally(unpaired, "job").text));
}

bool bl_add_verdict(cJSON *validation, const char *advice, bl_error *error)
{
    bl_notes verdict = {0};
    const cJSON *wait = bl_json_at(validation, "wait"), *groups;
    bool ok = judge_wait(wait, "mean", "mean", &verdict, error) &&
              (!is_off(wait, "p50") || judge_wait(wait, "p50", "median", &verdict, error)) &&
              (!is_off(wait, "p95") || judge_wait(wait, "p95", "p95", &verdict, error));
    cJSON_ArrayForEach (groups, bl_json_at(validation, "by"))
        ok = ok && judge_groups(groups, &verdict, error);
    ok = ok && judge_order(validation, &verdict, error) &&
         judge_machine(validation, &verdict, error) &&
         (!*advice || !is_off(wait, "mean") || bl_note(&verdict, error, "%s", advice));
    bl_result_add_sentences(validation, "verdict", &verdict);
    bl_notes_free(&verdict);
    return ok;
}
