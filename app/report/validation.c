#include "app/report/validation.h"

#include <math.h>

#include "app/report/caveats.h"
#include "app/report/csv.h"
#include "app/report/heading.h"

enum {
    GROUPS_SHOWN = 12,    /* on the terminal */
    OPENING_SENTENCES = 2 /* of the verdict: on the mean wait, and on single jobs */
};

static bl_label show_error(double fraction)
{
    return bl_labelf("%s%s", fraction > 0 ? "+" : "", bl_human_percent(fraction).text);
}

static void add_waits(bl_outline *outline, const char *title, const char *by, const cJSON *rows)
{
    const bl_column columns[] = {
        {by, .path = "name"},
        {"jobs", "jobs", bl_human_count,
         .meaning = "Those that ran both in the log and in the replay"},
        {"mean", "recorded.mean", bl_human_duration, .full_title = "recorded mean",
         .meaning = "The mean wait that the log shows"},
        {"model", "simulated.mean", bl_human_duration, .full_title = "simulated mean",
         .meaning = "The mean wait in the replay"},
        {"error", "relative_error.mean", show_error, .full_title = "error of the mean",
         .meaning =
             "By how much the simulated mean is over the recorded one. Nearer to 0 is better"},
        {"median", "recorded.p50", bl_human_duration, .full_title = "recorded median",
         .meaning = "The median wait that the log shows"},
        {"model", "simulated.p50", bl_human_duration, .full_title = "simulated median",
         .meaning = "The median wait in the replay"},
        {"p95", "recorded.p95", bl_human_duration, .full_title = "recorded p95",
         .meaning = "The p95 wait that the log shows"},
        {"model", "simulated.p95", bl_human_duration, .full_title = "simulated p95",
         .meaning = "The p95 wait in the replay"},
        {0},
    };
    bl_outline_table(outline, (bl_table){title, columns, rows, NULL});
}

bool bl_is_among_worst(const cJSON *groups, const cJSON *group, bl_wait_paths waits, int count)
{
    double gap = bl_waiting_gap(group, waits), jobs = bl_json_number(group, "jobs");
    int worse = 0;
    bool is_earlier = true;
    for (const cJSON *other = groups->child; other && worse < count; other = other->next) {
        is_earlier = is_earlier && other != group;
        double theirs = bl_waiting_gap(other, waits);
        worse += theirs != gap ? theirs > gap : bl_json_number(other, "jobs") + is_earlier > jobs;
    }
    return worse < count;
}

static void add_groups(bl_outline *outline, const cJSON *groups)
{
    int count = cJSON_GetArraySize(groups);
    if (count < 2)
        return;
    if (!outline->is_page && count > GROUPS_SHOWN) {
        cJSON *rows = bl_outline_own_array(outline);
        for (const cJSON *group = groups->child; group; group = group->next)
            if (bl_is_among_worst(groups, group, BL_VALIDATED_WAITS, GROUPS_SHOWN))
                bl_json_add(rows, NULL, cJSON_Duplicate(group, true));
        bl_say(outline, BL_HEADING,
               "The %d of %d that make most of the difference; --format csv gives all",
               GROUPS_SHOWN, count);
        add_waits(outline, NULL, groups->string, rows);
        return;
    }
    add_waits(outline, bl_outline_own_text(outline, bl_labelf("Waits by %s", groups->string).text),
              groups->string, groups);
}

/* A page has a chart in place of the line of bars. */
static void add_utilization(bl_outline *outline, const cJSON *utilization, const char *side)
{
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    bl_label mean = bl_human_percent(bl_json_number(utilization, side));
    if (outline->is_page) {
        bl_say_under(outline, BL_FACT, bl_labelf("Cores used, %s", side).text, "%s", mean.text);
        return;
    }
    bl_say(outline, BL_VERBATIM, "%-10s %6s  ", side, mean.text);
    const cJSON *point;
    cJSON_ArrayForEach (point, bl_json_at(utilization, "series"))
        bl_say_more(outline, "%s", bars[lround(8 * fmin(bl_json_number(point, side), 1))]);
    bl_say_more(outline, "|");
}

static bl_label percent_at(const cJSON *object, const char *path)
{
    return bl_human_percent(bl_json_number(object, path));
}

static void say_jobs(bl_outline *outline, const cJSON *validation)
{
    const cJSON *errors = bl_json_at(validation, "job_error"),
                *backfilled = bl_json_at(validation, "backfilled");
    bl_say_under(outline, BL_FACT, "Error per job",
                 "median %s, mean %s; %s within a minute, %s within 10%%",
                 bl_human_duration(bl_json_number(errors, "absolute.p50")).text,
                 bl_human_duration(bl_json_number(errors, "absolute.mean")).text,
                 percent_at(errors, "within_minute").text, percent_at(errors, "within_tenth").text);
    if (!isnan(bl_json_number(validation, "moving_error")))
        bl_say_under(outline, BL_FACT, "Over time",
                     "the two-week moving mean is off by %s on average",
                     percent_at(validation, "moving_error").text);
    bl_say_under(outline, BL_FACT, "Overtook a job", "%s recorded, %s simulated",
                 percent_at(backfilled, "recorded").text, percent_at(backfilled, "simulated").text);
    if (bl_json_number(backfilled, "flagged") > 0)
        bl_say_under(outline, BL_FACT, "Backfilled", "%s by the log's own flag",
                     percent_at(backfilled, "flagged").text);
}

static void outline_validation(bl_outline *outline)
{
    const cJSON *validation = bl_json_at(outline->result, "validation"),
                *utilization = bl_json_at(validation, "utilization"), *item;
    bl_say(outline, BL_HEADING, "Recorded waits, each beside the model's under %s",
           bl_json_text(validation, "policy"));
    cJSON *all = bl_outline_own_array(outline);
    bl_json_add(all, NULL, cJSON_Duplicate(bl_json_at(validation, "wait"), true));
    add_waits(outline, NULL, "wait", all);
    say_jobs(outline, validation);
    if (!outline->is_page)
        bl_say(outline, BL_HEADING, "Utilisation, in steps of %s",
               bl_human_duration(bl_json_number(utilization, "step")).text);
    add_utilization(outline, utilization, "recorded");
    add_utilization(outline, utilization, "simulated");
    cJSON_ArrayForEach (item, bl_json_at(validation, "by"))
        add_groups(outline, item);
    bl_outline_gap(outline);
    int sentences = 0;
    cJSON_ArrayForEach (item, bl_json_at(validation, "verdict"))
        bl_say(outline, sentences++ < OPENING_SENTENCES ? BL_ANSWER : BL_FINDING, "%s",
               item->valuestring);
    bl_say_cleaning(outline);
}

static void add_row(cJSON *rows, const char *by, const cJSON *group)
{
    cJSON *row = bl_json_add_object(rows, NULL);
    const cJSON *member;
    bl_json_add_text(row, "by", by);
    cJSON_ArrayForEach (member, group)
        bl_json_add(row, member->string, cJSON_Duplicate(member, true));
}

/* A row for all jobs, then one for each group. */
static bool print_csv(FILE *out, const cJSON *result, bl_error *error)
{
    cJSON *rows = cJSON_CreateArray();
    const cJSON *groups, *group;
    add_row(rows, "none", bl_json_at(result, "validation.wait"));
    cJSON_ArrayForEach (groups, bl_json_at(result, "validation.by")) {
        cJSON_ArrayForEach (group, groups)
            add_row(rows, groups->string, group);
    }
    bool ok = bl_json_check(rows, error) && bl_print_csv(out, rows, error);
    cJSON_Delete(rows);
    return ok;
}

const bl_renderer bl_validation_renderer = {bl_print_heading, print_csv, outline_validation};
