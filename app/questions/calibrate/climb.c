#include "app/questions/calibrate/climb.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum {
    BATCH = 6,
    MOVES_MAX = 8 * BL_RULES_MAX,
};

/* A full partition can pass for a smaller machine, and a cap that was missed for an outage during
 * which jobs went on running. */
static bool is_sure(const bl_rulebook *rules, const bl_site_rule *rule)
{
    return rule->kind == BL_RULE_NODES || (rule->kind == BL_RULE_SIZE && !rules->has_nodes) ||
           (rule->kind == BL_RULE_OUTAGES && rules->was_ever_empty);
}

/* The fraction by which a rule must lower the misfit. What surely befell the machine may lie in
 * other blocks than those at hand, so it stays unless it does harm. Other facts have their evidence
 * besides, and where no part checks a fitted rule it must do much more. */
static double price_of(const bl_climber *self, const bl_site_rule *rule)
{
    if (bl_rule_is_history(rule))
        return is_sure(self->rules, rule) ? -0.03 : 0.03;
    return bl_rule_is_fact(rule) ? 0.001 : self->runner->yardstick->record->block ? 0.01 : 0.1;
}

/* In place of a rule: all weights together, against age. */
static const size_t ALL_WEIGHTS = BL_RULES_MAX;

typedef struct move {
    size_t rule;
    int to; /* the place of its new value; for ALL_WEIGHTS, the rungs by which they grow */
} move;

typedef struct moves {
    move items[MOVES_MAX];
    size_t count;
} moves;

double bl_climber_cost(const bl_climber *self, const bl_contender *contender)
{
    const double by_stage[] = {contender->misfit.fit, contender->misfit.check,
                               contender->misfit.seen};
    double cost = fmax(by_stage[self->stage], BL_PERFECT_FIT);
    for (size_t i = 0; i < self->rules->count; i++)
        if (bl_model_has(&contender->model, self->rules, i))
            cost *= 1 + price_of(self, &self->rules->items[i]);
    return cost;
}

static bool has_runs_left(const bl_climber *self)
{
    return self->runner->misfits.count < self->last_run;
}

static bl_model moved(const bl_climber *self, bl_model model, move step)
{
    if (step.rule != ALL_WEIGHTS) {
        model.choices[step.rule] = (uint8_t)step.to;
        return model;
    }
    for (size_t i = 0; i < self->rules->count; i++) {
        const bl_site_rule *rule = &self->rules->items[i];
        int rung = model.choices[i] - (int)rule->absent,
            top = (int)(rule->values.count - rule->absent) - 1;
        int grown = BL_MAX(1, BL_MIN(abs(rung) + step.to, top));
        if (rule->kind == BL_RULE_WEIGHT && rung != 0)
            model.choices[i] = (uint8_t)((int)rule->absent + (rung < 0 ? -grown : grown));
    }
    return model;
}

static void add_move(const bl_climber *self, moves *list, size_t rule, int to)
{
    const bl_site_rule *of = &self->rules->items[rule];
    to = BL_MAX(0, BL_MIN(to, (int)of->values.count - 1));
    for (size_t i = list->count; i-- > 0 && list->items[i].rule == rule;)
        if (list->items[i].to == to)
            return;
    if (to != self->best.model.choices[rule])
        list->items[list->count++] = (move){rule, to};
}

/* A weight's lowest rungs change too little to tell whether it matters, so one that is absent comes
 * in about as large as the mean wait, or far larger. */
static void add_moves_of(const bl_climber *self, moves *list, size_t index, int stride)
{
    const bl_site_rule *rule = &self->rules->items[index];
    int at = self->best.model.choices[index], absent = (int)rule->absent;
    if (at == absent && self->stage != BL_FINDING)
        return;
    if (rule->kind == BL_RULE_WEIGHT && at == absent) {
        int rung = stride > 2 ? 6 : stride == 2 ? 9 : 4;
        add_move(self, list, index, absent + rung);
        add_move(self, list, index, absent - rung);
    } else if (bl_rule_is_fact(rule) && at == absent) {
        add_move(self, list, index, (int)rule->as_read);
    } else if (rule->values.count <= 4) {
        for (int to = 0; to < (int)rule->values.count; to++)
            add_move(self, list, index, to);
    } else {
        add_move(self, list, index, at + stride);
        add_move(self, list, index, at - stride);
        add_move(self, list, index, absent);
    }
}

/* Tries the moves, and takes the best if it is a gain. Any other gain is worth trying again on top
 * of it, and is added to `again`. */
static bool try_moves(bl_climber *self, const moves *batch, moves *again, bl_error *error)
{
    bl_contender contenders[MOVES_MAX];
    for (size_t i = 0; i < batch->count; i++)
        contenders[i].model = moved(self, self->best.model, batch->items[i]);
    if (!bl_try_models(self->runner, contenders, batch->count, error))
        return false;
    double before = bl_climber_cost(self, &self->best);
    size_t taken = SIZE_MAX;
    for (size_t i = 0; i < batch->count; i++)
        if (bl_climber_cost(self, &contenders[i]) < bl_climber_cost(self, &self->best))
            self->best = contenders[taken = i];
    again->count = 0;
    for (size_t i = 0; taken != SIZE_MAX && i < batch->count; i++)
        if (batch->items[i].rule != batch->items[taken].rule &&
            bl_climber_cost(self, &contenders[i]) < before)
            again->items[again->count++] = batch->items[i];
    return true;
}

/* A published policy would shut the weights out before they had had their chance, so it is tried
 * last. What the log shows of its history is built on, and only the check may drop it. */
static bool has_turn(const bl_climber *self, size_t index)
{
    const bl_site_rule *rule = &self->rules->items[index];
    return rule->kind != BL_RULE_POLICY &&
           !(bl_rule_is_history(rule) && bl_model_has(&self->best.model, self->rules, index));
}

/* Gives each rule a turn, in a random order. Facts are near their values from the start, so while
 * rules are being found they get fewer turns. */
static bool sweep(bl_climber *self, int stride, bl_error *error)
{
    size_t order[BL_RULES_MAX], count = 0;
    for (size_t i = 0; i < self->rules->count; i++)
        if (has_turn(self, i) &&
            (stride == 2 || self->stage != BL_FINDING || !bl_rule_is_fact(&self->rules->items[i])))
            order[count++] = i;
    if (count > 1)
        gsl_ran_shuffle(self->random, order, count, sizeof *order);
    moves batch = {.count = 0}, again;
    for (size_t next = 0; (next <= count || batch.count > 0) && has_runs_left(self);
         batch = again) {
        for (; next < count && batch.count < BATCH; next++)
            add_moves_of(self, &batch, order[next], stride);
        if (next == count) {
            batch.items[batch.count++] = (move){ALL_WEIGHTS, stride};
            batch.items[batch.count++] = (move){ALL_WEIGHTS, -stride};
            next++;
        }
        if (!try_moves(self, &batch, &again, error))
            return false;
    }
    return true;
}

bool bl_climber_try(bl_climber *self, bl_contender *contenders, size_t count, bl_error *error)
{
    if (!bl_try_models(self->runner, contenders, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (bl_climber_cost(self, &contenders[i]) < bl_climber_cost(self, &self->best))
            self->best = contenders[i];
    return true;
}

/* When no single move gains, two or three together still may: one rule often lengthens the waits
 * that another must then shorten. */
static bool leap(bl_climber *self, bl_error *error)
{
    moves all = {.count = 0};
    for (size_t i = 0; i < self->rules->count; i++)
        if (has_turn(self, i))
            add_moves_of(self, &all, i, 1 + (int)gsl_rng_uniform_int(self->random, 3));
    bl_contender contenders[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        contenders[i].model = self->best.model;
        for (size_t steps = all.count ? 2 + i % 2 : 0; steps > 0; steps--)
            contenders[i].model = moved(self, contenders[i].model,
                                        all.items[gsl_rng_uniform_int(self->random, all.count)]);
    }
    return bl_climber_try(self, contenders, BATCH, error);
}

static bool goes_on(const bl_climber *self)
{
    return has_runs_left(self) && self->best.misfit.seen > BL_PERFECT_FIT;
}

/* Sweeps with ever shorter strides, and then with each in turn. It leaps once they are all spent.
 */
bool bl_climb(bl_climber *self, int longest_stride, size_t runs, bl_error *error)
{
    enum {
        STRIDES = 3,
        LEAPS_MAX = 30
    };

    self->last_run = self->runner->misfits.count + runs;
    for (int stride = longest_stride, idle = 0; idle < STRIDES + LEAPS_MAX && goes_on(self);
         stride = stride > 1 ? stride - 1 : STRIDES) {
        double before = bl_climber_cost(self, &self->best);
        if (!(idle < STRIDES ? sweep(self, stride, error) : leap(self, error)))
            return false;
        idle = bl_climber_cost(self, &self->best) < before ? 0 : idle + 1;
    }
    return true;
}
