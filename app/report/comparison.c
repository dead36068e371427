/* The results of `run` and `compare`. */
#include <math.h>
#include <string.h>

#include "app/report/coscheduling.h"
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

static bool is_default(const bl_param *param, const char *shown)
{
    const char *preset = !param->preset && param->type == BL_PARAM_FLAG ? "no" : param->preset;
    return preset && strcmp(shown, preset) == 0;
}

/* The options that a reader of the table needs: all but those that the table itself shows. */
static void print_settings(FILE *out, const cJSON *scenario)
{
    char text[4096] = "";
    for (const bl_option *option = bl_option_table; option->param.name; option++) {
        const char *name = option->param.name;
        const cJSON *value = bl_json_at(scenario, name);
        if (!value || strstr(" log generator policy procs by ", bl_labelf(" %s ", name).text))
            continue;
        const cJSON *end = cJSON_IsArray(value) ? NULL : value->next;
        for (const cJSON *item = cJSON_IsArray(value) ? value->child : value; item != end;
             item = item->next) {
            bl_label number = bl_exact_real(item->valuedouble);
            const char *shown = cJSON_IsString(item) ? item->valuestring
                                : cJSON_IsTrue(item) ? "yes"
                                                     : number.text;
            if (!is_default(&option->param, shown) ||
                strstr(" estimates utility seed ", bl_labelf(" %s ", name).text))
                snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s %s",
                         *text ? "; " : "", name, shown);
        }
    }
    bl_print_paragraph(out, "With %s", text);
}

void bl_print_heading(FILE *out, const cJSON *result)
{
    double load = bl_json_number(result, "experiment.offered_load");
    bl_print_paragraph(out, "%s: %s on %s%s", bl_input_title(result).text,
                       bl_human_tally(bl_json_number(result, "experiment.jobs"), "job").text,
                       bl_human_tally(bl_json_number(result, "experiment.cores"), "processor").text,
                       isnan(load) ? "" : bl_labelf(", offered load %.2f", load).text);
    print_settings(out, bl_json_at(result, "scenario"));
    fputc('\n', out);
}

static void print_accounting(FILE *out, const cJSON *result)
{
    double records = bl_json_number(result, "input.records"),
           dropped = records - bl_json_number(result, "input.jobs");
    double measured = bl_json_number(result, "experiment.measured_jobs");
    double rejected = bl_json_number(bl_json_at(result, "runs")->child, "jobs.rejected");
    if (dropped > 0)
        bl_print_paragraph(out, "Cleaning dropped %s of %s; `batchlab inspect` says why.",
                           bl_human_count(dropped).text, bl_human_tally(records, "record").text);
    if (measured != bl_json_number(result, "experiment.jobs"))
        bl_print_paragraph(out, "The figures cover %s, without %s.",
                           bl_human_tally(measured, "job").text,
                           measured + bl_json_number(result, "experiment.inherited_jobs") ==
                                   bl_json_number(result, "experiment.jobs")
                               ? "those from before the window"
                               : "the warm-up and cool-down");
    const cJSON *run;
    cJSON_ArrayForEach (run, bl_json_at(result, "runs")) {
        if (bl_json_number(run, "deferred.jobs") > 0)
            bl_print_paragraph(out,
                               "Under %s, grants or dependencies kept %s out of the queue for a "
                               "mean of %s, which is not counted as waiting.",
                               bl_json_text(run, "policy"),
                               bl_human_tally(bl_json_number(run, "deferred.jobs"), "job").text,
                               bl_human_duration(bl_json_number(run, "deferred.mean_delay")).text);
    }
    if (rejected > 0)
        bl_print_paragraph(out, "Utility counts nothing for %s.",
                           bl_human_tally(rejected, "rejected job").text);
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
    const bl_column shares[] = {
        {by, "name", NULL, false},
        {"share owed", "fair_share.owed", bl_human_percent, true},
        {"received", "fair_share.received", bl_human_percent, false},
        {0},
    };
    fputc('\n', out);
    bl_print_paragraph(out, "%s, by %s:", bl_json_text(run, "policy"), by);
    const cJSON *groups = bl_json_at(run, "groups");
    bl_print_table(out, columns, groups);
    if (bl_column_is_shown(&shares[1], groups)) {
        fputc('\n', out);
        bl_print_table(out, shares, groups);
    }
}

static void print_slurm_changes(FILE *out, const cJSON *run)
{
    const cJSON *changes = bl_json_at(run, "slurm_changes"), *change;
    if (!changes)
        return;
    fputc('\n', out);
    bl_print_paragraph(out, "To make Slurm behave as %s:", bl_json_text(run, "policy"));
    cJSON_ArrayForEach (change, changes) {
        fputs("  ", out);
        bl_print_wrapped(out, change->valuestring, 2, 4);
    }
}

static bl_label show_index(double index)
{
    return isnan(index) ? bl_labelf("-") : bl_labelf("%.3f", index);
}

/* The price of utility: who goes without. */
static void print_fairness(FILE *out, const cJSON *runs)
{
    static const bl_column columns[] = {
        {"policy", "policy", NULL, false},
        {"missed deadlines", "utility.missed_deadlines", bl_human_count, false},
        {"of jobs", "utility.missed_share", bl_human_percent, false},
        {"utility fairness", "fairness.utility", show_index, false},
        {"slowdown fairness", "fairness.slowdown", show_index, false},
        {0},
    };
    fputc('\n', out);
    bl_print_table(out, columns, runs);
    if (bl_json_at(runs->child, "exaggeration"))
        fputc('\n', out);
    const cJSON *run;
    cJSON_ArrayForEach (run, runs) {
        const cJSON *camps = bl_json_at(run, "exaggeration");
        if (camps)
            bl_print_paragraph(
                out, "Under %s, %s got %s of their true value and %s got %s.",
                bl_json_text(run, "policy"),
                bl_human_tally(bl_json_number(camps, "honest.users"), "honest user").text,
                bl_human_percent(bl_json_number(camps, "honest.share")).text,
                bl_human_tally(bl_json_number(camps, "exaggerating.users"), "exaggerating user")
                    .text,
                bl_human_percent(bl_json_number(camps, "exaggerating.share")).text);
    }
}

static void print_resources(FILE *out, const cJSON *runs)
{
    static const bl_column columns[] = {
        {"policy", "policy", NULL, false},
        {"memory used", "utilization.memory", bl_human_percent, true},
        {"GPUs used", "utilization.gpus", bl_human_percent, true},
        {"GPUs stranded", "stranded_gpus.total", bl_human_percent, true},
        {"wait for: cores", "held_up_by.cores", bl_human_percent, false},
        {"memory", "held_up_by.memory", bl_human_percent, true},
        {"GPUs", "held_up_by.gpus", bl_human_percent, true},
        {"its turn", "held_up_by.policy", bl_human_percent, false},
        {0},
    };
    if (bl_column_is_shown(&columns[1], runs) || bl_column_is_shown(&columns[2], runs)) {
        fputc('\n', out);
        bl_print_table(out, columns, runs);
    }
}

static bl_label show_lateness(double seconds)
{
    return bl_labelf("%s%s", seconds < 0 ? "-" : "", bl_human_duration(fabs(seconds)).text);
}

static void print_feedback(FILE *out, const cJSON *runs)
{
    static const bl_column columns[] = {
        {"policy", "policy", NULL, false},
        {"jobs ended a day", "feedback.jobs_per_day", bl_human_amount, false},
        {"offered", "feedback.offered_jobs_per_day", bl_human_amount, false},
        {"submitted late by: mean", "feedback.lateness.mean", show_lateness, false},
        {"p95", "feedback.lateness.p95", show_lateness, false},
        {0},
    };
    if (bl_json_at(runs->child, "feedback")) {
        fputc('\n', out);
        bl_print_table(out, columns, runs);
    }
}

static void print_table(FILE *out, const cJSON *result)
{
    const cJSON *runs = bl_json_at(result, "runs"), *run;
    bl_print_heading(out, result);
    bl_print_table(out, bl_run_columns, runs);
    print_feedback(out, runs);
    print_resources(out, runs);
    bl_print_coscheduling(out, runs);
    print_fairness(out, runs);
    cJSON_ArrayForEach (run, runs) {
        if (bl_json_at(run, "groups"))
            print_groups(out, run, bl_json_text(result, "scenario.by"));
        print_slurm_changes(out, run);
    }
    fputc('\n', out);
    bl_print_paragraph(out,
                       "Utility is the share of the jobs' value that was delivered. Slowdown is "
                       "the mean, bounded at 10 s. Charge is in %s. Fairness is Jain's index over "
                       "users: 1 if all fare alike.",
                       bl_json_text(runs->child, "charge.unit"));
    double recorded = bl_json_number(result, "recorded.wait.mean");
    if (recorded > 0 && !cJSON_IsTrue(bl_json_at(result, "input.synthetic")))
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
