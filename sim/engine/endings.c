#include "sim/engine/endings.h"

#include "sim/holding.h"

static bool start_opting(bl_view *engine, bl_error *error)
{
    const bl_setup *setup = &engine->setup;
    bl_schedule *schedule = &engine->schedule;
    size_t users = bl_names_count(&setup->names->users);
    return (engine->opting = setup->opting->create(setup->opting->model, error)) &&
           (schedule->users_out = bl_alloc(users, sizeof(bool), error)) &&
           (engine->kinds.opted_out = schedule->opted_out =
                bl_alloc(setup->job_count, sizeof(bool), error));
}

bool bl_endings_init(bl_view *engine, bl_error *error)
{
    const bl_admission *admission = engine->setup.admission;
    return (!admission || (engine->admission = admission->create(admission->model, error))) &&
           (!engine->setup.opting || start_opting(engine, error));
}

void bl_endings_free(bl_view *engine)
{
    if (engine->admission)
        engine->setup.admission->destroy(engine->admission);
    free(engine->opting);
}

void bl_endings_take_choice(bl_view *engine, uint32_t index)
{
    bl_schedule *schedule = &engine->schedule;
    const bl_outcome *outcome = &schedule->outcomes[index];
    if (outcome->fate == BL_UNDECIDED && outcome->obstacle != BL_EMBARGOED &&
        bl_opting_covers(engine->setup.opting, &schedule->jobs[index]))
        schedule->opted_out[index] = schedule->users_out[schedule->jobs[index].user];
}

void bl_endings_tell(bl_view *engine, uint32_t index)
{
    const bl_setup *setup = &engine->setup;
    const bl_schedule *schedule = &engine->schedule;
    const bl_job *job = &setup->jobs[index];
    bl_stint last = bl_schedule_stint(schedule, index);
    bl_job room;
    bl_ending ending = {.held = bl_job_as_held(setup, &last, &room),
                        .where = bl_placing_of(setup, schedule, &last),
                        .waited = bl_schedule_wait(schedule, index),
                        .earlier = schedule->setbacks ? schedule->setbacks[index].lost : 0,
                        .elapsed = bl_schedule_elapsed(schedule, index),
                        .work = bl_schedule_work(schedule, index),
                        .had_whole_nodes = bl_stint_is_exclusive(setup, schedule, &last)};
    if (setup->admission)
        setup->admission->settle(engine->admission, job, &ending, engine->now);
    if (setup->opting && bl_opting_covers(setup->opting, job) &&
        (last.fate == BL_FINISHED || last.fate == BL_TIMED_OUT) &&
        !bl_job_is_exclusive_in(setup, job, last.queue))
        schedule->users_out[job->user] =
            setup->opting->reconsider(engine->opting, job, &ending, schedule->users_out[job->user]);
}
