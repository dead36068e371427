/* NVIDIA's Multi-Instance GPU, after the MIG user guide's "Supported MIG Profiles".
 *
 * A slice is known by the profile at the end of its type, as in 3g.20gb or a100_3g.20gb: 3 of the
 * GPU's 7 compute units, with 20 GB. Memory comes in 8 slots, and a slice may only lie thus:
 *
 *     slot              0    1    2    3    4    5    6    7
 *     7g                [=====================================]
 *     4g                [=================]
 *     3g                [=================] [=================]
 *     2g                [=======] [=======] [=======]
 *     1g, double memory [=======] [=======] [=======] [=======]
 *     1g                [==] [==] [==] [==] [==] [==] [==]
 *
 * The A30 and the RTX PRO 6000 have 4 units and 4 slots instead, and slices of 1g, 2g and 4g. */
#ifndef BL_SIM_GPUS_MIG_H
#define BL_SIM_GPUS_MIG_H

#include "base/error.h"
#include "base/memory.h"

typedef struct bl_mig_slice {
    int32_t units, gb;
    int32_t own_units; /* fewer than `units` for a part of a slice, such as 1c.3g.20gb */
    int32_t gpu_units; /* of the whole GPU */
} bl_mig_slice;

/* False if the type, which ends at a comma or a colon if it has one, is no slice. */
bool bl_slice_parse(const char *type, bl_mig_slice *slice);

static inline bool bl_is_slice(const char *type)
{
    return bl_slice_parse(type, &(bl_mig_slice){0});
}

static inline double bl_slice_fraction(const bl_mig_slice *slice)
{
    return (double)slice->own_units / slice->gpu_units;
}

/* The fraction of a GPU's compute units that one of this type has: 1 unless it is a slice. */
double bl_gpu_fraction(const char *type);

typedef struct bl_slice_count {
    bl_mig_slice slice;
    int32_t count;
} bl_slice_count;

/* The fewest GPUs that could be cut into these. Fails if no one model of GPU has them all. */
bool bl_gpus_to_cut(const bl_slice_count *slices, size_t count, int32_t *gpus, bl_error *error);

#endif
