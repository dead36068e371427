#include "policies/backfill/backfill.h"

typedef struct prio_config {
    int backfill;
} prio_config;

static void *create(const void *config, bl_view *view, bl_error *error)
{
    bl_backfill backfill = (bl_backfill)((const prio_config *)config)->backfill;
    return bl_backfill_create(bl_indexed_queue(view, true, error), backfill, error);
}

static const bl_param params[] = {
    BL_BACKFILL_PARAM(prio_config, backfill),
    {0},
};

const bl_policy bl_policy_prio = {
    .component =
        {
            .name = "prio",
            .summary = "EASY over a queue ordered by queue priority, then by arrival",
            .params = params,
            .config_size = sizeof(prio_config),
        },
    BL_BACKFILL_POLICY(create),
};
