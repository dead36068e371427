/* CPU, memory-heavy and GPU jobs for a machine with a CPU part and a GPU part. Every number here is
 * an assumption; none is fitted to a log. */
#include <math.h>
#include <string.h>

#include <gsl/gsl_math.h>

#include "base/random.h"
#include "base/units.h"
#include "sim/machine.h"
#include "workloads/generators/generator.h"

#define USERS_MIN 40
#define USERS_MAX 5000
#define USERS_PER_ACCOUNT 5
#define JOB_NODES_MAX 64
#define TIMED_OUT_FRACTION 0.05
#define DAILY_SWING 0.4
#define BUSIEST_HOUR 14

typedef struct node_shape {
    int64_t count, cores, memory, gpus;
} node_shape;

typedef struct mixed_config {
    int64_t jobs;
    double load, gpu_job_fraction;
    node_shape cpu, gpu;
} mixed_config;

typedef struct machine_part {
    const char *queue;
    node_shape nodes;
    double job_fraction; /* of a node's cores and memory, the most that a job asks for */
    bl_job (*draw_request)(gsl_rng *rng, const node_shape *nodes);
    double cores, memory, gpus; /* how long the jobs so far would fill each resource */
} machine_part;

/* One of the arguments, each as likely as the next. */
#define PICK(rng, ...)                                                                             \
    ((const int64_t[]){__VA_ARGS__})[gsl_rng_uniform_int(                                          \
        rng, sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))]

/* A job on one node, cut to the node's size. */
static bl_job on_one_node(const node_shape *nodes, int64_t cores, int64_t memory, int64_t gpus)
{
    return (bl_job){.nodes = 1,
                    .cores = (int32_t)BL_MAX(1, BL_MIN(cores, nodes->cores)),
                    .memory = BL_MIN(memory, nodes->memory),
                    .gpus = (int32_t)gpus};
}

/* Each doubling of the node count is rarer, up to an eighth of the part. */
static bl_job on_whole_nodes(gsl_rng *rng, const node_shape *nodes)
{
    int64_t most = BL_MIN(BL_MAX(nodes->count / 8, 2), BL_MIN(nodes->count, JOB_NODES_MAX));
    int64_t count = 1;
    while (2 * count <= most && gsl_rng_uniform(rng) < 0.4)
        count *= 2;
    int64_t quarters = PICK(rng, 1, 2, 2, 3, 4);
    return (bl_job){.nodes = (int32_t)count,
                    .cores = (int32_t)(count * nodes->cores),
                    .memory = count * (nodes->memory / 4 * quarters),
                    .gpus = (int32_t)(count * nodes->gpus)};
}

static bl_job draw_cpu_request(gsl_rng *rng, const node_shape *nodes)
{
    double kind = gsl_rng_uniform(rng);
    if (kind < 0.1)
        return on_whole_nodes(rng, nodes);
    int64_t cores = PICK(rng, 1, 1, 1, 2, 4, 4, 8, 8, 16, 32);
    if (kind < 0.2)
        return on_one_node(nodes, BL_MIN(cores, 8), nodes->memory / 8 * PICK(rng, 1, 1, 2, 2, 4, 6),
                           0);
    return on_one_node(nodes, cores, cores * PICK(rng, 1, 2, 2, 4) * BL_GIB, 0);
}

static bl_job draw_gpu_request(gsl_rng *rng, const node_shape *nodes)
{
    if (gsl_rng_uniform(rng) < 0.12)
        return on_whole_nodes(rng, nodes);
    int64_t wanted = PICK(rng, 1, 1, 1, 1, 2), gpus = BL_MIN(wanted, nodes->gpus);
    /* These count quarters of what the node has for each GPU. Jobs that take more than four leave
     * other GPUs without cores or memory. */
    int64_t cores = PICK(rng, 1, 1, 2, 2, 4, 4), memory = PICK(rng, 1, 1, 2, 2, 4, 4, 4, 8);
    return on_one_node(nodes, gpus * cores * nodes->cores / (4 * nodes->gpus),
                       gpus * memory * (nodes->memory / (4 * nodes->gpus)), gpus);
}

static bl_job draw_request(gsl_rng *rng, const machine_part *part)
{
    node_shape offered = part->nodes;
    offered.cores = BL_MAX(1, llround((double)offered.cores * part->job_fraction));
    offered.memory = llround((double)offered.memory * part->job_fraction);
    return part->draw_request(rng, &offered);
}

static void draw_times(gsl_rng *rng, bl_job *job)
{
    job->limit =
        PICK(rng, 10, 30, 30, 60, 60, 60, 120, 120, 240, 240, 480, 720, 1440, 2880) * BL_MINUTE;
    double used =
        gsl_rng_uniform(rng) < TIMED_OUT_FRACTION ? 1 : gsl_pow_2(gsl_rng_uniform_pos(rng));
    job->runtime = (bl_time)ceil(used * bl_seconds(job->limit)) * BL_SECOND;
    job->wait = -1;
}

static bool intern(bl_names *names, const char *prefix, int64_t number, bl_name *name,
                   bl_error *error)
{
    bl_label text = bl_labelf("%s%lld", prefix, (long long)number + 1);
    return bl_names_intern(names, text.text, strlen(text.text), name, error);
}

/* A few users submit most of the jobs. */
static bool draw_owner(gsl_rng *rng, int64_t users, bl_job_names *names, bl_job *job,
                       bl_error *error)
{
    int64_t user = (int64_t)(gsl_pow_3(gsl_rng_uniform(rng)) * (double)users);
    return intern(&names->users, "user", user, &job->user, error) &&
           intern(&names->accounts, "project", user % (users / USERS_PER_ACCOUNT), &job->account,
                  error);
}

static void add_demand(machine_part *part, const bl_job *job)
{
    double time = (double)job->runtime / (double)part->nodes.count;
    part->cores += time * job->cores / (double)part->nodes.cores;
    part->memory += time * (double)job->memory / (double)part->nodes.memory;
    part->gpus += job->gpus ? time * job->gpus / (double)part->nodes.gpus : 0;
}

/* How long the part's jobs would fill its binding resource. */
static double demand(const machine_part *part)
{
    return fmax(part->cores, fmax(part->memory, part->gpus));
}

/* Arrivals are Poisson, at a rate that follows the time of day. Times are drawn evenly, and each is
 * kept with a chance in proportion to the rate then. */
static bl_time draw_submit(gsl_rng *rng, double span)
{
    for (;;) {
        double time = gsl_rng_uniform(rng) * span;
        double rate = 1 + DAILY_SWING * cos(2 * M_PI * (time / BL_HOUR - BUSIEST_HOUR) / 24);
        if (gsl_rng_uniform(rng) * (1 + DAILY_SWING) < rate)
            return (bl_time)(time / BL_SECOND) * BL_SECOND;
    }
}

/* Each job goes to the part with less demand so far, so that one span gives both the same load. */
static bool generate(bl_workload *workload, const void *settings, uint64_t seed, bl_error *error)
{
    const mixed_config *config = settings;
    machine_part cpu = {"cpu", config->cpu, 1, .draw_request = draw_cpu_request};
    machine_part gpu = {"gpu", config->gpu, config->gpu_job_fraction,
                        .draw_request = draw_gpu_request};
    int64_t users = BL_MIN(BL_MAX(cpu.nodes.count + gpu.nodes.count, USERS_MIN), USERS_MAX);
    workload->procs =
        (int32_t)(cpu.nodes.count * cpu.nodes.cores + gpu.nodes.count * gpu.nodes.cores);
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "mixed", 0);
    for (int64_t i = 0; i < config->jobs; i++) {
        bool on_cpu = !gpu.nodes.count || (cpu.nodes.count && demand(&cpu) <= demand(&gpu));
        machine_part *part = on_cpu ? &cpu : &gpu;
        bl_job job = draw_request(rng, part);
        draw_times(rng, &job);
        add_demand(part, &job);
        if (!draw_owner(rng, users, &workload->names, &job, error) ||
            !bl_generator_add(workload, job, part->queue, error))
            return false;
    }
    double span = fmax(demand(&cpu), demand(&gpu)) / config->load;
    for (size_t i = 0; i < workload->jobs.count; i++)
        workload->jobs.items[i].eligible = workload->jobs.items[i].submit = draw_submit(rng, span);
    return true;
}

static bool validate(const void *settings, bl_error *error)
{
    const mixed_config *config = settings;
    int64_t nodes = config->cpu.count + config->gpu.count;
    if (nodes < 1 || nodes > BL_NODES_MAX)
        return bl_fail(error, "cpu-nodes and gpu-nodes must add up to between 1 and %d",
                       BL_NODES_MAX);
    return (BL_MIN(config->cpu.memory, config->gpu.memory) >= BL_GIB &&
            BL_MAX(config->cpu.memory, config->gpu.memory) <= 65536 * BL_GIB) ||
           bl_fail(error, "give a node's memory as 1GiB to 64TiB");
}

#define PARAM(...) BL_PARAM(mixed_config, __VA_ARGS__)

static const bl_param params[] = {
    {PARAM(jobs, "jobs", INTEGER, "20000", "how many jobs"), .min = 1, .max = 1e7},
    {PARAM(load, "load", REAL, "0.8",
           "offered work over capacity, on each part's binding resource"),
     .min = 0.01, .max = 100},
    {PARAM(cpu.count, "cpu-nodes", INTEGER, "80", "nodes for the queue cpu"), .max = BL_NODES_MAX},
    {PARAM(cpu.cores, "cpu-cores", INTEGER, "64", "the cores of each"), .min = 1, .max = 1000},
    {PARAM(cpu.memory, "cpu-memory", SIZE, "256GiB", "the memory of each")},
    {PARAM(gpu.count, "gpu-nodes", INTEGER, "20", "nodes for the queue gpu"), .max = BL_NODES_MAX},
    {PARAM(gpu.cores, "gpu-cores", INTEGER, "64", "the cores of each"), .min = 1, .max = 1000},
    {PARAM(gpu.memory, "gpu-memory", SIZE, "256GiB", "the memory of each")},
    {PARAM(gpu.gpus, "gpus", INTEGER, "4", "the GPUs of each"), .min = 1, .max = 1024},
    {PARAM(gpu_job_fraction, "gpu-job-share", REAL, "1",
           "the most of a node's cores and memory that a GPU job takes"),
     .min = 0.01, .max = 1},
    {0},
};

const bl_generator bl_mixed_generator = {
    .component = {"mixed", "CPU, memory-heavy and GPU jobs, for --machine mixed", params,
                  sizeof(mixed_config), validate},
    .basis = "an assumed mix of CPU, memory-heavy and GPU jobs, made for --machine mixed",
    .generate = generate,
};
