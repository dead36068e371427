/* How outages, from whatever file, are placed among a run's jobs. */
#ifndef BL_APP_PREPARE_SITE_OUTAGE_CLOCK_H
#define BL_APP_PREPARE_SITE_OUTAGE_CLOCK_H

#include "app/prepare/site/node_list.h"
#include "base/zone.h"

/* Times are on the log's clock, before the load is scaled. */
typedef struct bl_outage_clock {
    bl_time first_submit, last_submit; /* of the replayed jobs */
    bl_time first_logged; /* where times that are not dates count from, as for --from */
    bl_time unix_origin;  /* the start of 1970 in UTC */
    const bl_zone *zone;  /* of the site's clocks */
    double arrival_scale;
} bl_outage_clock;

/* How far a time of the log moves with the arrivals, in whole seconds. */
bl_time bl_outage_shift(const bl_outage_clock *clock, bl_time time);

/* Adds a copy of the outage for each of the spans. Its start moves with the arrivals, and its
 * length stays. Its texts are only read. */
bool bl_add_outages(bl_machine *machine, bl_outage outage, const bl_node_spans *spans,
                    const bl_outage_clock *clock, bl_error *error);

#endif
