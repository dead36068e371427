#include "app/questions/calibrate/search.h"

#include <math.h>

#include "app/questions/calibrate/climb.h"
#include "base/random.h"

enum {
    POLICIES_MAX = 6
};

/* A fact that makes the misfit this many times as large is not even a place to start from. */
static const double HARM = 1.25;

static bl_model with_choice(bl_model model, size_t rule, size_t choice)
{
    model.choices[rule] = (uint8_t)choice;
    return model;
}

static bl_model without_rule(const bl_climber *self, size_t rule)
{
    return with_choice(self->best.model, rule, self->rules->items[rule].absent);
}

/* The model that has the facts of some kinds, which are bits, and no other rule. */
static bl_model facts_as_read(const bl_rulebook *rules, unsigned kinds)
{
    bl_model model = bl_plain_model(rules);
    for (size_t i = 0; i < rules->count; i++)
        if (bl_rule_is_fact(&rules->items[i]) && kinds >> rules->items[i].kind & 1)
            model.choices[i] = (uint8_t)rules->items[i].as_read;
    return model;
}

/* Takes out of the best model what it says of the history, wherever that does plain harm. */
static bool doubt_history(bl_climber *self, bl_error *error)
{
    for (size_t i = 0; i < self->rules->count; i++) {
        if (!bl_rule_is_history(&self->rules->items[i]))
            continue;
        bl_contender without = {.model = without_rule(self, i)};
        if (!bl_try_models(self->runner, &without, 1, error))
            return false;
        if (fmax(without.misfit.fit, BL_PERFECT_FIT) * HARM < self->best.misfit.fit)
            self->best = without;
    }
    return true;
}

/* Lost capacity leaves jobs waiting beside free processors too, so it is tried in the holds' place.
 */
static bool add_holds(bl_climber *self, bl_error *error)
{
    enum {
        USABLE_TRIED = 4
    };

    const bl_rulebook *rules = self->rules;
    bl_contender held = {.model = self->best.model}, lossy[USABLE_TRIED];
    size_t count = 0, holds = 0;
    for (size_t i = 0; i < rules->count; i++) {
        const bl_site_rule *rule = &rules->items[i];
        holds += rule->kind == BL_RULE_HOLD;
        if (rule->kind == BL_RULE_HOLD)
            held.model = with_choice(held.model, i, rule->as_read);
        for (; rule->kind == BL_RULE_USABLE && count < USABLE_TRIED; count++)
            lossy[count].model = with_choice(
                self->best.model, i, (2 * count + 1) * rule->absent / (2 * (size_t)USABLE_TRIED));
    }
    if (holds == 0)
        return true;
    if (!bl_try_models(self->runner, &held, 1, error) || !bl_climber_try(self, lossy, count, error))
        return false;
    self->best = held.misfit.fit < self->best.misfit.fit * HARM ? held : self->best;
    return true;
}

/* Starts from the facts, since under the wrong order they may well look worse than none.
 * Holds come last, as they would hide a fault in the history. */
static bool start(bl_climber *self, bl_misfit *plain, bl_error *error)
{
    bl_contender contenders[] = {{.model = bl_plain_model(self->rules)},
                                 {.model = facts_as_read(self->rules, ~(1U << BL_RULE_HOLD))}};
    if (!bl_try_models(self->runner, contenders, BL_COUNT(contenders), error))
        return false;
    *plain = contenders[0].misfit;
    self->best =
        contenders[plain->seen > BL_PERFECT_FIT ||
                   bl_climber_cost(self, &contenders[1]) < bl_climber_cost(self, &contenders[0])];
    if (!doubt_history(self, error))
        return false;
    self->best = isfinite(self->best.misfit.seen) ? self->best : contenders[0];
    return self->best.misfit.seen <= BL_PERFECT_FIT || add_holds(self, error);
}

/* Tries each published policy on the best model. The first does not backfill, and where that is the
 * truth, jobs wait beside plain room for no further cause. So it is tried without such causes too.
 */
static bool try_policies(bl_climber *self, bl_error *error)
{
    const bl_rulebook *rules = self->rules;
    size_t policy = 0, count = 0;
    while (policy < rules->count && rules->items[policy].kind != BL_RULE_POLICY)
        policy++;
    if (policy == rules->count)
        return true;
    bl_contender contenders[POLICIES_MAX + 3];
    for (size_t to = 1; to < rules->items[policy].values.count && to <= POLICIES_MAX; to++)
        contenders[count++].model = with_choice(self->best.model, policy, to);
    static const unsigned causes[] = {0, 1 << BL_RULE_CAP | 1 << BL_RULE_LAUNCH,
                                      1 << BL_RULE_CAP | 1 << BL_RULE_LAUNCH |
                                          1 << BL_RULE_OUTAGES};
    for (size_t i = 0; i < BL_COUNT(causes); i++)
        contenders[count++].model = with_choice(facts_as_read(rules, causes[i]), policy, 1);
    return bl_climber_try(self, contenders, count, error);
}

/* Fills a contender for each rule: the best model without it. */
static bool leave_each_out(bl_climber *self, bl_contender *contenders, bl_error *error)
{
    for (size_t i = 0; i < self->rules->count; i++)
        contenders[i].model = without_rule(self, i);
    return bl_try_models(self->runner, contenders, self->rules->count, error);
}

/* Drops the rules that do not help, the worst first. Two that each stand in for the other both
 * look useless, so each is tried anew once another has gone. */
static bool drop_useless(bl_climber *self, bl_error *error)
{
    bl_contender contenders[BL_RULES_MAX];
    if (!leave_each_out(self, contenders, error))
        return false;
    for (double before = bl_climber_cost(self, &self->best);;) {
        size_t worst = SIZE_MAX;
        for (size_t i = 0; i < self->rules->count; i++)
            if (bl_climber_cost(self, &contenders[i]) <
                (worst == SIZE_MAX ? before : bl_climber_cost(self, &contenders[worst])))
                worst = i;
        if (worst == SIZE_MAX)
            return true;
        contenders[worst].misfit = (bl_misfit){INFINITY, INFINITY, INFINITY};
        bl_contender anew = {.model = without_rule(self, worst)};
        if (!bl_try_models(self->runner, &anew, 1, error))
            return false;
        bool is_useless = bl_climber_cost(self, &anew) < bl_climber_cost(self, &self->best);
        self->best = is_useless ? anew : self->best;
    }
}

bool bl_search_models(bl_search_outcome *finding, bl_model_runner *runner, size_t runs,
                      uint64_t seed, bl_error *error)
{
    bl_random random;
    bl_climber self = {.runner = runner,
                       .rules = runner->rules,
                       .random = bl_random_open(&random, seed, "calibrate", 0)};
    if (!start(&self, &finding->plain, error) || !bl_climb(&self, 4, runs * 3 / 5, error) ||
        (self.best.misfit.seen > BL_PERFECT_FIT && !try_policies(&self, error)))
        return false;
    self.stage = BL_CHECKING;
    if (!drop_useless(&self, error))
        return false;
    self.stage = BL_SETTLING;
    bl_contender without[BL_RULES_MAX];
    if (!bl_climb(&self, 2, runs / 4, error) || !drop_useless(&self, error) ||
        !leave_each_out(&self, without, error))
        return false;
    finding->best = self.best;
    for (size_t i = 0; i < self.rules->count; i++)
        finding->without[i] = without[i].misfit;
    return true;
}
