#include "app/prepare/run_times.h"

#include "base/units.h"
#include "models/models.h"

bool bl_note_cut_work(const bl_job_set *jobs, bl_notes *notes, bl_error *error)
{
    if (notes->go_unread)
        return true;
    double logged = 0, cut = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        const bl_job *job = &jobs->items[i];
        if (bl_job_never_ran(job))
            continue;
        logged += (double)job->cores * (double)job->runtime;
        cut += (double)job->cores * (double)(job->runtime - bl_job_runtime(job, jobs->grace));
    }
    return cut <= 0.02 * logged || bl_note(notes, error,
                                           "Cutting run times to their requests removes %s of the "
                                           "log's work; --overrun allow keeps it.",
                                           bl_human_percent(cut / logged).text);
}

bool bl_apply_estimates(bl_job_set *jobs, const bl_options *options, bl_confidence **stated,
                        bl_error *error)
{
    bl_spec spec;
    if (!bl_spec_parse(&spec, &bl_estimate_catalog, options->estimates, error))
        return false;
    const bl_estimate_model *model = (const bl_estimate_model *)spec.component;
    bl_jobs *edited = model->apply ? bl_job_set_edit(jobs, error) : NULL;
    /* A job needs only as long as its logged request let it run, so that is fixed before the
     * request changes. --requests has fixed it already. */
    for (size_t i = 0; edited && !options->requests && i < edited->count; i++)
        edited->items[i].runtime = bl_job_runtime(&edited->items[i], jobs->grace);
    uint64_t seed = (uint64_t)options->seed;
    bool ok = !model->apply;
    if (edited && model->ask) {
        *stated = bl_alloc(jobs->log->jobs.count, sizeof **stated, error);
        ok = *stated && model->ask(spec.config, edited, seed, *stated, error);
    } else if (edited) {
        ok = model->apply(spec.config, edited, seed, error);
    }
    bl_spec_free(&spec);
    return ok;
}
