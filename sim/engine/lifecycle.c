/* A job's way through a run: it arrives, waits, starts, may outlive its plan, and ends. */
#include "sim/engine/state.h"

enum {
    JOBS_PER_BLOCK = 256
};

static void list_append(bl_live_list *list, bl_live_job *job)
{
    job->previous = list->last;
    job->next = NULL;
    *(list->last ? &list->last->next : &list->first) = job;
    list->last = job;
    list->count++;
}

static void list_remove(bl_live_list *list, bl_live_job *job)
{
    *(job->previous ? &job->previous->next : &list->first) = job->next;
    *(job->next ? &job->next->previous : &list->last) = job->previous;
    list->count--;
}

static void retire(bl_view *engine, bl_live_job *job)
{
    free(job->curve);
    job->curve = NULL;
    job->stage = BL_UNUSED;
    job->next = engine->unused;
    engine->unused = job;
}

static bl_live_job *new_live_job(bl_view *engine)
{
    if (!engine->unused) {
        bl_live_job *block = bl_alloc(JOBS_PER_BLOCK, sizeof *block, &engine->error);
        if (!block || !bl_vec_push(&engine->blocks, block, &engine->error)) {
            free(block);
            return NULL;
        }
        for (size_t i = JOBS_PER_BLOCK; i-- > 0;)
            retire(engine, &block[i]);
    }
    bl_live_job *job = engine->unused;
    engine->unused = job->next;
    return job;
}

void bl_engine_free_jobs(bl_view *engine)
{
    for (size_t b = 0; b < engine->blocks.count; b++) {
        for (size_t i = 0; i < JOBS_PER_BLOCK; i++) {
            free(engine->blocks.items[b][i].curve);
            free(engine->blocks.items[b][i].harms.items);
        }
        free(engine->blocks.items[b]);
    }
    free(engine->blocks.items);
}

/* NULL if there is nothing to learn: jobs of unknown users have nothing in common. */
static void *predictor_memory(const bl_view *engine, const bl_request *job)
{
    if (!engine->predictor || !job->user)
        return NULL;
    return engine->predictor_memory + job->user * engine->predictor->memory_size;
}

/* Every member is named, as clearing the rest would cost more than all else here. */
static bl_request describe(const bl_view *engine, uint32_t index)
{
    const bl_job *job = &engine->setup.jobs[index];
    bl_request request = {
        .size = sizeof request,
        .shape = {.cores = job->cores, .gpus = 0, .nodes = 0, .kind = 0, .memory = 0},
        .planned = job->limit,
        .limit = job->limit,
        .submit = job->submit,
        .arrival = engine->now == engine->setup.begin ? job->eligible : engine->now,
        .start = BL_NEVER,
        .order = engine->next_order,
        .index = index,
        .priority = engine->setup.queues[job->queue].priority,
        .user = job->user,
        .account = job->account,
        .queue = job->queue,
        .handle = NULL,
    };
    if (engine->setup.feedback) {
        const bl_outcome *outcome = &engine->schedule.outcomes[index];
        request.submit = outcome->fate == BL_UNDECIDED ? engine->now : outcome->arrival;
    }
    const void *memory = predictor_memory(engine, &request);
    if (memory) {
        bl_time guess =
            engine->predictor->predict(engine->setup.predictor->config, memory, &request);
        request.planned = BL_MAX(1, BL_MIN(guess, job->limit));
    }
    return request;
}

static bool enqueue(bl_view *engine, const bl_request *request)
{
    bl_live_job *job = new_live_job(engine);
    if (!job)
        return false;
    job->request = *request;
    job->request.handle = job;
    job->stage = BL_WAITING;
    job->overruns = 0;
    engine->next_order++;
    list_append(&engine->waiting, job);
    bool is_under_way = engine->now == engine->setup.begin &&
                        engine->setup.jobs[request->index].flags & BL_JOB_UNDER_WAY;
    if (is_under_way && bl_plan_reserve(engine->plan, request, engine->now, &job->slot))
        return bl_engine_start(engine, job);
    return !engine->policy->arrive ||
           engine->policy->arrive(engine->policy_state, engine, &job->request, &engine->error);
}

/* A pool knows nothing but cores. */
static bool complete_shape(bl_view *engine, const bl_job *job, bl_shape *shape)
{
    if (bl_machine_is_pool(engine->setup.machine))
        return true;
    *shape = (bl_shape){
        .cores = job->cores, .gpus = job->gpus, .nodes = job->nodes, .memory = job->memory};
    return bl_kinds_classify(&engine->kinds, job, &shape->kind, &engine->error);
}

bool bl_engine_submit(bl_view *engine, uint32_t index)
{
    const bl_setup *setup = &engine->setup;
    const bl_job *job = &setup->jobs[index];
    bl_request request = describe(engine, index);
    if (!complete_shape(engine, job, &request.shape))
        return false;
    bl_outcome *outcome = &engine->schedule.outcomes[index];
    if (outcome->fate != BL_UNDECIDED)
        return enqueue(engine, &request); /* it was interrupted */
    bl_obstacle refusal = !bl_job_is_within_limits(setup, job) ? BL_OVER_QUEUE_LIMITS
                          : !engine->plan->type->can_hold(engine->plan, &request) ? BL_NEVER_FITS
                                                                                  : BL_NO_OBSTACLE;
    bl_time admitted = refusal ? BL_NEVER
                       : setup->admission
                           ? setup->admission->admit(engine->arrivals.admission, job, engine->now)
                           : engine->now;
    outcome->arrival = request.arrival;
    if (setup->feedback && !bl_arrivals_follow(engine, index))
        return false;
    if (admitted <= engine->now)
        return enqueue(engine, &request);
    if (admitted != BL_NEVER)
        return bl_arrivals_defer(engine, index, admitted);
    outcome->fate = BL_REJECTED;
    outcome->obstacle = refusal ? refusal : BL_NOT_ADMITTED;
    engine->done++;
    return bl_arrivals_release(engine, index);
}

/* An end that has moved later stays in the heap as it is, and is put right when it comes up. */
bool bl_engine_expect(bl_view *engine, bl_live_job *job)
{
    bl_time next = bl_live_next_event(job);
    if (next >= job->expected)
        return true;
    job->expected = next;
    return bl_heap_push(&engine->ends, (bl_heap_entry){next, job->request.order, job},
                        &engine->error);
}

static bool record_placement(bl_view *engine, const bl_live_job *job)
{
    bl_schedule *schedule = &engine->schedule;
    if (!schedule->placements)
        return true;
    const bl_allotments *allotments = engine->plan->type->allotments(engine->plan, &job->slot);
    size_t first = schedule->allotments.count;
    if (first + allotments->count > UINT32_MAX)
        return bl_fail(&engine->error,
                       "the jobs use more than 2^32 nodes in all; use a shorter log");
    if (!bl_vec_reserve(&schedule->allotments, first + allotments->count, &engine->error))
        return false;
    for (size_t i = 0; i < allotments->count; i++)
        schedule->allotments.items[schedule->allotments.count++] = allotments->items[i];
    schedule->placements[job->request.index] =
        (bl_placed){(uint32_t)first, (uint32_t)allotments->count};
    return true;
}

bool bl_engine_start(bl_view *engine, bl_live_job *job)
{
    list_remove(&engine->waiting, job);
    list_append(&engine->running, job);
    engine->busy_cores += job->request.shape.cores;
    job->stage = BL_RUNNING;
    job->request.start = job->work_at = engine->now;
    job->due = bl_job_runtime(&engine->setup.jobs[job->request.index], engine->setup.grace);
    job->planned_work = job->request.planned;
    job->work = 0;
    job->slowdown = 1;
    job->end = engine->now + job->due;
    job->expected = BL_NEVER;
    return record_placement(engine, job) && (!engine->rates || bl_rates_join(engine, job)) &&
           bl_engine_expect(engine, job);
}

/* Tsafrir, Etsion and Feitelson's correction of a guess that a job has outlived. */
static void correct_guess(bl_live_job *job)
{
    static const bl_time minutes[] = {1, 5, 15, 30, 60, 120, 300, 600, 1200, 3000, 6000};
    if (job->planned_work < job->request.limit) {
        job->planned_work = job->request.limit;
    } else {
        job->planned_work += minutes[job->overruns] * BL_MINUTE;
        job->overruns += job->overruns + 1 < BL_COUNT(minutes);
    }
}

bool bl_engine_extend(bl_view *engine, bl_live_job *job)
{
    bl_request *request = &job->request;
    bool stretches = engine->rates && engine->setup.interference->stretches_limits;
    double done = stretches ? bl_live_work(job, engine->now) : (double)request->planned;
    while (done >= (double)job->planned_work)
        correct_guess(job);
    request->planned =
        stretches ? request->planned + bl_live_time_for(job, (double)job->planned_work - done)
                  : job->planned_work;
    engine->plan->type->move_end(engine->plan, request, &job->slot,
                                 request->start + request->planned);
    engine->schedule.disturbances++;
    return bl_engine_expect(engine, job);
}

/* Takes a job off the machine and records its stint as its outcome. */
static bool stop(bl_view *engine, bl_live_job *job, bl_fate fate)
{
    const bl_request *request = &job->request;
    bl_outcome *outcome = &engine->schedule.outcomes[request->index];
    outcome->start = request->start;
    outcome->end = engine->now;
    outcome->fate = fate;
    if (engine->rates) {
        double work = bl_live_work(job, engine->now);
        engine->schedule.work[request->index] =
            work > (double)job->due - 0.01 ? (double)job->due : work;
        bl_rates_leave(engine, job);
    }
    bl_plan_release(engine->plan, request, &job->slot);
    list_remove(&engine->running, job);
    engine->busy_cores -= request->shape.cores;
    bool completed = fate == BL_FINISHED || fate == BL_TIMED_OUT;
    bool ok = !engine->policy->end ||
              engine->policy->end(engine->policy_state, engine, request, completed, &engine->error);
    retire(engine, job);
    return ok;
}

static bool end_for_good(bl_view *engine, uint32_t index)
{
    const bl_admission *admission = engine->setup.admission;
    if (admission) {
        bl_stint stint = bl_schedule_stint(&engine->schedule, index);
        bl_time lost = engine->schedule.setbacks ? engine->schedule.setbacks[index].lost : 0;
        admission->settle(engine->arrivals.admission, &engine->setup.jobs[index],
                          (int32_t)stint.allotments.count, stint.end - stint.start + lost,
                          engine->now);
    }
    engine->done++;
    return bl_arrivals_release(engine, index);
}

bool bl_engine_finish(bl_view *engine, bl_live_job *job)
{
    uint32_t index = job->request.index;
    void *memory = predictor_memory(engine, &job->request);
    if (memory)
        engine->predictor->learn(engine->setup.predictor->config, memory, &job->request,
                                 engine->now - job->request.start);
    bool cut_short = job->due < engine->setup.jobs[index].runtime ||
                     (engine->rates && bl_live_work(job, engine->now) <= (double)job->due - 0.01);
    return stop(engine, job, cut_short ? BL_TIMED_OUT : BL_FINISHED) && end_for_good(engine, index);
}

bool bl_engine_interrupt(bl_view *engine, bl_live_job *job, bl_fate cause)
{
    bl_schedule *schedule = &engine->schedule;
    uint32_t index = job->request.index;
    if (!schedule->setbacks &&
        !(schedule->setbacks = bl_alloc(schedule->count, sizeof(bl_setback), &engine->error)))
        return false;
    if (!stop(engine, job, cause))
        return false;
    bl_setback *setback = &schedule->setbacks[index];
    if (cause == BL_FAILED && ++setback->failures > engine->setup.failures.retries)
        return end_for_good(engine, index);
    bl_stint stint = bl_schedule_stint(schedule, index);
    setback->lost += stint.end - stint.start;
    return bl_vec_push(&schedule->interrupted, stint, &engine->error) &&
           bl_arrivals_defer(engine, index, engine->now);
}
