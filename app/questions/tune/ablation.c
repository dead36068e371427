#include "app/questions/tune/ablation.h"

#include <math.h>

/* All that is put back may lose no more than this much of the winner's objective, and of its lead
 * over the present, even if the loss is within noise. */
static const double MOST_OF_OBJECTIVE = 0.04, MOST_OF_LEAD = 0.25;

/* Candidates with their jackknives. */
typedef struct round_of_trials {
    bl_candidate candidates[BL_AXES_MAX];
    bl_jackknife figures[BL_AXES_MAX];
    size_t axes[BL_AXES_MAX]; /* that each puts back */
    size_t count;
} round_of_trials;

typedef struct ablator {
    bl_replayer *replayer;
    bl_candidate winner;
    bl_jackknife of_winner, of_kept;
    double allowed; /* loss beyond the winner's */
} ablator;

static bl_gain gain_over(const ablator *self, const bl_jackknife *before, const bl_jackknife *after)
{
    return bl_gain_of(before, after, self->replayer->goal->objective.is_upper);
}

static bool will_do(const ablator *self, const round_of_trials *trials, size_t i)
{
    const bl_candidate *trial = &trials->candidates[i];
    double lost = trial->loss - self->winner.loss;
    bool is_tiny = bl_is_negligible(&self->replayer->goal->objective, trial->objective,
                                    self->winner.objective),
         is_noise = gain_over(self, &self->of_winner, &trials->figures[i]).high >= 0;
    return trial->excess == 0 && (lost <= 0 || (lost <= self->allowed && (is_tiny || is_noise)));
}

static void add_trial(round_of_trials *trials, bl_tuning_point point, size_t axis)
{
    point.at[axis] = BL_AS_NOW;
    trials->axes[trials->count] = axis;
    trials->candidates[trials->count++] = (bl_candidate){.point = point};
}

static bool replay(const ablator *self, round_of_trials *trials, bl_error *error)
{
    return bl_replay_by_blocks(self->replayer, trials->candidates, trials->count, trials->figures,
                               error);
}

/* Lists trials that put back one, two, three... of the changes that can each be spared, beginning
 * with those that are missed least. */
static void line_up(const ablator *self, const round_of_trials *singles, bl_tuning_point point,
                    round_of_trials *together)
{
    bool is_taken[BL_AXES_MAX] = {0};
    for (;;) {
        size_t next = singles->count;
        for (size_t i = 0; i < singles->count; i++)
            if (!is_taken[i] && will_do(self, singles, i) &&
                (next == singles->count ||
                 singles->candidates[i].loss < singles->candidates[next].loss))
                next = i;
        if (next == singles->count)
            return;
        is_taken[next] = true;
        add_trial(together, point, singles->axes[next]);
        point.at[singles->axes[next]] = BL_AS_NOW;
    }
}

static void judge_effects(const ablator *self, const round_of_trials *singles,
                          bl_ablation *ablation)
{
    for (size_t a = 0; a < BL_AXES_MAX; a++)
        ablation->effects[a] = (bl_effect){
            self->winner.point.at[a] == BL_AS_NOW ? BL_UNCHANGED : BL_PUT_BACK, (double)NAN};
    for (size_t i = 0; i < singles->count; i++) {
        const bl_candidate *without = &singles->candidates[i];
        bool is_clear = gain_over(self, &singles->figures[i], &self->of_kept).low > 0;
        ablation->effects[singles->axes[i]] = (bl_effect){without->excess > 0 ? BL_NEEDED
                                                          : is_clear          ? BL_MATTERED
                                                                              : BL_UNCLEAR,
                                                          without->whole};
    }
}

bool bl_ablate(bl_ablation *ablation, bl_replayer *replayer, const bl_candidate *present,
               const bl_candidate *winner, bl_error *error)
{
    ablator self = {replayer, *winner, .allowed = MOST_OF_OBJECTIVE * fabs(winner->objective)};
    if (present->excess == 0)
        self.allowed = fmin(self.allowed, MOST_OF_LEAD * (present->loss - winner->loss));
    if (!bl_replay_by_blocks(replayer, &self.winner, 1, &self.of_winner, error))
        return false;
    ablation->kept = *winner;
    self.of_kept = self.of_winner;
    for (;;) {
        round_of_trials singles = {0}, together = {0};
        for (size_t a = 0; a < BL_AXES_MAX; a++)
            if (ablation->kept.point.at[a] != BL_AS_NOW)
                add_trial(&singles, ablation->kept.point, a);
        if (!replay(&self, &singles, error))
            return false;
        line_up(&self, &singles, ablation->kept.point, &together);
        if (together.count == 0) {
            judge_effects(&self, &singles, ablation);
            return true;
        }
        if (!replay(&self, &together, error))
            return false;
        size_t most = together.count - 1; /* The first will do, being one of the singles. */
        while (most > 0 && !will_do(&self, &together, most))
            most--;
        ablation->kept = together.candidates[most];
        self.of_kept = together.figures[most];
    }
}
