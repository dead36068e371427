/* The results of `run` and `compare`. */
#include "app/prepare/site/site_files.h"
#include "app/report/csv.h"
#include "app/report/heading.h"
#include "app/report/render.h"
#include "app/report/side_tables.h"

/* Maximising utility starves some jobs, so no table shows it without the longest wait. */
/* clang-format off */
#define WAIT_COLUMNS                  \
    {.metric = BL_METRIC_UTILITY},    \
    {.metric = BL_METRIC_WAIT_MEAN},  \
    {.metric = BL_METRIC_WAIT_P95},   \
    {.metric = BL_METRIC_WAIT_MAX},   \
    {.metric = BL_METRIC_SLOWDOWN_MEAN, .heading = "slowdown"}

/* clang-format on */

bl_columns bl_run_columns(void)
{
    static const bl_metric_column metrics[] = {
        WAIT_COLUMNS,
        {.metric = BL_METRIC_USED_CORES, .heading = "utilisation"},
        {.metric = BL_METRIC_KILLED, .optional = true},
        {.metric = BL_METRIC_CANCELLED, .optional = true},
        {.metric = BL_METRIC_CHARGE},
        {0},
    };
    return bl_policy_columns(metrics);
}

static void print_accounting(FILE *out, const cJSON *result)
{
    double measured = bl_json_number(result, "experiment.measured_jobs");
    double rejected = bl_metric_value(bl_json_at(result, "runs")->child, BL_METRIC_REJECTED);
    bl_print_cleaning(out, result);
    if (measured != bl_json_number(result, "experiment.jobs"))
        bl_print_paragraph(out, "The figures cover %s, without %s.",
                           bl_human_tally(measured, "job").text,
                           measured + bl_json_number(result, "experiment.inherited_jobs") ==
                                   bl_json_number(result, "experiment.jobs")
                               ? "those from before the window"
                               : "the warm-up and cool-down");
    const cJSON *run;
    cJSON_ArrayForEach (run, bl_json_at(result, "runs")) {
        if (bl_metric_value(run, BL_METRIC_DEFERRED) > 0)
            bl_print_paragraph(out,
                               "Under %s, grants or dependencies kept %s out of the queue for a "
                               "mean of %s, which is not counted as waiting.",
                               bl_json_text(run, "policy"),
                               bl_human_tally(bl_metric_value(run, BL_METRIC_DEFERRED), "job").text,
                               bl_metric_label(run, BL_METRIC_DEFERRED_DELAY).text);
    }
    if (rejected > 0)
        bl_print_paragraph(out, "Utility counts nothing for %s.",
                           bl_human_tally(rejected, "rejected job").text);
}

static void print_groups(FILE *out, const cJSON *run, const char *by)
{
    static const bl_metric_column metrics[] = {
        {.metric = BL_METRIC_FINISHED},
        {.metric = BL_METRIC_CANCELLED, .optional = true},
        WAIT_COLUMNS,
        {.metric = BL_METRIC_MISSED, .heading = "missed"},
        {.metric = BL_METRIC_SLOWED, .optional = true},
        {.metric = BL_METRIC_CHARGE},
        {0},
    };
    static const bl_metric_column shares[] = {
        {.metric = BL_METRIC_SHARE_OWED},
        {.metric = BL_METRIC_SHARE_RECEIVED},
        {0},
    };
    static const bl_metric_column energy[] = {
        {.metric = BL_METRIC_ENERGY, .heading = "kWh", .optional = true},
        {.metric = BL_METRIC_ENERGY_COST, .optional = true},
        {.metric = BL_METRIC_CARBON, .heading = "kg CO2", .optional = true},
        {0},
    };
    fputc('\n', out);
    bl_print_paragraph(out, "%s, by %s:", bl_json_text(run, "policy"), by);
    const cJSON *groups = bl_json_at(run, "groups");
    bl_print_table(out, bl_metric_columns(by, "name", metrics).items, groups);
    if (bl_any_row_counts(groups, BL_METRIC_ENERGY))
        bl_print_table_if_any(out, bl_metric_columns(by, "name", energy).items, groups);
    if (bl_any_row_counts(groups, BL_METRIC_SHARE_OWED))
        bl_print_table_if_any(out, bl_metric_columns(by, "name", shares).items, groups);
}

static void print_changes(FILE *out, const cJSON *run, const bl_site_scheduler *scheduler)
{
    const cJSON *changes = bl_json_at(run, scheduler->changes_key), *change;
    if (!changes)
        return;
    fputc('\n', out);
    bl_print_paragraph(out, "To make %s behave as %s:", scheduler->name,
                       bl_json_text(run, "policy"));
    cJSON_ArrayForEach (change, changes) {
        fputs("  ", out);
        bl_print_wrapped(out, change->valuestring, 2, 4);
    }
}

static void print_table(FILE *out, const cJSON *result)
{
    const cJSON *runs = bl_json_at(result, "runs"), *run;
    bl_print_heading(out, result);
    bl_print_table(out, bl_run_columns().items, runs);
    bl_print_side_tables(out, runs);
    cJSON_ArrayForEach (run, runs) {
        if (bl_json_at(run, "groups"))
            print_groups(out, run, bl_json_text(result, "scenario.by"));
        for (const bl_site_scheduler *const *each = bl_site_schedulers; *each; each++)
            print_changes(out, run, *each);
    }
    fputc('\n', out);
    bl_print_paragraph(out,
                       "Utility is the share of the jobs' value that was delivered. Slowdown is "
                       "the mean, bounded at %s. Charge is in %s. Fairness is Jain's index over "
                       "users: 1 if all fare alike.",
                       bl_slowdown_bound_label(result).text,
                       bl_json_text(runs->child, "charge.unit"));
    double recorded = bl_json_number(result, "recorded.wait.mean");
    if (bl_json_at(result, "fidelity"))
        bl_print_fidelity(out, result);
    else if (recorded > 0 && !cJSON_IsTrue(bl_json_at(result, "input.synthetic")))
        bl_print_paragraph(out, "The log itself recorded a mean wait of %s.",
                           bl_human_duration(recorded).text);
    print_accounting(out, result);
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
