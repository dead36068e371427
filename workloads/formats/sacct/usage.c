#include "workloads/formats/sacct/usage.h"

#include <math.h>
#include <string.h>

#include "base/units.h"

/* sacct gives a step's memory for one task: the largest, and the mean. The tasks need not peak
 * together, so their sum is taken to be within the job's `memory`, if that is known. */
static bool read_peak(const bl_sacct_row *row, int64_t memory, float *peak, bl_error *error)
{
    int64_t largest = 0, mean = 0, tasks = 0;
    if (!bl_sacct_row_amount(row, BL_SACCT_MAX_RSS, &largest, error) ||
        !bl_sacct_row_amount(row, BL_SACCT_MEAN_RSS, &mean, error) ||
        !bl_sacct_row_amount(row, BL_SACCT_TASKS, &tasks, error))
        return false;
    float sum = (float)tasks * (float)(mean > 0 ? mean : largest);
    *peak = fmaxf((float)largest, fminf(sum, (float)(memory > 0 ? memory : BL_SIZE_MAX)));
    return true;
}

/* Zeros are passed over, as sacct -X prints them for what it did not measure. */
bool bl_sacct_add_usage(const bl_sacct_row *row, int64_t memory, bool adds_cpu, bl_usage *used,
                        bl_error *error)
{
    float peak;
    bl_time cpu = 0;
    if (!read_peak(row, memory, &peak, error) ||
        !bl_sacct_row_duration(row, BL_SACCT_TOTAL_CPU, BL_SECOND, &cpu, error))
        return false;
    if (peak > 0)
        used->peak_memory = BL_MAX(used->peak_memory, peak);
    if (cpu > 0 && adds_cpu)
        used->cpu_seconds = BL_MAX(used->cpu_seconds, 0) + (float)bl_seconds(cpu);
    return true;
}

/* ConsumedEnergy comes last, as it is rounded. */
double bl_sacct_row_joules(const bl_sacct_row *row)
{
    double joules = bl_sacct_joules(row->cells[BL_SACCT_ENERGY_RAW]);
    joules = joules > 0 ? joules : bl_sacct_tres_joules(row->cells[BL_SACCT_ALLOC_TRES]);
    return joules > 0 ? joules : bl_sacct_joules(row->cells[BL_SACCT_ENERGY]);
}

/* Each step is given all that its nodes drew while it ran, so steps cannot be added up. One stands
 * for its job only if it spans it: the external step does, and on one node the batch step. */
void bl_sacct_take_step_energy(const bl_sacct_row *row, bl_job *job)
{
    const char *step = strchrnul(bl_sacct_row_id(row), '.');
    if (job->used.watts < 0 &&
        (strcmp(step, ".extern") == 0 || (job->nodes == 1 && strcmp(step, ".batch") == 0)))
        job->used.watts = bl_mean_watts(bl_sacct_row_joules(row), job->runtime);
}
