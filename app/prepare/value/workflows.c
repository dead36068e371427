#include "app/prepare/value/workflows.h"

#include <string.h>

#include "base/units.h"
#include "sim/columns.h"

/* Jobs with one key are one workflow, unless it is 0. */
typedef struct keyed_job {
    uint64_t key;
    uint32_t job;
} keyed_job;

static uint32_t root_of(keyed_job *forest, uint32_t job)
{
    while (forest[job].key != job) {
        forest[job].key = forest[forest[job].key].key;
        job = (uint32_t)forest[job].key;
    }
    return job;
}

/* Union-find, in which a key is at first the position of the job's parent. */
static void key_by_links(keyed_job *keyed, size_t count, const bl_dependencies *dependencies)
{
    for (size_t i = 0; i < count; i++)
        keyed[i].key = i;
    for (size_t i = 0; i < dependencies->count; i++) {
        const bl_dependency *link = &dependencies->items[i];
        uint32_t root = root_of(keyed, link->after);
        keyed[root_of(keyed, link->job)].key = root;
    }
    for (uint32_t i = 0; i < count; i++)
        keyed[i].key = root_of(keyed, i);
    for (size_t i = 0; i < count; i++)
        keyed[i].key++;
}

/* The copies that resampling makes of a workflow are workflows of their own. */
static bool key_by_name(keyed_job *keyed, const bl_job_set *jobs, const char *rule, bl_error *error)
{
    const bl_extras *extras = &jobs->log->extras;
    bool is_whole = strcmp(rule, "log") == 0, by_array = strcmp(rule, "array") == 0;
    bl_name column = bl_extras_find(extras, rule);
    if (!is_whole && !by_array && !column)
        return bl_fail(error,
                       "--workflows: the log has no further column '%.60s'; name one, or give "
                       "links, array or log",
                       rule);
    for (size_t i = 0; i < jobs->count; i++) {
        const bl_job *job = &jobs->items[i];
        bl_name name = by_array ? job->array : 1;
        if (!is_whole && !by_array)
            name = bl_names_find(&extras->texts, bl_extras_text(extras, job->id, column));
        keyed[i].key = name ? (uint64_t)job->copy << 32 | name : 0;
    }
    return true;
}

static bool give_keys(keyed_job *keyed, const bl_job_set *jobs, const bl_dependencies *dependencies,
                      const bl_options *options, bl_error *error)
{
    if (options->feedback)
        return bl_fail(error, "--workflows counts from fixed times of submission, which --feedback "
                              "moves; leave one out");
    if (strcmp(options->workflows, "links") != 0)
        return key_by_name(keyed, jobs, options->workflows, error);
    if (jobs->log->links.count > 0 && !options->dependencies)
        return bl_fail(error, "--workflows links needs --dependencies");
    key_by_links(keyed, jobs->count, dependencies);
    return true;
}

static int by_key_and_arrival(const void *left, const void *right)
{
    const keyed_job *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->job > b->job) - (a->job < b->job);
}

static void add_workflow(bl_workflows *self, const bl_job_set *jobs, const uint32_t *tasks,
                         size_t count)
{
    bl_workflow *workflow = &self->items[self->count++];
    *workflow = (bl_workflow){.tasks = tasks, .task_count = count, .submit = BL_NEVER};
    for (size_t i = 0; i < count; i++) {
        self->parts[tasks[i]].workflow = workflow;
        workflow->submit = BL_MIN(workflow->submit, jobs->items[tasks[i]].submit);
    }
}

/* Returns the number of jobs that are in a workflow. */
static size_t gather(bl_workflows *self, const bl_job_set *jobs, keyed_job *keyed)
{
    size_t count = 0, gathered = 0;
    for (uint32_t i = 0; i < jobs->count; i++)
        if (keyed[i].key && bl_job_has_curve(&jobs->items[i]))
            keyed[count++] = (keyed_job){keyed[i].key, i};
    qsort(keyed, count, sizeof *keyed, by_key_and_arrival);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && keyed[end].key == keyed[first].key; end++)
            self->tasks[end] = keyed[end].job;
        if (end - first > 1) {
            add_workflow(self, jobs, self->tasks + first, end - first);
            gathered += end - first;
        }
    }
    return gathered;
}

static bool describe(const bl_workflows *self, const bl_job_set *jobs, size_t tasks,
                     bl_notes *notes, bl_error *error)
{
    if (self->count == 0)
        return bl_note(notes, error,
                       "--workflows changes nothing, as no two jobs belong together.");
    bool is_partial = jobs->is_window || jobs->count < jobs->log->jobs.count;
    return bl_note(
        notes, error, "%s are the tasks of %s, with one utility curve for each workflow.%s",
        bl_human_tally((double)tasks, "job").text,
        bl_human_tally((double)self->count, "workflow").text,
        is_partial ? " Tasks that are not replayed, and curves given for those, do not count."
                   : "");
}

bool bl_find_workflows(bl_workflows *workflows, const bl_job_set *jobs,
                       const bl_dependencies *dependencies, const bl_options *options,
                       bl_notes *notes, bl_error *error)
{
    size_t count = jobs->count;
    *workflows = (bl_workflows){
        .parts = bl_alloc(count, sizeof *workflows->parts, error),
        .items = bl_alloc(count / 2, sizeof *workflows->items, error),
        .tasks = bl_alloc(count, sizeof *workflows->tasks, error),
    };
    keyed_job *keyed = bl_alloc(count, sizeof *keyed, error);
    bool ok = workflows->parts && workflows->items && workflows->tasks && keyed &&
              give_keys(keyed, jobs, dependencies, options, error) &&
              describe(workflows, jobs, gather(workflows, jobs, keyed), notes, error);
    free(keyed);
    return ok;
}

void bl_workflows_free(bl_workflows *workflows)
{
    free(workflows->parts);
    free(workflows->items);
    free(workflows->tasks);
    free(workflows->points.items);
    *workflows = (bl_workflows){0};
}
