/* The results of `run` and `compare`. */
#include "app/prepare/site/site_files.h"
#include "app/report/caveats.h"
#include "app/report/csv.h"
#include "app/report/heading.h"
#include "app/report/render.h"
#include "app/report/side_tables.h"
#include "app/report/trust.h"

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

static void say_accounting(bl_outline *outline)
{
    const cJSON *result = outline->result, *run;
    double measured = bl_json_number(result, "experiment.measured_jobs");
    bl_say_cleaning(outline);
    if (measured != bl_json_number(result, "experiment.jobs"))
        bl_say(outline, BL_NOTE, "The figures cover %s, without %s.",
               bl_human_tally(measured, "job").text,
               measured + bl_json_number(result, "experiment.inherited_jobs") ==
                       bl_json_number(result, "experiment.jobs")
                   ? "those from before the window"
                   : "the warm-up and cool-down");
    cJSON_ArrayForEach (run, bl_json_at(result, "runs")) {
        if (bl_metric_value(run, BL_METRIC_DEFERRED) > 0)
            bl_say(outline, BL_NOTE,
                   "Under %s, grants or dependencies kept %s out of the queue for a "
                   "mean of %s, which is not counted as waiting.",
                   bl_json_text(run, "policy"),
                   bl_human_tally(bl_metric_value(run, BL_METRIC_DEFERRED), "job").text,
                   bl_metric_label(run, BL_METRIC_DEFERRED_DELAY).text);
    }
    bl_say_rejections(outline);
}

static void add_by_group(bl_outline *outline, const char *by, const bl_metric_column *metrics,
                         const cJSON *groups)
{
    bl_outline_table(outline,
                     (bl_table){NULL, bl_metric_columns(by, "name", metrics).items, groups, NULL});
}

static void add_groups(bl_outline *outline, const cJSON *run)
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
        {.metric = BL_METRIC_SHARE_RECEIVED, .heading = "received"},
        {0},
    };
    static const bl_metric_column energy[] = {
        {.metric = BL_METRIC_ENERGY, .heading = "kWh", .optional = true},
        {.metric = BL_METRIC_ENERGY_COST, .optional = true},
        {.metric = BL_METRIC_CARBON, .heading = "kg CO2", .optional = true},
        {0},
    };
    const cJSON *groups = bl_json_at(run, "groups");
    if (cJSON_GetArraySize(groups) == 0)
        return;
    const char *by = bl_json_text(outline->result, "scenario.by");
    bl_say(outline, BL_HEADING, "%s, by %s", bl_json_text(run, "policy"), by);
    add_by_group(outline, by, metrics, groups);
    if (bl_any_row_counts(groups, BL_METRIC_ENERGY))
        add_by_group(outline, by, energy, groups);
    if (bl_any_row_counts(groups, BL_METRIC_SHARE_OWED))
        add_by_group(outline, by, shares, groups);
}

static void add_changes(bl_outline *outline, const cJSON *run, const bl_site_scheduler *scheduler)
{
    const cJSON *changes = bl_json_at(run, scheduler->changes_key), *change;
    if (changes)
        bl_say(outline, BL_HEADING, "To make %s behave as %s", scheduler->name,
               bl_json_text(run, "policy"));
    cJSON_ArrayForEach (change, changes)
        bl_say_under(outline, BL_ITEM, "  ", "%s", change->valuestring);
}

static void outline_comparison(bl_outline *outline)
{
    const cJSON *result = outline->result, *runs = bl_json_at(result, "runs"), *run;
    if (!bl_is_only_recorded(runs))
        bl_warn_unless_fit(outline, BL_FIT_FOR_RANKING);
    bl_outline_table(outline, (bl_table){NULL, bl_run_columns().items, runs, NULL});
    bl_outline_side_tables(outline, runs);
    cJSON_ArrayForEach (run, runs) {
        add_groups(outline, run);
        for (const bl_site_scheduler *const *each = bl_site_schedulers; *each; each++)
            add_changes(outline, run, *each);
    }
    bl_outline_gap(outline);
    bl_say(outline, BL_KEY,
           "Utility is the share of the jobs' value that was delivered. Slowdown is "
           "the mean, bounded at %s. Charge is in %s. Fairness is Jain's index over "
           "users: 1 if all fare alike.",
           bl_slowdown_bound_label(result).text, bl_json_text(runs->child, "charge.unit"));
    bl_say_fidelity(outline);
    say_accounting(outline);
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

const bl_renderer bl_comparison_renderer = {bl_print_heading, print_csv, outline_comparison};
