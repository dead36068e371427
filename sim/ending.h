/* What one job got from a run, as the models that react to a job's end are told. */
#ifndef BL_SIM_ENDING_H
#define BL_SIM_ENDING_H

#include "sim/charging.h"

typedef struct bl_ending {
    const bl_job *held; /* the job as in its last stint (sim/holding.h), if it ever ran */
    bl_placing where;   /* likewise */
    bl_time waited;     /* from its arrival to its last attempt */
    bl_time earlier;    /* on the machine, before that attempt */
    bl_time elapsed;    /* in it */
    double work;        /* how long the attempt would have taken alone */
    bool had_whole_nodes;
} bl_ending;

#endif
