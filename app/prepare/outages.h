/* Reads a table of outages and reservations. */
#ifndef BL_APP_PREPARE_OUTAGES_H
#define BL_APP_PREPARE_OUTAGES_H

#include "app/prepare/job_set.h"
#include "sim/machine.h"

/* What places a row's times on the clock of the run's jobs. */
typedef struct bl_outage_clock {
    bl_time first_submit; /* of the replayed jobs; load scaling leaves it in place */
    bl_time first_logged; /* where times that are not dates count from, as for --from */
    bl_time date_origin;  /* the start of 1970 on the site's clocks */
    double arrival_scale;
} bl_outage_clock;

/* For jobs whose load is set, and that no warm start has added to yet. */
bl_outage_clock bl_outage_clock_of(const bl_job_set *jobs);

/* Adds to the outages of a finished machine. Starts move with the arrivals; lengths stay. */
bool bl_read_outages(bl_machine *machine, const char *path, const bl_outage_clock *clock,
                     bl_notes *notes, bl_error *error);

#endif
