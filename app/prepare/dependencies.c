#include "app/prepare/dependencies.h"

#include "base/units.h"
#include "workloads/links.h"
#include "workloads/transforms/sessions.h"

static bool follow_links(bl_dependencies *dependencies, const bl_job_set *jobs, bl_notes *notes,
                         bl_error *error)
{
    if (jobs->log->links.count == 0)
        return bl_note(notes, error,
                       "--dependencies changes nothing, as no job in the log follows another.");
    size_t unresolved;
    return bl_links_resolve(jobs->log, jobs->items, jobs->count, dependencies, &unresolved,
                            error) &&
           (unresolved == 0 || bl_note(notes, error,
                                       "--dependencies ignores %s to jobs that were dropped, "
                                       "arrive later or lie outside the window.",
                                       bl_human_tally((double)unresolved, "link").text));
}

static bool follow_sessions(bl_dependencies *dependencies, const bl_job_set *jobs, bl_notes *notes,
                            bl_error *error)
{
    if (!bl_link_sessions(jobs->log, jobs->items, jobs->count, jobs->grace, dependencies, error))
        return false;
    if (dependencies->count == 0)
        return bl_fail(error, "--feedback needs users who submit more than one job, and these jobs "
                              "name none; leave it out");
    size_t unknown = 0;
    for (size_t i = 0; i < jobs->count; i++)
        unknown += !bl_job_never_ran(&jobs->items[i]) &&
                   bl_job_set_logged(jobs, &jobs->items[i])->wait < 0;
    return unknown == 0 ||
           bl_note(notes, error,
                   "--feedback takes %s with no recorded wait to have started at once.",
                   bl_human_tally((double)unknown, "job").text);
}

bool bl_find_dependencies(bl_dependencies *dependencies, const bl_job_set *jobs,
                          const bl_options *options, bl_notes *notes, bl_error *error)
{
    if (!options->feedback)
        return !options->dependencies || follow_links(dependencies, jobs, notes, error);
    const char *conflict = options->warm_start     ? "--warm-start"
                           : options->dependencies ? "--dependencies"
                           : options->grants       ? "--grants"
                                                   : NULL;
    if (conflict)
        return bl_fail(error, "--feedback and %s both decide when jobs arrive; leave one out",
                       conflict);
    return follow_sessions(dependencies, jobs, notes, error);
}

/* One more than the positions of a logged job's first and last pieces; 0 if it is not in the set.
 */
typedef struct pieces {
    uint32_t first, last;
} pieces;

/* False if the jobs were resampled, since they are then neither as many nor as far apart. */
static bool find_pieces(const bl_job_set *jobs, pieces *by_origin)
{
    for (uint32_t i = 0; i < jobs->count; i++) {
        const bl_job *job = &jobs->items[i];
        pieces *found = &by_origin[job->origin];
        if (job->copy > 0 || (found->first && !(job->flags & BL_JOB_CONTINUES)))
            return false;
        found->first = found->first ? found->first : i + 1;
        found->last = i + 1;
    }
    return true;
}

bool bl_keep_dependencies(bl_dependencies *dependencies, const bl_dependencies *logged,
                          const bl_job_set *jobs, bl_notes *notes, bl_error *error)
{
    if (logged->count == 0)
        return true;
    pieces *by_origin = bl_alloc(jobs->log->jobs.count, sizeof *by_origin, error);
    bool ok = by_origin != NULL, are_as_logged = ok && find_pieces(jobs, by_origin);
    size_t cut = 0;
    for (size_t i = 0; ok && are_as_logged && i < logged->count; i++) {
        bl_dependency link = logged->items[i];
        pieces job = by_origin[link.job], after = by_origin[link.after];
        if (!job.first || jobs->items[job.first - 1].flags & BL_JOB_UNDER_WAY)
            continue;
        /* After a warm start, an earlier job that is not there has ended. */
        cut += !after.first && !(jobs->begin && link.after < link.job);
        link.job = job.first - 1;
        link.after = (link.awaits == BL_ITS_END ? after.last : after.first) - 1;
        ok = !after.first || bl_vec_push(dependencies, link, error);
    }
    free(by_origin);
    if (ok && !are_as_logged)
        return bl_note(notes, error, "Resampled jobs do not keep their dependencies.");
    return ok &&
           (cut == 0 || bl_note(notes, error, "The replay ignores %s to jobs outside the window.",
                                bl_human_tally((double)cut, "link").text));
}
