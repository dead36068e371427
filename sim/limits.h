/* Limits on what may run at once, as a run is given them. bl_limit is in batchlab/site.h. */
#ifndef BL_SIM_LIMITS_H
#define BL_SIM_LIMITS_H

#include "sim/demands.h"

/* Each caps one resource, so `--limit per=user,jobs=8,cores=256` makes two. An extra on nodes
 * cannot be limited, since how much of it a job holds depends on where it is placed. */
typedef BL_VEC(bl_limit) bl_limits;

static inline bool bl_limit_spans(const bl_limit *limit, bl_time submit)
{
    return submit >= limit->from && submit < limit->until;
}

/* What the job adds to the limit's total while it runs; 0 if the limit does not cover it. `logged`
 * is as in bl_setup. */
static inline int64_t bl_limit_weight(const bl_limit *limit, const bl_job_names *names,
                                      const bl_demands *demands, const bl_job *logged,
                                      const bl_job *job)
{
    if ((limit->queue != BL_ANY_QUEUE && limit->queue != job->queue) ||
        (limit->user && limit->user != job->user) ||
        (limit->spares_unnamed && !(limit->per == BL_PER_ACCOUNT ? job->account : job->user)) ||
        (limit->is_dated &&
         !bl_limit_spans(limit, (logged ? &logged[job->origin] : job)->submit)) ||
        (limit->per == BL_PER_ARRAY && !job->array) ||
        (limit->per == BL_PER_THROTTLE && limit->most != bl_throttle_of(names, job->array)))
        return 0;
    return limit->resource == BL_JOB_COUNT ? 1 : bl_job_amount(demands, job, limit->resource);
}

#endif
