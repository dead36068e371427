#include "sim/plan/cluster/obstacle.h"

#include "sim/plan/cluster/search.h"

static int64_t empty_offer(const bl_cluster *cluster, const bl_kind *kind, const bl_split *split)
{
    int64_t offered = 0;
    for (size_t i = 0; i < kind->groups.count; i++) {
        const bl_cluster_group *group = &cluster->groups[kind->groups.items[i]];
        offered += (int64_t)group->tree.count * bl_split_offer(split, &group->capacity);
    }
    return offered;
}

bool bl_cluster_can_hold(bl_plan *plan, const bl_request *job)
{
    bl_cluster *cluster = (bl_cluster *)plan;
    bl_split split;
    bl_layout layout;
    bl_cluster_split(cluster, &job->shape, &split, &layout);
    if (bl_cluster_kind(cluster, job->shape.kind)->selects)
        return bl_selector_could_hold(&cluster->selector, bl_cluster_kind(cluster, job->shape.kind),
                                      &layout, cluster->kinds->setup->selection);
    if (!split.one_per_node)
        return empty_offer(cluster, bl_cluster_kind(cluster, job->shape.kind), &split) >=
               split.pieces;
    /* A node that can take a larger piece can take any smaller one. */
    int64_t needed = 0;
    for (size_t i = 0; i < split.size_count; i++) {
        needed += split.sizes[i].left;
        split.least = split.sizes[i].size;
        if (empty_offer(cluster, bl_cluster_kind(cluster, job->shape.kind), &split) < needed)
            return false;
    }
    return true;
}

static bool is_free(bl_cluster *cluster, bl_shape shape)
{
    bl_request instant = {.size = sizeof instant, .shape = shape, .planned = 1};
    return shape.cores <= cluster->free_cores &&
           bl_cluster_search(cluster, &instant, &(bl_terms){.latest = cluster->plan.now}) !=
               BL_NEVER;
}

/* Asks for less and less: what is dropped last before the job fits is what it lacks. */
static bl_obstacle find_lack(bl_cluster *cluster, bl_shape shape)
{
    const bl_kind *kind = bl_cluster_kind(cluster, shape.kind);
    while (cluster->ignored_extras < kind->on_nodes.count) {
        size_t dropped = kind->on_nodes.count - ++cluster->ignored_extras;
        if (is_free(cluster, shape))
            return BL_LACKS + kind->on_nodes.items[dropped].resource;
    }
    bool asks_for_memory = shape.memory > 0;
    shape.memory = 0;
    if (asks_for_memory && is_free(cluster, shape))
        return BL_LACKS_MEMORY;
    shape.cores = BL_MIN(shape.cores, shape.nodes ? shape.nodes : shape.gpus);
    return shape.gpus > 0 && !is_free(cluster, shape) ? BL_LACKS_GPUS : BL_LACKS_CORES;
}

bl_obstacle bl_cluster_obstacle(bl_plan *plan, const bl_request *job)
{
    bl_cluster *cluster = (bl_cluster *)plan;
    bl_obstacle obstacle =
        is_free(cluster, job->shape) ? BL_OUTRANKED : find_lack(cluster, job->shape);
    cluster->ignored_extras = 0;
    return obstacle;
}
