/* What the `blue` generator knows of the SDSC Blue Horizon log. scripts/fit_blue.py measures it. */
#ifndef BL_WORKLOADS_GENERATORS_BLUE_FIT_H
#define BL_WORKLOADS_GENERATORS_BLUE_FIT_H

#include <stddef.h>

#define BL_BLUE_PROCS 1152
#define BL_BLUE_PARTS 8

/* Equally likely values: the median of each eighth of a distribution. */
typedef int bl_blue_choices[BL_BLUE_PARTS];

/* The bounds of a distribution's eighths, from its 2nd percentile to its 98th. */
typedef double bl_blue_quantiles[BL_BLUE_PARTS + 1];

/* The jobs of one queue, in one band of sizes and one band of requested times. */
typedef struct bl_blue_class {
    const char *queue;
    double weight; /* how often a user takes up a job of this class */
    double repeat; /* the chance that the user's next job has the same queue, size and request */
    bl_blue_choices size, request_minutes;
    bl_blue_quantiles used_fraction; /* run time over requested time */
    bl_blue_quantiles wait_seconds;
} bl_blue_class;

/* A session is a user's jobs that follow one another within an hour. */
typedef struct bl_blue_statistics {
    const bl_blue_class *classes;
    size_t class_count, user_count;
    double user_spread;            /* the standard deviation of the logarithm of a user's jobs */
    double session_goes_on;        /* the chance of one more job */
    bl_blue_quantiles session_gap; /* seconds */
    double similar_runtime;        /* the chance that a repeated job runs as long, within 10% */
    double weekly_spread;          /* the coefficient of variation of a week's work */
    double by_weekday[7];          /* the relative rate of new sessions, from Monday */
    double by_hour[24];
} bl_blue_statistics;

extern const bl_blue_statistics bl_blue_fit;

#endif
