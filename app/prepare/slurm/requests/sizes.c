/* What a job asked for, from three witnesses. The scheduler's totals are always right, but say
 * nothing of a layout. The command gives that, but misses the options in a script, so it is
 * believed only where it agrees with the totals. And where a job was given more than it asked for,
 * that alone shows an option that neither has. */
#include "app/prepare/slurm/requests/sizes.h"

#include <string.h>

#include "app/prepare/slurm/requests/steps.h"
#include "base/divide.h"
#include "base/units.h"
#include "workloads/machine/fields.h"

/* What Slurm plans for a job with no limit, in a partition with none. */
#define YEAR (365 * BL_DAY)

/* The nodes that a job may use. */
typedef struct hardware {
    int32_t fewest_cores, most_cores, fewest_gpus, grain;
} hardware;

typedef struct sizing {
    const bl_machine *machine;
    const bl_job_names *names;
    const bl_queue *queues, *queue; /* all, and its own */
    hardware nodes;
    bl_job given; /* as the log has it */
    bl_ask ask;
    bl_job *job;
    bl_wishes wishes;
} sizing;

typedef struct tallies {
    size_t unlimited, taken_as_exclusive, kept_as_given, packed;
} tallies;

static int32_t share_of(int32_t total, int32_t parts)
{
    return (total - 1) / parts + 1;
}

static int32_t times(int32_t count, int32_t each)
{
    return (int32_t)BL_MIN((int64_t)count * each, BL_CORES_MAX);
}

static int64_t memory_times(int32_t count, int64_t each)
{
    return each > BL_SIZE_MAX / BL_MAX(count, 1) ? BL_SIZE_MAX : each * count;
}

static const hardware no_nodes = {BL_CORES_MAX, 1, BL_CORES_MAX, 1};

/* Adds the queue's nodes that have the features. */
static hardware survey(hardware nodes, const bl_machine *machine, const bl_queue *queue,
                       const char *features)
{
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        if (group->count == 0 || !bl_machine_admits(machine, g, queue, features))
            continue;
        nodes.fewest_cores = BL_MIN(nodes.fewest_cores, group->each.cores);
        nodes.most_cores = BL_MAX(nodes.most_cores, group->each.cores);
        nodes.fewest_gpus = BL_MIN(nodes.fewest_gpus, group->each.gpus);
        nodes.grain = BL_MAX(nodes.grain, group->grain);
    }
    return nodes;
}

static void set_limit(sizing *self, tallies *counted)
{
    bl_job *job = self->job;
    bl_time usual = self->queue->defaults.limit, most = self->queue->max_walltime;
    if (self->ask.flags & BL_ASK_QUEUE_LIMIT && usual >= job->runtime) {
        job->limit = usual;
    } else if (self->ask.flags & (BL_ASK_NO_LIMIT | BL_ASK_QUEUE_LIMIT)) {
        job->limit = BL_MAX(most ? most : YEAR, bl_job_never_ran(job) ? 0 : job->runtime);
    } else {
        job->limit = self->ask.limit ? self->ask.limit : job->limit;
        return;
    }
    counted->unlimited++;
}

/* The command's node count is forgotten if the site changed it. */
static void set_nodes(sizing *self)
{
    bl_wishes *said = &self->ask.wishes;
    if (self->ask.nodes && said->min_nodes != self->ask.nodes)
        said->min_nodes = said->max_nodes = 0;
    if (!self->ask.nodes)
        self->ask.nodes = said->min_nodes;
    if (!self->ask.nodes && self->ask.tasks)
        self->ask.nodes =
            said->tasks_per_node ? share_of(self->ask.tasks, said->tasks_per_node) : 1;
    if (self->ask.nodes) {
        self->job->nodes = self->ask.nodes;
        self->job->flags |= BL_JOB_NAMED_NODES;
    }
}

static bool asks_for_gpus(const bl_ask *ask)
{
    return ask->gpus || ask->gpus_per_task || ask->wishes.gpus_per_node;
}

/* Slurm leaves the cores that come with GPUs, or with much memory, out of its totals. */
static void set_cores_and_gpus(sizing *self)
{
    const bl_ask *ask = &self->ask;
    bl_job *job = self->job;
    int32_t nodes = BL_MAX(job->nodes, 1);
    int32_t tasks = ask->tasks ? ask->tasks : times(nodes, BL_MAX(ask->wishes.tasks_per_node, 1));
    int32_t gpus = ask->gpus ? ask->gpus
                             : BL_MAX(times(nodes, ask->wishes.gpus_per_node),
                                      times(tasks, ask->gpus_per_task));
    job->gpus = gpus ? gpus : job->gpus;
    job->cores = ask->cores ? ask->cores : job->cores;
    int32_t per_gpu = ask->cores_per_gpu ? ask->cores_per_gpu : self->queue->defaults.cores_per_gpu;
    int32_t with_gpus = times(gpus, per_gpu);
    if (!ask->wishes.cores_per_task && with_gpus <= self->given.cores)
        job->cores = BL_MAX(job->cores, with_gpus);
    int64_t most = self->queue->defaults.max_memory_per_core;
    int64_t for_memory = most ? bl_divide_up(ask->memory, most) : 0;
    if (for_memory <= self->given.cores)
        job->cores = BL_MAX(job->cores, (int32_t)for_memory);
    if (ask->flags & BL_ASK_EXCLUSIVE)
        job->flags |= BL_JOB_EXCLUSIVE;
}

static bool has_whole_nodes(const sizing *self)
{
    return self->job->flags & BL_JOB_EXCLUSIVE || self->queue->exclusive ||
           self->machine->sharing == BL_EXCLUSIVE;
}

/* The CPUs of each task, if the command agrees with the total; else 0. */
static int32_t task_size(const sizing *self)
{
    const bl_wishes *said = &self->ask.wishes;
    int32_t cores = self->job->cores;
    int32_t tasks =
        self->ask.tasks ? self->ask.tasks : times(self->job->nodes, said->tasks_per_node);
    int32_t size = cores == 1                    ? 1
                   : tasks && cores % tasks == 0 ? cores / tasks
                                                 : said->cores_per_task;
    return size && cores % size == 0 ? size : 0;
}

/* Under CR_ONE_TASK_PER_CORE no two tasks share a core, so each takes all the threads of its last
 * one. Slurm's totals leave that out, and only the allocation shows it if the tasks are unknown. */
static void pad_tasks(sizing *self, tallies *counted)
{
    bl_job *job = self->job;
    int32_t threads = self->queue->defaults.task_grain, size = task_size(self);
    if (threads <= 1 || !self->ask.cores || (!size && has_whole_nodes(self)))
        return;
    int32_t padded_size = size ? times(share_of(size, threads), threads) : 0;
    int32_t padded = size ? times(job->cores / size, padded_size) : self->given.cores;
    if (padded > self->given.cores) {
        counted->packed += !bl_job_never_ran(job);
        return;
    }
    if (padded <= job->cores || padded > times(job->cores, threads))
        return;
    if (self->given.memory == memory_times(padded, self->ask.memory / job->cores))
        self->ask.memory = self->given.memory;
    self->ask.wishes.cores_per_task = padded_size;
    job->cores = padded;
}

/* A job that grew within a range of nodes has the run time of that size, so it must keep it. */
static bool has_grown(const sizing *self)
{
    const bl_wishes *said = &self->ask.wishes;
    return self->given.nodes > self->job->nodes &&
           (said->min_nodes
                ? said->max_nodes > said->min_nodes
                : self->given.nodes > share_of(self->job->cores, self->nodes.fewest_cores));
}

static bool has_node_of(const bl_machine *machine, int32_t cores)
{
    for (size_t g = 0; g < machine->groups.count; g++)
        if (machine->groups.items[g].each.cores == cores)
            return true;
    return false;
}

/* Accounts for cores beyond the request and its rounding to whole cores. False if nothing does. */
static bool explain_surplus(sizing *self, tallies *counted)
{
    const bl_job *given = &self->given;
    int32_t nodes = BL_MAX(given->nodes, 1);
    if (given->cores - self->job->cores <= times(nodes, self->nodes.grain - 1))
        return true;
    if (has_grown(self))
        return false;
    if (has_whole_nodes(self))
        return true;
    if (given->cores < times(nodes, self->nodes.fewest_cores) ||
        (nodes == 1 && !has_node_of(self->machine, given->cores)))
        return false;
    self->job->flags |= BL_JOB_EXCLUSIVE;
    counted->taken_as_exclusive++;
    return true;
}

/* Slurm records the least number of nodes, and not whether there was a most. Nearly all users who
 * name a count name just one, so it is taken as fixed unless the job got more, or its command
 * counts tasks and no nodes, and no script can have asked for more nodes than those tasks need. */
static int32_t most_nodes(const sizing *self)
{
    const bl_job *job = self->job;
    if (self->ask.wishes.min_nodes)
        return BL_MAX(self->ask.wishes.max_nodes, job->nodes);
    bool counts_tasks =
        self->ask.tasks && job->nodes <= share_of(job->cores, self->nodes.fewest_cores);
    return counts_tasks || self->given.nodes > job->nodes ? 0 : job->nodes;
}

static bool splits_evenly(const sizing *self)
{
    int32_t wanted = self->job->nodes, each = share_of(self->job->cores, wanted);
    if (each <= self->nodes.fewest_cores || wanted == 1)
        return true;
    for (size_t g = 0; g < self->machine->groups.count; g++) {
        const bl_node_group *group = &self->machine->groups.items[g];
        if (group->each.cores >= each && bl_machine_admits(self->machine, g, self->queue, ""))
            wanted -= group->count;
    }
    return wanted <= 0;
}

static void lay_out_tasks(sizing *self)
{
    const bl_wishes *said = &self->ask.wishes;
    int32_t cores = self->job->cores, nodes = self->job->nodes, per_node = said->tasks_per_node;
    int32_t per_task = task_size(self);
    if (!per_task || cores / per_task < nodes || per_task > self->nodes.most_cores)
        return;
    self->wishes.cores_per_task = per_task;
    if (per_node && times(times(nodes, per_node), per_task) == cores)
        self->wishes.tasks_per_node = per_node;
}

/* A job of which only the totals are known gets no layout, and so is split evenly if it can be. */
static void lay_out(sizing *self)
{
    const bl_job *job = self->job, *given = &self->given;
    const bl_wishes *said = &self->ask.wishes;
    if (!self->ask.nodes || job->nodes > job->cores)
        return;
    int32_t most = most_nodes(self);
    if (most == job->nodes && !self->ask.tasks && !said->tasks_per_node && splits_evenly(self))
        return;
    self->wishes.min_nodes = job->nodes;
    self->wishes.max_nodes = most;
    lay_out_tasks(self);
    if (job->gpus == 0 || job->gpus % job->nodes != 0)
        return;
    int32_t per_node = job->gpus / job->nodes;
    if (said->gpus_per_node == per_node ||
        (given->nodes > job->nodes && given->gpus == times(given->nodes, per_node)))
        self->wishes.gpus_per_node = per_node;
}

/* Takes the request if it agrees with the total, or if there is no total. */
static bool try_memory(sizing *self, int64_t each, int32_t count, int64_t *wish)
{
    int64_t total = memory_times(count, each);
    if (total == 0 || (self->ask.memory && total != self->ask.memory))
        return false;
    self->job->memory = total;
    if (wish)
        *wish = each;
    return true;
}

static void set_memory(sizing *self)
{
    const bl_wishes *said = &self->ask.wishes;
    const bl_job_defaults *usual = &self->queue->defaults;
    const bl_job *given = &self->given;
    bl_job *job = self->job;
    int64_t *per_node = &self->wishes.memory_per_node, *per_core = &self->wishes.memory_per_core;
    int32_t nodes = BL_MAX(job->nodes, 1);
    if (said->flags & BL_WISH_ALL_MEMORY) {
        job->memory = 0;
        return;
    }
    if (try_memory(self, said->memory_per_node, nodes, per_node) ||
        try_memory(self, said->memory_per_core, job->cores, per_core) ||
        try_memory(self, self->ask.memory_per_gpu, job->gpus, NULL))
        return;
    if (!self->ask.memory && given->memory)
        return;
    job->memory = self->ask.memory;
    bool grew_with_nodes =
        given->nodes > nodes && given->memory == memory_times(given->nodes, job->memory / nodes);
    (void)((grew_with_nodes && try_memory(self, job->memory / nodes, nodes, per_node)) ||
           try_memory(self, usual->memory_per_gpu, job->gpus, NULL) ||
           try_memory(self, usual->memory_per_core, job->cores, per_core) ||
           try_memory(self, usual->memory_per_node, nodes, per_node));
}

/* The job is measured and charged by the least that its whole nodes can come to, wherever it runs.
 */
static void fill_nodes(sizing *self)
{
    bl_job *job = self->job;
    const char *features = bl_names_text(&self->names->features, job->features);
    hardware nodes = survey(no_nodes, self->machine, self->queue, features);
    for (size_t q = 0; q < BL_QUEUE_CHOICES_MAX && self->wishes.queues[q]; q++)
        nodes = survey(nodes, self->machine, &self->queues[self->wishes.queues[q]], features);
    if (nodes.fewest_cores > nodes.most_cores)
        return;
    int32_t count = BL_MAX(job->nodes, share_of(job->cores, nodes.most_cores));
    self->wishes.asked_cores = job->cores;
    self->wishes.asked_gpus = job->gpus;
    job->cores = BL_MAX(job->cores, times(count, nodes.fewest_cores));
    job->gpus = BL_MAX(job->gpus, BL_MIN(self->given.gpus, times(count, nodes.fewest_gpus)));
}

static void set_size(sizing *self, tallies *counted)
{
    bl_job *job = self->job;
    set_nodes(self);
    set_cores_and_gpus(self);
    pad_tasks(self, counted);
    if (!explain_surplus(self, counted)) {
        job->cores = self->given.cores;
        job->nodes = self->given.nodes;
        job->gpus = self->given.gpus;
        counted->kept_as_given++;
        return;
    }
    if (has_whole_nodes(self) && self->ask.flags & BL_ASK_LISTS_ALL && !asks_for_gpus(&self->ask))
        job->gpus = 0;
    lay_out(self);
    set_memory(self);
    if (has_whole_nodes(self) && (self->given.cores > job->cores || self->given.gpus > job->gpus))
        fill_nodes(self);
}

/* Those that no total can contradict. Its queues hold only if it ended up in one of them, and only
 * as far as the site still has them. */
static bl_wishes plain_wishes(const sizing *self)
{
    const bl_name *named = self->ask.wishes.queues;
    bl_wishes wishes = bl_wishes_without_size(self->ask.wishes);
    bool is_listed = !self->job->queue;
    for (size_t i = 0; i < BL_QUEUE_CHOICES_MAX; i++)
        is_listed |= named[i] == self->job->queue;
    memset(wishes.queues, 0, sizeof wishes.queues);
    for (size_t i = 0, kept = 0; is_listed && i < BL_QUEUE_CHOICES_MAX && named[i]; i++)
        if (self->machine->queues.count == 0 ||
            bl_machine_queue(self->machine, bl_names_text(&self->names->queues, named[i])))
            wishes.queues[kept++] = named[i];
    return wishes;
}

static bool note_tallies(const tallies *counted, bl_notes *notes, bl_error *error)
{
    return (!counted->unlimited ||
            bl_note(notes, error,
                    "With no time limit of their own, %s got the partition's, or else a year, as "
                    "under Slurm; the run time does not stand in.",
                    bl_human_tally((double)counted->unlimited, "job").text)) &&
           (!counted->taken_as_exclusive ||
            bl_note(notes, error,
                    "The log shows %s asking for less than the whole nodes given, which is taken "
                    "for --exclusive.",
                    bl_human_tally((double)counted->taken_as_exclusive, "job").text)) &&
           (!counted->packed ||
            bl_note(notes, error,
                    "The log shows %s given too few CPUs for CR_ONE_TASK_PER_CORE, as after "
                    "--ntasks-per-core; such a job's tasks share cores here too.",
                    bl_human_tally((double)counted->packed, "job").text)) &&
           (!counted->kept_as_given ||
            bl_note(notes, error,
                    "The log shows %s given more CPUs than the request accounts for, as by a range "
                    "of nodes; such a job asks for what it was given.",
                    bl_human_tally((double)counted->kept_as_given, "job").text));
}

bool bl_restate_sizes(bl_workload *log, const bl_machine *machine, const bl_queue *queues,
                      bl_notes *notes, bl_error *error)
{
    size_t queue_count = bl_names_count(&log->names.queues);
    hardware *by_queue = bl_alloc(queue_count, sizeof *by_queue, error);
    for (size_t q = 0; by_queue && q < queue_count; q++)
        by_queue[q] = survey(no_nodes, machine, &queues[q], "");
    tallies counted = {0};
    bool ok = by_queue != NULL;
    for (bl_job *job = log->jobs.items; ok && job < log->jobs.items + log->jobs.count; job++) {
        sizing self = {.machine = machine,
                       .names = &log->names,
                       .queues = queues,
                       .queue = &queues[job->queue],
                       .nodes = by_queue[job->queue],
                       .given = *job,
                       .ask = bl_asks_get(&log->asks, job->id),
                       .job = job};
        self.wishes = plain_wishes(&self);
        job->features = job->features ? job->features : self.ask.features;
        job->needs = job->needs ? job->needs : self.ask.needs;
        job->qos = job->qos ? job->qos : self.ask.qos;
        set_limit(&self, &counted);
        set_size(&self, &counted);
        ok = bl_wishes_intern(&log->names.wishes, &self.wishes, &job->wishes, error);
    }
    free(by_queue);
    return ok && note_tallies(&counted, notes, error);
}

/* Memory that is the old partition's default, and not in the command, is taken to be that. */
static void move_memory(sizing *self, const bl_job_defaults *old, const bl_wishes *had)
{
    const bl_wishes *said = &self->ask.wishes;
    const bl_job_defaults *usual = &self->queue->defaults;
    bl_wishes *wishes = &self->wishes;
    bool was_default = !said->memory_per_core && !said->memory_per_node &&
                       (had->memory_per_core
                            ? had->memory_per_core == old->memory_per_core
                            : had->memory_per_node && had->memory_per_node == old->memory_per_node);
    wishes->memory_per_core = had->memory_per_core;
    if (was_default && (usual->memory_per_core || usual->memory_per_node)) {
        wishes->memory_per_core = usual->memory_per_core;
        wishes->memory_per_node = usual->memory_per_core ? 0 : usual->memory_per_node;
    }
    if (wishes->memory_per_core)
        self->job->memory = memory_times(self->job->cores, wishes->memory_per_core);
    else if (wishes->memory_per_node)
        self->job->memory = memory_times(BL_MAX(self->job->nodes, 1), wishes->memory_per_node);
}

/* Whole nodes come with their GPUs, unless the log shows that the job's did not. */
static void refill_nodes(sizing *self, const bl_job *before)
{
    const bl_queue *old = &self->queues[before->queue];
    hardware had = survey(no_nodes, self->machine, old, "");
    bool was_whole = old->exclusive || self->machine->sharing == BL_EXCLUSIVE ||
                     before->flags & BL_JOB_EXCLUSIVE;
    self->given.gpus = was_whole && had.fewest_gpus > 0 && before->gpus == 0 ? 0 : BL_CORES_MAX;
    fill_nodes(self);
}

bool bl_slurm_resubmit(bl_workload *log, const bl_machine *machine, const bl_queue *queues,
                       const bl_resubmission *again, bl_job *job, bl_error *error)
{
    sizing self = {.machine = machine,
                   .names = &log->names,
                   .queues = queues,
                   .queue = &queues[job->queue],
                   .ask = bl_asks_get(&log->asks, job->id),
                   .job = job,
                   .wishes = *bl_job_wishes(&log->names, job)};
    self.wishes.asked_cores = self.wishes.asked_gpus = 0;
    if (again->is_moved)
        memset(self.wishes.queues, 0, sizeof self.wishes.queues);
    if (again->is_moved && again->has_logged_limit &&
        self.ask.flags & (BL_ASK_NO_LIMIT | BL_ASK_QUEUE_LIMIT)) {
        bl_time usual = self.ask.flags & BL_ASK_QUEUE_LIMIT ? self.queue->defaults.limit : 0;
        job->limit = usual ? usual : self.queue->max_walltime ? self.queue->max_walltime : YEAR;
    }
    move_memory(&self, &queues[again->before->queue].defaults,
                bl_job_wishes(&log->names, again->before));
    if (has_whole_nodes(&self))
        refill_nodes(&self, again->before);
    return bl_wishes_intern(&log->names.wishes, &self.wishes, &job->wishes, error);
}
