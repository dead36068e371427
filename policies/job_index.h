/* Jobs in arrival order, with a tournament tree that finds the first one short enough. */
#ifndef BL_POLICIES_JOB_INDEX_H
#define BL_POLICIES_JOB_INDEX_H

#include "batchlab/policy.h"

typedef struct bl_indexed_job {
    const bl_request *job; /* NULL once removed */
    uint64_t order;
} bl_indexed_job;

/* All zeros is an empty one. */
typedef struct bl_job_index {
    bl_indexed_job *places;
    bl_time *shortest; /* node n covers nodes 2n and 2n + 1; place p is node capacity + p */
    size_t first, end; /* of the places in use; the first holds a job, if any does */
    size_t count, capacity;
} bl_job_index;

/* Fastest when jobs come in about arrival order. Places of other jobs may change. */
bool bl_job_index_add(bl_job_index *index, const bl_request *job, bl_error *error);
void bl_job_index_remove(bl_job_index *index, size_t place);
void bl_job_index_free(bl_job_index *index);

/* The place of the job; SIZE_MAX if it is not there. */
size_t bl_job_index_locate(const bl_job_index *index, const bl_request *job);

/* The least planned run time, in an index that is not empty. */
static inline bl_time bl_job_index_shortest(const bl_job_index *index)
{
    return index->shortest[1];
}

/* The place of the first job planned for at most `longest`; there must be one. */
size_t bl_job_index_find(const bl_job_index *index, bl_time longest);

#endif
