/* How much better one replay is than another, with a 95% interval. Both have the same blocks, so
 * the comparison is paired. The interval is Tukey's jackknife, which leaves out each block in turn
 * and so suits a percentile or a ratio as well as a mean. */
#ifndef BL_APP_QUESTIONS_TUNE_GAIN_H
#define BL_APP_QUESTIONS_TUNE_GAIN_H

#include "app/measure/metrics.h"

#define BL_BLOCKS_MAX 24
#define BL_FEWEST_BLOCKS 3 /* for an interval */

/* A figure of some blocks, and what it is without each of them; NaN for any other block. */
typedef struct bl_jackknife {
    double value, without[BL_BLOCKS_MAX];
} bl_jackknife;

bl_jackknife bl_empty_jackknife(void);

/* Of the quotient of the totals. A block whose count is 0 is none of its blocks. */
bl_jackknife bl_jackknife_of_mean(const double sums[BL_BLOCKS_MAX],
                                  const double counts[BL_BLOCKS_MAX]);

void bl_jackknife_to_json(const bl_jackknife *jackknife, cJSON *parent, const char *key);
bl_jackknife bl_jackknife_from_json(const cJSON *object);

/* Fractions of the first figure, positive where the second is better. `low` and `high` are NaN if
 * the blocks are too few, or all the same, as they are for a figure of the whole run. */
typedef struct bl_gain {
    double fraction, low, high;
    double scale; /* the size of that figure, or of the second if it is 0 */
} bl_gain;

bl_gain bl_gain_of(const bl_jackknife *before, const bl_jackknife *after, bool less_is_better);

/* The same with its interval cut to what takes the figure from `before` to within the range. */
bl_gain bl_gain_within(bl_gain gain, double before, bl_metric_range range, bool less_is_better);

/* Adds the members "gain", "gain_low" and "gain_high", and the scale as "gain_of". */
void bl_gain_to_json(bl_gain gain, cJSON *object);

#endif
