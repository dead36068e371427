/* The policies that keep the queue in arrival order. */
#include "policies/backfill/backfill.h"

static void *create_fcfs(const void *config, bl_view *view, bl_error *error)
{
    (void)config;
    return bl_backfill_create(bl_indexed_queue(view, false, error), BL_BACKFILL_NONE, error);
}

const bl_policy bl_policy_fcfs = {
    .component = {.name = "fcfs", .summary = "First come, first served, with no backfilling"},
    .guarantee = BL_GUARANTEES_OLDEST,
    BL_BACKFILL_POLICY(create_fcfs),
};

static void *create_easy(const void *config, bl_view *view, bl_error *error)
{
    (void)config;
    return bl_backfill_create(bl_indexed_queue(view, false, error), BL_BACKFILL_IN_ORDER, error);
}

const bl_policy bl_policy_easy = {
    .component = {.name = "easy",
                  .summary =
                      "EASY backfilling: jobs may jump ahead if they do not delay the oldest"},
    .guarantee = BL_GUARANTEES_OLDEST,
    BL_BACKFILL_POLICY(create_easy),
};

static void *create_sjbf(const void *config, bl_view *view, bl_error *error)
{
    (void)config;
    return bl_backfill_create(bl_indexed_queue(view, false, error), BL_BACKFILL_SHORTEST_FIRST,
                              error);
}

const bl_policy bl_policy_sjbf = {
    .component = {.name = "sjbf", .summary = "EASY, backfilling the shortest jobs first"},
    .guarantee = BL_GUARANTEES_OLDEST,
    BL_BACKFILL_POLICY(create_sjbf),
};
