#include "sim/engine/live.h"

enum {
    JOBS_PER_BLOCK = 256
};

#define FROM(stage) (1U << (stage))

static const struct {
    unsigned from;
    bl_stage to;
} transitions[] = {
    [BL_ARRIVE] = {FROM(BL_GONE), BL_WAITING},
    [BL_START] = {FROM(BL_WAITING), BL_RUNNING},
    [BL_SUSPEND] = {FROM(BL_RUNNING), BL_PAUSED},
    [BL_RESUME] = {FROM(BL_PAUSED), BL_RUNNING},
    [BL_STOP] = {FROM(BL_RUNNING) | FROM(BL_PAUSED), BL_LEAVING},
    [BL_CANCEL] = {FROM(BL_WAITING), BL_LEAVING},
    [BL_DEPART] = {FROM(BL_LEAVING), BL_GONE},
};

static void append(bl_live_list *list, bl_live_job *job)
{
    job->previous = list->last;
    job->next = NULL;
    *(list->last ? &list->last->next : &list->first) = job;
    list->last = job;
    list->count++;
}

static void take_out(bl_live_list *list, bl_live_job *job)
{
    *(job->previous ? &job->previous->next : &list->first) = job->next;
    *(job->next ? &job->next->previous : &list->last) = job->previous;
    list->count--;
}

void bl_live_move(bl_live_jobs *jobs, bl_live_job *job, bl_transition transition)
{
    BL_ASSERT(transitions[transition].from & FROM(job->stage));
    if (job->stage != BL_LEAVING)
        take_out(&jobs->in[job->stage], job);
    job->stage = transitions[transition].to;
    if (job->stage != BL_LEAVING)
        append(&jobs->in[job->stage], job);
    else
        job->next = NULL;
    if (job->stage == BL_GONE && job->curve) {
        free(job->curve);
        job->curve = NULL;
    }
}

/* The one that went last is still in the processor's cache. */
bl_live_job *bl_live_spare(bl_live_jobs *jobs, bl_error *error)
{
    bl_live_list *gone = &jobs->in[BL_GONE];
    if (gone->count > 0)
        return gone->last;
    bl_live_job *block = bl_alloc(JOBS_PER_BLOCK, sizeof *block, error);
    if (!block || !bl_vec_push(&jobs->blocks, block, error)) {
        free(block);
        return NULL;
    }
    for (size_t i = JOBS_PER_BLOCK; i-- > 0;)
        append(gone, &block[i]);
    return gone->last;
}

void bl_live_free(bl_live_jobs *jobs)
{
    for (size_t b = 0; b < jobs->blocks.count; b++) {
        for (size_t i = 0; i < JOBS_PER_BLOCK; i++) {
            free(jobs->blocks.items[b][i].curve);
            free(jobs->blocks.items[b][i].harms.items);
        }
        free(jobs->blocks.items[b]);
    }
    free(jobs->blocks.items);
}
