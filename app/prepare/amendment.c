#include "app/prepare/amendment.h"

#include <string.h>
#include <strings.h>

#include "base/suggest.h"
#include "workloads/machine/fields.h"

#define PARAM(...) BL_PARAM(bl_amendment, __VA_ARGS__)

static const bl_param params[] = {
    {PARAM(queue, "queue", TEXT, NULL, "its queue or partition")},
    {PARAM(qos, "qos", TEXT, NULL, "its QOS")},
    {PARAM(limit, "limit", DURATION, NULL, "its requested time"), .min = 1,
     .max = (double)BL_TIME_MAX / BL_SECOND},
    {PARAM(cores, "cores", INTEGER, NULL, "its cores"), .min = 1, .max = BL_CORES_MAX},
    {PARAM(runtime, "runtime", DURATION, NULL, "the time that its work would take"), .min = 1,
     .max = (double)BL_TIME_MAX / BL_SECOND},
    {0},
};

bool bl_amendment_parse(bl_amendment *amendment, char *list, bl_error *error)
{
    *amendment = (bl_amendment){0};
    if (!bl_params_set_list(params, amendment, list, error))
        return false;
    return amendment->queue || amendment->qos || amendment->limit || amendment->cores ||
           amendment->runtime || bl_fail(error, "say what changes, such as queue=high");
}

/* A job that named several queues is moved even by naming one of them. */
static bool moves(const bl_amendment *amendment, const bl_job_names *names, const bl_job *job)
{
    return amendment->queue &&
           (strcmp(amendment->queue, bl_names_text(&names->queues, job->queue)) != 0 ||
            bl_job_wishes(names, job)->queues[1]);
}

static bool resizes(const bl_amendment *amendment, const bl_job_names *names, const bl_job *job)
{
    return amendment->cores && amendment->cores != bl_job_as_asked(names, job).cores;
}

bool bl_amendment_alters(const bl_amendment *amendment, const bl_job_names *names,
                         const bl_job *job)
{
    return moves(amendment, names, job) || resizes(amendment, names, job) ||
           (amendment->qos &&
            strcasecmp(amendment->qos, bl_names_text(&names->qos, job->qos)) != 0) ||
           (amendment->limit && amendment->limit != job->limit) ||
           (amendment->runtime && amendment->runtime != job->runtime);
}

/* Every name keeps its number. `more` may be NULL. */
static bool copy_names(bl_names *copy, const bl_names *names, const char *more, bl_error *error)
{
    bl_name number;
    bool ok = true;
    for (bl_name n = 1; ok && n < bl_names_count(names); n++) {
        const char *text = bl_names_text(names, n);
        ok = bl_names_intern(copy, text, strlen(text), &number, error);
    }
    return ok && (!more || bl_names_intern(copy, more, strlen(more), &number, error));
}

bool bl_amended_open(bl_amended *self, const bl_workload *original, bl_error *error)
{
    const bl_amendment *amendment = self->amendment;
    const bl_job_names *known = &original->names;
    bl_job_names *own = &self->log.names;
    self->log = *original;
    own->queues = own->qos = (bl_names){0};
    self->is_new_queue = amendment->queue && !bl_names_find(&known->queues, amendment->queue);
    self->is_new_qos = amendment->qos && !bl_names_find(&known->qos, amendment->qos);
    return copy_names(&own->queues, &known->queues, amendment->queue, error) &&
           copy_names(&own->qos, &known->qos, amendment->qos, error);
}

void bl_amended_free(bl_amended *self)
{
    bl_names_free(&self->log.names.queues);
    bl_names_free(&self->log.names.qos);
    *self = (bl_amended){0};
}

static bool require_queue(const bl_amended *self, const bl_machine *machine, bl_error *error)
{
    const bl_names *logged = &self->log.names.queues;
    if (!self->is_new_queue || bl_machine_queue(machine, self->amendment->queue))
        return true;
    bl_suggestion suggestion = {.unknown = self->amendment->queue};
    for (size_t q = 0; q < machine->queues.count; q++)
        bl_suggestion_offer(&suggestion, machine->queues.items[q].name);
    for (bl_name q = 1; q + 1 < bl_names_count(logged); q++)
        if (!bl_machine_queue(machine, bl_names_text(logged, q)))
            bl_suggestion_offer(&suggestion, bl_names_text(logged, q));
    return bl_fail_unknown(&suggestion, "queue", error);
}

static bool require_qos(const bl_amended *self, const bl_qos_list *defined, bl_error *error)
{
    const bl_names *logged = &self->log.names.qos;
    if (!self->is_new_qos || bl_qos_find(defined, self->amendment->qos) != BL_NO_QOS)
        return true;
    bl_suggestion suggestion = {.unknown = self->amendment->qos};
    for (size_t q = 0; q < defined->count; q++)
        bl_suggestion_offer(&suggestion, defined->items[q].name);
    for (bl_name q = 1; q + 1 < bl_names_count(logged); q++)
        if (bl_qos_find(defined, bl_names_text(logged, q)) == BL_NO_QOS)
            bl_suggestion_offer(&suggestion, bl_names_text(logged, q));
    return bl_fail_unknown(&suggestion, "QOS", error);
}

/* A recorded billing is by the weights of the old queue, so it goes if the site gives those. */
static void follow_billing(bl_job *job, const bl_job *before, const bl_site *site)
{
    if (job->queue != before->queue && site->queues[before->queue].billing_weights)
        job->used.billing = BL_USAGE_UNKNOWN.billing;
    else if (job->used.billing > 0 && job->cores != before->cores)
        job->used.billing *= (float)job->cores / (float)before->cores;
}

/* As under --requests, a job needs only as long as its logged request let it run. */
static void set_times(bl_job *job, const bl_job *before, const bl_amendment *amendment,
                      const bl_job_set *jobs)
{
    job->limit = amendment->limit ? amendment->limit : job->limit;
    if (bl_job_never_ran(job)) {
        job->runtime = job->limit;
    } else if (amendment->runtime) {
        job->runtime = amendment->runtime;
        job->flags |= BL_JOB_SQUEEZED;
    } else if (job->limit != before->limit) {
        job->runtime =
            BL_MIN(job->runtime, bl_job_runtime(bl_job_set_logged(jobs, job), jobs->grace));
    }
}

/* Rules that go by the log's record of a job must see what the amendment changed in it. */
static void revise_record(bl_job_set *jobs, const bl_job *job, const bl_job *before)
{
    bl_job *record = &jobs->amended;
    *record = *bl_job_set_logged(jobs, job);
    record->copy = job->copy;
    record->queue = job->queue != before->queue ? job->queue : record->queue;
    record->cores = job->cores != before->cores ? job->cores : record->cores;
    record->limit = job->limit != before->limit ? job->limit : record->limit;
    record->qos = job->qos;
    jobs->has_amended = true;
}

static bool amend_job(bl_job *job, const bl_amendment *amendment, bl_job_set *jobs,
                      const bl_site *site, bl_workload *restated, bl_error *error)
{
    const bl_job_names *names = &jobs->log->names;
    const bl_job before = *job;
    bl_resubmission again = {
        .before = &before,
        .is_moved = moves(amendment, names, job),
        .is_resized = resizes(amendment, names, job),
        .has_logged_limit = job->limit == bl_job_set_logged(jobs, job)->limit,
    };
    if (again.is_moved || again.is_resized)
        *job = bl_job_as_asked(names, job);
    if (again.is_moved)
        job->queue = bl_names_find(&names->queues, amendment->queue);
    if (again.is_resized) {
        job->cores = (int32_t)amendment->cores;
        job->nodes = 0;
        job->flags &= (uint16_t)~BL_JOB_NAMED_NODES;
        job->wishes = bl_wishes_resized(&names->wishes, job->wishes);
    }
    if (amendment->qos)
        job->qos = bl_names_find(&names->qos, amendment->qos);
    job->flags &= (uint16_t) ~(BL_JOB_EXEMPT | BL_JOB_NO_MAX_NODES | BL_JOB_NO_MIN_NODES);
    if (restated && (again.is_moved || again.is_resized) &&
        !site->scheduler->resubmit(restated, &site->machine, site->queues, &again, job, error))
        return false;
    if (job->cores != before.cores || job->queue != before.queue)
        job->used.watts = BL_USAGE_UNKNOWN.watts;
    follow_billing(job, &before, site);
    set_times(job, &before, amendment, jobs);
    revise_record(jobs, job, &before);
    return true;
}

bool bl_amend(bl_amended *self, bl_job_set *jobs, const bl_site *site, bl_workload *restated,
              const bl_registry *registry, bl_error *error)
{
    if (!require_queue(self, &site->machine, error) ||
        !require_qos(self, &registry->database.qos, error))
        return bl_fail_in(error, "--if");
    bl_jobs *edited = bl_job_set_edit(jobs, error);
    if (!edited)
        return false;
    bl_job *job = edited->items;
    while (bl_job_stream(job) != self->stream)
        job++;
    self->has_altered = bl_amendment_alters(self->amendment, &jobs->log->names, job);
    return !self->has_altered || amend_job(job, self->amendment, jobs, site, restated, error);
}
