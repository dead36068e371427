#include "sim/engine/submission.h"

#include "sim/engine/endings.h"
#include "sim/engine/lifecycle.h"
#include "sim/engine/queuing.h"

/* Every member is named, as clearing the rest would cost more than all else here. */
static void describe(const bl_view *engine, uint32_t index, bl_live_job *spare)
{
    const bl_job *job = &engine->setup.jobs[index];
    bl_request *request = &spare->request;
    *request = (bl_request){
        .size = sizeof *request,
        .shape = {.cores = job->cores, .gpus = 0, .nodes = 0, .kind = 0, .memory = 0},
        .planned = job->limit,
        .limit = job->limit,
        .submit = job->submit,
        .arrival =
            engine->now == engine->setup.begin ? BL_MIN(job->eligible, engine->now) : engine->now,
        .start = BL_NEVER,
        .order = engine->next_order,
        .index = index,
        .priority = engine->setup.queues[job->queue].priority,
        .user = job->user,
        .account = job->account,
        .queue = job->queue,
        .handle = spare,
        .limit_class = 0,
    };
    if (engine->setup.feedback) {
        const bl_outcome *outcome = &engine->schedule.outcomes[index];
        request->submit = outcome->fate == BL_UNDECIDED ? engine->now : outcome->arrival;
    }
}

/* A pool knows nothing but cores and machine-wide resources. */
static bool complete_shape(bl_view *engine, const bl_job *job, bl_shape *shape)
{
    const bl_machine *machine = engine->setup.machine;
    if (!bl_machine_is_pool(machine)) {
        *shape = bl_job_shape(engine->setup.names, job);
        shape->nodes = bl_named_nodes(&engine->schedule, job);
    } else if (machine->extras.count == 0) {
        return true;
    }
    return bl_engine_classify(engine, job, job->queue, NULL, shape);
}

/* Why the job can never run; BL_NO_OBSTACLE if it can. */
static bl_obstacle find_refusal(bl_view *engine, const bl_request *request, bool is_over_limit)
{
    const bl_job *job = &engine->setup.jobs[request->index];
    if (!bl_job_is_within_limits(&engine->setup, job))
        return BL_OVER_QUEUE_LIMITS;
    if (!engine->plan->type->can_hold(engine->plan, request))
        return BL_NEVER_FITS;
    if (job->flags & BL_JOB_UNDER_WAY)
        return BL_NO_OBSTACLE;
    return is_over_limit                            ? BL_OVER_LIMIT
           : bl_engine_is_over_cap(engine, request) ? BL_OVER_POWER_CAP
                                                    : BL_NO_OBSTACLE;
}

/* For a job that leaves without ever joining the queue. */
static bool turn_away(bl_view *engine, uint32_t index, bl_fate fate, bl_obstacle obstacle)
{
    bl_outcome *outcome = &engine->schedule.outcomes[index];
    outcome->fate = fate;
    outcome->obstacle = obstacle;
    if (fate == BL_CANCELLED)
        outcome->start = outcome->end = engine->now;
    engine->done++;
    return bl_arrivals_notify(&engine->arrivals, index, BL_ITS_END, engine->now, &engine->error);
}

/* An admitted job comes up again when its embargo is over, or sooner if it is cancelled. */
static bool serve_embargo(bl_view *engine, bl_live_job *spare)
{
    bl_request *request = &spare->request;
    uint32_t index = request->index;
    bl_outcome *outcome = &engine->schedule.outcomes[index];
    if (engine->setup.feedback)
        request->submit = outcome->arrival;
    request->arrival = outcome->arrival + bl_embargo_of(&engine->setup, index);
    bl_time patience_ends = bl_engine_patience_ends(engine, request);
    if (outcome->obstacle == BL_EMBARGOED && patience_ends <= engine->now) {
        const bl_admission *admission = engine->setup.admission;
        if (admission)
            admission->settle(engine->admission, &engine->setup.jobs[index], &(bl_ending){0},
                              engine->now);
        return turn_away(engine, index, BL_CANCELLED, BL_NO_OBSTACLE);
    }
    bool is_over = request->arrival <= engine->now;
    outcome->obstacle = is_over ? BL_NO_OBSTACLE : BL_EMBARGOED;
    return is_over ? bl_engine_enqueue(engine, spare)
                   : bl_arrivals_defer(&engine->arrivals, index,
                                       BL_MIN(request->arrival, patience_ends), &engine->error);
}

bl_live_job *bl_engine_prepare(bl_view *engine, uint32_t index, bool *is_over_limit)
{
    bl_live_job *spare = bl_live_spare(&engine->live, &engine->error);
    if (!spare)
        return NULL;
    describe(engine, index, spare);
    bl_request *request = &spare->request;
    *is_over_limit = false;
    bool ok = complete_shape(engine, &engine->setup.jobs[index], &request->shape) &&
              (engine->schedule.limits.count == 0 ||
               bl_limiter_classify(&engine->limiter, index, &request->limit_class, is_over_limit,
                                   &engine->error));
    return ok ? spare : NULL;
}

bool bl_engine_submit(bl_view *engine, uint32_t index)
{
    const bl_setup *setup = &engine->setup;
    const bl_job *job = &setup->jobs[index];
    if (setup->opting)
        bl_endings_take_choice(engine, index);
    bool is_over_limit;
    bl_live_job *spare = bl_engine_prepare(engine, index, &is_over_limit);
    if (!spare)
        return false;
    bl_request *request = &spare->request;
    bl_outcome *outcome = &engine->schedule.outcomes[index];
    if (outcome->fate != BL_UNDECIDED)
        return bl_engine_enqueue(engine, spare); /* it was interrupted */
    if (outcome->obstacle == BL_EMBARGOED)
        return serve_embargo(engine, spare);

    __builtin_prefetch(&engine->schedule.outcomes[BL_MIN(index + 4, setup->job_count)], 1);
    outcome->arrival = request->arrival;
    if (setup->feedback &&
        !bl_arrivals_notify(&engine->arrivals, index, BL_ITS_ARRIVAL, engine->now, &engine->error))
        return false;
    bl_obstacle refusal = find_refusal(engine, request, is_over_limit);
    if (refusal)
        return turn_away(engine, index, BL_REJECTED, refusal);
    bl_time patience_ends = bl_engine_patience_ends(engine, request);
    if (patience_ends <= engine->now && !(job->flags & BL_JOB_UNDER_WAY))
        return turn_away(engine, index, BL_CANCELLED, BL_NO_OBSTACLE);
    bl_time admitted = setup->admission
                           ? setup->admission->admit(engine->admission, job, engine->now)
                           : engine->now;
    if (admitted <= engine->now)
        return setup->embargoes ? serve_embargo(engine, spare) : bl_engine_enqueue(engine, spare);
    if (admitted == BL_NEVER)
        return turn_away(engine, index, BL_REJECTED, BL_NOT_ADMITTED);
    return bl_arrivals_defer(
        &engine->arrivals, index,
        patience_ends > engine->now ? BL_MIN(admitted, patience_ends) : admitted, &engine->error);
}
