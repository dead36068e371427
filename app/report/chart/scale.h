/* From a channel's values to positions, with ticks at values that people find round. */
#ifndef BL_APP_REPORT_CHART_SCALE_H
#define BL_APP_REPORT_CHART_SCALE_H

#include "app/report/chart/chart.h"
#include "base/units.h"

enum {
    BL_TICKS_MAX = 40
};

typedef struct bl_scale {
    bl_channel channel;
    double low, high; /* the values at its ends; categories count from 0 */
    double from, to;  /* the positions of those ends */
    double ticks[BL_TICKS_MAX];
    const char *categories[BL_TICKS_MAX];
    size_t count;
    bool overflows; /* it has seen more categories than it holds */
    double step;    /* between the ticks of moments */
} bl_scale;

/* Make one, let it see every column that it must hold, then round it to at most `most` ticks. */
bl_scale bl_scale_of(const bl_channel *channel);
void bl_scale_see(bl_scale *scale, const cJSON *rows, const char *column);
void bl_scale_round(bl_scale *scale, size_t most);

/* The least distance between ticks that is round and at least `least`. */
double bl_round_step(double least, bl_unit unit);

/* NaN if the row has no value there. A category's value is the middle of its band. */
double bl_scale_value(const bl_scale *scale, const cJSON *row, const char *column);

/* How far along the scale a value lies, from 0 to 1 and as a position. Values beyond the ends are
 * put at the ends. */
double bl_scale_fraction(const bl_scale *scale, double value);
double bl_scale_position(const bl_scale *scale, double value);

/* The text for a tick. It lasts as long as `room` and the table do. */
const char *bl_scale_tick_label(const bl_scale *scale, size_t tick, bl_label *room);

#endif
