/* Follows PBS jobs from record to record, to find those that were deleted while they waited. Such a
 * job usually has no end record: it has a Q record, then a D or an A, and nothing that shows a
 * start. The records may be in different files, and the files may come in any order. */
#ifndef BL_WORKLOADS_FORMATS_PBS_QUEUE_H
#define BL_WORKLOADS_FORMATS_PBS_QUEUE_H

#include "base/names.h"
#include "batchlab/time.h"

/* Stamps are those at the start of records, as Unix times. */
typedef struct bl_pbs_history {
    char *request; /* the text of its latest Q record; NULL if it has none or is settled */
    bl_time queued, deleted; /* the stamps of that record and of its first deletion */
    size_t line;             /* of that deletion; 0 if there is none */
    bool is_settled;         /* it started or has an end record, which then tells all */
} bl_pbs_history;

/* It owns all that it points to. All zeros is an empty one. */
typedef struct bl_pbs_queue {
    bl_names ids;
    BL_VEC(bl_pbs_history) jobs; /* of id 1, 2, ... */
} bl_pbs_queue;

typedef struct bl_pbs_event {
    char type;
    const char *id, *message;
    bl_time stamp;
    size_t line;
} bl_pbs_event;

/* Takes note of any record. Sets *is_first_deletion if it is the first D or A record that was seen
 * of its job. Fails only if memory runs out. */
bool bl_pbs_queue_follow(bl_pbs_queue *queue, const bl_pbs_event *event, bool *is_first_deletion,
                         bl_error *error);

void bl_pbs_queue_free(bl_pbs_queue *queue);

#endif
