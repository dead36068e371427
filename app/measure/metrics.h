/* Metrics: the named numbers of a run's result.
 *
 * metrics.def is the one catalog of them. Measuring, targets, tables, charts, `batchlab list
 * metrics` and docs/reference/metrics.md all read it. Our code names a metric by its identifier, so
 * that a mistake does not compile; users name it by its path, which bl_metric_find looks up. */
#ifndef BL_APP_MEASURE_METRICS_H
#define BL_APP_MEASURE_METRICS_H

#include "base/json.h"
#include "base/units.h"

/* How a number is read and shown. */
typedef enum bl_unit {
    BL_UNIT_AMOUNT, /* 37.4, 1,250 or 20.3M */
    BL_UNIT_COUNT,
    BL_UNIT_SECONDS,
    BL_UNIT_BYTES,
    BL_UNIT_FRACTION, /* shown as a percentage */
    BL_UNIT_FACTOR,   /* 1.25x */
    BL_UNIT_INDEX,    /* from 0 to 1, and no part of anything: 0.987 */
    BL_UNIT_CATEGORY, /* for charts alone: texts, in order of first appearance */
} bl_unit;

/* Writes a number for people, or "-" for NaN. */
typedef bl_label bl_formatter(double value);

bl_formatter *bl_unit_formatter(bl_unit unit);

typedef enum bl_better {
    BL_NEITHER_IS_BETTER,
    BL_LOWER_IS_BETTER,
    BL_HIGHER_IS_BETTER,
} bl_better;

typedef enum bl_part_id {
#define PART(id, ...) id,
#define METRIC(...)
#include "app/measure/metric_rows.def"
    BL_PART_COUNT
} bl_part_id;

/* Those of a DISTRIBUTION end in _MEAN, _P50, _P95, _P99 and _MAX, and those of a BY_RESOURCE in
 * _CORES, _MEMORY, _GPUS and _EXTRA, in these orders. */
typedef enum bl_metric_id {
    BL_NO_METRIC,
#define PART(...)
#define METRIC(part, id, ...) id,
#include "app/measure/metric_rows.def"
    BL_METRIC_END
} bl_metric_id;

/* Metrics that are worked out together. */
typedef struct bl_part {
    const char *title;
    bool is_per_group; /* each group of --by has them */
    const char *when;  /* completes "They appear"; NULL if they always do */
} bl_part;

/* As a wanted path, this asks for a list of that name, which is what "groups" would be under --by
 * class. Targets can so name both queues and classes. */
#define BL_CLASSES "classes"

/* Stands, at the end of a path, for the name of any resource beyond cores, memory and GPUs. */
#define BL_ANY_EXTRA "RESOURCE"

typedef struct bl_metric {
    bl_metric_id id;
    bl_part_id part;
    const char *path;  /* in a run or a group: "wait.p95" */
    const char *title; /* as it stands within a sentence: "p95 wait" */
    bl_unit unit;
    bl_better better;
    const char *unit_name; /* "seconds", "jobs", "kWh" */
    const char *meaning;   /* one or more sentences, without the last full stop */
} bl_metric;

/* Each is indexed by its identifiers. The row of BL_NO_METRIC is all zeros. */
extern const bl_part bl_parts[BL_PART_COUNT];
extern const bl_metric bl_metrics[BL_METRIC_END];

/* The counts of jobs that do not finish. A run can better its waits by raising them. */
#define BL_WAYS_TO_LOSE 3
extern const bl_metric_id bl_ways_to_lose[BL_WAYS_TO_LOSE];

/* The metric that a user means by `path`. NULL, with a suggestion in `error`, if there is none. */
const bl_metric *bl_metric_find(const char *path, bl_error *error);

/* The title of the metric at a path, with the name of its resource if it is an extra's. A path that
 * is no metric's stands for itself. */
bl_title bl_metric_title(const char *path);

typedef struct bl_metric_range {
    double least, most;
} bl_metric_range;

/* The values that the number at a path can take, unless cores are oversubscribed. The path may lead
 * into a group, as groups.NAME.wait.mean does. One that is no metric is taken not to be negative.
 */
bl_metric_range bl_usual_range(const char *path);

#define BL_METRIC_PATH_MAX 160

/* A path returned by value. */
typedef struct bl_metric_path {
    char text[BL_METRIC_PATH_MAX];
} bl_metric_path;

/* The path of the _EXTRA metric `id` for one resource: "utilization.licenses.matlab". */
bl_metric_path bl_extra_path(bl_metric_id id, const char *resource);

/* The reverse: the resource's name, which points into `path`. NULL unless `path` is that of the
 * _EXTRA metric `id` for some resource. */
const char *bl_extra_of_path(bl_metric_id id, const char *path);

/* The metric in a run or a group of a result; NaN if it is absent or undefined. */
static inline double bl_metric_value(const cJSON *run, bl_metric_id id)
{
    return bl_json_number(run, bl_metrics[id].path);
}

/* The same, written for people. */
static inline bl_label bl_metric_label(const cJSON *run, bl_metric_id id)
{
    return bl_unit_formatter(bl_metrics[id].unit)(bl_metric_value(run, id));
}

/* Adds the whole catalog to the array `list`, with an object for each metric. */
void bl_metrics_to_json(cJSON *list);

#endif
