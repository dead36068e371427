/* No job gains work that it has not done, or loses what a checkpoint held. This shares none of the
 * arithmetic of sim/checkpoints.h. */
#include <math.h>

#include "base/units.h"
#include "sim/check/rules.h"

static const double ROUNDING = 0.02; /* of work, in milliseconds */

/* Whether a job that was interrupted at `reached` should begin its next attempt at `from`. */
static bool restarts_rightly(const bl_checkpoints *rule, double reached, double from)
{
    if (!rule->every)
        return from == 0;
    double period = (double)(rule->every + rule->cost), restart = (double)rule->restart;
    if (from == 0) /* It has no checkpoint that is worth reading. */
        return reached < (floor(restart / period) + 1) * period + ROUNDING;
    double checkpoint = from + restart;
    return fmod(checkpoint, period) == 0 && reached < checkpoint + period + ROUNDING;
}

/* `furthest` is how far any of the job's earlier stints got. */
static bool check_stint(const bl_setup *setup, const bl_stint *stint, const bl_stint *before,
                        double furthest, bl_error *error)
{
    double length = (double)(stint->end - stint->start);
    if (length > 0 && stint->work > length + ROUNDING)
        return bl_fail(error, "it does more work from %s s than it has time for",
                       bl_exact_seconds(stint->start).text);
    bool is_right =
        !before ? stint->from == 0
        : before->fate == BL_SUSPENDED
            ? fabs(stint->from - before->from - before->work) < ROUNDING
            : restarts_rightly(&setup->checkpoints, furthest, stint->from) &&
                  (stint->from == 0 ||
                   stint->from + (double)setup->checkpoints.restart < furthest + ROUNDING);
    return is_right || bl_fail(error, "it goes on at %s s with other work than it had kept",
                               bl_exact_seconds(stint->start).text);
}

bool bl_check_progress(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    if (!schedule->setbacks)
        return true;
    double *furthest = bl_alloc(schedule->count, sizeof *furthest, error);
    bool ok = furthest != NULL;
    size_t count = bl_schedule_stint_count(schedule);
    /* Interrupted stints are in order of time, and each job's last comes after them. */
    for (size_t n = 0; ok && n < count; n++) {
        bl_stint stint = bl_schedule_stint(schedule, (schedule->count + n) % count);
        bl_stint before = bl_schedule_stint(schedule, stint.previous);
        ok = check_stint(setup, &stint, stint.previous ? &before : NULL, furthest[stint.job],
                         error) ||
             bl_check_blame(setup, stint.job, error);
        furthest[stint.job] = fmax(furthest[stint.job], stint.from + stint.work);
    }
    free(furthest);
    return ok;
}
