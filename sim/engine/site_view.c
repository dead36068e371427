#include "sim/site_view.h"

#include <ctype.h>

#include "sim/engine/starting.h"
#include "sim/engine/stopping.h"

bl_surroundings bl_view_surroundings(const bl_view *view)
{
    const bl_setup *setup = &view->setup;
    return (bl_surroundings){
        setup->machine, setup->queues,   setup->names, setup->accounts, view->failures.down_until,
        view->sleep,    setup->power_cap};
}

static uint64_t read_number(const char **text)
{
    uint64_t number = 0;
    for (; isdigit((unsigned char)**text); ++*text)
        number = 10 * number + (uint64_t)(**text - '0');
    return number;
}

bl_submission bl_view_submission(const bl_view *view, const bl_request *request)
{
    const bl_setup *setup = &view->setup;
    const bl_job *job = &setup->jobs[request->index];
    bl_job asked = bl_job_as_asked(setup->names, job);
    bl_submission submission = {
        .wishes = bl_job_wishes(setup->names, job),
        .asked = bl_job_resources(&asked),
        .nodes = bl_named_nodes(&view->schedule, job),
        .extras = bl_demands_of(setup->demands, job),
        .qos = job->qos,
        .array = job->array,
        .is_requeued = view->schedule.outcomes[request->index].fate != BL_UNDECIDED,
    };
    submission.is_timed = submission.is_requeued ||
                          (job->eligible > job->submit && request->arrival == job->eligible);
    const char *id = bl_names_text(&setup->names->ids, job->id);
    submission.id = read_number(&id);
    id += *id == '_';
    submission.task = read_number(&id);
    return submission;
}

bl_time bl_view_time_asked(const bl_view *view, const bl_request *job)
{
    return bl_work_by(&view->setup.checkpoints, job->limit);
}

void bl_view_choose_nodes(bl_view *view, bool ignores_node_counts)
{
    BL_ASSERT(view->is_creating);
    view->kinds.all_select = view->schedule.has_free_layouts = true;
    view->schedule.ignores_node_counts = ignores_node_counts;
    if (view->setup.demands && view->setup.demands->if_any_will_do)
        view->schedule.demands = view->setup.demands = view->setup.demands->if_any_will_do;
}

void bl_view_oversubscribe(bl_view *view)
{
    BL_ASSERT(view->is_creating);
    view->kinds.oversubscribes = view->schedule.oversubscribes = true;
}

void bl_view_set_end_lag(bl_view *view, bl_time lag)
{
    BL_ASSERT(view->is_creating);
    view->hears_ends_late = true;
    view->end_lag = lag;
}

bool bl_view_is_over(const bl_request *job)
{
    return bl_live_of(job)->is_over;
}

bl_time bl_view_stopped_at(const bl_view *view, const bl_request *job)
{
    return bl_view_is_over(job) ? view->schedule.outcomes[job->index].end : view->now;
}

void **bl_view_note(const bl_request *job)
{
    return &bl_live_of(job)->note;
}

bool bl_view_shape_in(bl_view *view, const bl_request *request, uint32_t queue, bl_shape *shape)
{
    *shape = request->shape;
    if (queue == request->queue)
        return true;
    const bl_job *job = &view->setup.jobs[request->index];
    bl_job moved = *job;
    moved.queue = queue;
    if (view->failed || !bl_job_is_within_limits(&view->setup, &moved))
        return false;
    if (bl_machine_is_pool(view->setup.machine))
        return true;
    bl_request there = *request;
    view->failed = !bl_engine_classify(view, job, queue, NULL, &there.shape);
    *shape = there.shape;
    return !view->failed && view->plan->type->can_hold(view->plan, &there) &&
           !bl_engine_is_over_cap(view, &there);
}

bool bl_view_aim_shape(bl_view *view, const bl_request *job, uint32_t queue,
                       const char *reservation, bl_shape *shape)
{
    view->failed = view->failed || !bl_engine_classify(view, &view->setup.jobs[job->index], queue,
                                                       reservation, shape);
    return !view->failed;
}

const bl_kind *bl_view_kind(const bl_view *view, uint32_t kind)
{
    return bl_engine_kind(view, kind);
}

bl_time bl_view_power_from(bl_view *view, const bl_shape *shape, bl_time duration, bl_time from)
{
    bl_power_plan *power = view->power;
    return power ? bl_headroom_earliest(&power->headroom, bl_rating_of(power, shape)->amount,
                                        duration, from, BL_NEVER)
                 : from;
}

void bl_view_book_power(bl_view *view, const bl_shape *shape, bl_time start, bl_time end, int sign)
{
    bl_headroom_add(&view->power->headroom, start, end,
                    -sign * bl_rating_of(view->power, shape)->amount);
}

void bl_view_count_power_of(bl_view *view, const bl_request *job, int sign)
{
    const bl_live_job *live = bl_live_of(job);
    if (live->stage == BL_RUNNING)
        bl_headroom_add(&view->power->headroom, live->slot.start, live->slot.end,
                        -sign * view->power->held.items[live->slot.placement].amount);
}

static bool record_queue(bl_view *view, const bl_request *job)
{
    bl_schedule *schedule = &view->schedule;
    if (!schedule->queues && job->queue != schedule->jobs[job->index].queue) {
        if (!(schedule->queues = bl_alloc(schedule->count, sizeof(bl_name), &view->error)))
            return false;
        for (size_t i = 0; i < schedule->count; i++)
            schedule->queues[i] = schedule->jobs[i].queue;
    }
    if (schedule->queues)
        schedule->queues[job->index] = job->queue;
    return true;
}

bool bl_view_try_start_in(bl_view *view, const bl_request *job, uint32_t queue,
                          const bl_shape *shape, const bl_parcels *parcels)
{
    bl_live_job *live = bl_live_of(job);
    BL_ASSERT(live && live->stage == BL_WAITING && view->in_pass);
    if (view->failed)
        return false;
    bl_request before = live->request;
    live->request.shape = *shape;
    live->request.queue = queue;
    live->request.priority = view->setup.queues[queue].priority;
    if (!bl_engine_try_start(view, live, parcels)) {
        live->request = before;
        return false;
    }
    view->failed = view->failed || !record_queue(view, &live->request);
    return true;
}

const bl_parcels *bl_view_parcels(const bl_view *view, const bl_request *job)
{
    return view->schedule.placements ? bl_plan_parcels(view->plan, &bl_live_of(job)->slot) : NULL;
}

void bl_view_stop(bl_view *view, const bl_request *job, bl_fate fate, bl_time requeue_at)
{
    bl_live_job *live = bl_live_of(job);
    BL_ASSERT(live && live->stage == BL_RUNNING && job->start < view->now && view->in_pass);
    view->failed = view->failed || !bl_engine_interrupt(view, live, fate, requeue_at);
}

void bl_view_refuse(bl_view *view, const bl_request *job, const char *reason)
{
    bl_live_job *live = bl_live_of(job);
    BL_ASSERT(live && live->stage == BL_WAITING && view->in_pass);
    view->failed = view->failed || !bl_engine_refuse(view, live, reason);
}

void bl_view_set_holder(bl_view *view, const char *(*holder)(void *state, const bl_request *job))
{
    view->policy_holder = holder;
}
