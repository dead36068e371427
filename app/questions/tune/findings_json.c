/* The findings as a result. docs/reference/capacity-and-tune.md lists its keys. */
#include <math.h>
#include <string.h>

#include "app/prepare/input.h"
#include "app/prepare/site/site_edits.h"
#include "app/questions/tune/burden.h"
#include "app/questions/tune/front.h"
#include "app/questions/tune/verdict.h"

static void add_goal(const bl_goal *goal, cJSON *tuning)
{
    cJSON *objective = bl_json_add_object(tuning, "objective");
    bl_json_add_text(objective, "text", goal->objective.text);
    bl_json_add_text(objective, "title", bl_target_title(&goal->objective).text);
    bl_json_add_text(objective, "metric", goal->objective.metric);
    bl_json_add_text(objective, "group", *goal->objective.group ? goal->objective.group : NULL);
    bl_json_add_text(objective, "better", goal->objective.is_upper ? "lower" : "higher");
    bl_json_add_flag(objective, "is_mean_of_blocks", bl_is_mean_of_blocks(&goal->objective));
    cJSON *targets = bl_json_add_array(tuning, "targets");
    for (size_t t = 0; t < goal->target_count; t++)
        bl_target_to_json(&goal->targets[t], targets);
}

static void add_method(const bl_findings *self, cJSON *tuning)
{
    const bl_search *search = self->search;
    const bl_blocks *blocks = &self->replayer->blocks;
    bl_json_add_text(tuning, "method", search->is_exhaustive ? "exhaustive" : "evolution");
    bl_json_add_flag(tuning, "was_found_at_random", self->was_found_at_random);
    bl_json_add_number(tuning, "space", bl_space_size(self->replayer->space));
    bl_json_add_number(tuning, "runs", (double)search->runs);
    bl_json_add_number(tuning, "whole_runs",
                       (double)(search->slices.count ? search->found.count - 1 : search->runs));
    bl_json_add_flag(tuning, "is_held_out", self->is_held_out);
    bl_json_add_number(tuning, "blocks", (double)blocks->count);
    bl_json_add_number(tuning, "block", bl_seconds(blocks->length));
}

static cJSON *add_candidate(const bl_findings *self, const bl_candidate *candidate, cJSON *list)
{
    cJSON *row = bl_json_add_object(list, NULL);
    bl_point_to_json(self->replayer->space, &candidate->point, row, "settings");
    bl_json_add_number(row, "choosing", candidate->objective);
    bl_json_add_number(row, "whole", candidate->whole);
    cJSON *values = bl_json_add_array(row, "values");
    for (size_t t = 0; t < self->replayer->goal->target_count; t++)
        bl_json_add_number(values, NULL, candidate->values[t]);
    bl_json_add_number(row, "cost", candidate->cost);
    bl_json_add_number(row, "rejected", (double)candidate->rejected);
    bl_json_add_number(row, "lost", (double)candidate->lost);
    bl_json_add_flag(row, "met", candidate->excess == 0);
    return row;
}

static void add_contenders(const bl_findings *self, cJSON *tuning, cJSON *runs)
{
    static const char *const roles[] = {"present", "best", "order", "random"};
    cJSON *list = bl_json_add_array(tuning, "contenders");
    for (bl_role role = 0; role < self->contender_count; role++) {
        const cJSON *run = cJSON_GetArrayItem(bl_json_at(self->looks[role].result, "runs"), 0);
        cJSON *row = add_candidate(self, &self->contenders[role], list);
        bl_json_add_text(row, "role", roles[role]);
        bl_json_add_text(row, "policy", bl_json_text(run, "policy"));
        bl_json_add_number(row, "held_out", self->looks[role].held_out.value);
        bl_gain_to_json(self->gains[role], row);
        bl_json_add(runs, NULL, cJSON_Duplicate(run, true));
    }
}

static void add_axes(const bl_findings *self, cJSON *tuning)
{
    static const char *const kinds[] = {"unchanged", "put back", "needed", "mattered", "unclear"};
    const bl_space *space = self->replayer->space;
    cJSON *list = bl_json_add_array(tuning, "axes");
    for (size_t a = 0; a < space->count; a++) {
        const bl_tuning_axis *axis = &space->axes[a];
        const bl_effect *effect = self->answer ? &self->ablation.effects[a] : NULL;
        cJSON *row = bl_json_add_object(list, NULL);
        bl_json_add_text(row, "name", axis->name);
        bl_json_add_text(row, "range", axis->range);
        bl_json_add_number(row, "values", axis->count);
        bl_add_setting(row, "present", axis->present);
        bl_add_setting(row, "best", bl_tuning_axis_value(axis, self->ablation.kept.point.at[a]));
        bl_json_add_text(row, "effect", effect ? kinds[effect->kind] : NULL);
        bl_json_add_number(row, "without", effect ? effect->whole : (double)NAN);
    }
}

static bool add_budgets(const bl_findings *self, cJSON *tuning, bl_error *error)
{
    const bl_goal *goal = self->replayer->goal;
    if (!bl_goal_is_purchase(goal) || !bl_what_is_bought(goal))
        return true;
    bl_candidates front = {0};
    bool ok = bl_find_front(goal, &self->search->found, true, &front, error) &&
              bl_find_front(goal, &self->search->at_random, true, &front, error);
    bl_json_add_text(tuning, "bought", bl_what_is_bought(goal)->metric);
    bl_front_to_json(goal, self->replayer->space, &front, tuning);
    free(front.items);
    return ok;
}

static bool add_edits(const bl_findings *self, const bl_experiment *present, cJSON *tuning,
                      bl_error *error)
{
    const bl_space *space = self->replayer->space;
    bl_site_change changes[BL_AXES_MAX];
    size_t count = 0;
    for (size_t a = 0; self->answer && a < space->count; a++)
        if (self->answer->point.at[a] != BL_AS_NOW)
            changes[count++] = (bl_site_change){
                space->axes[a].knob,
                .value = bl_tuning_axis_value(&space->axes[a], self->answer->point.at[a])};
    bl_scenario changed = {0};
    bool ok = count == 0 || (bl_space_scenario(space, &self->answer->point, &changed, error) &&
                             bl_add_site_edits(present, &changed, changes, count, tuning, error));
    bl_scenario_free(&changed);
    return ok;
}

/* A change may bring warnings of its own, such as that a queue still grows without end. */
static bool add_new_notes(const bl_findings *self, cJSON *result, bl_error *error)
{
    const cJSON *best = self->looks[BL_ROLE_BEST].result, *note;
    bl_notes known = {0};
    bool ok = true;
    cJSON_ArrayForEach (note, bl_json_at(result, "notes"))
        ok = ok && bl_note(&known, error, "%s", note->valuestring);
    cJSON_ArrayForEach (note, bl_json_at(best, "notes")) {
        size_t before = known.count;
        ok = ok && bl_note(&known, error, "%s", note->valuestring);
        if (!ok || known.count == before)
            continue;
        char *text = bl_format(error, "With the best that was found: %s", note->valuestring);
        ok = text != NULL;
        if (ok)
            bl_result_add_caveat(result, bl_caveat_subject(best, note->valuestring), text);
        free(text);
    }
    bl_notes_free(&known);
    return ok;
}

bool bl_findings_to_json(const bl_findings *self, const bl_experiment *present,
                         const bl_notes *notes, cJSON *result, bl_error *error)
{
    const bl_space *space = self->replayer->space;
    cJSON_DeleteItemFromObjectCaseSensitive(result, "runs");
    cJSON *runs = bl_json_add_array(result, "runs");
    if (self->answer)
        bl_point_to_json(space, &self->answer->point, result, "answer");
    else
        bl_json_add_text(result, "answer", NULL);
    cJSON *tuning = bl_json_add_object(result, "tuning");
    bool ok = bl_add_decision(self, tuning, error);
    if (!self->answer)
        bl_point_to_json(space, &self->ablation.kept.point, tuning, "nearest_miss");
    add_goal(self->replayer->goal, tuning);
    add_method(self, tuning);
    add_axes(self, tuning);
    add_contenders(self, tuning, runs);
    ok = ok && add_edits(self, present, tuning, error) && add_budgets(self, tuning, error) &&
         bl_list_losers(self->looks[BL_ROLE_PRESENT].burdens, self->looks[BL_ROLE_BEST].burdens,
                        bl_json_add_array(tuning, "losers"), error) &&
         add_new_notes(self, result, error);
    cJSON *points = bl_json_add_array(tuning, "points");
    for (size_t i = 0; i < self->search->found.count; i++)
        add_candidate(self, &self->search->found.items[i], points);
    bl_result_add_notes(result, notes);
    return ok && bl_json_check(result, error);
}
