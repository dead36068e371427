/* A curve that the user gave for one of a workflow's tasks is the workflow's. Otherwise the model
 * draws one for a stand-in, a job as long as the critical path, and that is scaled to what the
 * tasks would be worth apart. So the value offered is the same with workflows as without. */
#include "app/prepare/value/workflow_curves.h"

#include "app/prepare/value/critical_paths.h"

typedef struct valuer {
    bl_workflows *workflows;
    const bl_job_set *jobs;
    const bl_utility *utility;
    const bl_critical_path *paths;
} valuer;

static const bl_job *task_of(const valuer *self, const bl_workflow *workflow, size_t task)
{
    return &self->jobs->items[workflow->tasks[task]];
}

static double height_of(const bl_curve *curve)
{
    return curve->count ? curve->points[0].value : 0;
}

static bool keep(valuer *self, const bl_curve *curve, double height, bl_point_span *span,
                 bl_error *error)
{
    double scale = height_of(curve) > 0 ? height / height_of(curve) : 0;
    *span = (bl_point_span){self->workflows->points.count, curve->count};
    for (size_t i = 0; i < curve->count; i++) {
        bl_point point = {curve->points[i].turnaround, curve->points[i].value * scale};
        if (!bl_vec_push(&self->workflows->points, point, error))
            return false;
    }
    return true;
}

/* `*given` is the task for which the user gave a curve, or NULL. */
static bool find_given(const valuer *self, const bl_workflow *workflow, const bl_job **given,
                       bl_error *error)
{
    const bl_utility *utility = self->utility;
    const bl_names *ids = &self->jobs->log->names.ids;
    *given = NULL;
    for (size_t i = 0; utility->model->is_given && i < workflow->task_count; i++) {
        const bl_job *task = task_of(self, workflow, i);
        if (!utility->model->is_given(utility->state, bl_job_set_logged(self->jobs, task)))
            continue;
        if (*given)
            return bl_fail(error,
                           "--utility: the file has curves for '%.60s' and '%.60s', which are "
                           "tasks of one workflow; keep one, or leave out --workflows",
                           bl_names_text(ids, (*given)->id), bl_names_text(ids, task->id));
        *given = task;
    }
    return true;
}

/* It has the queue of `task`, and the longest recorded wait of any. */
static bl_job stand_in_for(const valuer *self, const bl_workflow *workflow, const bl_job *task)
{
    bl_job job = *bl_job_set_logged(self->jobs, task);
    job.runtime = job.limit = 1;
    job.flags |= BL_JOB_NO_REQUEST; /* so that it is never taken to have been stopped */
    for (size_t i = 0; i < workflow->task_count; i++) {
        const bl_job *logged = bl_job_set_logged(self->jobs, task_of(self, workflow, i));
        const bl_critical_path *path = &self->paths[workflow->tasks[i]];
        job.submit = BL_MIN(job.submit, logged->submit);
        job.wait = BL_MAX(job.wait, logged->wait);
        job.runtime = BL_MAX(job.runtime, path->end_by_runtime - workflow->submit);
        job.limit = BL_MAX(job.limit, path->end_by_request - workflow->submit);
    }
    job.limit = BL_MIN(job.limit, BL_TIME_MAX);
    return job;
}

static bool draw(valuer *self, bl_workflow *workflow, bl_error *error)
{
    const bl_utility *utility = self->utility;
    /* The stand-in takes the draws of the first task with any value, so that it has some too. */
    const bl_job *first = task_of(self, workflow, 0);
    double worth = 0, declared_worth = 0;
    bl_curve curve;
    for (size_t i = 0; i < workflow->task_count; i++) {
        const bl_job *task = task_of(self, workflow, i);
        first = declared_worth > 0 ? first : task;
        bl_utility_curve(utility, task, &curve);
        worth += height_of(&curve);
        bl_utility_declare(utility, bl_job_set_logged(self->jobs, task), bl_job_stream(task),
                           &curve);
        declared_worth += height_of(&curve);
    }
    bl_job stand_in = stand_in_for(self, workflow, first);
    utility->model->curve(utility->state, &stand_in, bl_job_stream(first), &curve);
    if (!keep(self, &curve, worth, &workflow->curve, error))
        return false;
    bl_utility_declare(utility, &stand_in, bl_job_stream(first), &curve);
    workflow->is_presumed = curve.presumed > 0;
    return keep(self, &curve, declared_worth, &workflow->declared, error);
}

static bool give_curve(valuer *self, bl_workflow *workflow, bl_error *error)
{
    const bl_job *given;
    if (!find_given(self, workflow, &given, error))
        return false;
    if (!given)
        return draw(self, workflow, error);
    bl_curve curve;
    bl_utility_curve(self->utility, given, &curve);
    bool ok = keep(self, &curve, height_of(&curve), &workflow->curve, error);
    workflow->declared = workflow->curve;
    return ok;
}

static double requested_work(const bl_job *job)
{
    return job->cores * (double)job->limit;
}

static void divide(const valuer *self, const bl_workflow *workflow)
{
    double total = 0;
    for (size_t i = 0; i < workflow->task_count; i++)
        total += requested_work(task_of(self, workflow, i));
    for (size_t i = 0; i < workflow->task_count; i++) {
        const bl_job *task = task_of(self, workflow, i);
        bl_task_part *part = &self->workflows->parts[workflow->tasks[i]];
        part->fraction = requested_work(task) / total;
        part->lead = task->submit - workflow->submit + self->paths[workflow->tasks[i]].tail;
    }
}

bool bl_value_workflows(bl_workflows *workflows, const bl_job_set *jobs,
                        const bl_dependencies *dependencies, const bl_utility *utility,
                        bl_error *error)
{
    bl_critical_path *paths = bl_critical_paths(jobs, dependencies, workflows, error);
    valuer self = {workflows, jobs, utility, paths};
    bool ok = paths != NULL;
    for (size_t i = 0; ok && i < workflows->count; i++) {
        divide(&self, &workflows->items[i]);
        ok = give_curve(&self, &workflows->items[i], error);
    }
    free(paths);
    return ok;
}
