/* Tries each job out of turn in branches that EASY plays out. To race it against EASY itself:
 *
 *     cc -O2 -shared -fPIC $(pkg-config --cflags batchlab) look_ahead.c -o look_ahead.so -lm
 *     batchlab compare --policy easy --policy plugin:path=look_ahead.so
 */
#include <batchlab.h>
#include <math.h>

/* The sum of the bounded slowdowns if `first`, which may be NULL, starts now, and EASY decides all
 * else. NaN with an error. */
static double cost(bl_view *view, const bl_request *first, bl_error *error)
{
    batchlab_branch *branch = batchlab_branch_open(view, BATCHLAB_AS_REQUESTED, error);
    if (branch && first)
        bl_view_start(batchlab_branch_view(branch), batchlab_branch_request(branch, first));
    double sum = branch && batchlab_branch_play(branch, "easy", error) ? 0 : (double)NAN;
    const batchlab_forecast *job;
    for (size_t i = 0; !isnan(sum) && (job = batchlab_branch_job(branch, i)); i++)
        sum += fmax(1, bl_seconds(job->end - job->arrival) /
                           fmax(bl_seconds(job->end - job->start), 10));
    batchlab_branch_free(branch);
    return sum;
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    (void)state;
    for (const bl_request *job = bl_view_waiting(view), *next; job; job = next) {
        next = bl_view_next(job);
        if (bl_plan_earliest(bl_view_plan(view), job, bl_view_now(view)) == BL_NEVER)
            continue;
        double in_turn = cost(view, NULL, error);
        double at_once = isnan(in_turn) ? in_turn : cost(view, job, error);
        if (isnan(at_once))
            return false;
        if (at_once < in_turn)
            bl_view_start(view, job);
    }

    const bl_request *head = NULL; /* the rest is EASY */
    bl_slot slot;
    for (const bl_request *job = bl_view_waiting(view), *next; job; job = next) {
        next = bl_view_next(job);
        if (!bl_view_try_start(view, job) && !head && !bl_view_holder(view, job))
            bl_plan_reserve(bl_view_plan(view), head = job, BL_NEVER, &slot);
    }
    if (head)
        bl_plan_release(bl_view_plan(view), head, &slot);
    return true;
}

static const bl_policy look_ahead = {.component = {.name = "look-ahead"}, .schedule = schedule};

BL_PLUGIN(look_ahead);
