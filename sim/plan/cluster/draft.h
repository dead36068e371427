/* EASY keeps one reservation and moves it at nearly every end. For a wide job that would mean
 * changing hundreds of banks each time. So a wide reservation that is the only one stays a "draft",
 * which is not entered in the steps. A search of the present takes it into account as it goes, and
 * before any other the draft is entered after all. */
#ifndef BL_SIM_PLAN_CLUSTER_DRAFT_H
#define BL_SIM_PLAN_CLUSTER_DRAFT_H

#include "sim/plan/cluster/state.h"

/* The trees cannot see a draft, so searches would try many nodes in vain. That is outweighed only
 * if it has several parcels, and if most searches can be turned away without the trees: by
 * `first_spared`, or by a count of cores where the whole machine has too few. */
static inline bool bl_draft_pays(const bl_cluster *cluster, const bl_request *job,
                                 const bl_placement *placement)
{
    return placement->parcels.count >= 4 &&
           (bl_cluster_takes_all_cores(cluster, job) || job->shape.cores > cluster->free_cores);
}

/* Makes the job's new reservation the draft. */
void bl_draft_open(bl_cluster *cluster, const bl_request *job, const bl_slot *slot);

/* Whether a count of cores shows that the draft keeps the job from starting now. */
bool bl_draft_refuses(bl_cluster *cluster, const bl_request *job);

/* A search of the present has found only so many cores for the job. But for the draft, what is free
 * only rises, so no other job of its kind that overlaps the draft will find more. */
void bl_draft_note_refusal(bl_cluster *cluster, const bl_request *job, int32_t cores_found);

/* Call when more may have come free for the present. */
static inline void bl_draft_forget_refusal(bl_cluster *cluster)
{
    cluster->draft.refused_cores = 0;
}

/* Whether a job from now until `end` would overlap the draft in time. */
static inline bool bl_draft_is_before(const bl_cluster *cluster, bl_time end)
{
    return cluster->draft.slot.placement && cluster->draft.slot.start < end;
}

/* For such a job, the first node of a group on which the draft may have left it a core. */
static inline int32_t bl_draft_first_spared(const bl_cluster *cluster, uint32_t group)
{
    uint32_t kind = cluster->placements.items[cluster->draft.slot.placement].kind;
    return bl_kind_has_group(bl_cluster_kind(cluster, kind), group) ? cluster->draft.first_spared
                                                                    : 0;
}

/* For such a job. Shortens `free`, which is part of the bank of `leader`, to nodes that the draft
 * treats alike, and lowers its amount to what the draft leaves. `next` is the first of the draft's
 * parcels that may matter; it starts at 0, and calls must come in order of node. */
void bl_draft_narrow(const bl_cluster *cluster, size_t *next, int32_t leader, bl_time end,
                     bl_parcel *free);

#endif
