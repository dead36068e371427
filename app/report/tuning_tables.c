#include "app/report/tuning_tables.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "app/scenario/knob.h"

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
    return bl_json_text(goal, "title");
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

static void add_column(bl_tuning_table *table, bl_column column)
{
    if (table->columns.count < BL_COLUMNS_MAX)
        table->columns.items[table->columns.count++] = column;
}

static void add_text_column(bl_tuning_table *table, const char *title, const char *path)
{
    add_column(table, (bl_column){title, .path = path});
}

/* On the terminal, the goal of a group is headed as the user wrote it. */
static void add_goal_column(bl_tuning_table *table, const cJSON *goal, const char *path)
{
    add_column(table,
               (bl_column){is_of_group(goal) ? bl_json_text(goal, "text") : bl_tuning_title(goal),
                           path, formatter_of(goal), .full_title = bl_tuning_title(goal),
                           .metric = bl_json_text(goal, "metric")});
}

static void add_metric_column(bl_tuning_table *table, const char *title, const char *full_title,
                              const char *path, bl_metric_id metric)
{
    add_column(table, (bl_column){title, path, bl_unit_formatter(bl_metrics[metric].unit),
                                  .full_title = full_title, .metric = bl_metrics[metric].path});
}

static const char *value_text(const cJSON *value, bl_label *room)
{
    const char *text = cJSON_IsNull(value) ? NULL : bl_setting_text(value, 0, room);
    return text ? text : "(not set)";
}

static bool counts_nodes(const char *axis)
{
    return bl_knob_counted_nodes(axis).text[0] != '\0';
}

static bl_title short_name(const char *axis)
{
    const char *name = axis;
    for (const char *const *start = BL_CHOICES("policy.", "machine-set.nodes.", "machine-set.");
         *start && name == axis; start++)
        name += g_str_has_prefix(axis, *start) ? strlen(*start) : 0;
    return counts_nodes(axis) ? bl_knob_counted_nodes(axis) : bl_titlef("%s", name);
}

/* NULL if nothing describes it, as for the keys of a machine. */
static const char *help_for(const char *axis, const cJSON *run)
{
    bl_error unknown;
    bl_knob knob;
    if (!bl_knob_find(&knob, axis, &unknown))
        return NULL;
    if (!knob.parameter)
        return knob.option->param.help;
    const bl_component *policy = bl_policy_of(run);
    const bl_param *param = policy && policy->params && g_str_has_prefix(axis, "policy.")
                                ? bl_param_find(policy->params, knob.parameter, "key", &unknown)
                                : NULL;
    return param ? param->help : NULL;
}

void bl_explain_settings(bl_outline *outline)
{
    const cJSON *axis;
    cJSON_ArrayForEach (axis, bl_json_at(outline->result, "tuning.axes")) {
        const char *name = bl_json_text(axis, "name"),
                   *help = help_for(name, bl_json_at(outline->result, "runs")->child);
        if (help)
            bl_say_under(outline, BL_TERM, short_name(name).text, "A setting: %s.", help);
    }
}

void bl_say_changed_settings(bl_outline *outline)
{
    bl_say(outline, BL_FINDING, "The answer is");
    const char *joint = "";
    const cJSON *axis;
    cJSON_ArrayForEach (axis, bl_json_at(outline->result, "tuning.axes")) {
        if (cJSON_Compare(bl_json_at(axis, "best"), bl_json_at(axis, "present"), true))
            continue;
        bl_label rooms[2];
        const char *name = bl_json_text(axis, "name"),
                   *best = value_text(bl_json_at(axis, "best"), &rooms[0]),
                   *present = value_text(bl_json_at(axis, "present"), &rooms[1]);
        if (counts_nodes(name))
            bl_say_more(outline, "%s to have %s %s (now %s)", joint, best, short_name(name).text,
                        present);
        else
            bl_say_more(outline, "%s to set %s to %s (now %s)", joint, short_name(name).text, best,
                        present);
        joint = ", and";
    }
    bl_say_more(outline, ".");
}

bl_title bl_describe_settings(const cJSON *tuning, const cJSON *settings)
{
    bl_title title = {""};
    const cJSON *axis = bl_json_at(tuning, "axes")->child;
    for (const cJSON *value = settings->child; value; value = value->next, axis = axis->next) {
        bl_label room;
        if (cJSON_Compare(value, bl_json_at(axis, "present"), true))
            continue;
        bl_title name = short_name(value->string);
        const char *text = value_text(value, &room);
        bl_title_append(&title, *title.text ? ", " : "",
                        (counts_nodes(value->string) ? bl_titlef("%s %s", text, name.text)
                                                     : bl_titlef("%s=%s", name.text, text))
                            .text);
    }
    return *title.text ? title : (bl_title){"as at present"};
}

static bl_label show_gain(double gain)
{
    return isnan(gain) ? bl_labelf("-") : bl_labelf("%+.1f%%", 100 * gain);
}

static bl_label show_gain_in_points(double gain)
{
    return isnan(gain) ? bl_labelf("-") : bl_labelf("%+.1f points", 100 * gain);
}

/* A gain in one is given in points, since "6% better" could also mean from 50% to 56%. */
static bool is_share(const cJSON *goal)
{
    return bl_tuning_metric(goal)->unit == BL_UNIT_FRACTION;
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
    bool in_points = is_share(bl_json_at(result, "tuning.objective"));
    double scale = in_points ? bl_json_number(contender, "gain_of") : 1,
           low = 100 * scale * bl_json_number(contender, "gain_low"),
           high = 100 * scale * bl_json_number(contender, "gain_high");
    bl_json_add_text(row, "interval",
                     isnan(low)  ? ""
                     : in_points ? bl_labelf("%+.1f to %+.1f", low, high).text
                                 : bl_labelf("%+.0f%% to %+.0f%%", low, high).text);
    bl_json_add_number(row, "longest_wait", bl_metric_value(run, BL_METRIC_WAIT_MAX));
    bl_json_add_text(row, "targets", cJSON_IsTrue(bl_json_at(contender, "met")) ? "met" : "missed");
    int t = 0;
    for (const cJSON *value = bl_json_at(contender, "values")->child; value; value = value->next)
        bl_json_add_number(row, bl_labelf("target_%d", ++t).text, cJSON_GetNumberValue(value));
    cJSON_DeleteItemFromObjectCaseSensitive(row, "gain");
    if (rows && rows->child != row)
        bl_json_add_number(row, "gain", scale * bl_json_number(contender, "gain"));
}

static void add_target_columns(bl_tuning_table *table, const cJSON *tuning)
{
    static const char *const paths[] = {"target_1", "target_2", "target_3", "target_4",
                                        "target_5", "target_6", "target_7", "target_8"};
    const cJSON *target = bl_json_at(tuning, "targets")->child;
    for (size_t t = 0; target && t < BL_COUNT(paths); target = target->next, t++)
        if (is_of_group(target) || bl_tuning_metric(target)->id != BL_METRIC_WAIT_MAX)
            add_goal_column(table, target, paths[t]);
}

bl_tuning_table bl_tabulate_contenders(const cJSON *result)
{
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
    add_text_column(&table, "", "name");
    add_goal_column(&table, objective, "whole");
    if (holds_out)
        add_column(
            &table,
            (bl_column){"held out", "held_out", formatter_of(objective),
                        .meaning =
                            "The same figure as in the column before it, on held-out time alone"});
    if (!is_cost)
        add_column(&table,
                   (bl_column){"gain", "gain",
                               is_share(objective) ? show_gain_in_points : show_gain,
                               .meaning = "How much better than at present. Higher is better"});
    if (holds_out)
        add_text_column(&table, "95% interval", "interval");
    add_metric_column(&table, "longest wait", NULL, "longest_wait", BL_METRIC_WAIT_MAX);
    add_target_columns(&table, tuning);
    if (bl_json_at(tuning, "targets")->child)
        add_text_column(&table, "targets", "targets");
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

bl_tuning_table bl_tabulate_axes(const cJSON *result)
{
    const cJSON *tuning = bl_json_at(result, "tuning"), *axis;
    const char *decision = bl_json_text(tuning, "decision");
    bl_tuning_table table = {strcmp(decision, "change") == 0 ? "Settings"
                             : strcmp(decision, "keep") == 0
                                 ? "Settings, none of which is to change"
                                 : "Settings at the nearest miss",
                             .rows = cJSON_CreateArray()};
    add_text_column(&table, "setting", "name");
    add_text_column(&table, "present", "present");
    add_text_column(&table, strcmp(decision, "change") == 0 ? "answer" : "best found", "best");
    add_column(&table, (bl_column){"if put back", "without",
                                   formatter_of(bl_json_at(tuning, "objective")), true,
                                   .meaning = "The figure that was aimed at, on the whole log, "
                                              "with that one setting as it is now"});
    add_text_column(&table, "", "effect");
    cJSON_ArrayForEach (axis, bl_json_at(tuning, "axes")) {
        cJSON *row = bl_json_add_object(table.rows, NULL);
        bl_label room;
        bl_json_add_text(row, "name", short_name(bl_json_text(axis, "name")).text);
        bl_json_add_text(row, "present", value_text(bl_json_at(axis, "present"), &room));
        bl_json_add_text(row, "best", value_text(bl_json_at(axis, "best"), &room));
        bl_json_add_number(row, "without", bl_json_number(axis, "without"));
        bl_json_add_text(row, "effect", explain_effect(bl_json_text(axis, "effect")));
    }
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
    add_text_column(&table, "mix", "mix");
    add_metric_column(&table, "cost", NULL, "cost", BL_METRIC_PURCHASE);
    add_goal_column(&table, bought, "value");
    add_column(
        &table,
        (bl_column){"share of the gain", "share_of_gain", bl_human_percent,
                    .meaning =
                        "How much it brings of what the dearest mix here does. Higher is better"});
    add_text_column(&table, "", "mark");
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
    add_text_column(&table, "group", "group");
    add_column(&table,
               (bl_column){"jobs", "jobs", bl_human_count, .meaning = "How many the group has"});
    add_metric_column(&table, "mean wait now", NULL, "mean_wait_before", BL_METRIC_WAIT_MEAN);
    add_metric_column(&table, "after", "mean wait after", "mean_wait_after", BL_METRIC_WAIT_MEAN);
    add_metric_column(&table, "longest now", "longest wait now", "longest_wait_before",
                      BL_METRIC_WAIT_MAX);
    add_metric_column(&table, "after", "longest wait after", "longest_wait_after",
                      BL_METRIC_WAIT_MAX);
    add_text_column(&table, "", "noise");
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
