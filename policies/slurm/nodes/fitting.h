/* The questions that Slurm puts to cons_tres about one job and a set of allowed nodes: does it fit
 * now, whom would it have to preempt, and when will it fit? After a yes, the job's nodes are in
 * `selector.chosen`.
 *
 * The last answer is an estimate that errs on the late side. Slurm takes running jobs off in the
 * order of their planned ends, but tests the fit only after each batch of them, and a batch spans
 * twice as long as the one before. If jobs end at 100, 140, 170 and 400 s, the first batch reaches
 * 30 s past the next multiple of 30 s, to 150 s, the second to 180 s, and the third to 600 s. A job
 * that needs only the first to end is planned for 140 s. */
#ifndef BL_POLICIES_SLURM_NODES_FITTING_H
#define BL_POLICIES_SLURM_NODES_FITTING_H

#include "policies/slurm/nodes/vacancies.h"
#include "policies/slurm/state.h"

typedef struct bl_fitting {
    bl_slurm *slurm;
    bl_occupancy occupancy;
    bl_occupancy beyond; /* of only the residents that are to end after `horizon` */
    bl_time horizon;     /* 0 if it is out of date */
    bl_time first_end_beyond;
    bl_selector selector;
    bl_vacancies vacancies;
    bl_resident_list survivors; /* the residents but for victims that would be killed */

    /* The job in question. */
    const bl_entry *entry;
    const bl_kind *kind;
    bl_layout layout;
    bl_selection method;
} bl_fitting;

/* It must be freed even if this fails. */
bool bl_fitting_init(bl_fitting *fitting, bl_slurm *slurm, bl_error *error);
void bl_fitting_free(bl_fitting *fitting);

/* Hears of a resident that has come (1) or is going (-1). */
void bl_fitting_count(bl_fitting *fitting, bl_resident *resident, int sign);

void bl_fitting_turn_to(bl_fitting *fitting, const bl_entry *entry, const bl_request *job);

/* If these are false, the job fits on no subset of the nodes either. They choose no nodes. */
bool bl_might_fit(bl_fitting *fitting, const bl_bits *allowed);
bool bl_might_fit_by_preempting(bl_fitting *fitting, const bl_bits *allowed);

/* If the job cannot fit by `horizon`, a later time before which it cannot either; else 0. It may
 * not preempt. */
bl_time bl_crowded_out_until(bl_fitting *fitting, const bl_bits *allowed, bl_time horizon);

bool bl_fits(bl_fitting *fitting, const bl_bits *allowed);
bool bl_would_fit_if_empty(bl_fitting *fitting, const bl_bits *allowed);

/* For a job that does not fit. After a yes, `slurm->victims` are those that must go. */
bool bl_fits_by_preempting(bl_fitting *fitting, const bl_bits *allowed);

/* For a job that has just been found not to fit: now if preempting would do, else when it will fit,
 * or BL_NEVER. A time after `horizon` may be earlier than the true estimate. */
bl_time bl_predict_start(bl_fitting *fitting, const bl_bits *allowed, bl_time horizon);

static inline bool bl_resident_meets(const bl_resident *resident, const bl_bits *nodes)
{
    for (size_t i = 0; i < resident->parcel_count; i++)
        if (bl_bits_meets_range(nodes, resident->parcels[i].node, resident->parcels[i].count))
            return true;
    return false;
}

#endif
