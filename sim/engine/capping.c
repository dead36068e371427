#include "sim/engine/capping.h"

/* The ranks of a cap's events. */
enum {
    ANNOUNCEMENT,
    CHANGE
};

static bool expect(bl_view *engine, uint64_t rank, bl_time time, bl_error *error)
{
    return time == BL_NEVER ||
           bl_events_add(&engine->events, (bl_event){time, BL_EVENT_CAP, rank, NULL}, error);
}

bool bl_capping_init(bl_view *engine, bl_plan *base, bl_error *error)
{
    const bl_power_cap *cap = engine->setup.power_cap;
    if (!cap)
        return true;
    if (!(engine->power = bl_alloc(1, sizeof *engine->power, error)))
        return false;
    engine->power->ratings.kinds = &engine->kinds;
    engine->power->disturbances = &engine->schedule.disturbances;
    bl_time origin = bl_engine_origin(engine);
    return bl_headroom_init(&engine->power->headroom, cap, base, error) &&
           (cap->notice == BL_NEVER || expect(engine, ANNOUNCEMENT, origin, error)) &&
           (engine->setup.is_branch ||
            expect(engine, CHANGE, bl_series_next_change(&cap->watts, origin), error));
}

void bl_capping_free(bl_view *engine)
{
    if (!engine->power)
        return;
    bl_ratings_free(&engine->power->ratings);
    bl_profile_free(&engine->power->headroom.free);
    free(engine->power->held.items);
    free(engine->power);
}

bool bl_capping_expect_change(bl_view *engine)
{
    return expect(engine, CHANGE,
                  bl_series_next_change(&engine->setup.power_cap->watts, engine->now),
                  &engine->error);
}

static bool announce(bl_view *engine)
{
    bl_headroom *headroom = &engine->power->headroom;
    engine->schedule.disturbances += engine->now > bl_engine_origin(engine);
    bl_headroom_learn(headroom);
    return headroom->entered == BL_NEVER ||
           expect(engine, ANNOUNCEMENT, headroom->entered - headroom->cap->notice, &engine->error);
}

/* A fall that was announced is in the plan already, and frees nothing. */
bool bl_capping_apply(bl_view *engine, const bl_event *event, bool *needs_pass)
{
    const bl_power_cap *cap = engine->setup.power_cap;
    bool matters = event->rank == ANNOUNCEMENT || bl_power_cap_headroom(cap, engine->now) >
                                                      bl_power_cap_headroom(cap, engine->now - 1);
    *needs_pass |= matters;
    engine->capacity_changed |= matters;
    return event->rank == ANNOUNCEMENT ? announce(engine) : bl_capping_expect_change(engine);
}

bl_time bl_capping_last_start(const bl_view *engine, const bl_live_job *job)
{
    int32_t rated = bl_rating_of(engine->power, &job->request.shape)->amount;
    return bl_power_cap_last_start(engine->setup.power_cap, BL_MAX(rated, job->least_power),
                                   job->request.planned);
}

bool bl_capping_watch(bl_view *engine, bl_live_job *job)
{
    bl_time last = bl_capping_last_start(engine, job);
    bl_event missed = {BL_MAX(last, engine->now) + 1, BL_EVENT_LAST_CHANCE, job->request.order,
                       job};
    return last == BL_NEVER || bl_events_add(&engine->events, missed, &engine->error);
}

bool bl_capping_note_start(bl_view *engine, const bl_live_job *job)
{
    bl_planned_stint planned = {engine->now, job->slot.end, job->request.index};
    return !engine->setup.checked ||
           bl_vec_push(&engine->schedule.planned_stints, planned, &engine->error);
}
