#include "app/report/study_tables.h"

#include <string.h>

#include "app/report/cells.h"
#include "app/report/study_findings.h"

enum {
    METRICS_IN_A_TABLE = 6 /* at most */
};

/* A table shows a difference with its sign, and says if it is within noise. */
static void add_difference(cJSON *row, const char *key, const cJSON *difference,
                           const cJSON *with_verdict)
{
    if (difference)
        bl_json_add_flag(bl_json_add(row, key, cJSON_Duplicate(difference, true)), "is_noise",
                         bl_has_verdict(with_verdict, "within noise"));
}

/* As the fewest tables that have room for its metrics, with those spread evenly over them. */
static void add_in_parts(bl_outline *outline, const bl_columns *columns, bl_table whole)
{
    size_t metrics = columns->count - 1,
           parts = (metrics + METRICS_IN_A_TABLE - 1) / METRICS_IN_A_TABLE;
    for (size_t p = 0; p < parts; p++) {
        size_t first = 1 + metrics * p / parts, end = 1 + metrics * (p + 1) / parts;
        bl_column part[METRICS_IN_A_TABLE + 2] = {columns->items[0]};
        memcpy(part + 1, columns->items + first, (end - first) * sizeof *part);
        bl_outline_table(outline, (bl_table){p == 0 ? whole.title : NULL, part, whole.rows,
                                             p + 1 == parts ? whole.legend : NULL});
    }
}

static void add_tables(bl_outline *outline, const bl_columns *columns, const char *title)
{
    const cJSON *cells = bl_json_at(outline->result, "cells");
    cJSON *means = bl_outline_own_array(outline), *differences = bl_outline_own_array(outline);
    for (const cJSON *cell = cells->child; cell; cell = cell->next) {
        cJSON *mean_row = bl_json_add_object(means, NULL);
        cJSON *difference_row =
            bl_json_at(bl_cell_estimate(cell, BL_METRIC_WAIT_MEAN), "difference")
                ? bl_json_add_object(differences, NULL)
                : NULL;
        bl_json_add_text(mean_row, "title", bl_cell_title(cell).text);
        bl_json_add_text(difference_row, "title", bl_cell_title(cell).text);
        for (const bl_column *column = columns->items + 1; column->title; column++) {
            const cJSON *estimate = bl_cell_estimate_at(cell, column->path);
            if (estimate)
                bl_json_add(mean_row, column->path, cJSON_Duplicate(estimate, true));
            add_difference(difference_row, column->path, bl_json_at(estimate, "difference"),
                           estimate);
        }
    }
    add_in_parts(outline, columns,
                 (bl_table){title, NULL, means,
                            "Means over the replications, with their 95% confidence interval or "
                            "± half of it. A figure with neither did not vary."});
    add_in_parts(
        outline, columns,
        (bl_table){"Against the baseline", NULL, differences,
                   "Differences, paired by replication. Those of percentages are in points."});
}

static const char *standing_of(const cJSON *contest, const cJSON *row)
{
    bool leads = !bl_json_at(row, "against_leader");
    if (bl_has_verdict(contest, "winner") && leads)
        return "wins";
    if (bl_has_verdict(contest, "tie") || bl_has_verdict(contest, "same"))
        return leads || cJSON_IsTrue(bl_json_at(row, "is_tied")) ? "tied for best" : "behind";
    return leads ? "leads, unproven" : "behind";
}

static void add_choice(const bl_outline *outline, cJSON *rows, const cJSON *contest,
                       const cJSON *ranked)
{
    const cJSON *cell = bl_ranked_cell(outline->result, ranked);
    cJSON *row = bl_json_add_object(rows, NULL);
    bl_json_add_text(row, "condition", bl_condition_title(outline->result, cell).text);
    bl_json_add_text(row, "choice", bl_choice_title(outline->result, cell).text);
    bl_json_add_text(row, "standing", standing_of(contest, ranked));
    bl_json_add(row, "goal",
                cJSON_Duplicate(
                    bl_cell_estimate_at(cell, bl_json_text(outline->result, "study.goal")), true));
    for (const char *const *key = BL_CHOICES("against_leader", "against_baseline"); *key; key++)
        add_difference(row, *key, bl_json_at(ranked, *key), bl_json_at(ranked, *key));
    bl_json_add_number(row, "price",
                       bl_json_number(bl_cell_estimate(cell, BL_METRIC_PURCHASE), "mean"));
}

/* Returns whether there are any. */
static bool add_choices(bl_outline *outline, const bl_column *goal)
{
    const bl_column columns[] = {
        {"with", "condition", NULL, .optional = true},
        {"choice", .path = "choice"},
        {"outcome", .path = "standing"},
        {goal->title, "goal", goal->show, .full_title = goal->full_title, .metric = goal->path},
        {"against the best", "against_leader", goal->show,
         .meaning =
             "How much higher or lower a choice's figure is than that of the choice that leads"},
        {"against the baseline", "against_baseline", goal->show, .optional = true,
         .meaning = "How much higher or lower a choice's figure is than that of the baseline"},
        {bl_metrics[BL_METRIC_PURCHASE].title, "price", bl_human_count, .optional = true,
         .metric = bl_metrics[BL_METRIC_PURCHASE].path},
        {0},
    };
    cJSON *rows = bl_outline_own_array(outline);
    const cJSON *contest, *ranked;
    cJSON_ArrayForEach (contest, bl_json_at(outline->result, "contests")) {
        cJSON_ArrayForEach (ranked, bl_json_at(contest, "ranking")) {
            if (cJSON_GetArraySize(rows) <= BL_PAGE_ROWS_MAX)
                add_choice(outline, rows, contest, ranked);
        }
    }
    bl_outline_table(outline, (bl_table){.columns = columns, .rows = rows});
    return cJSON_GetArraySize(rows) > 0;
}

void bl_outline_estimates(bl_outline *outline)
{
    bl_columns columns = bl_study_columns(outline);
    bool has_choices = add_choices(outline, bl_goal_column(outline->result, &columns));
    add_tables(outline, &columns, has_choices ? "Every scenario" : NULL);
}
