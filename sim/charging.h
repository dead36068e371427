/* The interface of charging models. */
#ifndef BL_SIM_CHARGING_H
#define BL_SIM_CHARGING_H

#include "base/catalog.h"
#include "sim/machine.h"
#include "sim/workload.h"

/* What a model's prices are for. All of it must outlast the tariff. */
typedef struct bl_charging_scope {
    const bl_workload *log;
    const bl_queue *queues;    /* by the log's queue names */
    const bl_machine *machine; /* may be NULL */
} bl_charging_scope;

/* The first member of each model's prices, once they are resolved for one log. */
typedef struct bl_tariff {
    const char *unit;
    const char *why_unpriced; /* ends "N jobs cannot be priced, because ..." */
} bl_tariff;

/* What is known of where a job ran. All zeros is nothing. */
typedef struct bl_placing {
    int32_t nodes;
    const char *gpu_type; /* on its first node; a list if it may be any of several */
    double gpu_fraction;  /* see sim/gpus/gpu_fractions.h */
} bl_placing;

#define BL_UNPLACED ((bl_placing){0})

/* How one job's price comes about, in sentences. All zeros is an empty one. */
typedef struct bl_working {
    bl_notes steps, warnings, advice;
    bl_notes caveats;       /* why the real bill may be another; whole sentences */
    const char *set_by;     /* "cores", "memory", "gpus", "nodes" or "sum" */
    double memory_per_core; /* the bytes that cost as much as one core; 0 if there are none */
} bl_working;

typedef struct bl_charging_model {
    bl_component component;
    const char *preset; /* the path of the built-in file with its prices; may be NULL */
    bl_tariff *(*create)(const void *config, const bl_charging_scope *scope, bl_notes *notes,
                         bl_error *error);
    void (*destroy)(bl_tariff *tariff);
    /* NaN if the job has no price. */
    double (*price)(const bl_tariff *tariff, const bl_job *job, bl_placing where, bl_time elapsed);
    /* What an hour of the job adds to its fair-share usage. Only a site scheduler's model has it.
     */
    double (*usage_rate)(const bl_tariff *tariff, const bl_job *job);
    /* Fails, with the reason, if the job has no price or names a queue that the model lacks. */
    bool (*explain)(const bl_tariff *tariff, const bl_job *job, bl_time elapsed,
                    bl_working *working, bl_error *error);
} bl_charging_model;

static inline void bl_working_free(bl_working *working)
{
    bl_notes_free(&working->steps);
    bl_notes_free(&working->warnings);
    bl_notes_free(&working->advice);
    bl_notes_free(&working->caveats);
}

#endif
