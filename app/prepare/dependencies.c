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
