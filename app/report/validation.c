#include "app/report/validation.h"

#include <math.h>

#include "app/report/csv.h"
#include "app/report/heading.h"

enum {
    GROUPS_SHOWN = 12
};

bl_label bl_show_error(double fraction)
{
    return bl_labelf("%s%s", fraction > 0 ? "+" : "", bl_human_percent(fraction).text);
}

static void print_waits(FILE *out, const char *title, const cJSON *rows)
{
    const bl_column columns[] = {
        {title, "name", NULL, false},
        {"jobs", "jobs", bl_human_count, false},
        {"mean", "recorded.mean", bl_human_duration, false},
        {"model", "simulated.mean", bl_human_duration, false},
        {"error", "relative_error.mean", bl_show_error, false},
        {"median", "recorded.p50", bl_human_duration, false},
        {"model", "simulated.p50", bl_human_duration, false},
        {"p95", "recorded.p95", bl_human_duration, false},
        {"model", "simulated.p95", bl_human_duration, false},
        {0},
    };
    bl_print_table(out, columns, rows);
    fputc('\n', out);
}

bool bl_is_among_busiest(const cJSON *groups, const cJSON *group, int count)
{
    double jobs = bl_json_number(group, "jobs");
    int larger = 0;
    bool is_earlier = true;
    for (const cJSON *other = groups->child; other && larger < count; other = other->next) {
        is_earlier = is_earlier && other != group;
        larger += bl_json_number(other, "jobs") + is_earlier > jobs;
    }
    return larger < count;
}

static void print_groups(FILE *out, const cJSON *groups)
{
    int count = cJSON_GetArraySize(groups);
    if (count < 2)
        return;
    cJSON *rows = cJSON_CreateArray();
    const cJSON *group;
    cJSON_ArrayForEach (group, groups) {
        if (bl_is_among_busiest(groups, group, GROUPS_SHOWN))
            bl_json_add(rows, NULL, cJSON_Duplicate(group, true));
    }
    if (count > GROUPS_SHOWN)
        bl_print_paragraph(
            out, "The %d of %d with the most jobs; --format csv gives all:", GROUPS_SHOWN, count);
    print_waits(out, groups->string, rows);
    cJSON_Delete(rows);
}

static void print_sparkline(FILE *out, const cJSON *utilization, const char *side)
{
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    fprintf(out, "%-10s %6s  ", side, bl_human_percent(bl_json_number(utilization, side)).text);
    const cJSON *point;
    cJSON_ArrayForEach (point, bl_json_at(utilization, "series"))
        fputs(bars[lround(8 * fmin(bl_json_number(point, side), 1))], out);
    fputs("|\n", out);
}

static bl_label percent_at(const cJSON *object, const char *path)
{
    return bl_human_percent(bl_json_number(object, path));
}

static void print_jobs(FILE *out, const cJSON *validation)
{
    const cJSON *errors = bl_json_at(validation, "job_error"),
                *backfilled = bl_json_at(validation, "backfilled");
    bl_print_fact(out, "Error per job", "median %s, mean %s; %s within a minute, %s within 10%%",
                  bl_human_duration(bl_json_number(errors, "absolute.p50")).text,
                  bl_human_duration(bl_json_number(errors, "absolute.mean")).text,
                  percent_at(errors, "within_minute").text,
                  percent_at(errors, "within_tenth").text);
    if (!isnan(bl_json_number(validation, "moving_error")))
        bl_print_fact(out, "Over time", "the two-week moving mean is off by %s on average",
                      percent_at(validation, "moving_error").text);
    bl_print_fact(out, "Overtook a job", "%s recorded, %s simulated",
                  percent_at(backfilled, "recorded").text,
                  percent_at(backfilled, "simulated").text);
    if (bl_json_number(backfilled, "flagged") > 0)
        bl_print_fact(out, "Backfilled", "%s by the log's own flag",
                      percent_at(backfilled, "flagged").text);
}

static void print_table(FILE *out, const cJSON *result)
{
    const cJSON *validation = bl_json_at(result, "validation"), *item;
    bl_print_heading(out, result);
    bl_print_paragraph(out, "Recorded waits, each beside the model's under %s:",
                       bl_json_text(validation, "policy"));
    cJSON *all = cJSON_CreateArray();
    bl_json_add(all, NULL, cJSON_Duplicate(bl_json_at(validation, "wait"), true));
    print_waits(out, "wait", all);
    cJSON_Delete(all);
    cJSON_ArrayForEach (item, bl_json_at(validation, "by"))
        print_groups(out, item);
    print_jobs(out, validation);

    const cJSON *utilization = bl_json_at(validation, "utilization");
    fprintf(out, "\nUtilisation, in steps of %s:\n",
            bl_human_duration(bl_json_number(utilization, "step")).text);
    print_sparkline(out, utilization, "recorded");
    print_sparkline(out, utilization, "simulated");
    fputc('\n', out);
    cJSON_ArrayForEach (item, bl_json_at(validation, "verdict"))
        bl_print_paragraph(out, "%s", item->valuestring);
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

const bl_renderer bl_validation_renderer = {print_table, print_csv};
