/* The scale of a channel of moments: its ticks fall on round times of the site's clocks. */
#ifndef BL_APP_REPORT_CHART_MOMENTS_H
#define BL_APP_REPORT_CHART_MOMENTS_H

#include "app/report/chart/scale.h"

/* Takes the place of bl_scale_round, and leaves the ends where they are. */
void bl_round_moments(bl_scale *scale, size_t most);

bl_label bl_moment_tick_label(const bl_scale *scale, size_t tick);

/* The dates that the scale spans and their zone, or else the channel's own title. */
bl_title bl_moments_title(const bl_scale *scale);

#endif
