#include "app/questions/interval.h"

#include <math.h>

#include <gsl/gsl_cdf.h>

/* Welford's update, under which equal values leave exactly no spread. */
void bl_sample_add(bl_sample *sample, double value)
{
    if (isnan(value))
        return;
    double distance = value - sample->mean;
    sample->mean += distance / (double)++sample->count;
    sample->squares += distance * (value - sample->mean);
}

double bl_sample_mean(const bl_sample *sample)
{
    return sample->count > 0 ? sample->mean : (double)NAN;
}

double bl_sample_margin(const bl_sample *sample)
{
    if (sample->count < 2 || sample->squares == 0)
        return (double)NAN;
    double count = (double)sample->count;
    return gsl_cdf_tdist_Pinv(0.975, count - 1) * sqrt(sample->squares / (count - 1) / count);
}

const char *bl_sample_verdict(const bl_sample *differences)
{
    double margin = bl_sample_margin(differences);
    if (differences->count == 0)
        return "";
    if (isnan(margin))
        return differences->mean == 0 ? "same" : "unreplicated";
    if (fabs(differences->mean) <= margin)
        return "within noise";
    return differences->mean > 0 ? "higher" : "lower";
}
