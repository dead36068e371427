/* Slurm's "trackable resources": the things that its weights and limits count. */
#ifndef BL_SIM_TRES_H
#define BL_SIM_TRES_H

#include "base/memory.h"

typedef enum bl_tres_kind {
    BL_TRES_CPU,
    BL_TRES_MEMORY, /* in MiB */
    BL_TRES_NODE,
    BL_TRES_GPU,
    BL_TRES_BILLING,
    BL_TRES_PLAIN_KINDS, /* those above have no members */

    BL_TRES_GPU_TYPE = BL_TRES_PLAIN_KINDS, /* such a GPU counts as a BL_TRES_GPU too */
    BL_TRES_LICENCE,
    BL_TRES_UNCOUNTED, /* one that jobs here do not have, such as energy */
} bl_tres_kind;

typedef struct bl_tres {
    bl_tres_kind kind;
    char member[60]; /* the type, the licence, or the whole of an uncounted name */
} bl_tres;

/* Takes names such as cpu, gres/gpu:a100 and license/matlab, in any case. */
bool bl_tres_parse(const char *name, bl_tres *tres, bl_error *error);
bool bl_tres_equal(const bl_tres *a, const bl_tres *b);

typedef struct bl_tres_weight {
    bl_tres tres;
    double weight;
} bl_tres_weight;

/* All zeros is empty. The owner frees `items`. */
typedef BL_VEC(bl_tres_weight) bl_tres_weights;

/* Sets one weight, in place of any earlier. It must be at least `least`. That of memory is for a
 * MiB, unless it ends in another unit as 0.25G does. */
bool bl_tres_weights_set(bl_tres_weights *weights, const char *name, const char *text, double least,
                         bl_error *error);

/* The same for each item of a list such as CPU=1,Mem=0.25G. */
bool bl_tres_weights_parse(bl_tres_weights *weights, const char *list, double least,
                           bl_error *error);

/* How weighted amounts combine, as PriorityFlags says. */
typedef enum bl_billing_mode {
    BL_BILL_SUM,
    BL_BILL_MAX_TRES,
    BL_BILL_MAX_TRES_GRES,
} bl_billing_mode;

/* A job's billing as it is added up. Start with only `mode` set. */
typedef struct bl_bill {
    bl_billing_mode mode;
    double largest, added;
} bl_bill;

void bl_bill_add(bl_bill *bill, bl_tres_kind kind, double weighted_amount);

/* Usage grows by all of it. Limits and sacct see only its whole part. */
static inline double bl_bill_total(const bl_bill *bill)
{
    return bill->largest + bill->added;
}

#endif
