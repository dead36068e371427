#include "app/report/study_findings.h"

#include <glib.h>
#include <math.h>

#include "app/report/cells.h"
#include "app/report/estimate.h"

typedef struct speaker {
    const cJSON *result;
    const bl_metric *goal;
    GString *out;
} speaker;

#define SAY(self, ...) g_string_append_printf((self)->out, __VA_ARGS__)

const cJSON *bl_ranked_cell(const cJSON *result, const cJSON *row)
{
    double cell = bl_json_number(row, "cell");
    return isnan(cell) ? NULL : cJSON_GetArrayItem(bl_json_at(result, "cells"), (int)cell);
}

static const cJSON *leader_of(const cJSON *contest)
{
    return cJSON_GetArrayItem(bl_json_at(contest, "ranking"), 0);
}

static bl_title name_of(const cJSON *result, const cJSON *row)
{
    return bl_titlef("“%s”", bl_brief_choice_title(result, bl_ranked_cell(result, row)).text);
}

bl_title bl_leader_name(const cJSON *result, const cJSON *contest)
{
    return name_of(result, leader_of(contest));
}

bl_title bl_contest_condition(const cJSON *result, const cJSON *contest)
{
    return bl_condition_title(result, bl_ranked_cell(result, leader_of(contest)));
}

static bool is_tied(const cJSON *row)
{
    return cJSON_IsTrue(bl_json_at(row, "is_tied"));
}

size_t bl_count_tied(const cJSON *contest)
{
    size_t count = 1;
    for (const cJSON *row = leader_of(contest); row; row = row->next)
        count += is_tied(row);
    return count;
}

const bl_metric *bl_study_goal(const cJSON *result)
{
    return bl_metric_find(bl_json_text(result, "study.goal"), &(bl_error){""});
}

static const cJSON *goal_of(const cJSON *result, const cJSON *cell)
{
    return bl_cell_estimate_at(cell, bl_json_text(result, "study.goal"));
}

/* A unit that the number's own text does not show, after a space. */
static bl_label unit_of(const bl_metric *metric)
{
    bool is_plain = metric->unit == BL_UNIT_AMOUNT || metric->unit == BL_UNIT_COUNT;
    return is_plain && !bl_is_one_of(metric->unit_name,
                                     BL_CHOICES("ratio", "money", "value", "charge.unit"))
               ? bl_labelf(" %s", metric->unit_name)
               : (bl_label){""};
}

static bl_formatter *formatter_of(const bl_metric *metric)
{
    return bl_unit_formatter(metric->unit == BL_UNIT_COUNT ? BL_UNIT_AMOUNT : metric->unit);
}

bl_title bl_goal_estimate(const cJSON *result, const cJSON *cell)
{
    const bl_metric *goal = bl_study_goal(result);
    return bl_titlef(
        "%s%s", bl_estimate_line(bl_word_level(formatter_of(goal), goal_of(result, cell)), "").text,
        unit_of(goal).text);
}

/* How far apart two choices are: "6.0 ± 5.1 points". */
static bl_title gap_of(const bl_metric *metric, const cJSON *difference)
{
    bl_estimate_words words = bl_word_gap(formatter_of(metric), difference);
    return bl_titlef("%s%s", bl_estimate_line(words, "points").text, unit_of(metric).text);
}

static void name_the_tied(const speaker *self, const cJSON *contest)
{
    const cJSON *leader = leader_of(contest);
    size_t count = bl_count_tied(contest), named = 1;
    SAY(self, "%s", name_of(self->result, leader).text);
    for (const cJSON *row = leader->next; row && named < BL_NAMED_MAX; row = row->next)
        if (is_tied(row))
            SAY(self, "%s%s", bl_list_joint(named++, count), name_of(self->result, row).text);
    if (named < count)
        SAY(self, " and %s", bl_human_tally((double)(count - named), "other").text);
}

static void say_tie(const speaker *self, const cJSON *contest)
{
    const cJSON *rival = leader_of(contest)->next;
    while (rival->next && !is_tied(rival))
        rival = rival->next;
    const cJSON *gap = bl_json_at(rival, "against_leader");
    SAY(self, "It is a tie between ");
    name_the_tied(self, contest);
    if (bl_has_verdict(gap, "within noise"))
        SAY(self, ". The first leads the second by %s, which is within noise.",
            gap_of(self->goal, gap).text);
    else
        SAY(self, bl_has_verdict(gap, "same") ? ". The first two do exactly alike."
                                              : ". Too many runs are missing to tell them apart.");
    while (rival && !(is_tied(rival) && bl_json_at(rival, "against_leader.has_more")))
        rival = rival->next;
    if (rival)
        SAY(self, " But %s has more jobs %s than the first, which flatters it.",
            name_of(self->result, rival).text, bl_json_text(rival, "against_leader.has_more"));
}

static void say_lead(const speaker *self, const cJSON *contest)
{
    const cJSON *leader = leader_of(contest);
    bl_title first = name_of(self->result, leader), second = name_of(self->result, leader->next),
             gap = gap_of(self->goal, bl_json_at(leader->next, "against_leader"));
    if (bl_has_verdict(contest, "winner")) {
        /* With no conditions, the headline has just named it. */
        if (*bl_contest_condition(self->result, contest).text)
            SAY(self, "%s wins. ", first.text);
        SAY(self, "It leads the next best, %s, by %s, which is beyond noise.", second.text,
            gap.text);
        return;
    }
    SAY(self, "%s leads %s by %s, but ", first.text, second.text, gap.text);
    if (bl_has_verdict(contest, "incomparable"))
        SAY(self, "it has more jobs %s than another choice, so that is no fair win.",
            bl_json_text(contest, "has_more"));
    else
        SAY(self, "nothing was replicated that could tell this from noise.");
}

static void say_outcome(const speaker *self, const cJSON *contest)
{
    if (bl_has_verdict(contest, "same"))
        SAY(self, "It is a tie: every choice does exactly alike.");
    else if (bl_has_verdict(contest, "tie"))
        say_tie(self, contest);
    else
        say_lead(self, contest);
    if (bl_json_number(contest, "absent") > 0)
        SAY(self, " This leaves out %s with no figure.",
            bl_human_tally(bl_json_number(contest, "absent"), "choice").text);
}

static double mean_of(const cJSON *cell, bl_metric_id metric)
{
    return bl_json_number(bl_cell_estimate(cell, metric), "mean");
}

static void say_costs(const speaker *self, const cJSON *cell, const cJSON *baseline)
{
    double purchase = mean_of(cell, BL_METRIC_PURCHASE),
           power = mean_of(cell, BL_METRIC_ENERGY_COST) - mean_of(baseline, BL_METRIC_ENERGY_COST);
    bool has_power = fabs(power) > 0 && self->goal->id != BL_METRIC_ENERGY_COST;
    bool has_price = purchase > 0 && self->goal->id != BL_METRIC_PURCHASE;
    if (has_price)
        SAY(self, ", for a price of %s", bl_human_count(purchase).text);
    if (has_power)
        SAY(self, "%s %s %s for electricity in the time replayed", has_price ? " and" : ", with",
            (fabs(power) < 100 ? bl_human_amount : bl_human_count)(fabs(power)).text,
            power > 0 ? "more" : "less");
}

static void say_against_baseline(const speaker *self, const cJSON *row, const cJSON *baseline)
{
    const cJSON *change = bl_json_at(row, "against_baseline");
    if (bl_has_verdict(change, "same"))
        SAY(self, "%s changes nothing", name_of(self->result, row).text);
    else
        SAY(self, "%s %s it by %s%s", name_of(self->result, row).text,
            bl_json_number(change, "mean") > 0 ? "raises" : "lowers",
            gap_of(self->goal, change).text,
            bl_has_verdict(change, "within noise") ? " (within noise)" : "");
    if (bl_json_at(change, "has_more"))
        SAY(self, ", but has more jobs %s", bl_json_text(change, "has_more"));
    say_costs(self, bl_ranked_cell(self->result, row), baseline);
}

static void say_gains(const speaker *self, const cJSON *contest)
{
    double number = bl_json_number(contest, "baseline");
    const cJSON *leader = leader_of(contest),
                *baseline = isnan(number) ? NULL
                                          : cJSON_GetArrayItem(bl_json_at(self->result, "cells"),
                                                               (int)number);
    bool has_baseline = goal_of(self->result, baseline) != NULL;
    const cJSON *reference = has_baseline ? baseline : bl_ranked_cell(self->result, leader);
    SAY(self, " Under %s“%s”, %s is %s%s", has_baseline ? "the baseline, " : "",
        bl_choice_title(self->result, reference).text, self->goal->title,
        formatter_of(self->goal)(bl_json_number(goal_of(self->result, reference), "mean")).text,
        unit_of(self->goal).text);
    say_costs(self, reference, NULL);
    size_t named = 0;
    for (const cJSON *row = leader; row && named < BL_NAMED_MAX; row = row->next)
        if (bl_json_number(row, "against_baseline.n") > 0) {
            SAY(self, named++ ? "; " : ". ");
            say_against_baseline(self, row, reference);
        }
    SAY(self, ".");
}

/* Only where the waits clearly and fairly favour a choice that the goal does not. */
static void say_dissent(const speaker *self, const cJSON *contest)
{
    const cJSON *waits = bl_json_at(contest, "by_mean_wait"), *row;
    double leader = bl_json_number(leader_of(contest), "cell");
    bool has_winner = bl_has_verdict(contest, "winner");
    if (bl_has_verdict(waits, "incomparable"))
        return;
    cJSON_ArrayForEach (row, bl_json_at(waits, "ranking")) {
        const cJSON *gap = bl_json_at(row, "against_leader");
        if (bl_json_number(row, "cell") == leader && bl_has_verdict(gap, "higher")) {
            SAY(self, " But the mean wait is shortest under %s, by %s against %s.",
                name_of(self->result, leader_of(waits)).text,
                gap_of(&bl_metrics[BL_METRIC_WAIT_MEAN], gap).text,
                name_of(self->result, row).text);
            return;
        }
    }
    if (!has_winner && bl_has_verdict(waits, "winner"))
        SAY(self, " By mean wait, %s does win.", name_of(self->result, leader_of(waits)).text);
}

void bl_say_finding(bl_outline *outline, const cJSON *contest)
{
    speaker self = {outline->result, bl_study_goal(outline->result), g_string_new(NULL)};
    bl_title condition = bl_contest_condition(self.result, contest);
    if (*condition.text)
        SAY(&self, "With %s: ", condition.text);
    size_t opening = self.out->len;
    say_outcome(&self, contest);
    if (opening > 0)
        self.out->str[opening] = g_ascii_tolower(self.out->str[opening]);
    say_gains(&self, contest);
    say_dissent(&self, contest);
    bl_say(outline, BL_FINDING, "%s", self.out->str);
    g_string_free(self.out, TRUE);
}
