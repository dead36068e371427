#include "app/report/study_answer.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "app/report/cells.h"
#include "app/report/estimate.h"

enum {
    FINDINGS_MAX = 12,
    NAMED_MAX = 3 /* choices or conditions in one sentence */
};

typedef struct speaker {
    const cJSON *result;
    const bl_metric *goal;
    const char *goal_path;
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

static bl_title name_of(const speaker *self, const cJSON *row)
{
    return bl_titlef("“%s”", bl_choice_title(self->result, bl_ranked_cell(self->result, row)).text);
}

static bl_title condition_of(const speaker *self, const cJSON *contest)
{
    return bl_condition_title(self->result, bl_ranked_cell(self->result, leader_of(contest)));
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

/* How far apart two choices are: "6.0 ± 5.1 points". */
static bl_title gap_of(const bl_metric *metric, const cJSON *difference)
{
    bl_estimate_words words = bl_word_gap(formatter_of(metric), difference);
    return bl_titlef("%s%s", bl_estimate_line(words, "points").text, unit_of(metric).text);
}

static const char *joint(size_t position, size_t count)
{
    return position == 0 ? "" : position + 1 == count ? " and " : ", ";
}

static void name_the_tied(const speaker *self, const cJSON *leader)
{
    size_t count = 1, named = 1;
    for (const cJSON *row = leader->next; row; row = row->next)
        count += cJSON_IsTrue(bl_json_at(row, "is_tied")) ? 1 : 0;
    SAY(self, "%s", name_of(self, leader).text);
    for (const cJSON *row = leader->next; row && named < NAMED_MAX; row = row->next)
        if (cJSON_IsTrue(bl_json_at(row, "is_tied")))
            SAY(self, "%s%s", joint(named++, count), name_of(self, row).text);
    if (named < count)
        SAY(self, " and %s", bl_human_tally((double)(count - named), "other").text);
}

static void say_tie(const speaker *self, const cJSON *leader)
{
    const cJSON *rival = leader->next;
    while (rival->next && !cJSON_IsTrue(bl_json_at(rival, "is_tied")))
        rival = rival->next;
    const cJSON *gap = bl_json_at(rival, "against_leader");
    SAY(self, "It is a tie between ");
    name_the_tied(self, leader);
    if (bl_has_verdict(gap, "within noise"))
        SAY(self, ". The first leads the second by %s, which is within noise.",
            gap_of(self->goal, gap).text);
    else
        SAY(self, bl_has_verdict(gap, "same") ? ". The first two do exactly alike."
                                              : ". Too many runs are missing to tell them apart.");
}

static void say_outcome(const speaker *self, const cJSON *contest)
{
    const cJSON *leader = leader_of(contest), *second = leader->next;
    bl_title gap = gap_of(self->goal, bl_json_at(second, "against_leader"));
    if (bl_has_verdict(contest, "same"))
        SAY(self, "It is a tie: every choice does exactly alike.");
    else if (bl_has_verdict(contest, "tie"))
        say_tie(self, leader);
    else if (bl_has_verdict(contest, "winner") && !*condition_of(self, contest).text)
        SAY(self, "It leads the next best, %s, by %s, which is beyond noise.",
            name_of(self, second).text, gap.text);
    else
        SAY(self, "%s %s %s by %s, %s.", name_of(self, leader).text,
            bl_has_verdict(contest, "winner") ? "wins. It leads the next best," : "leads",
            bl_titlef("%s%s", name_of(self, second).text,
                      bl_has_verdict(contest, "winner") ? "," : "")
                .text,
            gap.text,
            bl_has_verdict(contest, "winner") ? "which is beyond noise"
            : bl_has_verdict(contest, "incomparable")
                ? "but it turns more jobs away than another choice, so that is no fair win"
                : "but nothing was replicated that could tell this from noise");
    if (bl_json_number(contest, "absent") > 0)
        SAY(self, " This leaves out %s with no result.",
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
    if (purchase > 0)
        SAY(self, ", for a price of %s", bl_human_count(purchase).text);
    if (has_power)
        SAY(self, "%s %s %s for electricity in the time replayed", purchase > 0 ? " and" : ", with",
            (fabs(power) < 100 ? bl_human_amount : bl_human_count)(fabs(power)).text,
            power > 0 ? "more" : "less");
}

static void say_against_baseline(const speaker *self, const cJSON *row, const cJSON *baseline)
{
    const cJSON *change = bl_json_at(row, "against_baseline");
    if (bl_has_verdict(change, "same"))
        SAY(self, "%s changes nothing", name_of(self, row).text);
    else
        SAY(self, "%s %s it by %s%s", name_of(self, row).text,
            bl_json_number(change, "mean") > 0 ? "raises" : "lowers",
            gap_of(self->goal, change).text,
            bl_has_verdict(change, "within noise") ? " (within noise)" : "");
    say_costs(self, bl_ranked_cell(self->result, row), baseline);
}

static void say_gains(const speaker *self, const cJSON *contest)
{
    double number = bl_json_number(contest, "baseline");
    const cJSON *leader = leader_of(contest),
                *reference = isnan(number) ? bl_ranked_cell(self->result, leader)
                                           : cJSON_GetArrayItem(bl_json_at(self->result, "cells"),
                                                                (int)number);
    double level = bl_json_number(bl_cell_estimate_at(reference, self->goal_path), "mean");
    if (isnan(level))
        return;
    SAY(self, " Under %s“%s”, %s is %s%s", isnan(number) ? "" : "the baseline, ",
        bl_choice_title(self->result, reference).text, self->goal->title,
        formatter_of(self->goal)(level).text, unit_of(self->goal).text);
    if (isnan(number))
        say_costs(self, reference, NULL);
    size_t named = 0;
    for (const cJSON *row = leader; row && named < NAMED_MAX; row = row->next)
        if (bl_json_number(row, "against_baseline.n") > 0) {
            SAY(self, named++ ? "; " : ". ");
            say_against_baseline(self, row, reference);
        }
    SAY(self, ".");
}

/* Only where the waits clearly favour a choice that the goal does not. */
static void say_dissent(const speaker *self, const cJSON *contest)
{
    const cJSON *waits = bl_json_at(contest, "by_mean_wait"), *row;
    double leader = bl_json_number(leader_of(contest), "cell");
    bool has_winner = bl_has_verdict(contest, "winner");
    cJSON_ArrayForEach (row, bl_json_at(waits, "ranking")) {
        const cJSON *gap = bl_json_at(row, "against_leader");
        if (bl_json_number(row, "cell") == leader && bl_has_verdict(gap, "higher")) {
            SAY(self, " But the mean wait is shortest under %s, by %s against %s.",
                name_of(self, leader_of(waits)).text,
                gap_of(&bl_metrics[BL_METRIC_WAIT_MEAN], gap).text, name_of(self, row).text);
            return;
        }
    }
    if (!has_winner && bl_has_verdict(waits, "winner"))
        SAY(self, " By mean wait, %s does win.", name_of(self, leader_of(waits)).text);
}

static char *word_finding(speaker self, const cJSON *contest)
{
    self.out = g_string_new(NULL);
    bl_title condition = condition_of(&self, contest);
    if (*condition.text)
        SAY(&self, "With %s: ", condition.text);
    size_t opening = self.out->len;
    say_outcome(&self, contest);
    if (opening > 0)
        self.out->str[opening] = g_ascii_tolower(self.out->str[opening]);
    say_gains(&self, contest);
    say_dissent(&self, contest);
    return g_string_free(self.out, FALSE);
}

static bool is_won_by(const speaker *self, const cJSON *contest, const char *name)
{
    return bl_has_verdict(contest, "winner") &&
           strcmp(name_of(self, leader_of(contest)).text, name) == 0;
}

/* Says where the winner of `first` wins, unless it has won an earlier contest too. Returns in how
 * many that is. */
static size_t say_wins(const speaker *self, const cJSON *contests, const cJSON *first)
{
    bl_title name = name_of(self, leader_of(first));
    size_t wins = 0, all = (size_t)cJSON_GetArraySize(contests), named = 0;
    for (const cJSON *each = contests->child; each; each = each->next) {
        if (wins == 0 && each != first && is_won_by(self, each, name.text))
            return 0;
        wins += is_won_by(self, each, name.text);
    }
    SAY(self, "%s%s wins", self->out->len ? " " : "", name.text);
    if (wins == all || wins > NAMED_MAX)
        SAY(self, "%s",
            all == 1      ? ""
            : wins == all ? " under every condition"
                          : bl_labelf(" under %zu of the %zu conditions", wins, all).text);
    for (const cJSON *each = first; each && wins < all && wins <= NAMED_MAX; each = each->next)
        if (is_won_by(self, each, name.text))
            SAY(self, "%s with %s", named++ ? "," : "", condition_of(self, each).text);
    SAY(self, ".");
    return wins;
}

static size_t count_verdicts(const cJSON *contests, const char *verdict)
{
    size_t count = 0;
    for (const cJSON *each = contests->child; each; each = each->next)
        count += bl_has_verdict(each, verdict);
    return count;
}

/* Of the `count` conditions under which no choice wins. */
static void say_rest(const speaker *self, const cJSON *contests, size_t count, const char *outcome)
{
    size_t named = 0;
    for (const cJSON *each = contests->child; each && count <= NAMED_MAX; each = each->next)
        if (!bl_has_verdict(each, "winner"))
            SAY(self, "%s %s,", named++ ? " or with" : " With", condition_of(self, each).text);
    if (count > NAMED_MAX)
        SAY(self, " Under the other %zu conditions,", count);
    SAY(self, " %s.", outcome);
}

static void say_headline(const speaker *self, const cJSON *contests)
{
    size_t all = (size_t)cJSON_GetArraySize(contests), won = count_verdicts(contests, "winner"),
           tied = count_verdicts(contests, "tie") + count_verdicts(contests, "same"), told = 0,
           winners = 0;
    for (const cJSON *each = contests->child; each && winners < NAMED_MAX; each = each->next) {
        size_t wins = bl_has_verdict(each, "winner") ? say_wins(self, contests, each) : 0;
        told += wins;
        winners += wins > 0;
    }
    if (told < won)
        SAY(self, " Other choices win under %s.",
            bl_human_tally((double)(won - told), "more condition").text);
    if (won > 0 && won < all)
        say_rest(self, contests, all - won,
                 won + tied == all ? "it is a tie" : "no winner can be named");
    else if (won == 0 && tied == all)
        SAY(self, "No choice wins%s: it is a tie.", all > 1 ? " under any condition" : "");
    else if (won == 0)
        SAY(self, "No winner can be named%s.",
            count_verdicts(contests, "unreplicated") == all
                ? ", as no replication differs from another"
                : "");
    if (won > 0 && !bl_json_at(self->result, "study.varies_jobs"))
        SAY(self,
            " That holds only for these very jobs, as every replication replays the same ones.");
}

static void say_terms(const speaker *self, size_t contests)
{
    const char *meaning = self->goal->meaning;
    bool keeps_case = !islower((unsigned char)meaning[1]) && meaning[1] != ' ';
    SAY(self, "The choices are judged by %s (%c%s), of which %s is better.", self->goal->title,
        keeps_case ? meaning[0] : g_ascii_tolower(meaning[0]), meaning + 1,
        cJSON_IsTrue(bl_json_at(self->result, "study.goal_is_low")) ? "less" : "more");
    if (bl_json_number(self->result, "study.replications") > 1)
        SAY(self, " A lead is beyond noise if it is larger than its ±, which is half of its 95%% "
                  "interval. A tie means that these runs cannot tell the choices apart; more "
                  "replications might.");
    if (contests > FINDINGS_MAX)
        SAY(self, " Only the first %d of %zu conditions are spelt out.", FINDINGS_MAX, contests);
}

static void say_no_contest(const speaker *self)
{
    const cJSON *cells = bl_json_at(self->result, "cells"),
                *only = bl_cell_estimate_at(cells->child, self->goal_path);
    if (cells->child->next || !only)
        SAY(self,
            "There is nothing to compare: under no condition do two choices have a figure for "
            "%s.",
            self->goal->title);
    else
        SAY(self, "There is one scenario, whose %s is %s%s.", self->goal->title,
            bl_estimate_line(bl_word_level(formatter_of(self->goal), only), "").text,
            unit_of(self->goal).text);
}

bl_study_answer bl_answer_study(const cJSON *result)
{
    bl_study_answer answer = {g_string_new(NULL), g_string_new(NULL),
                              g_ptr_array_new_with_free_func(g_free)};
    const char *path = bl_json_text(result, "study.goal");
    speaker self = {result, bl_metric_find(path, &(bl_error){""}), path, answer.headline};
    const cJSON *contests = bl_json_at(result, "contests");
    if (!contests->child) {
        say_no_contest(&self);
        return answer;
    }
    say_headline(&self, contests);
    self.out = answer.terms;
    say_terms(&self, (size_t)cJSON_GetArraySize(contests));
    for (const cJSON *each = contests->child; each && answer.findings->len < FINDINGS_MAX;
         each = each->next)
        g_ptr_array_add(answer.findings, word_finding(self, each));
    return answer;
}

void bl_study_answer_free(bl_study_answer *answer)
{
    g_string_free(answer->headline, TRUE);
    g_string_free(answer->terms, TRUE);
    g_ptr_array_unref(answer->findings);
}
