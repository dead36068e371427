#include "app/measure/statistics.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_statistics_double.h>

/* Values are first counted in bins that keep their order, so that only the few that share a
 * bin with a percentile have to be searched. */
enum {
    BINS_PER_DOUBLING = 64,
    BIN_COUNT = 32 * BINS_PER_DOUBLING /* from 1 to 2^32; the end bins take the rest */
};

/* A positive double's bits rise with its value, and each doubling adds 2^52 to them. */
static size_t bin_of(double value)
{
    const int64_t bits_of_one = INT64_C(1023) << 52;
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t above_one = (uint64_t)(BL_MAX(bits, bits_of_one) - bits_of_one);
    return (size_t)BL_MIN(above_one / ((UINT64_C(1) << 52) / BINS_PER_DOUBLING), BIN_COUNT - 1);
}

/* The places in sorted order between which a percentile lies, and how far along it is. */
typedef struct position {
    size_t below, above;
    double fraction;
} position;

static position position_of(double fraction, size_t count)
{
    double place = fraction * (double)(count - 1);
    size_t below = (size_t)place;
    return (position){below, BL_MIN(below + 1, count - 1), place - (double)below};
}

/* Keeps only the bins that hold one of the positions, which are changed to match, and returns
 * how many values that leaves. */
static size_t narrow(double *sample, size_t count, position *positions, size_t position_count)
{
    size_t sizes[BIN_COUNT] = {0}, kept = 0;
    bool wanted[BIN_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        sizes[bin_of(sample[i])]++;
    for (size_t bin = 0; bin < BIN_COUNT; bin++) {
        for (size_t p = 0; p < position_count; p++)
            wanted[bin] |= positions[p].above >= kept && positions[p].below < kept + sizes[bin];
        kept += wanted[bin] ? sizes[bin] : 0;
        for (size_t p = 0; !wanted[bin] && p < position_count; p++)
            if (positions[p].below >= kept) {
                positions[p].below -= sizes[bin];
                positions[p].above -= sizes[bin];
            }
    }
    for (size_t i = 0, next = 0; i < count; i++) {
        sample[next] = sample[i];
        next += wanted[bin_of(sample[i])];
    }
    return kept;
}

/* The values before `from` must be the smallest. It leaves the same true of `at.below`. */
static double value_at(double *sample, size_t from, size_t count, position at)
{
    double below = gsl_stats_select(sample + from, 1, count - from, at.below - from);
    if (at.above == at.below)
        return below;
    double above = gsl_stats_min(sample + at.above, 1, count - at.above);
    return below + (above - below) * at.fraction;
}

double bl_mean(const double *sample, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += sample[i];
    return count ? sum / (double)count : (double)NAN;
}

void bl_find_percentiles(double *sample, size_t count, double percentiles[BL_PERCENTILES])
{
    static const double fractions[BL_PERCENTILES] = {0.5, 0.95, 0.99, 1};
    position positions[BL_PERCENTILES];
    for (size_t i = 0; count > 0 && i < BL_PERCENTILES; i++)
        positions[i] = position_of(fractions[i], count);
    if (count > BIN_COUNT)
        count = narrow(sample, count, positions, BL_PERCENTILES);
    for (size_t i = 0; i < BL_PERCENTILES; i++)
        percentiles[i] = count
                             ? value_at(sample, i ? positions[i - 1].below : 0, count, positions[i])
                             : (double)NAN;
}

cJSON *bl_add_distribution(cJSON *parent, const char *key, double *sample, size_t count)
{
    static const char *const keys[BL_PERCENTILES] = {"p50", "p95", "p99", "max"};
    cJSON *object = bl_json_add_object(parent, key);
    bl_json_add_number(object, "mean", bl_mean(sample, count));
    double percentiles[BL_PERCENTILES];
    bl_find_percentiles(sample, count, percentiles);
    for (size_t i = 0; i < BL_PERCENTILES; i++)
        bl_json_add_number(object, keys[i], percentiles[i]);
    return object;
}

bool bl_add_recorded_waits(cJSON *parent, const bl_job *jobs, size_t count, bl_error *error)
{
    double *waits = bl_alloc(count, sizeof *waits, error);
    if (!waits)
        return false;
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        if (jobs[i].wait >= 0 && !(jobs[i].flags & BL_JOB_NEVER_RAN))
            waits[known++] = bl_seconds(jobs[i].wait);
    bl_add_distribution(bl_json_add_object(parent, "recorded"), "wait", waits, known);
    free(waits);
    return true;
}
