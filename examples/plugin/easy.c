/* EASY backfilling as a plug-in, with a parameter. To race it against the built-in one:
 *
 *     cc -O2 -shared -fPIC $(pkg-config --cflags batchlab) easy.c -o easy.so
 *     batchlab compare --policy easy --policy plugin:path=easy.so,depth=1
 */
#include <batchlab.h>

enum {
    DEPTH_MAX = 64
};

typedef struct config {
    int64_t depth;
} config;

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    (void)error;
    bl_plan *plan = bl_view_plan(view);
    const bl_request *blocked[DEPTH_MAX];
    bl_slot slots[DEPTH_MAX];
    int64_t count = 0;
    int32_t free_cores = bl_plan_free_cores(plan);
    for (const bl_request *job = bl_view_waiting(view), *next; job && free_cores > 0; job = next) {
        next = bl_view_next(job);
        if (job->shape.cores <= free_cores && bl_view_try_start(view, job)) {
            free_cores = bl_plan_free_cores(plan);
        } else if (count < ((const config *)state)->depth && !bl_view_holder(view, job)) {
            blocked[count] = job;
            bl_plan_reserve(plan, job, BL_NEVER, &slots[count++]);
        }
    }
    while (count-- > 0)
        bl_plan_release(plan, blocked[count], &slots[count]);
    return true;
}

static const bl_param params[] = {
    {BL_PARAM(config, depth, "depth", INTEGER, "1", "blocked jobs that get a reservation"),
     .min = 1, .max = DEPTH_MAX},
    {0},
};

static const bl_policy easy = {
    .component = {.name = "my-easy", .params = params, .config_size = sizeof(config)},
    .schedule = schedule,
};

BL_PLUGIN(easy);
