/* How much of each TRES a job asks for or is given, and what that bills. */
#ifndef BL_POLICIES_SLURM_BOOKS_HOLDING_H
#define BL_POLICIES_SLURM_BOOKS_HOLDING_H

#include "policies/slurm/config.h"
#include "sim/site_view.h"

/* The least that a job can be given in one queue. */
typedef struct bl_extent {
    int32_t cores, nodes;
    bool has_whole_nodes;
    bool may_grow; /* it may be given more nodes, or larger ones */
} bl_extent;

/* It owns nothing. */
typedef struct bl_holding {
    double of[BL_TRES_PLAIN_KINDS]; /* billing is not rounded */
    const char *gpu_type;           /* that the job insists on, or "" */
    bl_extra_list extras;
    const bl_parcels *parcels; /* whose GPUs count towards their types; may be NULL */
    bool has_whole_nodes, may_grow;
} bl_holding;

/* What holdings are measured and billed by. */
typedef struct bl_scales {
    bl_view *view;
    bl_surroundings site;
    bl_billing_mode mode;
    bool has_weights;                /* in any queue */
    BL_VEC(bl_tres_weights) billing; /* by the log's queue names */
} bl_scales;

/* It must be freed even if this fails. */
bool bl_scales_init(bl_scales *scales, const bl_slurm_rules *rules, bl_view *view, bl_error *error);
void bl_scales_free(bl_scales *scales);

/* Just what the job names, and the least that it can be given for that in a queue. */
bl_extent bl_extent_asked(const bl_scales *scales, const bl_request *job);
bl_extent bl_extent_in(const bl_scales *scales, const bl_request *job, uint32_t queue);

bl_holding bl_holding_of(const bl_scales *scales, const bl_request *job, uint32_t queue,
                         bl_extent extent);

/* What it has on these parcels, which the result borrows. `least` is of the same job and queue. */
bl_holding bl_holding_given(const bl_scales *scales, const bl_request *job, uint32_t queue,
                            const bl_holding *least, const bl_parcels *parcels);

bl_holding bl_holding_of_past_job(const bl_scales *scales, const bl_earlier_job *job);

/* In whole units, as limits count it. */
double bl_holding_amount(const bl_scales *scales, const bl_holding *holding, const bl_tres *tres);

/* How much a queue's nodes have, or with `whole_machine` all nodes. Billing is by the queue's
 * weights in either case. */
double bl_scales_capacity(const bl_scales *scales, uint32_t queue, bool whole_machine,
                          const bl_tres *tres);

#endif
