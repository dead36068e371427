/* The jobs that Slurm has put on the machine, running or suspended. */
#ifndef BL_POLICIES_SLURM_RESIDENTS_H
#define BL_POLICIES_SLURM_RESIDENTS_H

#include "sim/site_view.h"

typedef struct bl_resident {
    const bl_request *job; /* NULL once it has gone */
    bl_time end;           /* as planned; it may have passed */
    bool outlasts_window;  /* see bl_fitting's `beyond` */
    bool has_whole_nodes, keeps_out_other_users, is_suspended;

    /* As a victim. */
    const bl_qos *qos;
    uint32_t priority; /* at its start */
    uint64_t id;
    bl_preempt_mode preempt_mode; /* never BL_PREEMPT_DEFAULT */
    bl_time exempt_until, grace;
    bl_time doomed_at; /* the end of its grace, or BL_NEVER */

    /* Scratch, while room is sought for another job. */
    bool is_candidate;
    int32_t rank;

    int32_t nodes;
    size_t parcel_count; /* 0 unless Slurm chose its nodes */
    bl_parcel parcels[];
} bl_resident;

typedef BL_VEC(bl_resident *) bl_resident_list;

/* All zeros is an empty one. Each job's bl_view_note is its resident. */
typedef struct bl_residents {
    bl_resident_list all; /* it may hold some that have gone */
    size_t in_order, gone;
    uint64_t disturbances;
    uint64_t version;                 /* changes when one comes or goes, or its end moves */
    size_t nodes;                     /* the sum of theirs */
    size_t suspended, doomed, owners; /* how many are so, or keep out other users */
} bl_residents;

void bl_residents_free(bl_residents *residents);

/* Adds a copy of `resident`, with the parcels, which may be NULL. Returns it, or NULL. */
bl_resident *bl_residents_add(bl_residents *residents, const bl_resident *resident,
                              const bl_parcels *parcels, bl_error *error);

/* It stays readable until the next call of bl_residents_add or bl_residents_by_end. */
void bl_residents_remove(bl_residents *residents, bl_resident *resident);

void bl_residents_move_end(bl_residents *residents, bl_resident *resident, bl_time end);

/* All that are there, by planned end. The list lasts until one is added or removed. */
const bl_resident_list *bl_residents_by_end(bl_residents *residents, const bl_view *view);

#endif
