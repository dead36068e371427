#include "app/prepare/site/site.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "app/prepare/site/site_files.h"
#include "base/spec.h"
#include "base/suggest.h"
#include "base/units.h"
#include "sim/peak.h"
#include "sim/threads.h"
#include "workloads/machine/load.h"

/* For a queue that no machine file describes. The names are those of SDSC's queues. Their order
 * and rates are assumptions, since no log records them. */
static bl_queue assume_queue(const char *name)
{
    static const struct {
        const char *name;
        int32_t priority;
        double charge_rate;
    } known[] = {
        {"interactive", 3, 1}, {"express", 2, 1.8}, {"high", 1, 2},
        {"low", -1, 0.5},      {"standby", -2, 1},
    };

    for (size_t i = 0; i < BL_COUNT(known); i++)
        if (strcasecmp(name, known[i].name) == 0)
            return (bl_queue){.priority = known[i].priority,
                              .charge_rate = known[i].charge_rate,
                              .job_factor = 1};
    return (bl_queue){.charge_rate = 1, .job_factor = 1};
}

static bool set_priority(bl_site *site, const bl_names *queues, const char *name, const char *text,
                         bl_error *error)
{
    bl_name queue = bl_names_find(queues, name);
    if (!queue) {
        bl_suggestion suggestion = {.unknown = name};
        for (bl_name known = 1; known < bl_names_count(queues); known++)
            bl_suggestion_offer(&suggestion, bl_names_text(queues, known));
        return bl_fail_unknown(&suggestion, "queue", error);
    }
    int64_t priority;
    if (!bl_parse_integer(text, &priority, error))
        return false;
    site->queues[queue].priority = (int32_t)priority;
    return llabs(priority) <= INT32_MAX || bl_fail(error, "the priority %s is too large", text);
}

static bool set_priorities(bl_site *site, const bl_names *queues, const char *list, bl_error *error)
{
    char *copy = bl_strdup(list, error), *rest = copy, *name = NULL, *text;
    bool ok = copy != NULL;
    while (ok && (ok = bl_next_setting(&rest, &name, &text, error)) && name)
        ok = set_priority(site, queues, name, text, error);
    free(copy);
    return ok || bl_fail_in(error, "--queue-priorities");
}

/* A machine file beside --site replaces the site's nodes and queues, and leaves its settings. */
static bool read_machine(bl_site *site, const bl_scenario *scenario, const char *name,
                         bl_error *error)
{
    if (!bl_site_files_find(&site->files, scenario, error) ||
        !bl_notes_add_all(&site->notes, &site->files.notes, error))
        return false;
    site->scheduler = site->files.scheduler;
    if (site->scheduler &&
        !(site->loaded = site->scheduler->load(&site->files, &site->machine, error)))
        return false;
    if (!name || site->files.claims_machine)
        return true;
    bl_machine_free(&site->machine);
    return bl_machine_load(&site->machine, name, error);
}

/* `counts` are those of the first `known` groups before the change; any others are new. */
static bl_purchase price_additions(const bl_machine *machine, const int32_t *counts, size_t known)
{
    bl_purchase purchase = {0};
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        int32_t added = BL_MAX(group->count - (g < known ? counts[g] : 0), 0);
        purchase.has_prices |= group->price > 0;
        purchase.cost += added * group->price;
        if (added > 0 && group->price == 0)
            purchase.unpriced = group->name;
    }
    if (purchase.unpriced)
        purchase.cost = (double)NAN;
    return purchase;
}

static bool change_machine(bl_site *site, const bl_scenario *scenario, bl_error *error)
{
    size_t known = site->machine.groups.count;
    int32_t *counts = bl_alloc(known, sizeof *counts, error);
    bool ok = counts != NULL;
    for (size_t g = 0; ok && g < known; g++)
        counts[g] = site->machine.groups.items[g].count;
    const char *setting;
    for (size_t i = 0; ok && (setting = bl_scenario_value(scenario, "machine-set", i)); i++)
        ok = bl_machine_change(&site->machine, setting, error) ||
             bl_fail_in(error, "--machine-set %.200s", setting);
    if (ok)
        site->purchase = price_additions(&site->machine, counts, known);
    free(counts);
    return ok;
}

static bool load_machine(bl_site *site, const bl_scenario *scenario, bl_error *error)
{
    bl_options options = bl_scenario_options(scenario);
    if (options.procs)
        return bl_fail(error, "--procs and --site exclude each other; give only one");
    if (!read_machine(site, scenario, options.machine, error) ||
        !change_machine(site, scenario, error))
        return false;
    if (options.sharing)
        site->machine.sharing = (bl_sharing)(options.sharing - 1);
    return bl_machine_settle(&site->machine, &site->notes, error) ||
           bl_fail_in(error, "--machine-set");
}

static bool make_pool(bl_site *site, const bl_options *options, const bl_workload *log,
                      bl_error *error)
{
    site->machine.cores = options->procs ? (int32_t)options->procs : log->procs;
    if (options->machine_set)
        return bl_fail(error, "--machine-set needs a machine to change; give --machine");
    return !options->sharing ||
           bl_note(&site->notes, error,
                   "--sharing has no effect on a pool of processors; give --machine.");
}

static bool match_queues(bl_site *site, const bl_names *names, bl_error *error)
{
    site->queues = bl_alloc(bl_names_count(names), sizeof *site->queues, error);
    if (!site->queues)
        return false;
    const bl_queue *fallback = bl_machine_queue(&site->machine, site->machine.default_queue);
    for (bl_name queue = 0; queue < bl_names_count(names); queue++) {
        const char *name = bl_names_text(names, queue);
        const bl_queue *own = bl_machine_queue(&site->machine, name);
        site->queues[queue] = own ? *own : fallback ? *fallback : assume_queue(name);
    }
    return true;
}

static bool lacks_queue(const bl_machine *machine, const char *name)
{
    return machine->queues.count > 0 && (*name || !machine->default_queue) &&
           !bl_machine_queue(machine, name);
}

static bool lacks_features(const bl_machine *machine, const char *features)
{
    for (size_t g = 0; g < machine->groups.count; g++)
        if (machine->groups.items[g].count > 0 &&
            bl_machine_admits(machine, g, &(bl_queue){0}, features))
            return false;
    return true;
}

/* The jobs that name something which the machine lacks. */
typedef struct mismatch {
    size_t jobs;
    bl_examples names;
} mismatch;

/* `field` is the offset in bl_job of a name among `names`. */
static bool find_mismatch(const bl_machine *machine, const bl_jobs *jobs, const bl_names *names,
                          size_t field, bool (*lacks)(const bl_machine *, const char *),
                          mismatch *found, bl_error *error)
{
    bool lacks_any = false;
    for (bl_name name = 0; !lacks_any && name < bl_names_count(names); name++)
        lacks_any = lacks(machine, bl_names_text(names, name));
    if (!lacks_any)
        return true;
    size_t *uses = bl_alloc(bl_names_count(names), sizeof *uses, error);
    if (!uses)
        return false;
    for (size_t i = 0; i < jobs->count; i++)
        uses[*(const bl_name *)(const void *)((const char *)&jobs->items[i] + field)]++;
    for (bl_name name = 0; name < bl_names_count(names); name++) {
        const char *text = bl_names_text(names, name);
        if (!uses[name] || !lacks(machine, text))
            continue;
        found->jobs += uses[name];
        bl_examples_add(&found->names, *text ? text : "unnamed");
    }
    free(uses);
    return true;
}

/* The price of a single job is asked with a log that holds only the name of its queue. */
static bool note_lone_queue(bl_site *site, const bl_names *queues, bl_error *error)
{
    const char *name = bl_names_count(queues) == 2 ? bl_names_text(queues, 1) : NULL;
    const char *fallback = site->machine.default_queue;
    return !name || !lacks_queue(&site->machine, name) ||
           bl_note(&site->notes, error, "The machine has no queue '%.60s', so %s%s.", name,
                   fallback ? "the job goes to " : "its rate is assumed", fallback ? fallback : "");
}

static bool note_mismatches(bl_site *site, const bl_workload *log, bl_error *error)
{
    if (log->jobs.count == 0)
        return note_lone_queue(site, &log->names.queues, error);
    const bl_machine *machine = &site->machine;
    mismatch queues = {0}, features = {0};
    if (!find_mismatch(machine, &log->jobs, &log->names.queues, offsetof(bl_job, queue),
                       lacks_queue, &queues, error) ||
        !find_mismatch(machine, &log->jobs, &log->names.features, offsetof(bl_job, features),
                       lacks_features, &features, error))
        return false;
    const char *fallback = machine->default_queue;
    return (!queues.jobs ||
            bl_note(&site->notes, error, "The machine lacks the queue of %s (%s); such jobs %s%s.",
                    bl_human_tally((double)queues.jobs, "job").text, queues.names.text,
                    fallback ? "go to " : "may use every node, at an assumed priority and rate",
                    fallback ? fallback : "")) &&
           (!features.jobs ||
            bl_note(&site->notes, error,
                    "No node has the features asked for by %s (%s); such jobs cannot run unless "
                    "a group of nodes lists them.",
                    bl_human_tally((double)features.jobs, "job").text, features.names.text));
}

bool bl_site_init(bl_site *site, const bl_scenario *scenario, const bl_workload *log,
                  bl_error *error)
{
    bl_options options = bl_scenario_options(scenario);
    *site = (bl_site){0};
    return (bl_scenario_has_machine(scenario)
                ? load_machine(site, scenario, error) &&
                      bl_machine_match_threads(&site->machine, log, &site->notes, error) &&
                      note_mismatches(site, log, error)
                : make_pool(site, &options, log, error)) &&
           match_queues(site, &log->names.queues, error) &&
           (!options.queue_priorities ||
            set_priorities(site, &log->names.queues, options.queue_priorities, error));
}

bool bl_site_init_without_log(bl_site *site, bl_scenario *scenario, bl_error *error)
{
    bl_scenario_unset(scenario, "queue-priorities");
    return bl_site_init(site, scenario, &(bl_workload){0}, error);
}

bool bl_site_require_size(const bl_site *site, const bl_job_set *jobs, const char *log_path,
                          bl_error *error)
{
    if (site->machine.cores > 0)
        return true;
    bl_job_set ran = {.items = jobs->items, .count = jobs->count};
    bl_peak peak;
    bool ok = bl_job_set_drop_never_ran(&ran, error) &&
              bl_recorded_peak(ran.items, ran.count, &peak, error);
    int32_t widest = 0;
    for (size_t i = 0; i < ran.count; i++)
        widest = BL_MAX(widest, ran.items[i].cores);
    bl_job_set_free(&ran);
    if (!ok)
        return false;
    return bl_fail(error,
                   "%s does not say how large its machine is; give --procs N. Its widest job has "
                   "%d processors, and at most %lld were in use at once",
                   log_path && strcmp(log_path, "-") != 0 ? log_path : "the log", widest,
                   (long long)peak.cores);
}

static bool note_ignored_resources(const bl_jobs *jobs, bl_notes *notes, bl_error *error)
{
    if (notes->go_unread)
        return true;
    size_t gpus = 0, memory = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        gpus += jobs->items[i].gpus > 0;
        memory += jobs->items[i].memory > 0;
    }
    const char *asked = gpus && memory ? "GPUs and memory" : gpus ? "GPUs" : "memory";
    return gpus + memory == 0 ||
           bl_note(notes, error,
                   "A pool has only processors, so the schedule ignores the log's requests for %s; "
                   "give --machine to make jobs wait for them.",
                   asked);
}

static bool note_unused_defaults(const bl_site *site, const bl_workload *log, bl_notes *notes,
                                 bl_error *error)
{
    bool has_defaults = false;
    for (size_t q = 0; q < site->machine.queues.count; q++) {
        const bl_job_defaults *own = &site->machine.queues.items[q].defaults;
        has_defaults |= own->limit || own->memory_per_core || own->memory_per_node ||
                        own->memory_per_gpu || own->max_memory_per_core || own->cores_per_gpu ||
                        own->task_grain > 1;
    }
    return !has_defaults || log->jobs.count == 0 ||
           bl_is_one_of(log->format, site->scheduler->log_formats) ||
           bl_note(notes, error,
                   "The site's defaults for jobs, such as their memory, apply only to %s's own "
                   "logs. These jobs ask for what their log says.",
                   site->scheduler->name);
}

bool bl_site_note_replay(const bl_site *site, const bl_workload *log, bl_notes *notes,
                         bl_error *error)
{
    const bl_site_scheduler *scheduler = site->scheduler;
    return bl_notes_add_all(notes, &site->notes, error) &&
           (!scheduler || !scheduler->note_ignored ||
            scheduler->note_ignored(site->loaded, notes, error)) &&
           (!scheduler || note_unused_defaults(site, log, notes, error)) &&
           (!bl_machine_is_pool(&site->machine) ||
            note_ignored_resources(&log->jobs, notes, error));
}

void bl_site_free(bl_site *site)
{
    bl_machine_free(&site->machine);
    if (site->loaded)
        site->scheduler->unload(site->loaded);
    bl_site_files_free(&site->files);
    bl_notes_free(&site->notes);
    free(site->queues);
    *site = (bl_site){0};
}
