/* Means of replications with their 95% confidence intervals, by Student's t. */
#ifndef BL_APP_QUESTIONS_INTERVAL_H
#define BL_APP_QUESTIONS_INTERVAL_H

#include <stdbool.h>
#include <stddef.h>

/* Start with zeros. */
typedef struct bl_sample {
    size_t count;
    double mean, squares; /* the sum of squared distances from the mean */
} bl_sample;

/* NaN is no observation. */
void bl_sample_add(bl_sample *sample, double value);

/* NaN if it is empty. */
double bl_sample_mean(const bl_sample *sample);

/* Half the interval's width. NaN with fewer than two observations or if all are equal, because an
 * interval of no width would claim a certainty that was never measured. */
double bl_sample_margin(const bl_sample *sample);

/* For a sample of paired differences: "higher", "lower", "within noise", "same" (all are 0),
 * "unreplicated" (the one difference says nothing about noise), or "" if it is empty. */
const char *bl_sample_verdict(const bl_sample *differences);

#endif
