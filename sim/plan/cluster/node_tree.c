#include "sim/plan/cluster/node_tree.h"

static const bl_best_offer no_offer = {.memory = {-1, -1, -1, -1, -1, -1, -1, -1}};

bool bl_node_tree_init(bl_node_tree *tree, const bl_steps *nodes, size_t count,
                       const bl_resources *each, bl_error *error)
{
    *tree = (bl_node_tree){.nodes = nodes, .count = count, .leaves = 1, .levels = {1}};
    while (tree->leaves < count)
        tree->leaves *= 2;
    for (int level = 1; level < BL_CORE_LEVELS; level++)
        tree->levels[level] = BL_MAX(1, each->cores >> (BL_CORE_LEVELS - 1 - level));
    while (each->memory >> tree->memory_shift > INT16_MAX)
        tree->memory_shift++;
    tree->present = bl_alloc(2 * tree->leaves, sizeof *tree->present, error);
    tree->future = bl_alloc(2 * tree->leaves, sizeof *tree->future, error);
    return tree->present && tree->future;
}

void bl_node_tree_free(bl_node_tree *tree)
{
    free(tree->present);
    free(tree->future);
}

void bl_node_tree_touch(bl_node_tree *tree, size_t node)
{
    for (size_t branch = tree->leaves + node; branch > 0 && tree->present[branch].stale_at > 0;
         branch /= 2)
        tree->present[branch].stale_at = 0;
    for (size_t branch = tree->leaves + node; branch > 0 && tree->future[branch].fresh; branch /= 2)
        tree->future[branch].fresh = false;
}

static int16_t capped(int64_t amount)
{
    return (int16_t)BL_MIN(amount, INT16_MAX);
}

void bl_node_tree_aim(const bl_node_tree *tree, const bl_resources *need, bl_time duration,
                      bl_probe *probe)
{
    size_t core_level = 0, gpu_level = 0;
    for (size_t level = 1; level < BL_CORE_LEVELS; level++)
        core_level += tree->levels[level] <= need->cores;
    for (size_t level = 1; level < BL_GPU_LEVELS; level++)
        gpu_level += 1 << level <= need->gpus;
    *probe = (bl_probe){.need = *need,
                        .duration = duration,
                        .cores = capped(need->cores),
                        .gpus = capped(need->gpus),
                        .memory = capped(need->memory >> tree->memory_shift),
                        .core_level = core_level,
                        .gpu_level = gpu_level};
}

static bl_best_offer offer_of(const bl_node_tree *tree, bl_resources available)
{
    if (available.cores <= 0 || available.memory < 0)
        return no_offer;
    int16_t memory = capped(available.memory >> tree->memory_shift);
    bl_best_offer offer = {.cores = capped(available.cores), .gpus = capped(available.gpus)};
    for (size_t level = 0; level < BL_OFFER_GPU_LEVELS && available.gpus >= 1 << level; level++) {
        offer.cores_with_gpus[level] = offer.cores;
        offer.memory_with_gpus[level] = memory;
    }
    for (size_t level = 0; level < BL_CORE_LEVELS; level++)
        offer.memory[level] = (int16_t)(available.cores >= tree->levels[level] ? memory : -1);
    return offer;
}

static bool has_steps(const bl_node_tree *tree, size_t node)
{
    return node < tree->count && tree->nodes[node].count > 0;
}

static bl_present_summary present_of_node(const bl_node_tree *tree, size_t node, bl_time now)
{
    bl_present_summary summary = {.stale_at = BL_NEVER, .brief = no_offer, .lasting = no_offer};
    if (!has_steps(tree, node))
        return summary;
    const bl_steps *steps = &tree->nodes[node];
    size_t at = bl_steps_at(steps, now);
    bl_resources available = steps->items[at++].free;
    if (at < steps->count)
        summary.stale_at = steps->items[at].time;
    if (available.cores <= 0)
        return summary;
    if (steps->last_drop <= now)
        at = steps->count;
    while (at < steps->count && bl_resources_cover(&steps->items[at].free, &available))
        at++;
    if (at < steps->count) {
        summary.drop = steps->items[at].time;
        summary.brief = offer_of(tree, available);
        available = bl_resources_least(available, steps->items[at].free);
    }
    summary.lasting = offer_of(tree, available);
    return summary;
}

static void merge_offers(bl_best_offer *restrict best, const bl_best_offer *a,
                         const bl_best_offer *b)
{
    for (size_t i = 0; i < BL_COUNT(best->all); i++)
        best->all[i] = (int16_t)BL_MAX(a->all[i], b->all[i]);
}

static void update_present(bl_node_tree *tree, size_t branch, bl_time now)
{
    bl_present_summary *summary = &tree->present[branch];
    if (branch >= tree->leaves) {
        *summary = present_of_node(tree, branch - tree->leaves, now);
        return;
    }
    const bl_present_summary *left = &tree->present[2 * branch], *right = left + 1;
    if (left->stale_at <= now)
        update_present(tree, 2 * branch, now);
    if (right->stale_at <= now)
        update_present(tree, 2 * branch + 1, now);
    summary->stale_at = BL_MIN(left->stale_at, right->stale_at);
    summary->drop = BL_MAX(left->drop, right->drop);
    merge_offers(&summary->brief, &left->brief, &right->brief);
    merge_offers(&summary->lasting, &left->lasting, &right->lasting);
}

void bl_node_tree_update_present(bl_node_tree *tree, bl_time now)
{
    if (tree->present[1].stale_at <= now)
        update_present(tree, 1, now);
}

static void future_of_node(const bl_node_tree *tree, size_t node, bl_time now,
                           bl_future_summary *summary)
{
    for (size_t level = 0; level < BL_CORE_LEVELS; level++)
        summary->cores[level] = (struct bl_opening){BL_NEVER, BL_NEVER, 0};
    size_t open = 0, gpus = 0; /* levels that are free, and that have been */
    const bl_steps *steps = has_steps(tree, node) ? &tree->nodes[node] : NULL;
    for (size_t at = steps ? bl_steps_at(steps, now) : 0; steps && at < steps->count; at++) {
        const bl_step *step = &steps->items[at];
        for (; open < BL_CORE_LEVELS && step->free.cores >= tree->levels[open]; open++) {
            summary->cores[open].first = BL_MIN(summary->cores[open].first, step->time);
            summary->cores[open].lasting = step->time;
        }
        for (; open > 0 && step->free.cores < tree->levels[open - 1]; open--) {
            struct bl_opening *closing = &summary->cores[open - 1];
            closing->longest_gap =
                BL_MAX(closing->longest_gap, step->time - BL_MAX(closing->lasting, now));
        }
        while (gpus < BL_GPU_LEVELS && step->free.gpus >= 1 << gpus)
            summary->gpus_at[gpus++] = step->time;
    }
    while (gpus < BL_GPU_LEVELS)
        summary->gpus_at[gpus++] = BL_NEVER;
}

static void update_future(bl_node_tree *tree, size_t branch, bl_time now)
{
    bl_future_summary *summary = &tree->future[branch];
    if (summary->fresh)
        return;
    summary->fresh = true;
    if (branch >= tree->leaves) {
        future_of_node(tree, branch - tree->leaves, now, summary);
        return;
    }
    update_future(tree, 2 * branch, now);
    update_future(tree, 2 * branch + 1, now);
    const bl_future_summary *left = &tree->future[2 * branch], *right = left + 1;
    for (size_t level = 0; level < BL_CORE_LEVELS; level++) {
        const struct bl_opening *a = &left->cores[level], *b = &right->cores[level];
        summary->cores[level] =
            (struct bl_opening){BL_MIN(a->first, b->first), BL_MIN(a->lasting, b->lasting),
                                BL_MAX(a->longest_gap, b->longest_gap)};
    }
    for (size_t level = 0; level < BL_GPU_LEVELS; level++)
        summary->gpus_at[level] = BL_MIN(left->gpus_at[level], right->gpus_at[level]);
}

void bl_node_tree_update_future(bl_node_tree *tree, bl_time now)
{
    update_future(tree, 1, now);
}
