/* What a job asks for, in the options of sbatch or qsub. Memory and time may be formulas. */
#ifndef BL_MODELS_REQUESTS_ALLOCATION_H
#define BL_MODELS_REQUESTS_ALLOCATION_H

#include "base/units.h"
#include "models/requests/expression.h"

/* Bytes or seconds. All zeros if the allocation does not give it. */
typedef struct bl_amount {
    double constant;
    bl_expression expression;
} bl_amount;

typedef enum bl_memory_scope {
    BL_MEMORY_PER_JOB,
    BL_MEMORY_PER_NODE,
    BL_MEMORY_PER_CORE
} bl_memory_scope;

typedef struct bl_allocation {
    char *queue;                                          /* may be NULL */
    int64_t nodes, tasks, tasks_per_node, cores_per_task; /* 0 if not given */
    bl_amount memory, time;
    bl_memory_scope memory_scope;
    bool time_in_bare_minutes; /* as in `--time 240` */
    bool names_vmem;           /* Qiita judges a job by mem, so the amount is not kept */
} bl_allocation;

/* An allocation worked out for one job. What it does not give is NULL or 0. */
typedef struct bl_allocated {
    const char *queue;
    int32_t nodes, cores;
    int64_t memory; /* bytes for the whole job */
    bl_time walltime;
} bl_allocated;

static inline bool bl_amount_given(const bl_amount *amount)
{
    return amount->constant > 0 || amount->expression.formula;
}

static inline bool bl_gives_only_vmem(const bl_allocation *allocation)
{
    return allocation->names_vmem && !bl_amount_given(&allocation->memory);
}

/* Fills an allocation that is all zeros. It must be freed even if this fails. */
bool bl_allocation_parse(bl_allocation *allocation, const char *text, bl_error *error);
void bl_allocation_free(bl_allocation *allocation);

/* `usual_cores` stands if the allocation gives no size. One thread at a time. */
bool bl_allocation_evaluate(const bl_allocation *allocation, bl_variables variables,
                            int32_t usual_cores, bl_allocated *resources, bl_error *error);

/* As Qiita submits a formula's result: the nearest whole number of the largest unit that fits, and
 * [D-]H:MM:SS. */
bl_label bl_qiita_memory(int64_t bytes);
bl_label bl_qiita_time(bl_time time);

#endif
