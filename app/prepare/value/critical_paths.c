#include "app/prepare/value/critical_paths.h"

#include "base/assert.h"

typedef struct node {
    size_t unmet;  /* how many of the job's dependencies are not in the order yet */
    size_t latest; /* one more than the position of the last dependency on it; 0 for none */
} node;

typedef struct sorter {
    node *nodes;
    size_t *earlier; /* by dependency: the one before it on the same job, counted as `latest` is */
    size_t *order, count;
} sorter;

static void release(sorter *self, size_t job)
{
    for (size_t link = self->nodes[job].latest; link; link = self->earlier[link - 1])
        self->order[self->count++] = link - 1;
}

/* The positions of the dependencies, with a job's own before those on it (Kahn's algorithm). */
static size_t *order_links(const bl_dependencies *links, size_t job_count, bl_error *error)
{
    sorter self = {.nodes = bl_alloc(job_count, sizeof *self.nodes, error),
                   .earlier = bl_alloc(links->count, sizeof *self.earlier, error)};
    if (self.nodes && self.earlier &&
        (self.order = bl_alloc(links->count, sizeof *self.order, error))) {
        for (size_t i = 0; i < links->count; i++) {
            self.nodes[links->items[i].job].unmet++;
            self.earlier[i] = self.nodes[links->items[i].after].latest;
            self.nodes[links->items[i].after].latest = i + 1;
        }
        for (size_t job = 0; job < job_count; job++)
            if (self.nodes[job].unmet == 0)
                release(&self, job);
        for (size_t i = 0; i < self.count; i++)
            if (--self.nodes[links->items[self.order[i]].job].unmet == 0)
                release(&self, links->items[self.order[i]].job);
        BL_ASSERT(self.count == links->count);
    }
    free(self.nodes);
    free(self.earlier);
    return self.order;
}

/* A split job's last piece stands for all of it. One that is under way has only its rest to do. */
static bl_time length_of(const bl_job_set *jobs, size_t index, bool by_request)
{
    const bl_job *job = &jobs->items[index];
    if (!bl_job_has_curve(job))
        return 0;
    const bl_job *source = job->flags & BL_JOB_UNDER_WAY ? job : bl_job_set_logged(jobs, job);
    return by_request ? source->limit : bl_job_runtime(source, 0);
}

static void raise_to(bl_time *time, bl_time least)
{
    *time = BL_MAX(*time, BL_MIN(least, 2 * BL_TIME_MAX));
}

/* What following the link adds to a path, beyond the end of the earlier job. */
static bl_time added_by(const bl_dependency *link, bl_time earlier_length, bl_time later_length)
{
    return link->think + later_length - (link->awaits == BL_ITS_END ? 0 : earlier_length);
}

static void follow(bl_critical_path *paths, const bl_job_set *jobs, const bl_dependency *link)
{
    raise_to(&paths[link->job].end_by_runtime,
             paths[link->after].end_by_runtime + added_by(link, length_of(jobs, link->after, false),
                                                          length_of(jobs, link->job, false)));
    raise_to(&paths[link->job].end_by_request,
             paths[link->after].end_by_request + added_by(link, length_of(jobs, link->after, true),
                                                          length_of(jobs, link->job, true)));
}

static void follow_back(bl_critical_path *paths, const bl_job_set *jobs,
                        const bl_workflows *workflows, const bl_dependency *link)
{
    const bl_job *earlier = &jobs->items[link->after], *later = &jobs->items[link->job];
    bool is_in_another =
        bl_job_has_curve(earlier) && bl_job_has_curve(later) &&
        bl_workflow_of(workflows, link->after) != bl_workflow_of(workflows, link->job);
    if (!is_in_another)
        raise_to(&paths[link->after].tail,
                 paths[link->job].tail + added_by(link, earlier->limit, later->limit));
}

bl_critical_path *bl_critical_paths(const bl_job_set *jobs, const bl_dependencies *dependencies,
                                    const bl_workflows *workflows, bl_error *error)
{
    size_t *order = order_links(dependencies, jobs->count, error);
    bl_critical_path *paths = order ? bl_alloc(jobs->count, sizeof *paths, error) : NULL;
    for (size_t i = 0; paths && i < jobs->count; i++) {
        paths[i].end_by_runtime = jobs->items[i].eligible + length_of(jobs, i, false);
        paths[i].end_by_request = jobs->items[i].eligible + length_of(jobs, i, true);
    }
    for (size_t i = 0; paths && i < dependencies->count; i++)
        follow(paths, jobs, &dependencies->items[order[i]]);
    for (size_t i = dependencies->count; paths && i-- > 0;)
        follow_back(paths, jobs, workflows, &dependencies->items[order[i]]);
    free(order);
    return paths;
}
