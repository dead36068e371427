/* A job's attributes, which PBS's accounting log and its qstat both give, and what they mean. */
#ifndef BL_WORKLOADS_FORMATS_PBS_JOB_H
#define BL_WORKLOADS_FORMATS_PBS_JOB_H

#include "base/units.h"
#include "workloads/formats/attempts.h"

typedef enum bl_pbs_key {
    BL_PBS_USER,
    BL_PBS_GROUP,
    BL_PBS_ACCOUNT,
    BL_PBS_PROJECT,
    BL_PBS_NAME,
    BL_PBS_QUEUE,
    BL_PBS_CREATED,
    BL_PBS_QUEUED,
    BL_PBS_ELIGIBLE,
    BL_PBS_START,
    BL_PBS_END,
    BL_PBS_RUN_COUNT,
    BL_PBS_HOSTS,
    BL_PBS_VNODES,
    BL_PBS_HELD_CORES,
    BL_PBS_HELD_GPUS,
    BL_PBS_LIMIT,
    BL_PBS_SELECT,
    BL_PBS_NODES,
    BL_PBS_NCPUS,
    BL_PBS_PROCS,
    BL_PBS_NGPUS,
    BL_PBS_GPUS,
    BL_PBS_GRES,
    BL_PBS_MEMORY,
    BL_PBS_CORE_MEMORY,
    BL_PBS_PLACE,
    BL_PBS_USED_TIME,
    BL_PBS_USED_CPU,
    BL_PBS_USED_MEMORY,
    BL_PBS_KEY_COUNT
} bl_pbs_key;

/* As the accounting log spells them. */
extern const char *const bl_pbs_keys[BL_PBS_KEY_COUNT];

typedef struct bl_pbs_job {
    const char *values[BL_PBS_KEY_COUNT]; /* "" if absent; times are Unix times */
    bool is_pro; /* known to be from PBS Pro or OpenPBS, which the values may show too */

    /* What bl_pbs_read_job makes of them. The attempt points into the values and `array`. */
    bl_logged_attempt attempt;
    bl_time queued, used_time; /* 0 if absent */
    bl_label array;
} bl_pbs_job;

/* Takes the values from a record's `key=value ...`, which it cuts up. */
bl_pbs_job bl_pbs_split(char *message);

/* The error names the attribute, but not the line. */
bool bl_pbs_read_job(bl_builder *builder, const char *id, bl_pbs_job *job, bl_error *error);

#define BL_PBS_ARRAY_PARENT "array_parent", "an array whose tasks have their own records"
#define BL_PBS_REQUEUED "requeued", "an attempt after which the job was queued again"

/* Makes the record that of an attempt whose work was lost: it is charged, but not replayed. */
void bl_pbs_mark_requeued(bl_record *record);

#endif
