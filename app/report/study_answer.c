#include "app/report/study_answer.h"

#include <ctype.h>
#include <glib.h>
#include <string.h>

#include "app/report/cells.h"
#include "app/report/study_findings.h"

enum {
    FINDINGS_MAX = 12,
    MANY_CONDITIONS = 8 /* enough for a false winner to be expected now and then */
};

typedef struct speaker {
    const cJSON *result;
    GString *out;
} speaker;

#define SAY(self, ...) g_string_append_printf((self)->out, __VA_ARGS__)

static bool is_won_by(const speaker *self, const cJSON *contest, const char *name)
{
    return bl_has_verdict(contest, "winner") &&
           strcmp(bl_leader_name(self->result, contest).text, name) == 0;
}

/* Says where the winner of `first` wins, unless it has won an earlier contest too. Returns in how
 * many that is. */
static size_t say_wins(const speaker *self, const cJSON *contests, const cJSON *first)
{
    bl_title name = bl_leader_name(self->result, first);
    size_t wins = 0, all = (size_t)cJSON_GetArraySize(contests), named = 0;
    for (const cJSON *each = contests->child; each; each = each->next) {
        if (wins == 0 && each != first && is_won_by(self, each, name.text))
            return 0;
        wins += is_won_by(self, each, name.text);
    }
    SAY(self, "%s%s wins", self->out->len ? " " : "", name.text);
    if (wins == all || wins > BL_NAMED_MAX)
        SAY(self, "%s",
            all == 1      ? ""
            : wins == all ? " under every condition"
                          : bl_labelf(" under %zu of the %zu conditions", wins, all).text);
    for (const cJSON *each = first; each && wins < all && wins <= BL_NAMED_MAX; each = each->next)
        if (is_won_by(self, each, name.text))
            SAY(self, "%s with %s", named++ ? "," : "",
                bl_contest_condition(self->result, each).text);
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
    for (const cJSON *each = contests->child; each && count <= BL_NAMED_MAX; each = each->next)
        if (!bl_has_verdict(each, "winner"))
            SAY(self, "%s %s,", named++ ? " or with" : " With",
                bl_contest_condition(self->result, each).text);
    if (count > BL_NAMED_MAX)
        SAY(self, " Under the other %zu conditions,", count);
    SAY(self, " %s.", outcome);
}

static void say_no_winner(const speaker *self, const cJSON *contests, size_t tied)
{
    size_t all = (size_t)cJSON_GetArraySize(contests), best = bl_count_tied(contests->child),
           choices = (size_t)cJSON_GetArraySize(bl_json_at(contests->child, "ranking"));
    if (tied == all && all == 1 && best < choices)
        SAY(self, "No one choice wins: %zu of the %zu tie for best.", best, choices);
    else if (tied == all)
        SAY(self, "No choice wins%s: it is a tie.", all > 1 ? " under any condition" : "");
    else if (count_verdicts(contests, "unreplicated") == all)
        SAY(self, "No winner can be named, as %s.",
            bl_json_number(self->result, "study.replications") > 1
                ? "the lead is the same in every replication, so luck was not tested"
                : "there is only one replication");
    else if (count_verdicts(contests, "incomparable") == all)
        SAY(self, "No winner can be named, as the choice that leads completes fewer jobs.");
    else
        SAY(self, "No winner can be named.");
}

/* Those with no figure for the goal, and any that they leave without a rival. */
static void say_left_out(const speaker *self, const cJSON *contests)
{
    int count = cJSON_GetArraySize(bl_json_at(self->result, "cells"));
    for (const cJSON *each = contests->child; each; each = each->next)
        count -= cJSON_GetArraySize(bl_json_at(each, "ranking"));
    if (count > 0)
        SAY(self, " That leaves out %s that could not be compared.",
            bl_human_tally(count, "scenario").text);
}

static void say_headline(const speaker *self, const cJSON *contests)
{
    size_t all = (size_t)cJSON_GetArraySize(contests), won = count_verdicts(contests, "winner"),
           tied = count_verdicts(contests, "tie") + count_verdicts(contests, "same"), told = 0,
           winners = 0;
    for (const cJSON *each = contests->child; each && winners < BL_NAMED_MAX; each = each->next) {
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
    else if (won == 0)
        say_no_winner(self, contests, tied);
    say_left_out(self, contests);
    if (won > 0 && !bl_json_at(self->result, "study.varies_jobs"))
        SAY(self,
            " That holds only for these very jobs, as every replication replays the same ones.");
    if (!cJSON_IsTrue(bl_json_at(self->result, "study.can_choose")))
        SAY(self, " But the study varies only circumstances, and nothing that a site can choose.");
}

static void say_terms(bl_outline *outline, int contests)
{
    const bl_metric *goal = bl_study_goal(outline->result);
    const char *meaning = goal->meaning;
    bool keeps_case = !islower((unsigned char)meaning[1]) && meaning[1] != ' ',
         is_replicated = bl_json_number(outline->result, "study.replications") > 1;
    bl_say(outline, BL_REMARK, "The choices are judged by %s (%c%s), of which %s is better.",
           goal->title, keeps_case ? meaning[0] : g_ascii_tolower(meaning[0]), meaning + 1,
           cJSON_IsTrue(bl_json_at(outline->result, "study.goal_is_low")) ? "less" : "more");
    if (is_replicated)
        bl_say_more(outline,
                    " A lead is beyond noise if it is larger than its ±, which is half of its 95%% "
                    "interval. A tie means that these runs cannot tell the choices apart; more "
                    "replications might.");
    if (is_replicated && contests >= MANY_CONDITIONS)
        bl_say_more(outline, " Where two choices are equal, about one condition in 20 still shows "
                             "a winner by luck.");
    if (contests > FINDINGS_MAX)
        bl_say_more(outline, " Only the first %d of %d conditions are spelt out.", FINDINGS_MAX,
                    contests);
}

static void say_no_contest(bl_outline *outline)
{
    const cJSON *result = outline->result, *first = bl_json_at(result, "cells")->child;
    const char *goal = bl_study_goal(result)->title;
    if (first->next || !bl_cell_estimate_at(first, bl_json_text(result, "study.goal")))
        bl_say(outline, BL_ANSWER,
               "There is nothing to compare: under no condition do two choices have a figure for "
               "%s.",
               goal);
    else
        bl_say(outline, BL_ANSWER, "There is one scenario, whose %s is %s.", goal,
               bl_goal_estimate(result, first).text);
}

void bl_say_study_answer(bl_outline *outline)
{
    const cJSON *contests = bl_json_at(outline->result, "contests"), *each = contests->child;
    if (!each) {
        say_no_contest(outline);
        return;
    }
    speaker self = {outline->result, g_string_new(NULL)};
    say_headline(&self, contests);
    bl_say(outline, BL_ANSWER, "%s", self.out->str);
    g_string_free(self.out, TRUE);
    for (int told = 0; each && told < FINDINGS_MAX; each = each->next, told++)
        bl_say_finding(outline, each);
    say_terms(outline, cJSON_GetArraySize(contests));
}
