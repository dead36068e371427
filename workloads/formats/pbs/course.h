/* What happened to PBS jobs between their starts and their ends. An E record, or an R record of PBS
 * Pro, closes an attempt and gives its request. The records since the last such one amend it:
 *
 *     S ... R         Torque's R is empty: an attempt with the same request ran between the two
 *     S ... C ... T   the job ran up to a checkpoint, and was later restarted from it
 *     z ... r         it was suspended
 *     s, c            from then on it held less, as the record says
 *
 * The records may be in different files, so they are collected first and sorted by their stamps. */
#ifndef BL_WORKLOADS_FORMATS_PBS_COURSE_H
#define BL_WORKLOADS_FORMATS_PBS_COURSE_H

#include "workloads/formats/attempts.h"

typedef struct bl_pbs_holding {
    int64_t cores, gpus, nodes, memory;
} bl_pbs_holding;

typedef struct bl_pbs_step {
    char type;   /* the record's, but E for any that closes an attempt */
    bool is_job; /* it has become an attempt */
    bl_name id;  /* in the attempts' ids */
    bl_time stamp;
    size_t line, place; /* in its file, and among the steps */

    union {
        bl_time start;          /* of an S */
        bl_pbs_holding holding; /* of an s or a c */

        struct { /* of an E */
            size_t attempt;
            bl_time used_time;
        };
    };
} bl_pbs_step;

typedef BL_VEC(bl_pbs_step) bl_pbs_steps;

/* Whether steps of this type may become attempts, and are therefore counted by bl_pbs_amend. */
bool bl_pbs_is_counted_later(char type);

/* Changes the held attempts, and holds the further ones that the steps show. */
bool bl_pbs_amend(bl_pbs_steps *steps, bl_attempts *attempts, bl_builder *builder, bl_error *error);

#endif
