/* A selector that packs jobs tightly, and spares the nodes with GPUs.
 *
 *     cc -O2 -shared -fPIC $(pkg-config --cflags batchlab) fullest.c -o fullest.so
 *     batchlab run --generator mixed --machine mixed --select plugin:path=fullest.so
 */
#include <batchlab.h>
#include <stdlib.h>

static int fuller_first(const void *left, const void *right)
{
    const bl_free_node *a = *(const bl_free_node *const *)left;
    const bl_free_node *b = *(const bl_free_node *const *)right;
    if ((a->gpus > 0) != (b->gpus > 0))
        return a->gpus > 0 ? 1 : -1;
    return a->free_cores != b->free_cores ? a->free_cores - b->free_cores : a->number - b->number;
}

static bool choose(void *state, bl_view *view, const bl_request *job, bl_time start,
                   const bl_free_node **nodes, size_t *count, bl_error *error)
{
    (void)state, (void)view, (void)job, (void)start, (void)error;
    qsort(nodes, *count, sizeof(const bl_free_node *), fuller_first);
    return true;
}

static const bl_node_selector fullest = {.component = {.name = "fullest"}, .choose = choose};

BL_SELECTOR_PLUGIN(fullest);
