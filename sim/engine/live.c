#include "sim/engine/live.h"

/* Blocks double in size from 64 KiB to two huge pages, less a little for the allocator. */
static size_t jobs_in_block(size_t block)
{
    return (((size_t)65536 << BL_MIN(block, 6)) - 128) / sizeof(bl_live_job);
}

/* The one that went last is still in the processor's cache. */
bl_live_job *bl_live_spare(bl_live_jobs *jobs, bl_error *error)
{
    bl_live_list *gone = &jobs->in[BL_GONE];
    if (gone->count > 0)
        return gone->last;
    size_t count = jobs_in_block(jobs->blocks.count);
    bl_live_job *block = bl_alloc(count, sizeof *block, error);
    if (!block || !bl_vec_push(&jobs->blocks, block, error)) {
        free(block);
        return NULL;
    }
    for (size_t i = count; i-- > 0;)
        bl_live_append(gone, &block[i]);
    return gone->last;
}

void bl_live_free(bl_live_jobs *jobs)
{
    for (size_t b = 0; b < jobs->blocks.count; b++) {
        for (size_t i = 0; i < jobs_in_block(b); i++) {
            free(jobs->blocks.items[b][i].curve);
            free(jobs->blocks.items[b][i].harms.items);
            free(jobs->blocks.items[b][i].watch.exposures.items);
        }
        free(jobs->blocks.items[b]);
    }
    free(jobs->blocks.items);
}
