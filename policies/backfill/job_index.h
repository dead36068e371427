/* Jobs in arrival order, at the leaves of a tree whose nodes each know the least of some measures
 * over the jobs below them. With planned time as the only measure, and a place that is vacant:
 *
 *     node 1               10
 *     nodes 2, 3      40        10
 *     nodes 4 to 7  40  90    --  10       places 0 to 3
 *
 * The first job planned for at most 30 is found by going left wherever that is short enough. */
#ifndef BL_POLICIES_BACKFILL_JOB_INDEX_H
#define BL_POLICIES_BACKFILL_JOB_INDEX_H

#include "batchlab/policy.h"

typedef enum bl_job_measure {
    BL_LEAST_PLANNED,
    BL_LEAST_MEMORY,
    BL_LEAST_ARRIVAL,
    BL_LEAST_KEY, /* a number of the caller's */
    BL_JOB_MEASURES,
} bl_job_measure;

/* Every measure of a node that has no job below it. */
#define BL_VACANT INT64_MAX

typedef struct bl_indexed_job {
    const bl_request *job; /* NULL once removed */
    uint64_t order;
} bl_indexed_job;

/* Start with only `measures` set. */
typedef struct bl_job_index {
    unsigned measures; /* a bit for each that is kept; the others mean nothing */
    bl_indexed_job *places;
    int64_t *least;    /* a tree for each measure; place p is node capacity + p */
    size_t first, end; /* of the places in use; the first holds a job, if any does */
    size_t count, capacity;
} bl_job_index;

/* The job must have arrived after all the others, whose places may change. */
bool bl_job_index_add(bl_job_index *index, const bl_request *job, int64_t key, bl_error *error);
void bl_job_index_set_key(bl_job_index *index, size_t place, int64_t key);
void bl_job_index_remove(bl_job_index *index, size_t place);
void bl_job_index_free(bl_job_index *index);

/* The place of the job; SIZE_MAX if it is not there. */
size_t bl_job_index_locate(const bl_job_index *index, const bl_request *job);

/* The rest are for an index that is not empty. */

static inline int64_t bl_job_index_least(const bl_job_index *index, bl_job_measure measure,
                                         size_t node)
{
    return index->least[2 * index->capacity * measure + node];
}

/* The place of the first job planned for at most `longest`; there must be one. */
size_t bl_job_index_find(const bl_job_index *index, bl_time longest);

#endif
