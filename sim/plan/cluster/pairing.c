#include "sim/plan/cluster/pairing.h"

static bl_tenant as_tenant(const bl_cluster *cluster, const bl_request *job, int32_t node)
{
    const bl_kind *kind = bl_cluster_kind(cluster, job->shape.kind);
    bl_split split;
    bl_split_init(&split, &job->shape);
    /* How much of a job without a node count lands here is not known yet, so assume the most. */
    bl_resources most =
        split.one_per_node
            ? split.sizes[0].size
            : bl_resources_least(split.total, cluster->groups[cluster->nodes[node].group].capacity);
    return (bl_tenant){kind->app, bl_tenant_priority(job->priority, kind->qos_rank), most};
}

void bl_pairing_add(bl_cluster *cluster, const bl_request *job, const bl_slot *slot)
{
    const bl_parcels *parcels = &cluster->placements.items[slot->placement].parcels;
    BL_EACH_NODE (node, parcel, *parcels) {
        bl_neighbour_list *neighbours = &cluster->nodes[node].neighbours;
        bl_neighbour added = {*slot, as_tenant(cluster, job, node)};
        bl_error unused;
        cluster->plan.out_of_memory |=
            !bl_vec_reserve(&cluster->tenants, neighbours->count + 2, &unused) ||
            !bl_vec_reserve(&cluster->harms, neighbours->count + 2, &unused) ||
            !bl_vec_push(neighbours, added, &unused);
    }
}

void bl_pairing_set_end(bl_cluster *cluster, const bl_slot *slot, bl_time end)
{
    const bl_parcels *parcels = &cluster->placements.items[slot->placement].parcels;
    BL_EACH_NODE (node, parcel, *parcels) {
        bl_neighbour_list *neighbours = &cluster->nodes[node].neighbours;
        size_t kept = 0;
        for (size_t s = 0; s < neighbours->count; s++) {
            if (neighbours->items[s].slot.placement == slot->placement)
                neighbours->items[s].slot.end = end;
            if (neighbours->items[s].slot.end > neighbours->items[s].slot.start)
                neighbours->items[kept++] = neighbours->items[s];
        }
        neighbours->count = kept;
    }
}

/* If the newcomer and those who are there at `moment` do not get along, when the first of them
 * leaves; else 0. */
static bl_time quarrel_until(bl_cluster *cluster, int32_t node, bl_tenant newcomer, bl_time moment)
{
    const bl_neighbour_list *neighbours = &cluster->nodes[node].neighbours;
    const bl_profiles *believed = &cluster->kinds->profiles;
    bl_time first_leaves = BL_NEVER;
    size_t count = 0;
    for (const bl_neighbour *other = neighbours->items;
         other < neighbours->items + neighbours->count; other++)
        if (other->slot.start <= moment && moment < other->slot.end) {
            cluster->tenants.items[count++] = other->tenant;
            first_leaves = BL_MIN(first_leaves, other->slot.end);
        }
    if (count == 0)
        return 0;
    cluster->tenants.items[count++] = newcomer;
    believed->assess(believed->model, &cluster->machine->groups.items[cluster->nodes[node].group],
                     cluster->tenants.items, count, cluster->harms.items);
    for (size_t i = 0; i < count; i++)
        if (bl_slowdown(&cluster->harms.items[i]) > cluster->pairing->slowdown_limit)
            return first_leaves;
    return 0;
}

bl_time bl_pairing_barred_until(bl_cluster *cluster, const bl_request *job, int32_t node,
                                bl_time start)
{
    const bl_neighbour_list *neighbours = &cluster->nodes[node].neighbours;
    bl_tenant newcomer = as_tenant(cluster, job, node);
    bl_time until = quarrel_until(cluster, node, newcomer, start);
    for (size_t s = 0; !until && s < neighbours->count; s++) {
        bl_time arrives = neighbours->items[s].slot.start;
        if (arrives > start && arrives < start + job->planned)
            until = quarrel_until(cluster, node, newcomer, arrives);
    }
    return until;
}
