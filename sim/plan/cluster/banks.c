#include "sim/plan/cluster/banks.h"

#include <string.h>

static void touch(bl_cluster *self, int32_t node)
{
    bl_cluster_group *group = &self->groups[self->nodes[node].group];
    bl_node_tree_touch(&group->tree, (size_t)(node - group->first));
}

static void cut(bl_cluster *self, int32_t node)
{
    if (self->nodes[node].led > 0)
        return;
    int32_t leader = bl_bank_leader(self, node);
    const bl_steps *from = &self->steps[leader];
    bl_steps *to = &self->steps[node];
    bl_error unused;
    if (!bl_vec_reserve(to, from->count, &unused)) {
        self->plan.out_of_memory = true;
        return;
    }
    memcpy(to->items, from->items, (to->count = from->count) * sizeof(bl_step));
    to->last_drop = from->last_drop;
    self->nodes[node].led = leader + self->nodes[leader].led - node;
    self->nodes[leader].led = node - leader;
    bl_bits_put(self->leaders, node, true);
    touch(self, node);
}

static void join_to_previous(bl_cluster *self, int32_t node)
{
    bl_cluster_node *own = &self->nodes[node];
    if (own->is_kept_apart || own->led == 0)
        return;
    int32_t leader = bl_bank_leader(self, node - 1);
    if (!bl_steps_agree(&self->steps[leader], &self->steps[node], self->plan.now))
        return;
    self->nodes[leader].led += own->led;
    own->led = 0;
    self->steps[node].count = 0;
    bl_bits_put(self->leaders, node, false);
    touch(self, node);
}

void bl_banks_open(bl_cluster *self, int32_t first, int32_t count)
{
    self->nodes[first].led = count;
    self->nodes[first].is_kept_apart = true;
    bl_bits_put(self->leaders, first, true);
}

void bl_banks_keep_apart(bl_cluster *self, int32_t node)
{
    cut(self, node);
    self->nodes[node].is_kept_apart = true;
}

void bl_banks_change(bl_cluster *self, const bl_parcel *parcel, bl_time start, bl_time end,
                     int sign)
{
    int32_t after = parcel->node + parcel->count;
    if (end > BL_MAX(start, self->plan.now)) {
        cut(self, parcel->node);
        cut(self, after);
        BL_EACH_BANK (leader, self, parcel->node, parcel->count) {
            self->plan.out_of_memory |= !bl_steps_add(&self->steps[leader], self->plan.now, start,
                                                      end, &parcel->amount, sign);
            touch(self, leader);
        }
    }
    join_to_previous(self, after);
    join_to_previous(self, parcel->node);
}
