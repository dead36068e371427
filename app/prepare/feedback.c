#include "app/prepare/feedback.h"

#include "base/units.h"
#include "workloads/transforms/sessions.h"

static bool note_unknown_waits(bl_experiment *self, bl_error *error)
{
    size_t unknown = 0;
    for (size_t i = 0; i < self->job_count; i++)
        unknown += bl_experiment_logged(self, &self->jobs[i])->wait < 0;
    return unknown == 0 ||
           bl_note(&self->notes, error,
                   "--feedback takes %s with no recorded wait to have started at once.",
                   bl_human_tally((double)unknown, "job").text);
}

bool bl_feedback_init(bl_experiment *experiment, bl_error *error)
{
    const bl_options *options = &experiment->options;
    if (!options->feedback)
        return true;
    const char *conflict = options->warm_start     ? "--warm-start"
                           : options->dependencies ? "--dependencies"
                           : options->grants       ? "--grants"
                                                   : NULL;
    if (conflict)
        return bl_fail(error, "--feedback and %s both decide when jobs arrive; leave one out",
                       conflict);
    if (!bl_link_sessions(experiment->log, experiment->jobs, experiment->job_count,
                          experiment->grace, &experiment->sessions, error))
        return false;
    if (experiment->sessions.count == 0)
        return bl_fail(error, "--feedback needs users who submit more than one job, and these jobs "
                              "name none; leave it out");
    return note_unknown_waits(experiment, error);
}
