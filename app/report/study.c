/* A study's summary on the terminal. */
#include "app/report/study.h"

#include <math.h>
#include <string.h>

enum {
    CELLS_EXPLAINED = 12,
    GROUPS_NAMED = 2
};

const bl_column bl_study_metrics[] = {
    {"utility", "utility.share", bl_human_percent, false},
    {"mean wait", "wait.mean", bl_human_duration, false},
    {"p95 wait", "wait.p95", bl_human_duration, false},
    {"longest wait", "wait.max", bl_human_duration, false},
    {"slowdown", "bounded_slowdown.mean", bl_human_amount, false},
    {"utilisation", "utilization.cores", bl_human_percent, false},
    {"GPUs used", "utilization.gpus", bl_human_percent, true},
    {"kWh", "energy.kwh", bl_human_amount, true},
    {"power cost", "energy.cost", bl_human_amount, true},
    {"rejected", "jobs.rejected", bl_human_amount, true},
    {"jobs a day", "feedback.jobs_per_day", bl_human_amount, true},
    {0},
};

static void append(bl_title *title, const char *before, const char *text)
{
    size_t used = strlen(title->text);
    snprintf(title->text + used, sizeof title->text - used, "%s%s", before, text);
}

bl_title bl_cell_title(const cJSON *cell)
{
    bl_title title = {""};
    const cJSON *label;
    cJSON_ArrayForEach (label, bl_json_at(cell, "labels")) {
        double number;
        const char *text = label->valuestring, *end = bl_scan_real(text, &number),
                   *dot = strrchr(label->string, '.');
        const char *slash = strcmp(label->string, "log") == 0 ? strrchr(text, '/') : NULL;
        bool needs_name = (end && !strchr(end, ' ')) || dot ||
                          strstr(" default true false ", bl_labelf(" %s ", text).text);
        append(&title, *title.text ? ", " : "", needs_name ? (dot ? dot + 1 : label->string) : "");
        append(&title, needs_name ? " " : "", slash ? slash + 1 : text);
    }
    if (!*title.text)
        append(&title, "", "the scenario");
    return title;
}

static bl_label with_margin(const bl_column *metric, const cJSON *estimate, bool is_difference)
{
    double mean = bl_json_number(estimate, "mean"), margin = bl_json_number(estimate, "margin");
    return bl_labelf("%s%s%s%s", is_difference && mean > 0 ? "+" : "", metric->show(mean).text,
                     isnan(margin) ? "" : " ± ", isnan(margin) ? "" : metric->show(margin).text);
}

static const cJSON *estimate_of(const cJSON *cell, const bl_column *metric)
{
    return bl_json_at(bl_json_at(cell, "metrics"), metric->path);
}

static bool is_shown(const bl_column *metric, const cJSON *cells)
{
    const cJSON *cell;
    cJSON_ArrayForEach (cell, cells) {
        if (fabs(bl_json_number(estimate_of(cell, metric), "mean")) > 0)
            return true;
    }
    return !metric->optional;
}

/* Prints the next few metrics as one table, and returns the first that it left. */
static const bl_column *print_means(FILE *out, const cJSON *cells, const bl_column *metric,
                                    size_t most)
{
    bl_column columns[8] = {{"", "title", NULL, false}};
    const bl_column *shown[BL_COUNT(columns)];
    size_t count = 0;
    for (; metric->title && count < most; metric++)
        if (is_shown(metric, cells)) {
            shown[count++] = metric;
            columns[count] = (bl_column){metric->title, metric->title, NULL, false};
        }
    cJSON *rows = cJSON_CreateArray();
    const cJSON *cell;
    cJSON_ArrayForEach (cell, cells) {
        cJSON *row = bl_json_add_object(rows, NULL);
        bl_json_add_text(row, "title", bl_cell_title(cell).text);
        for (size_t m = 0; m < count; m++)
            bl_json_add_text(row, shown[m]->title,
                             with_margin(shown[m], estimate_of(cell, shown[m]), false).text);
    }
    if (count > 0) {
        fputc('\n', out);
        bl_print_table(out, columns, rows);
    }
    cJSON_Delete(rows);
    return metric;
}

static void print_differences(FILE *out, const cJSON *cells)
{
    const bl_column *metrics[] = {&bl_study_metrics[0], &bl_study_metrics[1], &bl_study_metrics[3]};
    bl_column columns[BL_COUNT(metrics) + 2] = {{"against the baseline", "title", NULL, false}};
    for (size_t m = 0; m < BL_COUNT(metrics); m++)
        columns[m + 1] = (bl_column){metrics[m]->title, metrics[m]->title, NULL, false};
    cJSON *rows = cJSON_CreateArray();
    const cJSON *cell;
    cJSON_ArrayForEach (cell, cells) {
        cJSON *row = bl_json_at(estimate_of(cell, metrics[1]), "difference")
                         ? bl_json_add_object(rows, NULL)
                         : NULL;
        bl_json_add_text(row, "title", bl_cell_title(cell).text);
        for (size_t m = 0; row && m < BL_COUNT(metrics); m++) {
            const cJSON *estimate = estimate_of(cell, metrics[m]),
                        *difference = bl_json_at(estimate, "difference");
            const char *verdict = bl_json_text(estimate, "verdict");
            bl_label text = with_margin(metrics[m], difference, true);
            if (strcmp(verdict, "within noise") == 0)
                text = bl_labelf("within noise (%s)",
                                 metrics[m]->show(bl_json_number(difference, "mean")).text);
            bl_json_add_text(row, metrics[m]->title,
                             strcmp(verdict, "same") == 0 ? verdict : text.text);
        }
    }
    if (rows && rows->child) {
        fputc('\n', out);
        bl_print_table(out, columns, rows);
    }
    cJSON_Delete(rows);
}

/* The groups of one kind whose mean wait changed most in the direction of `sign`, beyond noise. */
static void name_extremes(bl_title *list, const cJSON *groups, const char *kind, double sign)
{
    double below = (double)INFINITY;
    for (int named = 0; named < GROUPS_NAMED; named++) {
        const cJSON *group, *best = NULL;
        double most = 1; /* seconds */
        cJSON_ArrayForEach (group, groups) {
            double change = sign * bl_json_number(group, "difference.mean");
            if (strncmp(group->string, kind, strlen(kind)) == 0 &&
                strcmp(bl_json_text(group, "verdict"), "within noise") != 0 && change > most &&
                change < below) {
                best = group;
                most = change;
            }
        }
        if (!best)
            return;
        append(list, *list->text ? "; " : "",
               best->string + (strcmp(kind, "class ") == 0 ? strlen(kind) : 0));
        append(list, " by ", bl_human_duration(most).text);
        below = most;
    }
}

static void print_winners_and_losers(FILE *out, const cJSON *cells)
{
    size_t explained = 0;
    const cJSON *cell;
    cJSON_ArrayForEach (cell, cells) {
        bl_title lists[2] = {{""}, {""}};
        for (int side = 0; side < 2; side++) {
            name_extremes(&lists[side], bl_json_at(cell, "groups"), "class ", side ? 1 : -1);
            name_extremes(&lists[side], bl_json_at(cell, "groups"), "account ", side ? 1 : -1);
        }
        if ((!*lists[0].text && !*lists[1].text) || explained++ >= CELLS_EXPLAINED)
            continue;
        fputc('\n', out);
        bl_print_paragraph(out, "Under %s, against the baseline:", bl_cell_title(cell).text);
        for (int side = 0; side < 2; side++)
            bl_print_fact(out, side ? "  waiting longer" : "  waiting less", "%s",
                          *lists[side].text ? lists[side].text : "no class or account");
    }
}

static void print_table(FILE *out, const cJSON *result)
{
    const cJSON *cells = bl_json_at(result, "cells"), *choice;
    double replications = bl_json_number(result, "study.replications");
    bl_title baseline = {""};
    cJSON_ArrayForEach (choice, bl_json_at(result, "study.baseline")) {
        append(&baseline, *baseline.text ? ", " : "; the baseline is ", choice->string);
        append(&baseline, " ", choice->valuestring);
    }
    bl_print_paragraph(out, "%s x %s%s", bl_human_tally(cJSON_GetArraySize(cells), "scenario").text,
                       bl_human_tally(replications, "replication").text, baseline.text);
    for (const bl_column *metric = bl_study_metrics; metric->title;)
        metric = print_means(out, cells, metric, replications > 1 ? 4 : 6);
    print_differences(out, cells);
    print_winners_and_losers(out, cells);
    fputc('\n', out);
    bl_print_paragraph(
        out, "%s",
        replications > 1
            ? "Figures are means ± half their 95% confidence interval; one without ± was the same "
              "in every replication. Differences are paired by replication."
            : "One replication cannot tell a difference from noise; set \"replications\", and "
              "\"resample\" for a log.");
}

static bool print_csv(FILE *out, const cJSON *result, bl_error *error)
{
    (void)error;
    bl_write_summary_csv(out, result);
    return true;
}

const bl_renderer bl_study_renderer = {print_table, print_csv};
