/* What else a policy, a predictor or a selector may know of a job: its features, by name.
 *
 * Every job has id, name, app, user, account, queue, qos, array, constraint, gpu_type, nice,
 * cores_per_task, tasks_per_node and confidence, though its log may leave any of them empty. Each
 * further column of a CSV log is a feature too, unless it tells what became of the job. Names match
 * whatever their case, blanks and underscores.
 *
 * The rules at the top of batchlab/policy.h hold here too. Passing a job that has gone, or a number
 * that bl_view_feature did not give, is misuse. */
#ifndef BATCHLAB_JOB_FEATURES_H
#define BATCHLAB_JOB_FEATURES_H

#include "batchlab/policy.h"

/* The number of a feature in this run. It is 0, with the reason in `error`, if the log has no such
 * column or if that is withheld. That is no misuse. Ask once, in `create`. */
BL_API uint32_t bl_view_feature(bl_view *view, const char *name, bl_error *error);

/* The names that bl_view_feature accepts, counting from 0; NULL past the last one. */
BL_API const char *bl_view_feature_name(bl_view *view, size_t position);

/* A job's feature as text, which is "" if it has none. It lasts until the next call. */
BL_API const char *bl_view_text(bl_view *view, const bl_request *job, uint32_t feature);

/* The same as a number, which is NaN unless the text is a plain one. */
BL_API double bl_view_number(bl_view *view, const bl_request *job, uint32_t feature);

#endif
