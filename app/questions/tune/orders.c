#include "app/questions/tune/orders.h"

#include <math.h>

static void add_order(bl_orders *self, bl_label policy)
{
    self->policies[self->count] = policy;
    self->candidates[self->count] =
        (bl_candidate){bl_present_point(), .policy = self->policies[self->count].text};
    self->count++;
}

/* In seconds; infinite if there is none. */
static double bound_on_waits(const bl_goal *goal)
{
    double bound = (double)INFINITY;
    for (const bl_target *each = goal->targets; each < goal->targets + goal->target_count; each++)
        if (each->entry->id == BL_METRIC_WAIT_MAX && each->is_upper)
            bound = fmin(bound, each->limit);
    return bound;
}

/* Orders by score starve some jobs. To be fair to them under a bound on the longest wait, they are
 * also tried with old jobs going first, from two ages well within it. */
bool bl_try_orders(bl_orders *self, bl_replayer *replayer, bl_error *error)
{
    static const char *const scored[] = {"saf", "wfp3", "unicef", "f1", "lifo"};
    double bound = bound_on_waits(replayer->goal), unit = bound >= 12 * 3600 ? 3600 : 60;
    self->count = 0;
    add_order(self, bl_labelf("easy"));
    add_order(self, bl_labelf("sjbf"));
    for (size_t i = 0; i < BL_COUNT(scored); i++) {
        add_order(self, bl_labelf("%s", scored[i]));
        for (int part = 2; isfinite(bound) && part <= 4; part *= 2) {
            bl_time age = llround(ceil(bound / part / unit) * unit) * BL_SECOND;
            add_order(self, bl_labelf("%s:max-wait=%.20s", scored[i], bl_exact_duration(age).text));
        }
    }
    bool ok = bl_replay_candidates(replayer, self->candidates, self->count, NULL, error);
    bl_sort(self->candidates, self->count, sizeof *self->candidates, bl_better_first);
    return ok;
}
