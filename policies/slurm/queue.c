#include "policies/slurm/queue.h"

#include <string.h>

int bl_entry_compare_ids(const bl_entry *a, const bl_entry *b)
{
    const bl_submission *left = &a->batch->submission, *right = &b->batch->submission;
    return left->id != right->id       ? BL_COMPARE(left->id, right->id)
           : left->task != right->task ? BL_COMPARE(left->task, right->task)
           : a->batch != b->batch      ? BL_COMPARE(a->batch->index, b->batch->index)
                                       : BL_COMPARE(a, b);
}

int bl_entry_compare(const bl_entry *a, const bl_entry *b)
{
    if (a->has_reservation != b->has_reservation)
        return a->has_reservation ? -1 : 1;
    if (a->tier != b->tier)
        return BL_COMPARE(b->tier, a->tier);
    if (a->standing.priority != b->standing.priority)
        return BL_COMPARE(b->standing.priority, a->standing.priority);
    return a->batch->submit != b->batch->submit ? BL_COMPARE(a->batch->submit, b->batch->submit)
                                                : bl_entry_compare_ids(a, b);
}

/* Moves an entry up among those before it, which are in order. Returns by how many places. */
static size_t move_up(bl_entry **entries, size_t from)
{
    bl_entry *entry = entries[from];
    size_t low = 0, high = from;
    if (from == 0 || bl_entry_compare(entries[from - 1], entry) < 0)
        return 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (bl_entry_compare(entries[middle], entry) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    memmove(entries + low + 1, entries + low, (from - low) * sizeof(bl_entry *));
    entries[low] = entry;
    return from - low;
}

static int in_scheduling_order(const void *left, const void *right)
{
    return bl_entry_compare(*(bl_entry *const *)left, *(bl_entry *const *)right);
}

/* From one period to the next few entries change places, unless many move far. */
bool bl_slurm_queue_sort(bl_slurm_queue *queue)
{
    bl_entries *entries = &queue->entries;
    size_t moves = 0, too_many = 256 * entries->count;
    for (size_t i = 1; i < entries->count && moves <= too_many; i++)
        moves += move_up(entries->items, i);
    if (moves > too_many)
        bl_sort(entries->items, entries->count, sizeof(bl_entry *), in_scheduling_order);
    return moves > 0;
}

static bool asks_the_same(const bl_request *a, const bl_request *b)
{
    return a->arrival == b->arrival && a->submit == b->submit &&
           memcmp(&a->shape, &b->shape, sizeof a->shape) == 0 && a->planned == b->planned &&
           a->limit == b->limit && a->user == b->user && a->account == b->account &&
           a->queue == b->queue && a->limit_class == b->limit_class;
}

bool bl_slurm_queue_has_twin(const bl_slurm_queue *queue, const bl_request *job,
                             const bl_submission *own)
{
    const bl_slurm_batch *batch = queue->newest;
    if (!batch || batch->entries[0].standing.is_personal)
        return false;
    const bl_submission *theirs = &batch->submission;
    const bl_request *last = batch->jobs.items[batch->jobs.count - 1];
    return last->index + 1 == job->index && asks_the_same(last, job) && !theirs->is_requeued &&
           !own->is_requeued && theirs->wishes == own->wishes && theirs->qos == own->qos &&
           theirs->array == own->array && theirs->nodes == own->nodes &&
           theirs->extras.items == own->extras.items &&
           memcmp(&theirs->asked, &own->asked, sizeof own->asked) == 0;
}

bool bl_batch_add(bl_slurm_batch *batch, const bl_request *job, bl_error *error)
{
    *bl_view_note(job) = batch;
    return bl_vec_push(&batch->jobs, job, error);
}

bool bl_slurm_queue_add(bl_slurm_queue *queue, const bl_slurm_batch *described,
                        const bl_entry *entries, const bl_request *job, bl_error *error)
{
    size_t count = described->entry_count;
    if (!bl_vec_reserve(&queue->entries, queue->entries.count + count, error))
        return false;
    bl_slurm_batch *batch = bl_alloc(1, sizeof *batch + count * sizeof(bl_entry), error);
    if (!batch)
        return false;
    *batch = *described;
    for (size_t i = 0; i < count; i++) {
        batch->entries[i] = entries[i];
        batch->entries[i].batch = batch;
        queue->entries.items[queue->entries.count] = &batch->entries[i];
        move_up(queue->entries.items, queue->entries.count++);
    }
    queue->newest = batch;
    return bl_batch_add(batch, job, error);
}

void bl_slurm_queue_remove(bl_slurm_queue *queue, bl_slurm_batch *batch, const bl_request *job)
{
    const bl_request **jobs = batch->jobs.items + batch->first;
    size_t at = 0;
    while (jobs[at] != job)
        at++;
    memmove(jobs + 1, jobs, at * sizeof(bl_request *));
    batch->first++;
    batch->preempts_again = 0;
    queue->newest = queue->newest == batch ? NULL : queue->newest;
    queue->has_empty_batches |= bl_batch_size(batch) == 0;
}

static void drop(const bl_entry *entry)
{
    bl_slurm_batch *batch = entry->batch;
    if (--batch->entry_count > 0)
        return;
    free(batch->jobs.items);
    free(batch);
}

void bl_slurm_queue_tidy(bl_slurm_queue *queue)
{
    if (!queue->has_empty_batches)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < queue->entries.count; i++)
        if (bl_entry_job(queue->entries.items[i]))
            queue->entries.items[kept++] = queue->entries.items[i];
        else
            drop(queue->entries.items[i]);
    queue->entries.count = kept;
    queue->has_empty_batches = false;
}

void bl_slurm_queue_free(bl_slurm_queue *queue)
{
    for (size_t i = 0; i < queue->entries.count; i++)
        drop(queue->entries.items[i]);
    free(queue->entries.items);
}
