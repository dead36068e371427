/* What jobs ask for of one machine's extra resources. */
#ifndef BL_SIM_DEMANDS_H
#define BL_SIM_DEMANDS_H

#include "sim/machine.h"
#include "sim/workload.h"

/* All that decides the demands of a job whose type of GPU is counted. */
typedef struct bl_typed_job {
    uint32_t needs, wishes, gpus, nodes;
} bl_typed_job;

/* There is a list for each text of needs, whose number is that text's name, and then one for each
 * of `typed`. All zeros stands for jobs that ask for nothing. */
typedef struct bl_demands {
    BL_VEC(bl_extra) extras;
    size_t *starts; /* list n is [starts[n], starts[n + 1]) */
    uint32_t texts;
    BL_VEC(bl_typed_job) typed; /* sorted */
    /* The same under Slurm, which gives a job that names no type any GPU, even a slice. NULL if
     * that makes no difference. */
    struct bl_demands *if_any_will_do;
} bl_demands;

/* Looks up the jobs' needs in the machine's table. A need that the machine does not list limits no
 * job, and a note says so. It must be freed even if this fails. */
bool bl_demands_resolve(bl_demands *demands, const bl_machine *machine, const bl_job_names *names,
                        const bl_job *jobs, size_t count, bl_notes *notes, bl_error *error);
void bl_demands_free(bl_demands *demands);

uint32_t bl_demands_find_typed(const bl_demands *demands, const bl_job *job);

/* The number of the job's list, or 0. Here and below, `demands` may be NULL. */
static inline uint32_t bl_demands_number(const bl_demands *demands, const bl_job *job)
{
    if (!demands || demands->extras.count == 0)
        return 0;
    return job->gpus && demands->typed.count ? bl_demands_find_typed(demands, job) : job->needs;
}

static inline bl_extra_list bl_demands_of(const bl_demands *demands, const bl_job *job)
{
    uint32_t number = bl_demands_number(demands, job);
    if (!number)
        return (bl_extra_list){0};
    const size_t *start = &demands->starts[number];
    return (bl_extra_list){demands->extras.items + start[0], start[1] - start[0]};
}

static inline bl_resources bl_job_resources(const bl_job *job)
{
    return (bl_resources){job->cores, job->gpus, job->memory};
}

/* What the job asks for of any resource. For an extra on nodes, that is the amount on each. */
static inline int64_t bl_job_amount(const bl_demands *demands, const bl_job *job, uint32_t resource)
{
    bl_resources inline_amounts = bl_job_resources(job);
    return resource < BL_FIRST_EXTRA ? bl_resources_get(&inline_amounts, resource)
                                     : bl_extra_list_get(bl_demands_of(demands, job), resource);
}

#endif
