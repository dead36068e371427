/* Finds a log's jobs by their ids. Ids may repeat, so a job is known by its id and its occurrence:
 * 1 for the first to arrive with that id, 2 for the next. */
#ifndef BL_SIM_ID_INDEX_H
#define BL_SIM_ID_INDEX_H

#include "sim/workload.h"

typedef struct bl_job_key {
    const char *id;
    size_t position; /* in the log */
} bl_job_key;

typedef struct bl_id_index {
    bl_job_key *keys; /* by id, then by position */
    size_t count;
    bool has_repeats;
} bl_id_index;

/* Borrows the log. It must be freed even if this fails. */
bool bl_id_index_init(bl_id_index *index, const bl_workload *log, bl_error *error);
void bl_id_index_free(bl_id_index *index);

/* The keys of the *count jobs with this id, in order of occurrence. */
const bl_job_key *bl_id_index_find(const bl_id_index *index, const char *id, size_t *count);

size_t bl_id_index_occurrence(const bl_id_index *index, bl_job_key job);

#endif
