#include "sim/engine/misuse.h"

#include "base/units.h"

void bl_engine_blame(bl_view *engine, const char *call, const bl_request *job,
                     const char *complaint)
{
    if (engine->failed)
        return;
    const bl_setup *setup = &engine->setup;
    bl_error *error = &engine->error;
    engine->failed = true;
    bl_error_set(error, "%s %s, at time %s s: ", engine->is_choosing ? "selector" : "policy",
                 (engine->is_choosing ? setup->selector : setup->policy)->text,
                 bl_exact_seconds(engine->now).text);
    if (job)
        bl_error_append(error, "job %s ",
                        job->handle && job->index < setup->job_count
                            ? bl_names_text(&setup->names->ids, setup->jobs[job->index].id)
                            : "(made up)");
    bl_error_append(error, "%s", complaint);
    if (call)
        bl_error_append(error, " (in %s)", call);
}

bl_live_job *bl_engine_find(bl_view *engine, const char *call, const bl_request *job)
{
    bl_live_job *live = bl_live_of(job);
    if (live && live->engine == engine)
        return live;
    if (live)
        bl_engine_blame(engine, call, NULL,
                        "the job is of another run; a branch has its own requests, from "
                        "batchlab_branch_request");
    bl_engine_blame(engine, call, job,
                    job ? "is not waiting or running; a request is good only until its job ends or "
                          "is cancelled"
                        : "the job is NULL");
    return NULL;
}
