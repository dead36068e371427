/* The models that a scheme file describes: gadi, nersc and a user's own. */
#include <math.h>

#include "base/suggest.h"
#include "models/charging/scheme.h"
#include "sim/threads.h"

typedef struct scheme_config {
    const char *path;
} scheme_config;

/* The entries that price one of the log's queues or QOS, for jobs without and with GPUs. */
typedef struct route {
    const bl_scheme_queue *entry[2];
    bool listed;
} route;

typedef struct scheme_tariff {
    bl_tariff base;
    bl_scheme scheme;
    const bl_workload *log;
    route *by_queue;
    route *by_qos; /* NULL unless the scheme's rates go by QOS */
} scheme_tariff;

static const route *route_of(const scheme_tariff *self, const bl_job *job)
{
    return self->by_qos && self->by_qos[job->qos].listed ? &self->by_qos[job->qos]
                                                         : &self->by_queue[job->queue];
}

static const bl_scheme_queue *entry_of(const scheme_tariff *self, const bl_job *job)
{
    return route_of(self, job)->entry[job->gpus > 0];
}

typedef struct bill {
    double gpus;                    /* a slice is its fraction of one */
    double memory_cores, gpu_cores; /* the job's memory and GPUs, counted in cores */
    double nodes;                   /* 0 if the queue gives no node size */
    double quantity;                /* the cores or nodes that are paid for */
    double hours, discount, total;
} bill;

static bill work_out(const scheme_tariff *self, const bl_scheme_queue *queue, const bl_job *job,
                     bl_placing where, bl_time elapsed)
{
    double gpus = bl_gpus_billed(self->log, job, where);
    bill b = {.gpus = gpus,
              .gpu_cores = gpus * queue->cores_per_gpu,
              .hours = bl_hours(BL_MAX(elapsed, queue->min_time))};
    if (queue->memory_per_core > 0)
        b.memory_cores = (double)job->memory / queue->memory_per_core;
    if (queue->whole_blocks)
        b.memory_cores = ceil(b.memory_cores);
    double node_size = (double)queue->cores_per_node, held = fmax(job->cores, b.gpu_cores);
    double cores = fmax(held, b.memory_cores);
    b.nodes = where.nodes ? where.nodes : job->nodes;
    if (b.nodes == 0 && node_size > 0)
        b.nodes = ceil((queue->whole_nodes ? cores : held) / node_size);
    if (queue->whole_nodes)
        cores = b.nodes * node_size;
    b.quantity = self->scheme.rate_per == BL_PER_NODE ? cores / node_size : cores;
    bool is_big = queue->discount_from_nodes && b.nodes >= (double)queue->discount_from_nodes;
    b.discount = is_big ? queue->discount_factor : 1;
    b.total = queue->rate * b.quantity * b.hours * b.discount;
    return b;
}

static double price(const bl_tariff *tariff, const bl_job *job, bl_placing where, bl_time elapsed)
{
    const scheme_tariff *self = (const scheme_tariff *)tariff;
    const bl_scheme_queue *queue = entry_of(self, job);
    return queue ? work_out(self, queue, job, where, elapsed).total : NAN;
}

static bool show_steps(const bl_scheme *scheme, const bl_scheme_queue *queue, const bl_job *job,
                       const bill *b, bl_notes *steps, bl_error *error)
{
    const char *basis = scheme->rate_per == BL_PER_NODE ? "node" : "core";
    bl_label discount = {""};
    if (b->discount < 1)
        discount = bl_labelf(" x %g for a big job", b->discount);
    bool ok = b->memory_cores == 0 ||
              bl_note(steps, error, "%g GiB / %g GiB per core = %g cores' worth of memory%s",
                      bl_gib((double)job->memory), bl_gib(queue->memory_per_core), b->memory_cores,
                      queue->whole_blocks ? ", rounded up" : "");
    ok = ok && (b->gpu_cores == 0 ||
                bl_note(steps, error, "%s x %g cores per GPU = %g cores' worth of GPUs",
                        (b->gpus == job->gpus ? bl_human_tally(job->gpus, "GPU")
                                              : bl_labelf("%.4g GPUs in slices", b->gpus))
                            .text,
                        queue->cores_per_gpu, b->gpu_cores));
    if (queue->whole_nodes)
        ok = ok &&
             bl_note(steps, error, "the job holds %s of %lld cores",
                     bl_human_tally(b->nodes, "whole node").text, (long long)queue->cores_per_node);
    else if (b->memory_cores > 0 || b->gpu_cores > 0)
        ok = ok && bl_note(steps, error, "the job asks for %s, and the largest figure counts",
                           bl_human_tally(job->cores, "core").text);
    ok = ok && (!queue->min_time ||
                bl_note(steps, error, "at least %g h are charged", bl_hours(queue->min_time)));
    return ok && bl_note(steps, error, "%g per %s-hour in %s x %g %s%s x %g h%s", queue->rate,
                         basis, queue->name, b->quantity, basis, b->quantity == 1 ? "" : "s",
                         b->hours, discount.text);
}

/* Free queues are passed over, as they are not open to everyone. */
static bool suggest_queue(const scheme_tariff *self, const bl_job *job, bl_time elapsed,
                          double least, bl_notes *advice, bl_error *error)
{
    const bl_scheme *scheme = &self->scheme;
    const bl_scheme_queue *best = NULL;
    for (size_t i = 0; i < scheme->queues.count; i++) {
        const bl_scheme_queue *queue = &scheme->queues.items[i];
        bill b = work_out(self, queue, job, BL_UNPLACED, elapsed);
        if (b.total <= 0 || b.total >= least || queue->note || job->memory < queue->min_memory ||
            (queue->gpus_per_node > 0) != (job->gpus > 0))
            continue;
        bl_notes broken = {0};
        bool ok = bl_scheme_check_limits(queue, job, b.nodes, &broken, error);
        if (broken.count == 0) {
            best = queue;
            least = b.total;
        }
        bl_notes_free(&broken);
        if (!ok)
            return false;
    }
    return !best || bl_note(advice, error, "%s %s in the queue %s, if it runs as fast there",
                            bl_charge_label(least).text, scheme->unit, best->name);
}

static bool fail_on_queue(const bl_scheme *scheme, const char *name, bl_error *error)
{
    if (!*name)
        return bl_fail(error, "the scheme has no default_queue; give --queue");
    bl_suggestion suggestion = {.unknown = name};
    for (size_t i = 0; i < scheme->queues.count; i++) {
        const bl_scheme_queue *queue = &scheme->queues.items[i];
        if (bl_scheme_find(scheme, queue->name, false) == queue)
            bl_suggestion_offer(&suggestion, queue->name);
    }
    return bl_fail_unknown(&suggestion, "queue", error);
}

static bool explain(const bl_tariff *tariff, const bl_job *job, bl_time elapsed,
                    bl_working *working, bl_error *error)
{
    const scheme_tariff *self = (const scheme_tariff *)tariff;
    const bl_scheme *scheme = &self->scheme;
    const bl_scheme_queue *queue = entry_of(self, job);
    if (!queue || (job->queue && !route_of(self, job)->listed))
        return fail_on_queue(scheme, bl_names_text(&self->log->names.queues, job->queue), error);
    bill b = work_out(self, queue, job, BL_UNPLACED, elapsed);
    working->memory_per_core = queue->memory_per_core;
    working->set_by = queue->whole_nodes                               ? "nodes"
                      : b.memory_cores > fmax(job->cores, b.gpu_cores) ? "memory"
                      : b.gpu_cores > job->cores                       ? "gpus"
                                                                       : "cores";
    return show_steps(scheme, queue, job, &b, &working->steps, error) &&
           (!queue->note || bl_note(&working->steps, error, "(%s)", queue->note)) &&
           bl_scheme_check_limits(queue, job, b.nodes, &working->warnings, error) &&
           suggest_queue(self, job, elapsed, b.total, &working->advice, error);
}

static bool has_unlisted_qos(const void *tariff, const bl_job *job)
{
    const scheme_tariff *self = tariff;
    return self->by_qos && job->qos && !self->by_qos[job->qos].listed && entry_of(self, job);
}

static bool has_unlisted_queue(const void *tariff, const bl_job *job)
{
    return !route_of(tariff, job)->listed && entry_of(tariff, job) &&
           !has_unlisted_qos(tariff, job);
}

static bool lacks_priced_memory(const void *tariff, const bl_job *job)
{
    const bl_scheme_queue *queue = entry_of(tariff, job);
    return job->memory == 0 && queue && queue->memory_per_core > 0 && !queue->whole_nodes;
}

static bool note_unlisted_qos(const scheme_tariff *self, const bl_workload *log, bl_notes *notes,
                              bl_error *error)
{
    const bl_job *job = NULL;
    size_t count = bl_count_billed(log, has_unlisted_qos, self, &job);
    return !job || bl_note(notes, error,
                           "The charging scheme does not list the QOS of %s of the log. The first "
                           "has '%.60s', and is priced as in '%s'.",
                           bl_human_tally((double)count, "job").text,
                           bl_names_text(&log->names.qos, job->qos), entry_of(self, job)->name);
}

static bool note_unlisted_queues(const scheme_tariff *self, const bl_workload *log, bl_notes *notes,
                                 bl_error *error)
{
    const bl_job *job = NULL;
    size_t count = bl_count_billed(log, has_unlisted_queue, self, &job);
    return !job ||
           bl_note(
               notes, error,
               "The charging scheme lists no queue for %s of the log%s%s%s; they "
               "are priced as in '%s'.%s",
               bl_human_tally((double)count, "job").text, job->queue ? ", such as those in '" : "",
               bl_names_text(&self->log->names.queues, job->queue), job->queue ? "'" : "",
               self->scheme.default_queue,
               self->by_qos ? " Its rates go by QOS, which the log does not give for them." : "");
}

/* A route for each of the names. `fallback` prices those that are not listed, and may be NULL. */
static route *find_routes(const bl_scheme *scheme, const bl_names *names, const char *fallback,
                          bl_error *error)
{
    route *routes = bl_alloc(bl_names_count(names), sizeof *routes, error);
    for (bl_name n = 0; routes && n < bl_names_count(names); n++) {
        const char *name = bl_names_text(names, n);
        routes[n].listed = bl_scheme_find(scheme, name, false) != NULL;
        if (!routes[n].listed)
            name = fallback;
        for (size_t gpus = 0; name && gpus < BL_COUNT(routes[n].entry); gpus++)
            routes[n].entry[gpus] = bl_scheme_find(scheme, name, gpus > 0);
    }
    return routes;
}

static bool fit_to_log(scheme_tariff *self, const bl_workload *log, bl_notes *notes,
                       bl_error *error)
{
    bl_scheme *scheme = &self->scheme;
    bl_threading nodes = {.threads_per_core = scheme->threads_per_core};
    for (size_t i = 0; i < scheme->queues.count; i++)
        bl_threading_add(&nodes, scheme->queues.items[i].cores_per_node,
                         scheme->queues.items[i].gpus_per_node);
    if (bl_log_counts_threads(log, &nodes)) {
        bl_scheme_count_threads(scheme);
        if (!bl_note_threads(&nodes, notes, error))
            return false;
    }
    self->log = log;
    self->by_queue = find_routes(scheme, &self->log->names.queues, scheme->default_queue, error);
    return self->by_queue && (scheme->rate_by != BL_RATE_OF_QOS ||
                              (self->by_qos = find_routes(scheme, &log->names.qos, NULL, error)));
}

static void destroy(bl_tariff *tariff)
{
    scheme_tariff *self = (scheme_tariff *)tariff;
    bl_scheme_free(&self->scheme);
    free(self->by_queue);
    free(self->by_qos);
    free(self);
}

static bl_tariff *create(const char *path, const char *preset, const bl_workload *log,
                         bl_notes *notes, bl_error *error)
{
    scheme_tariff *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    if (!bl_scheme_read(&self->scheme, path, preset, error) ||
        !fit_to_log(self, log, notes, error) || !note_unlisted_qos(self, log, notes, error) ||
        !note_unlisted_queues(self, log, notes, error) ||
        !bl_note_no_memory(bl_count_billed(log, lacks_priced_memory, self, NULL), notes, error)) {
        destroy(&self->base);
        return NULL;
    }
    self->base =
        (bl_tariff){self->scheme.unit, "the scheme lists neither their queue nor a default_queue"};
    return &self->base;
}

static bl_tariff *create_gadi(const void *config, const bl_charging_scope *scope, bl_notes *notes,
                              bl_error *error)
{
    (void)config;
    return create(NULL, bl_charging_gadi.preset, scope->log, notes, error);
}

static bl_tariff *create_nersc(const void *config, const bl_charging_scope *scope, bl_notes *notes,
                               bl_error *error)
{
    (void)config;
    return create(NULL, bl_charging_nersc.preset, scope->log, notes, error);
}

static bl_tariff *create_file(const void *config, const bl_charging_scope *scope, bl_notes *notes,
                              bl_error *error)
{
    return create(((const scheme_config *)config)->path, NULL, scope->log, notes, error);
}

const bl_charging_model bl_charging_gadi = {
    .component = {.name = "gadi",
                  .summary = "NCI Gadi: rate x max(cores, memory / memory per core) x hours"},
    .preset = BL_CHARGING_PRESET("gadi"),
    .create = create_gadi,
    .destroy = destroy,
    .price = price,
    .explain = explain,
};

const bl_charging_model bl_charging_nersc = {
    .component = {.name = "nersc", .summary = "NERSC Perlmutter: node-hours x the QOS factor"},
    .preset = BL_CHARGING_PRESET("nersc"),
    .create = create_nersc,
    .destroy = destroy,
    .price = price,
    .explain = explain,
};

static const bl_param file_params[] = {
    {BL_PARAM(scheme_config, path, "path", PATH, NULL, "the scheme, as JSON"), .required = true},
    {0},
};

const bl_charging_model bl_charging_file = {
    .component = {.name = "file",
                  .summary = "Your own scheme; --charging FILE.json is short for this",
                  .params = file_params,
                  .config_size = sizeof(scheme_config)},
    .create = create_file,
    .destroy = destroy,
    .price = price,
    .explain = explain,
};
