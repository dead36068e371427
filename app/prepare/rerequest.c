#include "app/prepare/rerequest.h"

#include <string.h>

#include "models/requests/rules.h"
#include "sim/columns.h"

typedef struct rerequest {
    const bl_workload *log;
    bl_rules rules;
    bl_notes *notes;
    bl_name type_column, name_column;
    const bl_job *job; /* the one being evaluated */
    size_t changed, by_default, short_of_time, short_of_memory;
} rerequest;

/* The job's own quantity of that name; negative if it has none. */
static double own_quantity(const bl_job *job, const char *name)
{
    const struct {
        const char *name;
        double value;
    } quantities[] = {
        {"cores", job->cores},
        {"nodes", job->nodes ? job->nodes : -1},
        {"gpus", job->gpus},
        {"runtime", bl_seconds(job->runtime)},
        {"limit", bl_seconds(job->limit)},
        {"memory", job->memory ? (double)job->memory : -1},
        {"cpu_time", (double)job->used.cpu_seconds},
        {"peak_memory", (double)job->used.peak_memory},
        {"bytes_read", (double)job->used.bytes_read},
        {"bytes_written", (double)job->used.bytes_written},
    };

    for (size_t i = 0; i < BL_COUNT(quantities); i++)
        if (strcmp(quantities[i].name, name) == 0)
            return quantities[i].value;
    return -1;
}

static bool get_column(const void *context, const char *name, double *value, bl_error *error)
{
    const rerequest *self = context;
    const bl_extras *extras = &self->log->extras;
    const char *text = bl_extras_text(extras, self->job->id, bl_extras_find(extras, name));
    if (*text)
        return bl_parse_quantity(text, value, error) || bl_fail_in(error, "{%s}", name);
    *value = own_quantity(self->job, name);
    return *value >= 0 ||
           bl_fail(error, "unknown variable {%s}; the job needs a value in a column of that name",
                   name);
}

static bool evaluate(rerequest *self, const bl_job *job, bl_allocated *given, bl_error *error)
{
    const bl_workload *log = self->log;
    const char *type = bl_extras_text(&log->extras, job->id, self->type_column);
    const char *name = bl_extras_text(&log->extras, job->id, self->name_column);
    const bl_rule *rule =
        bl_rules_find(&self->rules, *type ? type : BL_COMMAND_JOB_TYPE,
                      *name ? name : bl_names_text(&log->names.apps, job->app), error);
    self->job = job;
    self->by_default +=
        rule && strcmp(bl_names_text(&self->rules.words, rule->name), "default") == 0;
    return (rule && bl_rule_note_vmem(rule, self->notes, error) &&
            bl_rule_evaluate(&self->rules, rule, (bl_variables){get_column, self}, job->cores,
                             given, error)) ||
           bl_fail_in(error, "job '%.60s'", bl_names_text(&log->names.ids, job->id));
}

static void assign(rerequest *self, bl_job *job, const bl_allocated *given, bl_time grace)
{
    const bl_job old = *job;
    bl_name queue = given->queue ? bl_names_find(&self->log->names.queues, given->queue) : 0;
    job->queue = queue ? queue : old.queue;
    job->cores = given->cores;
    /* The weights behind a recorded billing are not known, so it follows the cores. */
    if (job->used.billing > 0)
        job->used.billing *= (float)job->cores / (float)old.cores;
    job->nodes = given->nodes || given->cores != old.cores ? given->nodes : old.nodes;
    if (job->cores != old.cores || job->nodes != old.nodes)
        job->used.watts = BL_USAGE_UNKNOWN.watts;
    job->memory = given->memory ? given->memory : old.memory;
    job->limit = given->walltime ? given->walltime : old.limit;
    if (job->cores != old.cores || job->nodes != old.nodes || job->memory != old.memory)
        job->wishes = bl_wishes_resized(&self->log->names.wishes, job->wishes);
    if (bl_job_never_ran(job))
        job->runtime = job->limit;
    if (given->memory && job->used.peak_memory > (float)given->memory) {
        job->flags |= BL_JOB_OUT_OF_MEMORY;
        self->short_of_memory++;
    }
    self->short_of_time += bl_job_runtime(job, grace) < job->runtime;
    self->changed += job->queue != old.queue || job->cores != old.cores ||
                     job->nodes != old.nodes || job->memory != old.memory ||
                     job->limit != old.limit;
}

bool bl_rerequest(bl_job_set *jobs, const char *table_path, bl_notes *notes, bl_error *error)
{
    const bl_workload *log = jobs->log;
    bl_jobs *edited = bl_job_set_edit(jobs, error);
    rerequest self = {.log = log,
                      .notes = notes,
                      .type_column = bl_extras_find(&log->extras, "job_type"),
                      .name_column = bl_extras_find(&log->extras, "name")};
    bool ok = edited && bl_rules_read(&self.rules, table_path, error);
    for (size_t i = 0; ok && i < jobs->count; i++) {
        bl_job *job = &edited->items[i];
        bl_allocated given;
        job->runtime = bl_job_runtime(job, jobs->grace);
        ok = evaluate(&self, job, &given, error);
        if (ok)
            assign(&self, job, &given, jobs->grace);
    }
    bl_rules_free(&self.rules);
    return ok && bl_note(notes, error,
                         "--requests changed %s of %s, leaving %s short of time and %s short of "
                         "memory; %s got a default row.",
                         bl_human_count((double)self.changed).text,
                         bl_human_tally((double)jobs->count, "job").text,
                         bl_human_count((double)self.short_of_time).text,
                         bl_human_count((double)self.short_of_memory).text,
                         bl_human_count((double)self.by_default).text);
}
