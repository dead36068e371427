/* Slurm's reservations and node events, as a machine's outages. */
#ifndef BL_APP_PREPARE_SLURM_OUTAGES_H
#define BL_APP_PREPARE_SLURM_OUTAGES_H

#include "app/prepare/site/site_scheduler.h"

/* The hook `read_outages` of site_scheduler.h. */
bool bl_slurm_read_outages(bl_outage_paths *paths, bl_machine *machine,
                           const bl_outage_clock *clock, bl_notes *notes, bl_error *error);

#endif
