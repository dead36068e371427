/* What the readers of Slurm's files have to tell the user. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_REMARKS_H
#define BL_WORKLOADS_MACHINE_SLURM_REMARKS_H

#include "base/names.h"
#include "base/notes.h"

/* All zeros is empty. */
typedef struct bl_slurm_remarks {
    bl_names ignored; /* the settings that bear on scheduling and have no effect here */
    bl_notes notes;
} bl_slurm_remarks;

/* Records that a setting has no effect; with a value, which may be NULL, that this value has none.
 */
bool bl_slurm_ignore(bl_slurm_remarks *remarks, const char *key, const char *value,
                     bl_error *error);
void bl_slurm_remarks_free(bl_slurm_remarks *remarks);

#endif
