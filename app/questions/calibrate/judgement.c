#include "app/questions/calibrate/judgement.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "app/prepare/input.h"
#include "app/questions/calibrate/rules.h"
#include "app/questions/grade.h"
#include "app/questions/verdict.h"

/* The largest errors on held-out time that each use can bear. */
static const double SIZING_MEAN = 0.15, SIZING_P95 = 0.25, RANKING_MEAN = 0.35, RANKING_P95 = 0.6;

/* Over the whole log. A model that cannot follow the log's own swings of load will not follow a
 * change of capacity either. */
static const double SIZING_MOVING = 0.35;

/* Holds are a description and no cause. More hardware may well cure some of what looks like them.
 */
static const double SIZING_HELD = 1.0 / 3;

/* What the model misses or invents of the waiting beside room, against all that it leaves on a
 * larger machine. */
static const double SIZING_BLIND = 0.1;

static const double SIZING_TURNED_AWAY = 0.01;
static const double SHORTEST_WAIT_SECONDS = 60;

/* A group is named if its error is this much of all waiting. */
static const double NOTABLE = 0.05;

static double error_of(const cJSON *score, const char *ratio)
{
    return fabs(bl_json_number(score, ratio) - 1);
}

static bl_label describe_ratio(double ratio)
{
    return !isfinite(ratio) ? bl_labelf("far too high")
           : ratio >= 2     ? bl_labelf("%s times too high", bl_human_amount(ratio).text)
           : fabs(ratio - 1) < 0.005
               ? bl_labelf("right")
               : bl_labelf("%.0f%% too %s", 100 * fabs(ratio - 1), ratio > 1 ? "high" : "low");
}

static bool has_blind_spot(const cJSON *calibration)
{
    const cJSON *idle = bl_json_at(calibration, "idle_wait");
    return fabs(bl_json_number(idle, "recorded") - bl_json_number(idle, "simulated")) >
           SIZING_BLIND * bl_json_number(idle, "roomier") + 1;
}

/* Why a model with good scores is still not to be trusted with sizing; NULL if it is. */
static const char *doubt_about(const cJSON *calibration, const bl_site_record *record)
{
    if (!record->block)
        return "the log is too short to hold any of it out";
    if (bl_json_number(calibration, "whole.recorded.mean") < SHORTEST_WAIT_SECONDS)
        return "jobs hardly waited, so the log does not show what the site does when it is busy";
    if (bl_json_number(calibration, "turned_away") > SIZING_TURNED_AWAY * (double)record->count)
        return "many jobs that ran cannot run on the machine as it is described";
    if (bl_json_number(calibration, "held_share") > SIZING_HELD)
        return "over a third of the waiting is put down to holds, whose causes the log does not "
               "show";
    if (has_blind_spot(calibration))
        return "jobs wait beside free processors differently in the model, which would tell on a "
               "larger machine";
    if (bl_json_number(calibration, "whole.moving_error") > SIZING_MOVING)
        return "the model does not follow the waits from one fortnight to the next";
    return NULL;
}

static const char QUEUE_CAP[] = "--limit per=queue,cores=";

static bool caps_a_queue(const cJSON *calibration)
{
    const cJSON *rule;
    cJSON_ArrayForEach (rule, bl_json_at(calibration, "rules"))
        if (g_str_has_prefix(bl_json_text(rule, "setting"), QUEUE_CAP))
            return true;
    return false;
}

static bool add_verdict(cJSON *calibration, const bl_site_record *record, bl_error *error)
{
    const cJSON *score = bl_json_at(calibration, record->block ? "held_out" : "fitted");
    double mean = error_of(score, "mean_ratio"), p95 = error_of(score, "p95_ratio");
    bool is_close = mean <= SIZING_MEAN && p95 <= SIZING_P95,
         ranks = mean <= RANKING_MEAN && p95 <= RANKING_P95;
    const char *doubt = is_close || !record->block ? doubt_about(calibration, record) : NULL;
    bool sizes = is_close && !doubt;
    bl_grade grade = sizes ? BL_FIT_FOR_SIZING : ranks ? BL_FIT_FOR_RANKING : BL_UNFIT;
    char *verdict = bl_format(
        error, "%s%s. On %s, the mean wait is %s and the 95th percentile %s%s%s.",
        bl_grade_phrase(grade),
        sizes && caps_a_queue(calibration) ? ", if the queues' caps are resized as it assumes" : "",
        record->block ? "held-out time" : "the time that it was fitted to",
        describe_ratio(bl_json_number(score, "mean_ratio")).text,
        describe_ratio(bl_json_number(score, "p95_ratio")).text,
        !doubt  ? ""
        : ranks ? ", but "
                : ", and ",
        doubt ? doubt : "");
    bl_json_add_text(calibration, "grade", bl_grade_key(grade));
    bl_json_add_text(calibration, "verdict", verdict);
    free(verdict);
    return verdict != NULL;
}

/* The row whose error is the most waiting, if that is notable and the row is not the only one. */
static const cJSON *worst_of(const cJSON *calibration, const char *path)
{
    const cJSON *rows = bl_json_at(calibration, path), *row, *worst = NULL;
    double largest = NOTABLE * bl_json_number(calibration, "whole.recorded.mean") *
                     bl_json_number(calibration, "whole.jobs");
    cJSON_ArrayForEach (row, rows) {
        double gap = bl_waiting_gap(row, BL_CALIBRATED_WAITS);
        if (gap > largest) {
            worst = row;
            largest = gap;
        }
    }
    return cJSON_GetArraySize(rows) > 1 ? worst : NULL;
}

static bool note_gap(bl_notes *sentences, const cJSON *row, bl_title whose, bl_error *error)
{
    return bl_note(sentences, error, "The %s %s waited %s on average, and %s in the model.",
                   bl_human_tally(bl_json_number(row, "jobs"), "job").text, whose.text,
                   bl_human_duration(bl_json_number(row, "recorded")).text,
                   bl_human_duration(bl_json_number(row, "calibrated")).text);
}

static bool find_unexplained(bl_notes *sentences, const cJSON *calibration,
                             const bl_site_record *record, bl_error *error)
{
    const cJSON *worst = worst_of(calibration, "series");
    bool ok = true;
    if (worst) {
        bl_time from = record->first + llround(bl_json_number(worst, "from")) * BL_SECOND;
        double span = bl_json_number(worst, "until") - bl_json_number(worst, "from");
        ok = note_gap(sentences, worst,
                      bl_titlef("of the %s from %s", bl_human_duration(span).text,
                                bl_record_day(record, from).text),
                      error);
    }
    for (const char *const *by = BL_CHOICES("queue", "size", "user"); ok && *by; by++)
        ok = !(worst = worst_of(calibration, bl_labelf("by.%s", *by).text)) ||
             note_gap(sentences, worst, bl_group_phrase(*by, bl_json_text(worst, "name")), error);
    double turned_away = bl_json_number(calibration, "turned_away");
    const cJSON *idle = bl_json_at(calibration, "idle_wait");
    return ok &&
           (!has_blind_spot(calibration) ||
            bl_note(sentences, error,
                    "A job waited %s on average when it plainly could have started, and %s in the "
                    "model. With half as much hardware again, the model leaves a mean wait of "
                    "about %s in all.",
                    bl_human_duration(bl_json_number(idle, "recorded")).text,
                    bl_human_duration(bl_json_number(idle, "simulated")).text,
                    bl_human_duration(bl_json_number(idle, "roomier")).text)) &&
           (turned_away == 0 || bl_note(sentences, error,
                                        "%s that ran cannot run on the machine as it is described, "
                                        "and no figure here covers them.",
                                        bl_human_tally(turned_away, "job").text));
}

static bool has_rule(const cJSON *calibration, const char *kind)
{
    const cJSON *rule;
    cJSON_ArrayForEach (rule, bl_json_at(calibration, "rules"))
        if (strcmp(bl_json_text(rule, "kind"), kind) == 0)
            return true;
    return false;
}

static bool note_cap(bl_notes *sentences, const char *setting, bl_error *error)
{
    if (!g_str_has_prefix(setting, QUEUE_CAP))
        return true;
    bool grows = setting[strcspn(setting + strlen(QUEUE_CAP), "%,") + strlen(QUEUE_CAP)] == '%';
    return bl_note(sentences, error,
                   "%s is taken to %s when the machine grows. The log cannot tell a rule from a "
                   "partition; if it would %s, write its cores as a %s.",
                   setting, grows ? "grow too" : "stay as it is", grows ? "stay" : "grow",
                   grows ? "number" : "percentage");
}

/* What an answer about other hardware takes for granted. */
static bool find_assumptions(bl_notes *sentences, const cJSON *calibration,
                             const bl_site_record *record, bl_error *error)
{
    const cJSON *rule;
    cJSON_ArrayForEach (rule, bl_json_at(calibration, "rules"))
        if (!note_cap(sentences, bl_json_text(rule, "setting"), error))
            return false;
    double held = bl_json_number(calibration, "held_share");
    const char *log = record->experiment->options.log;
    return (held < NOTABLE ||
            bl_note(sentences, error,
                    "Holds are %s of the model's waiting, and no hardware shortens them. The log "
                    "shows that those jobs waited beside free processors, and not why.",
                    bl_human_percent(held).text)) &&
           (!has_rule(calibration, "size") ||
            bl_note(
                sentences, error,
                "At times the machine was smaller, and the same fraction is missing then from any "
                "other size. To plan from a machine that is always whole, take " BL_SIZES_FILE
                " out of the scenario.")) &&
           (!has_rule(calibration, "nodes") ||
            bl_note(sentences, error,
                    "The machine has partitions, which --procs would take away; resize it with "
                    "--machine-set, or --vary nodes.GROUP.")) &&
           (strcmp(log, "-") != 0 ||
            bl_note(
                sentences, error,
                "The log came from standard input, so it must be named again with the scenario."));
}

static bool find_wants(bl_notes *sentences, const cJSON *calibration, const bl_site_record *record,
                       bl_error *error)
{
    const bl_experiment *experiment = record->experiment;
    size_t unlimited = 0;
    for (size_t i = 0; i < record->count; i++)
        unlimited += (record->jobs[i].job->flags & BL_JOB_NO_REQUEST) != 0;
    bool lacks_names = false;
    for (bl_per per = BL_PER_USER; per <= BL_PER_QUEUE; per++)
        lacks_names |= bl_names_count(bl_record_names(record, per)) <= 2;
    bool is_sizing = strcmp(bl_json_text(calibration, "grade"), "sizing") == 0;

    const struct {
        bool is_wanted;
        const char *sentence;
    } wants[] = {
        {!record->block, "A longer log, of some months."},
        {lacks_names && !is_sizing, "Each job's user, account and queue, since their caps and "
                                    "priorities cannot be seen without them."},
        {2 * unlimited > record->count,
         "Each job's time limit, which is what backfilling goes by."},
        {bl_json_number(calibration, "held_share") >= NOTABLE,
         "When each job became eligible, and what it depended on: in sacct, Eligible and "
         "SubmitLine."},
        {has_rule(calibration, "outages") || has_rule(calibration, "size"),
         "The real outages, as --outages: from Slurm, `sacctmgr show event` and `sacctmgr show "
         "reservation`."},
        {!experiment->site.scheduler && !is_sizing,
         "The scheduler's own partitions, priorities and limits: from Slurm, as --site."},
    };

    for (size_t i = 0; i < BL_COUNT(wants); i++)
        if (wants[i].is_wanted && !bl_note(sentences, error, "%s", wants[i].sentence))
            return false;
    return true;
}

bool bl_add_judgement(cJSON *calibration, const bl_site_record *record, bl_error *error)
{
    bl_notes unexplained = {0}, wants = {0}, assumptions = {0};
    bool ok = find_assumptions(&assumptions, calibration, record, error) &&
              add_verdict(calibration, record, error) &&
              find_unexplained(&unexplained, calibration, record, error) &&
              find_wants(&wants, calibration, record, error);
    bl_result_add_sentences(calibration, "unexplained", &unexplained);
    bl_result_add_sentences(calibration, "would_help", &wants);
    bl_notes_free(&unexplained);
    bl_result_add_sentences(calibration, "assumptions", &assumptions);
    bl_notes_free(&wants);
    bl_notes_free(&assumptions);
    return ok;
}
