/* The results of `run` and `compare`. */
#include <math.h>

#include "app/report/csv.h"
#include "app/report/render.h"

/* Maximising utility starves some jobs, so no table shows it without the longest wait. */
#define WAIT_COLUMNS                                                                               \
    {"utility", "utility.share", bl_human_percent, false},                                         \
        {"mean wait", "wait.mean", bl_human_duration, false},                                      \
        {"p95 wait", "wait.p95", bl_human_duration, false},                                        \
        {"longest wait", "wait.max", bl_human_duration, false},                                    \
    {                                                                                              \
        "slowdown", "bounded_slowdown.mean", bl_human_amount, false                                \
    }

const bl_column bl_run_columns[] = {
    {"policy", "policy", NULL, false},
    WAIT_COLUMNS,
    {"utilisation", "utilization.cores", bl_human_percent, false},
    {"killed", "jobs.killed", bl_human_count, true},
    {"charge", "charge.total", bl_human_amount, false},
    {0},
};

static void print_heading(FILE *out, const cJSON *result)
{
    double load = bl_json_number(result, "experiment.offered_load");
    bl_print_paragraph(out, "%s: %s jobs on %s processors%s", bl_input_title(result).text,
                       bl_human_count(bl_json_number(result, "experiment.jobs")).text,
                       bl_human_count(bl_json_number(result, "experiment.cores")).text,
                       isnan(load) ? "" : bl_labelf(", offered load %.2f", load).text);
    bl_print_paragraph(out, "Estimates %s; utility %s; seed %s",
                       bl_json_text(result, "scenario.estimates"),
                       bl_json_text(result, "scenario.utility"),
                       bl_exact_real(bl_json_number(result, "scenario.seed")).text);
    fputc('\n', out);
}

static void print_groups(FILE *out, const cJSON *run, const char *by)
{
    const bl_column columns[] = {
        {by, "name", NULL, false},
        {"finished", "jobs.finished", bl_human_count, false},
        WAIT_COLUMNS,
        {"missed", "utility.missed_deadlines", bl_human_count, false},
        {"charge", "charge.total", bl_human_amount, false},
        {0},
    };
    fputc('\n', out);
    bl_print_paragraph(out, "%s, by %s:", bl_json_text(run, "policy"), by);
    bl_print_table(out, columns, bl_json_at(run, "groups"));
}

static void print_table(FILE *out, const cJSON *result)
{
    const cJSON *runs = bl_json_at(result, "runs"), *run;
    print_heading(out, result);
    bl_print_table(out, bl_run_columns, runs);
    cJSON_ArrayForEach (run, runs) {
        if (bl_json_at(run, "groups"))
            print_groups(out, run, bl_json_text(result, "scenario.by"));
    }
    fputc('\n', out);
    bl_print_paragraph(out,
                       "Utility is the share of the jobs' value that was delivered. Slowdown is "
                       "the mean, bounded at 10 s. Charge is in %s.",
                       bl_json_text(runs->child, "charge.unit"));
    double recorded = bl_json_number(result, "recorded.wait.mean");
    if (recorded > 0 && !cJSON_IsTrue(bl_json_at(result, "input.synthetic")))
        bl_print_paragraph(out, "The log itself recorded a mean wait of %s.",
                           bl_human_duration(recorded).text);
}

/* A row for each run, or with --by for each run and group. */
static bool print_csv(FILE *out, const cJSON *result, bl_error *error)
{
    const cJSON *runs = bl_json_at(result, "runs"), *run, *group, *member;
    if (!bl_json_at(runs->child, "groups"))
        return bl_print_csv(out, runs, error);
    cJSON *rows = cJSON_CreateArray();
    cJSON_ArrayForEach (run, runs) {
        cJSON_ArrayForEach (group, bl_json_at(run, "groups")) {
            cJSON *row = bl_json_add_object(rows, NULL);
            bl_json_add_text(row, "policy", bl_json_text(run, "policy"));
            cJSON_ArrayForEach (member, group) {
                bl_json_add(row,
                            member == group->child ? bl_json_text(result, "scenario.by")
                                                   : member->string,
                            cJSON_Duplicate(member, true));
            }
        }
    }
    bool ok = bl_print_csv(out, rows, error);
    cJSON_Delete(rows);
    return ok;
}

const bl_renderer bl_comparison_renderer = {print_table, print_csv};
