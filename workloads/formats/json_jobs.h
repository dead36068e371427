/* A JSON document that lists jobs may be far too large to parse whole. So its jobs are cut out of
 * the stream, and parsed one at a time. Several documents may follow each other. */
#ifndef BL_WORKLOADS_FORMATS_JSON_JOBS_H
#define BL_WORKLOADS_FORMATS_JSON_JOBS_H

#include "base/json.h"
#include "workloads/reader.h"

typedef struct bl_json_jobs {
    const char *key; /* of the document's array or object of jobs */
    /* `name` is the job's key, in an object. builder->line is where the job starts. A failure is
     * that of the one job, and names its place. */
    bool (*add)(void *context, const char *name, const cJSON *job, bl_error *error);
    /* Adds the place, and what to do, to an error about the JSON itself. It is false. */
    bool (*blame)(const bl_builder *builder, bl_error *error);
    void *context;
} bl_json_jobs;

/* A job that is not valid JSON, or that `add` fails on, is a bad row. */
bool bl_json_jobs_read(bl_builder *builder, const bl_json_jobs *jobs, bl_error *error);

#endif
