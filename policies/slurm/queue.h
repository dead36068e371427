/* Slurm's queue. Jobs that asked for the same at the same time, as an array's tasks do, wait as one
 * batch, and a batch has an entry in the queue for each partition that it may run in, and there
 * for each magnetic reservation that draws it. */
#ifndef BL_POLICIES_SLURM_QUEUE_H
#define BL_POLICIES_SLURM_QUEUE_H

#include "policies/slurm/books.h"
#include "sim/select/layout.h"

/* The groups whose jobs a pass counts. */
typedef enum bl_slurm_group {
    BL_OF_PARTITION,
    BL_OF_USER,
    BL_OF_ASSOCIATION,
    BL_OF_USER_IN_PARTITION,
    BL_SLURM_GROUPS
} bl_slurm_group;

typedef struct bl_entry {
    struct bl_slurm_batch *batch;
    bl_standing standing;
    int32_t tier;
    bool has_reservation;
    bool is_drawn; /* by a magnetic reservation; the batch has another entry for outside it */
    bl_shape shape;
    bl_layout layout;                /* only if nodes are chosen */
    bl_time duration;                /* for which backfill plans it */
    bool may_be_held;                /* by a limit, a cap of backfill's or a lack of licences */
    bl_name groups[BL_SLURM_GROUPS]; /* see bl_slurm_prepare_entry */
    const char *late_holder;         /* a limit that was last found to forbid the chosen nodes */
    bool is_barred;                  /* that limit always will */
} bl_entry;

typedef struct bl_slurm_batch {
    BL_VEC(const bl_request *) jobs; /* those before `first` have left */
    size_t first;
    bl_submission submission; /* of the job that opened the batch, as are the next two */
    bl_time submit;           /* a requeued job counts as submitted anew */
    uint32_t index;
    const bl_qos *qos;
    bl_time listed_at;      /* when its record went to the end of Slurm's list of jobs */
    bl_time preempts_again; /* when its first job may next take victims */
    uint64_t preempted_in;  /* the last pass in which it took victims */
    uint64_t reserved_in;   /* the last pass that gave it a reservation */
    size_t entry_count;
    bl_entry entries[];
} bl_slurm_batch;

typedef BL_VEC(bl_entry *) bl_entries;

/* All zeros is an empty one. Each job's bl_view_note is its batch. */
typedef struct bl_slurm_queue {
    bl_entries entries;     /* in scheduling order, but for who may preempt whom */
    bl_slurm_batch *newest; /* NULL once it has lost a job */
    bool has_empty_batches;
} bl_slurm_queue;

static inline size_t bl_batch_size(const bl_slurm_batch *batch)
{
    return batch->jobs.count - batch->first;
}

/* The entry's next job to start; NULL if none is left. */
static inline const bl_request *bl_entry_job(const bl_entry *entry)
{
    return bl_batch_size(entry->batch) ? entry->batch->jobs.items[entry->batch->first] : NULL;
}

void bl_slurm_queue_free(bl_slurm_queue *queue);

/* Whether the job, which is the latest to arrive, can join the newest batch. */
bool bl_slurm_queue_has_twin(const bl_slurm_queue *queue, const bl_request *job,
                             const bl_submission *submission);
bool bl_batch_add(bl_slurm_batch *batch, const bl_request *job, bl_error *error);

/* Adds a copy of `batch`, with copies of its `entry_count` entries, and with the job in it. */
bool bl_slurm_queue_add(bl_slurm_queue *queue, const bl_slurm_batch *batch, const bl_entry *entries,
                        const bl_request *job, bl_error *error);

/* Takes a job out of its batch, without looking at it. Entries stay in place until they are
 * tidied. */
void bl_slurm_queue_remove(bl_slurm_queue *queue, bl_slurm_batch *batch, const bl_request *job);
void bl_slurm_queue_tidy(bl_slurm_queue *queue);

/* Restores the order after priorities have changed, and returns whether anything moved. */
bool bl_slurm_queue_sort(bl_slurm_queue *queue);

/* Negative if `a` goes first. The second is the order of submission alone. */
int bl_entry_compare(const bl_entry *a, const bl_entry *b);
int bl_entry_compare_ids(const bl_entry *a, const bl_entry *b);

#endif
