/* What a policy may know of the price and the carbon of electricity: their past, and as much of
 * their future as has been published. The view shows no more, whatever the policy asks. */
#ifndef BL_SIM_POWER_SIGNALS_H
#define BL_SIM_POWER_SIGNALS_H

#include "batchlab/policy.h"
#include "sim/power/series.h"

typedef enum bl_signal_kind {
    BL_PRICE,
    BL_CARBON,
    BL_SIGNAL_KINDS
} bl_signal_kind;

typedef struct bl_signal {
    const bl_series *series; /* NULL unless it is from a file */
    bl_time ahead;           /* how long before its time each value is published */
} bl_signal;

bool bl_view_has_signal(const bl_view *view, bl_signal_kind kind);

/* The next three are only for a signal that the view has. */

/* The time of its first row, on which later ones are likely to be aligned. */
bl_time bl_view_signal_origin(const bl_view *view, bl_signal_kind kind);

/* The last moment whose value is known by now. */
bl_time bl_view_signal_horizon(const bl_view *view, bl_signal_kind kind);

/* Its mean from `from` up to `until`. NaN if any of that is before its first row or after the
 * horizon. */
double bl_view_signal_mean(const bl_view *view, bl_signal_kind kind, bl_time from, bl_time until);

/* The index of the job's random streams: see bl_job_stream. */
uint64_t bl_view_job_stream(const bl_request *job);

/* Tells the metrics and `explain` whether the policy keeps a waiting job back for better hours. */
void bl_view_mark_shifted(const bl_request *job, bool is_shifted);

#endif
