#include "app/questions/tune/gain.h"

#include <math.h>

#include "app/questions/interval.h"

bl_jackknife bl_empty_jackknife(void)
{
    bl_jackknife empty = {.value = (double)NAN};
    for (size_t b = 0; b < BL_BLOCKS_MAX; b++)
        empty.without[b] = (double)NAN;
    return empty;
}

/* The totals are made afresh each time, so that equal blocks give exactly equal figures. */
static double mean_without(const double *sums, const double *counts, size_t left_out)
{
    double sum = 0, count = 0;
    for (size_t b = 0; b < BL_BLOCKS_MAX; b++)
        if (b != left_out) {
            sum += sums[b];
            count += counts[b];
        }
    return count > 0 ? sum / count : (double)NAN;
}

bl_jackknife bl_jackknife_of_mean(const double sums[BL_BLOCKS_MAX],
                                  const double counts[BL_BLOCKS_MAX])
{
    bl_jackknife made = {.value = mean_without(sums, counts, BL_BLOCKS_MAX)};
    for (size_t b = 0; b < BL_BLOCKS_MAX; b++)
        made.without[b] = counts[b] > 0 ? mean_without(sums, counts, b) : (double)NAN;
    return made;
}

void bl_jackknife_to_json(const bl_jackknife *jackknife, cJSON *parent, const char *key)
{
    cJSON *object = bl_json_add_object(parent, key);
    bl_json_add_number(object, "value", jackknife->value);
    cJSON *without = bl_json_add_array(object, "without");
    for (size_t b = 0; b < BL_BLOCKS_MAX; b++)
        bl_json_add_number(without, NULL, jackknife->without[b]);
}

bl_jackknife bl_jackknife_from_json(const cJSON *object)
{
    bl_jackknife read = {.value = bl_json_number(object, "value")};
    for (int b = 0; b < BL_BLOCKS_MAX; b++)
        read.without[b] =
            cJSON_GetNumberValue(cJSON_GetArrayItem(bl_json_at(object, "without"), b));
    return read;
}

static bool is_negative(const bl_jackknife *figure)
{
    for (size_t b = 0; b < BL_BLOCKS_MAX; b++)
        if (figure->without[b] < 0)
            return true;
    return figure->value < 0;
}

/* Waits change by factors, so a ratio is judged by its logarithm. But once most of a wait is gone,
 * the factor by which the rest varies says nothing of the gain. So below this ratio the logarithm
 * goes on as a straight line. */
static const double SMALL_RATIO = 0.2;

static double stretch(double ratio)
{
    return ratio >= SMALL_RATIO ? log(ratio) : log(SMALL_RATIO) + ratio / SMALL_RATIO - 1;
}

static double unstretch(double stretched)
{
    return stretched >= log(SMALL_RATIO) ? exp(stretched)
                                         : SMALL_RATIO * (stretched - log(SMALL_RATIO) + 1);
}

/* Both sides of a ratio are raised a little, since some blocks may have no waits at all. */
bl_gain bl_gain_of(const bl_jackknife *before, const bl_jackknife *after, bool less_is_better)
{
    double scale = fabs(before->value != 0 ? before->value : after->value), lift = scale / 100;
    if (scale == 0)
        return (bl_gain){0, (double)NAN, (double)NAN, 0};
    bool is_ratio = before->value > 0 && !is_negative(before) && !is_negative(after);
    bl_sample changes = {0};
    for (size_t b = 0; b < BL_BLOCKS_MAX; b++)
        bl_sample_add(&changes,
                      is_ratio ? stretch((after->without[b] + lift) / (before->without[b] + lift))
                               : after->without[b] - before->without[b]);
    double margin = changes.count >= BL_FEWEST_BLOCKS
                        ? (double)(changes.count - 1) * bl_sample_margin(&changes)
                        : (double)NAN,
           base = before->value + lift, middle = stretch((after->value + lift) / base),
           least = is_ratio ? unstretch(middle - margin) * base - lift : after->value - margin,
           most = is_ratio ? unstretch(middle + margin) * base - lift : after->value + margin;
    least = is_ratio && least < 0 ? 0 : least;
    return less_is_better
               ? (bl_gain){(before->value - after->value) / scale, (before->value - most) / scale,
                           (before->value - least) / scale, scale}
               : (bl_gain){(after->value - before->value) / scale, (least - before->value) / scale,
                           (most - before->value) / scale, scale};
}

/* A figure that is outside its usual range, as with oversubscribed cores, is not bound by it. */
bl_gain bl_gain_within(bl_gain gain, double before, bl_metric_range range, bool less_is_better)
{
    double worst = (less_is_better ? before - range.most : range.least - before) / gain.scale,
           best = (less_is_better ? before - range.least : range.most - before) / gain.scale;
    if (gain.low < worst && worst <= fmin(gain.fraction, 0))
        gain.low = worst;
    if (gain.high > best && best >= fmax(gain.fraction, 0))
        gain.high = best;
    return gain;
}

void bl_gain_to_json(bl_gain gain, cJSON *object)
{
    bl_json_add_number(object, "gain", gain.fraction);
    bl_json_add_number(object, "gain_low", gain.low);
    bl_json_add_number(object, "gain_high", gain.high);
    bl_json_add_number(object, "gain_of", gain.scale);
}
