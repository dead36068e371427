#include "sim/engine/beliefs.h"

bool bl_beliefs_init(bl_view *engine, bl_error *error)
{
    const bl_interference *truth = engine->setup.interference;
    if (!truth || engine->setup.machine->sharing != BL_PAIRED)
        return true;
    bl_profiles *own = &engine->kinds.profiles;
    *own = truth->profiles ? *truth->profiles
                           : (bl_profiles){.model = truth->model, .assess = truth->assess};
    return !own->learn ||
           (own->model = engine->learned_profiles = bl_duplicate(own->model, 1, own->size, error));
}

void bl_beliefs_free(bl_view *engine)
{
    free(engine->learned_profiles);
}

void bl_beliefs_watch(const bl_view *engine, bl_live_job *job)
{
    job->watch.since = engine->now;
    job->watch.work = job->work;
    job->watch.exposures.count = 0;
}

void bl_beliefs_expose(bl_view *engine, bl_live_job *job, const bl_live_job *neighbour,
                       double fraction)
{
    bl_time together = engine->now - BL_MAX(job->watch.since, neighbour->watch.since);
    bl_exposure added = {engine->setup.interference->apps[neighbour->request.index],
                         fraction * (double)together};
    for (size_t i = 0; i < job->watch.exposures.count; i++)
        if (job->watch.exposures.items[i].app == added.app) {
            job->watch.exposures.items[i].amount += added.amount;
            return;
        }
    engine->failed = engine->failed || !bl_vec_push(&job->watch.exposures, added, &engine->error);
}

void bl_beliefs_learn(bl_view *engine, bl_live_job *job)
{
    double elapsed = (double)(engine->now - job->watch.since), work = job->work - job->watch.work;
    if (job->end != engine->now || work <= 0)
        return;
    for (size_t i = 0; i < job->watch.exposures.count; i++)
        job->watch.exposures.items[i].amount /= elapsed * (double)job->harms.count;
    uint32_t index = job->request.index;
    bl_sighting sighting = {.app = engine->setup.interference->apps[index],
                            .stream = bl_job_stream(&engine->setup.jobs[index]),
                            .slowdown = elapsed / work,
                            .exposures = job->watch.exposures.items,
                            .count = job->watch.exposures.count};
    engine->kinds.profiles.learn(engine->learned_profiles, &sighting);
}
