#include "app/report/tuning_tables.h"

#include <math.h>
#include <string.h>

const bl_metric *bl_tuning_metric(const cJSON *goal)
{
    return bl_metric_find(bl_json_text(goal, "metric"), &(bl_error){""});
}

static bool is_of_group(const cJSON *goal)
{
    return strchr(bl_json_text(goal, "text"), ':') != NULL;
}

const char *bl_tuning_title(const cJSON *goal)
{
    return is_of_group(goal) ? bl_json_text(goal, "text") : bl_tuning_metric(goal)->title;
}

const cJSON *bl_tuning_bought(const cJSON *tuning)
{
    const cJSON *goal = bl_json_at(tuning, "objective"),
                *next = bl_json_at(tuning, "targets")->child;
    for (; next && bl_tuning_metric(goal)->id == BL_METRIC_PURCHASE; next = next->next)
        goal = next;
    return goal;
}

static bl_formatter *formatter_of(const cJSON *goal)
{
    return bl_unit_formatter(bl_tuning_metric(goal)->unit);
}

static void add_column(bl_tuning_table *table, const char *title, const char *path,
                       bl_formatter *show, bool optional)
{
    if (table->columns.count < BL_COLUMNS_MAX)
        table->columns.items[table->columns.count++] = (bl_column){title, path, show, optional};
}

static const char *value_text(const cJSON *value, bl_label *room)
{
    const char *text = cJSON_IsNull(value) ? NULL : bl_setting_text(value, 0, room);
    return text ? text : "(not set)";
}

static const char *short_name(const char *axis)
{
    for (const char *const *start = BL_CHOICES("policy.", "machine-set.nodes.", "machine-set.");
         *start; start++)
        if (strncmp(axis, *start, strlen(*start)) == 0)
            return axis + strlen(*start);
    return axis;
}

bl_title bl_describe_settings(const cJSON *tuning, const cJSON *settings)
{
    bl_title title = {""};
    const cJSON *axis = bl_json_at(tuning, "axes")->child;
    for (const cJSON *value = settings->child; value; value = value->next, axis = axis->next) {
        bl_label room;
        if (cJSON_Compare(value, bl_json_at(axis, "present"), true))
            continue;
        bl_title_append(&title, *title.text ? ", " : "", short_name(value->string));
        bl_title_append(&title, "=", value_text(value, &room));
    }
    return *title.text ? title : (bl_title){"as at present"};
}

static bl_label show_gain(double gain)
{
    return isnan(gain) ? bl_labelf("-") : bl_labelf("%+.1f%%", 100 * gain);
}

static bl_title name_contender(const cJSON *result, const cJSON *contender)
{
    const char *role = bl_json_text(contender, "role");
    bl_title name = {""};
    if (strcmp(role, "order") == 0)
        bl_title_append(&name, "best order: ", bl_json_text(contender, "policy"));
    else if (strcmp(role, "best") == 0)
        bl_title_append(&name, "",
                        cJSON_IsNull(bl_json_at(result, "answer")) ? "nearest miss" : "best found");
    else
        bl_title_append(&name, role, strcmp(role, "random") == 0 ? " search" : "");
    return name;
}

static void add_contender(const cJSON *result, const cJSON *contender, const cJSON *run,
                          cJSON *rows)
{
    cJSON *row = bl_json_add(rows, NULL, cJSON_Duplicate(contender, true));
    bl_json_add_text(row, "name", name_contender(result, contender).text);
    double low = bl_json_number(contender, "gain_low");
    bl_json_add_text(row, "interval",
                     isnan(low) ? ""
                                : bl_labelf("%+.0f%% to %+.0f%%", 100 * low,
                                            100 * bl_json_number(contender, "gain_high"))
                                      .text);
    bl_json_add_number(row, "longest_wait", bl_metric_value(run, BL_METRIC_WAIT_MAX));
    bl_json_add_text(row, "targets", cJSON_IsTrue(bl_json_at(contender, "met")) ? "met" : "missed");
    int t = 0;
    for (const cJSON *value = bl_json_at(contender, "values")->child; value; value = value->next)
        bl_json_add_number(row, bl_labelf("target_%d", ++t).text, cJSON_GetNumberValue(value));
    if (rows && rows->child == row)
        cJSON_DeleteItemFromObjectCaseSensitive(row, "gain");
}

static void add_target_columns(bl_tuning_table *table, const cJSON *tuning)
{
    static const char *const paths[] = {"target_1", "target_2", "target_3", "target_4",
                                        "target_5", "target_6", "target_7", "target_8"};
    const cJSON *target = bl_json_at(tuning, "targets")->child;
    for (size_t t = 0; target && t < BL_COUNT(paths); target = target->next, t++)
        if (is_of_group(target) || bl_tuning_metric(target)->id != BL_METRIC_WAIT_MAX)
            add_column(table, bl_tuning_title(target), paths[t], formatter_of(target), false);
}

bl_tuning_table bl_tabulate_contenders(const cJSON *result, size_t most)
{
    (void)most;
    const cJSON *tuning = bl_json_at(result, "tuning"),
                *objective = bl_json_at(tuning, "objective"),
                *run = bl_json_at(result, "runs")->child;
    bool is_cost = bl_tuning_metric(objective)->id == BL_METRIC_PURCHASE,
         holds_out = cJSON_IsTrue(bl_json_at(tuning, "is_held_out"));
    bl_tuning_table table = {
        .legend = holds_out ? "The gain is over the present, on held-out time, and positive is "
                              "better. The other figures are of the whole log. The best order is "
                              "plain backfilling, on the present machine."
                            : "All figures are of the whole log. The best order is plain "
                              "backfilling, on the present machine.",
        .rows = cJSON_CreateArray()};
    add_column(&table, "", "name", NULL, false);
    add_column(&table, bl_tuning_title(objective), "whole", formatter_of(objective), false);
    if (holds_out)
        add_column(&table, "held out", "held_out", formatter_of(objective), false);
    if (!is_cost)
        add_column(&table, "gain", "gain", show_gain, false);
    if (holds_out)
        add_column(&table, "95% interval", "interval", NULL, false);
    add_column(&table, "longest wait", "longest_wait", bl_human_duration, false);
    add_target_columns(&table, tuning);
    if (bl_json_at(tuning, "targets")->child)
        add_column(&table, "targets", "targets", NULL, false);
    for (const cJSON *each = bl_json_at(tuning, "contenders")->child; each;
         each = each->next, run = run->next)
        add_contender(result, each, run, table.rows);
    return table;
}

static const char *explain_effect(const char *effect)
{
    static const char *const meanings[][2] = {
        {"put back", "did not matter, so it is put back"},
        {"needed", "a target is missed without it"},
        {"mattered", "mattered"},
        {"unclear", "helped, perhaps by chance"},
    };
    for (size_t i = 0; i < BL_COUNT(meanings); i++)
        if (strcmp(effect, meanings[i][0]) == 0)
            return meanings[i][1];
    return "";
}

bl_tuning_table bl_tabulate_axes(const cJSON *result, size_t most)
{
    (void)most;
    const cJSON *tuning = bl_json_at(result, "tuning"), *axis;
    const char *decision = bl_json_text(tuning, "decision");
    bl_tuning_table table = {strcmp(decision, "change") == 0 ? "Settings"
                             : strcmp(decision, "keep") == 0
                                 ? "Settings, none of which is to change"
                                 : "Settings at the nearest miss",
                             .rows = cJSON_CreateArray()};
    add_column(&table, "setting", "name", NULL, false);
    add_column(&table, "present", "present", NULL, false);
    add_column(&table, strcmp(decision, "change") == 0 ? "answer" : "best found", "best", NULL,
               false);
    add_column(&table, "if put back", "without", formatter_of(bl_json_at(tuning, "objective")),
               true);
    add_column(&table, "", "effect", NULL, false);
    cJSON_ArrayForEach (axis, bl_json_at(tuning, "axes")) {
        cJSON *row = bl_json_add_object(table.rows, NULL);
        bl_label room;
        bl_json_add_text(row, "name", short_name(bl_json_text(axis, "name")));
        bl_json_add_text(row, "present", value_text(bl_json_at(axis, "present"), &room));
        bl_json_add_text(row, "best", value_text(bl_json_at(axis, "best"), &room));
        bl_json_add_number(row, "without", bl_json_number(axis, "without"));
        bl_json_add_text(row, "effect", explain_effect(bl_json_text(axis, "effect")));
    }
    if (bl_column_is_shown(&table.columns.items[3], table.rows))
        table.legend = "\"If put back\" is the objective on the whole log with that one setting as "
                       "it is now.";
    return table;
}

/* Of a long front it keeps the last mix within each of `most` equal budgets, and the knee. */
static bool is_worth_a_row(const cJSON *mix, double top, size_t most)
{
    double step = top / (double)most;
    return !mix->next || !mix->prev->next || cJSON_IsTrue(bl_json_at(mix, "is_knee")) ||
           ceil(bl_json_number(mix, "cost") / step) <
               ceil(bl_json_number(mix->next, "cost") / step);
}

bl_tuning_table bl_tabulate_budgets(const cJSON *result, size_t most)
{
    const cJSON *tuning = bl_json_at(result, "tuning"), *budgets = bl_json_at(tuning, "budgets"),
                *mix;
    bl_tuning_table table = {"The best mix for each budget",
                             "Each is the best on the whole log that was tried at no higher cost. "
                             "Nothing is held out here, so small differences may be chance.",
                             .rows = cJSON_CreateArray()};
    if (cJSON_GetArraySize(budgets) < 2)
        return table;
    const cJSON *bought = bl_tuning_bought(tuning);
    add_column(&table, "mix", "mix", NULL, false);
    add_column(&table, "cost", "cost", bl_human_count, false);
    add_column(&table, bl_tuning_title(bought), "value", formatter_of(bought), false);
    add_column(&table, "share of the gain", "share_of_gain", bl_human_percent, false);
    add_column(&table, "", "mark", NULL, false);
    cJSON_ArrayForEach (mix, budgets) {
        if (!is_worth_a_row(mix, bl_json_number(budgets->child->prev, "cost"), most))
            continue;
        cJSON *row = bl_json_add(table.rows, NULL, cJSON_Duplicate(mix, true));
        bl_json_add_text(row, "mix",
                         bl_describe_settings(tuning, bl_json_at(mix, "settings")).text);
        bl_json_add_text(row, "mark", cJSON_IsTrue(bl_json_at(mix, "is_knee")) ? "the knee" : "");
    }
    return table;
}

bl_tuning_table bl_tabulate_losers(const cJSON *result, size_t most)
{
    const cJSON *tuning = bl_json_at(result, "tuning"), *loser;
    bl_tuning_table table = {
        "Who waits longer",
        "Of each kind, these lose the most time in all, on the whole log. Sizes "
        "are in processors. Among many groups, a few are beyond noise by chance.",
        .rows = cJSON_CreateArray()};
    add_column(&table, "group", "group", NULL, false);
    add_column(&table, "jobs", "jobs", bl_human_count, false);
    add_column(&table, "mean wait now", "mean_wait_before", bl_human_duration, false);
    add_column(&table, "after", "mean_wait_after", bl_human_duration, false);
    add_column(&table, "longest now", "longest_wait_before", bl_human_duration, false);
    add_column(&table, "after", "longest_wait_after", bl_human_duration, false);
    add_column(&table, "", "noise", NULL, false);
    const char *kind = "";
    size_t shown = 0;
    cJSON_ArrayForEach (loser, bl_json_at(tuning, "losers")) {
        shown = strcmp(kind, bl_json_text(loser, "by")) == 0 ? shown + 1 : 1;
        kind = bl_json_text(loser, "by");
        if (shown > most || strcmp(bl_json_text(tuning, "decision"), "change") != 0)
            continue;
        cJSON *row = bl_json_add(table.rows, NULL, cJSON_Duplicate(loser, true));
        bl_title group = {""};
        bl_title_append(&group, kind, " ");
        bl_title_append(&group, "", bl_json_text(loser, "name"));
        bl_json_add_text(row, "group", group.text);
        bl_json_add_text(row, "noise",
                         cJSON_IsTrue(bl_json_at(loser, "is_beyond_noise")) ? "beyond noise"
                                                                            : "may be chance");
    }
    return table;
}
