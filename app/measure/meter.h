/* A meter is what each part of measuring is given: a schedule to look at, the metrics that are
 * wanted of it, and the object to record them in. */
#ifndef BL_APP_MEASURE_METER_H
#define BL_APP_MEASURE_METER_H

#include <math.h>

#include "app/measure/metrics.h"
#include "app/measure/subject.h"

typedef struct bl_wanted {
    bool metrics[BL_METRIC_END];
    bool parts[BL_PART_COUNT]; /* whether any of the part's metrics is wanted */
    bool classes;              /* see BL_CLASSES */
} bl_wanted;

/* `paths` ends with NULL, or is NULL for all metrics. Fails on a path that is no metric's. */
bool bl_wanted_init(bl_wanted *wanted, const char *const *paths, bl_error *error);

typedef struct bl_meter {
    const bl_subject *subject;
    const bl_schedule *schedule;
    const bl_wanted *wanted;
    cJSON *object; /* a run, or one of its groups */
} bl_meter;

static inline bool bl_wants_part(const bl_meter *meter, bl_part_id part)
{
    return meter->wanted->parts[part];
}

/* `mean` is the first metric of a DISTRIBUTION. */
bool bl_wants_distribution(const bl_meter *meter, bl_metric_id mean);

/* The next three put metrics at their paths, and leave out those that are not wanted. Members keep
 * the order in which they were first recorded. NaN is written as null. As with base/json.h, running
 * out of memory only marks the tree. */
void bl_record_metric(const bl_meter *meter, bl_metric_id id, double value);

/* `of_cores` is the first metric of a BY_RESOURCE, and `resource` a row of the machine's table. */
void bl_record_for_resource(const bl_meter *meter, bl_metric_id of_cores, uint32_t resource,
                            double value);

/* `mean` is the first metric of a DISTRIBUTION. The sample is overwritten. */
void bl_record_distribution(const bl_meter *meter, bl_metric_id mean, double *sample, size_t count);

/* Records the total charge, and beside it the name of its unit. */
void bl_record_charge(const bl_meter *meter, double total, size_t unpriced,
                      const bl_billing *billing);

/* A quotient that is undefined unless the divisor is positive. */
static inline double bl_ratio(double dividend, double divisor)
{
    return divisor > 0 ? dividend / divisor : (double)NAN;
}

#endif
