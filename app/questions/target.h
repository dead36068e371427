/* A bound on one metric of a run, such as gpu:wait.p95<=4h. */
#ifndef BL_APP_QUESTIONS_TARGET_H
#define BL_APP_QUESTIONS_TARGET_H

#include "app/measure/metrics.h"
#include "app/scenario/options.h"
#include "base/names.h"

#define BL_TARGETS_MAX 8

typedef struct bl_target {
    const char *option;              /* that gave it, for messages */
    const char *text;                /* borrowed */
    bl_grouping by;                  /* a queue, a class, or nothing for all jobs */
    char group[128];                 /* its name */
    char metric[BL_METRIC_PATH_MAX]; /* its path */
    const bl_metric *entry;          /* in the catalog */
    bool is_upper, is_strict;
    double limit;
    bool is_relative; /* the limit is a multiple of the present value, as in 1.25*present */
    const char *unit; /* how the limit was written: "seconds", "share" (with %) or "number" */
} bl_target;

/* Fails unless the metric is in the catalog and the limit suits its unit. */
bool bl_target_parse(bl_target *target, const char *text, bl_error *error);

/* The same for a text that has only the metric and any group, as the value of --OPTION. */
bool bl_target_parse_metric(bl_target *target, const char *option, const char *text,
                            bl_error *error);

/* Decides whether the target's group is a class. A log's queue of the same name comes first. */
void bl_target_settle(bl_target *target, const bl_names *queues);

/* Its group's number, as bl_group_of gives it; SIZE_MAX if there is no such group. */
size_t bl_target_group(const bl_target *target, const bl_names *queues);

/* The value of --by under which runs have the groups that the targets name; NULL if they name none.
 * Beside queues, classes are to be had as BL_CLASSES. */
const char *bl_targets_grouping(const bl_target *targets, size_t count);

/* `run` holds a run's metrics, with the groups of the target's kind. The first fails, with the
 * reason, if this run does not have the target's group or metric. */
bool bl_target_exists(const bl_target *target, const cJSON *run, bl_error *error);
bool bl_target_has_jobs(const bl_target *target, const cJSON *run);
double bl_target_value(const bl_target *target, const cJSON *run); /* NaN if there is none */

/* An undefined value meets no target. */
bool bl_target_is_met(const bl_target *target, double value);

/* For people: "p95 wait of gpu", and "p95 wait of gpu at most 4h". */
bl_title bl_target_title(const bl_target *target);
bl_title bl_target_words(const bl_target *target);

void bl_target_to_json(const bl_target *target, cJSON *list);

#endif
