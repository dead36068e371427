#include "app/questions/verdict.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "app/prepare/input.h"

/* Smaller differences get no remark. The first is relative to the recorded wait, and the second is
 * between two fractions. */
static const double WAIT_TOLERANCE = 0.1, FRACTION_TOLERANCE = 0.05;

/* A job's wait is far off if its error is, on average, more than this much of the mean wait. */
static const double JOB_TOLERANCE = 0.25;

/* Groups are named until they account for this much of the difference. */
static const double MOSTLY = 0.75;

enum {
    GROUPS_NAMED = 3 /* of one kind, at most */
};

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

static bool are_jobs_off(const cJSON *validation)
{
    return bl_json_number(validation, "job_error.absolute.mean") >
           BL_MAX(1, JOB_TOLERANCE * bl_json_number(validation, "wait.recorded.mean"));
}

static bool judge_wait(const cJSON *validation, const char *metric, const char *name,
                       bl_notes *verdict, bl_error *error)
{
    const cJSON *row = bl_json_at(validation, "wait");
    double recorded = wait_of(row, "recorded", metric),
           simulated = wait_of(row, "simulated", metric),
           relative = fabs(wait_of(row, "relative_error", metric));
    bl_label judgement =
        is_off(row, metric)
            ? bl_labelf("%s%stoo %s", isnan(relative) ? "" : bl_human_percent(relative).text,
                        isnan(relative) ? "" : " ", simulated < recorded ? "low" : "high")
            : bl_labelf(are_jobs_off(validation) ? "close only on average" : "close");
    return bl_note(verdict, error, "The simulated %s wait is %s: %s against a recorded %s.", name,
                   judgement.text, bl_human_duration(simulated).text,
                   bl_human_duration(recorded).text);
}

static bool judge_jobs(const cJSON *validation, bl_notes *verdict, bl_error *error)
{
    double miss = bl_json_number(validation, "job_error.absolute.mean");
    if (miss == 0)
        return bl_note(verdict, error, "Every job waits exactly as long as it did.");
    return bl_note(
        verdict, error, "A single job's wait is off by %s on average%s.",
        bl_human_duration(miss).text,
        are_jobs_off(validation) ? ", so the replay is no sure guide to when one job starts" : "");
}

double bl_waiting_gap(const cJSON *group, bl_wait_paths waits)
{
    double gap = bl_json_number(group, waits.simulated) - bl_json_number(group, waits.recorded);
    return isnan(gap) ? 0 : bl_json_number(group, "jobs") * fabs(gap);
}

static double gap_of(const cJSON *row)
{
    return bl_waiting_gap(row, BL_VALIDATED_WAITS);
}

/* The group that follows `last`, or the first if that is NULL, by falling gap and then in order. */
static const cJSON *next_worst(const cJSON *groups, const cJSON *last)
{
    const cJSON *next = NULL, *row;
    bool is_later = false;
    cJSON_ArrayForEach (row, groups) {
        bool follows =
            !last || gap_of(row) < gap_of(last) || (is_later && gap_of(row) == gap_of(last));
        is_later |= row == last;
        if (follows && gap_of(row) > (next ? gap_of(next) : 0))
            next = row;
    }
    return next;
}

bl_title bl_group_phrase(const char *by, const char *name)
{
    if (strcmp(by, "size") != 0)
        return bl_titlef("of the %s '%s'", by, name);
    const char *dash = strchr(name, '-');
    return dash ? bl_titlef("of %.*s to %s cores", (int)(dash - name), name, dash + 1)
                : bl_titlef("of %s core%s", name, strcmp(name, "1") == 0 ? "" : "s");
}

/* If any group is off, names those with the largest gaps. A large group may have the largest
 * although its own mean is close. */
static bool judge_groups(const cJSON *groups, bl_notes *verdict, bl_error *error)
{
    const cJSON *row;
    double total = 0, named = 0;
    bool any_is_off = false;
    cJSON_ArrayForEach (row, groups) {
        total += gap_of(row);
        any_is_off |= is_off(row, "mean");
    }
    if (!any_is_off || cJSON_GetArraySize(groups) < 2)
        return true;
    GString *text = g_string_new(NULL);
    row = next_worst(groups, NULL);
    for (int n = 0; row && n < GROUPS_NAMED && named < MOSTLY * total; n++) {
        g_string_append_printf(
            text, "%sJobs %s account for %s%s: a mean of %s against a recorded %s, over %s.",
            n ? " " : "", bl_group_phrase(groups->string, bl_json_text(row, "name")).text,
            bl_human_percent(gap_of(row) / total).text, n ? "" : " of the difference",
            bl_human_duration(wait_of(row, "simulated", "mean")).text,
            bl_human_duration(wait_of(row, "recorded", "mean")).text,
            bl_human_tally(bl_json_number(row, "jobs"), "job").text);
        named += gap_of(row);
        row = next_worst(groups, row);
    }
    bool ok = bl_note(verdict, error, "%s", text->str);
    g_string_free(text, TRUE);
    return ok;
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
    bool ok = judge_wait(validation, "mean", "mean", &verdict, error) &&
              judge_jobs(validation, &verdict, error) &&
              (!is_off(wait, "p50") || judge_wait(validation, "p50", "median", &verdict, error)) &&
              (!is_off(wait, "p95") || judge_wait(validation, "p95", "p95", &verdict, error));
    cJSON_ArrayForEach (groups, bl_json_at(validation, "by"))
        ok = ok && judge_groups(groups, &verdict, error);
    ok = ok && judge_order(validation, &verdict, error) &&
         judge_machine(validation, &verdict, error) &&
         (!*advice || !is_off(wait, "mean") || bl_note(&verdict, error, "%s", advice));
    bl_result_add_sentences(validation, "verdict", &verdict);
    bl_notes_free(&verdict);
    return ok;
}
