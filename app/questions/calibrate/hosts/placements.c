#include "app/questions/calibrate/hosts/placements.h"

#include <string.h>

#include "sim/machine.h"
#include "workloads/machine/hostlist.h"

#define MEMBERS_MAX 100000000

/* A job's end is in doubt by a quarter of its run time, but by no more than this. */
#define LONGEST_OVERLAP (2 * BL_MINUTE)

typedef struct expansion {
    bl_placements *all;
    bl_name list;
    BL_VEC(bl_name) last_list; /* by host: the last list that had it */
    uint32_t *ends;            /* by list: where its hosts end among the members */
} expansion;

static bool add_member(void *context, const char *text, bl_error *error)
{
    expansion *self = context;
    bl_name name;
    if (!bl_names_intern(&self->all->names, text, strlen(text), &name, error) ||
        (name > self->last_list.count && !bl_vec_push(&self->last_list, 0, error)))
        return false;
    bool is_repeated = self->last_list.items[name - 1] == self->list;
    self->last_list.items[name - 1] = self->list;
    return is_repeated || bl_vec_push(&self->all->members, name - 1, error);
}

/* A list that is malformed has no hosts. */
static bool expand_lists(expansion *self, bl_error *error)
{
    bl_placements *all = self->all;
    const bl_names *texts = &all->log->hosts.texts;
    for (self->list = 1; self->list < bl_names_count(texts) && !all->is_too_large; self->list++) {
        if (!bl_hostlist_each(bl_names_text(texts, self->list), add_member, self, error) &&
            bl_error_is_memory(error))
            return false;
        self->ends[self->list] = (uint32_t)all->members.count;
        all->is_too_large =
            all->members.count > MEMBERS_MAX || self->last_list.count > BL_NODES_MAX;
    }
    all->host_count = (uint32_t)self->last_list.count;
    return true;
}

static bool add_jobs(const expansion *self, const bl_jobs *jobs, bl_error *error)
{
    bl_placements *all = self->all;
    const bl_host_lists *lists = &all->log->hosts;
    for (size_t i = 0; i < jobs->count; i++) {
        const bl_job *job = &jobs->items[i];
        if (job->flags & BL_JOB_NEVER_RAN)
            continue;
        bl_past_placement one = {.job = job, .start = job->eligible + BL_MAX(job->wait, 0)};
        one.end = one.start + job->runtime - BL_MIN(job->runtime / 4, LONGEST_OVERLAP);
        bl_name list = job->id < lists->by_job.count ? lists->by_job.items[job->id] : 0;
        if (list && job->wait >= 0) {
            one.first = self->ends[list - 1];
            one.count = self->ends[list] - one.first;
        }
        /* The list is not that of the job's whole run if, say, it was resized. */
        if (one.count > (uint32_t)job->cores || (job->nodes && one.count != (uint32_t)job->nodes))
            one.count = 0;
        all->placed += one.count > 0;
        if (!bl_vec_push(&all->jobs, one, error))
            return false;
    }
    return true;
}

static int earlier_start_first(const void *left, const void *right)
{
    const bl_past_placement *a = left, *b = right;
    return a->start != b->start ? BL_COMPARE(a->start, b->start)
                                : BL_COMPARE(a->job->id, b->job->id);
}

bool bl_placements_init(bl_placements *all, const bl_workload *log, bl_error *error)
{
    *all = (bl_placements){.log = log};
    expansion self = {
        .all = all, .ends = bl_alloc(bl_names_count(&log->hosts.texts), sizeof *self.ends, error)};
    bool ok = self.ends && expand_lists(&self, error) &&
              (all->is_too_large ||
               (add_jobs(&self, &log->jobs, error) && add_jobs(&self, &log->unreplayed, error)));
    bl_sort(all->jobs.items, all->jobs.count, sizeof(bl_past_placement), earlier_start_first);
    free(self.last_list.items);
    free(self.ends);
    return ok;
}

void bl_placements_free(bl_placements *all)
{
    free(all->jobs.items);
    free(all->members.items);
    bl_names_free(&all->names);
    *all = (bl_placements){0};
}
