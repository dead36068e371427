#include "app/measure/workflow.h"

#include <math.h>
#include <string.h>

#include "app/measure/meter.h"
#include "sim/peak.h"
#include "workloads/formats/nextflow.h"

bool bl_has_seqera_metrics(const bl_workload *log, const bl_options *options)
{
    return strcmp(log->format, BL_NEXTFLOW_FORMAT) == 0 && !options->from && !options->until &&
           !options->first;
}

static double wall_time(const bl_workload *log)
{
    bl_time first = BL_NEVER, last = -1;
    for (size_t i = 0; i < log->tasks.count; i++) {
        const bl_task *task = &log->tasks.items[i];
        if (task->submit >= 0)
            first = BL_MIN(first, task->submit);
        last = BL_MAX(last, task->complete);
    }
    return last >= first ? bl_seconds(last - first) : (double)NAN;
}

typedef struct mean {
    double sum, count;
} mean;

static void add_ratio(mean *to, float used, double requested)
{
    if (used >= 0 && requested > 0) {
        to->sum += (double)used / requested;
        to->count++;
    }
}

/* Each task that succeeded counts once, whatever its size and length. */
static void add_utilization(const bl_workload *log, cJSON *metrics)
{
    mean cpu = {0}, memory = {0};
    for (size_t i = 0; i < log->tasks.count; i++) {
        const bl_task *task = &log->tasks.items[i];
        if (task->succeeded) {
            add_ratio(&cpu, task->busy_cores, task->cores);
            add_ratio(&memory, task->peak_memory, (double)task->memory);
        }
    }
    bl_json_add_number(metrics, "cpu_utilization", bl_ratio(cpu.sum, cpu.count));
    bl_json_add_number(metrics, "memory_utilization", bl_ratio(memory.sum, memory.count));
}

static void add_cost(const bl_workload *log, const bl_billing *billing, cJSON *metrics)
{
    const bl_jobs *lists[] = {&log->jobs, &log->unreplayed};
    size_t tasks = 0;
    double cost = 0;
    for (size_t list = 0; list < BL_COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++, tasks++)
            cost += bl_billing_price(billing, &lists[list]->items[i], BL_UNPLACED,
                                     lists[list]->items[i].runtime);
    }
    bool is_known =
        tasks > billing->unpriced && bl_tally_count(&log->adjusted, BL_NEXTFLOW_NO_REQUESTS) == 0;
    bl_json_add_number(metrics, "cost", is_known ? cost : (double)NAN);
    bl_json_add_number(metrics, "unpriced", (double)billing->unpriced);
}

/* A task counts from when it was seen to start until it was seen to have ended. */
static bool add_peaks(const bl_workload *log, cJSON *metrics, bl_error *error)
{
    bl_jobs running = {0};
    bool ok = true, has_cores = true;
    for (size_t i = 0; ok && i < log->tasks.count; i++) {
        const bl_task *task = &log->tasks.items[i];
        if (task->start < 0 || task->complete <= task->start)
            continue;
        bl_job job = {.eligible = task->start,
                      .runtime = task->complete - task->start,
                      .cores = BL_MAX(task->cores, 0)};
        has_cores &= task->cores >= 0;
        ok = bl_vec_push(&running, job, error);
    }
    bl_peak peak = {0};
    ok = ok && bl_jobs_sort(&running, error) &&
         bl_recorded_peak(running.items, running.count, &peak, error);
    bl_json_add_number(metrics, "peak_cores", has_cores ? (double)peak.cores : (double)NAN);
    bl_json_add_number(metrics, "peak_tasks", (double)peak.jobs);
    free(running.items);
    return ok;
}

bool bl_add_seqera_metrics(const bl_workload *log, const bl_billing *billing, cJSON *result,
                           bl_error *error)
{
    cJSON *metrics = bl_json_add_object(result, "seqera");
    bl_json_add_number(metrics, "wall_time", wall_time(log));
    add_utilization(log, metrics);
    add_cost(log, billing, metrics);
    return add_peaks(log, metrics, error);
}
