/* Best fit over rows of consecutive nodes. Of eight equal nodes, with the third one full:
 *
 *     rows       n1 n2  |  n4 n5 n6 n7 n8
 *     2 nodes    n1 n2                       the smallest row that will do
 *     3 nodes              n4 n5 n6
 *     6 nodes    n1        n4 n5 n6 n7 n8    none will do, so first the largest, and then again */
#include "sim/select/methods.h"

static int32_t rank_of(const bl_offer *offer)
{
    return offer->group->rank + (offer->node - offer->group->first);
}

static bool follows(const bl_selector *self, const bl_offer *offer, const bl_offer *last)
{
    bool is_ranked = offer->group->rank || last->group->rank;
    return offer->node == last->node + last->count &&
           (!is_ranked || rank_of(offer) == rank_of(last) + last->count) &&
           (offer->weight == last->weight || self->layout->contiguous);
}

static size_t cut_into_rows(bl_selector *self)
{
    size_t count = 0;
    const bl_offer *offers = self->left.items, *last = NULL;
    for (uint32_t i = 0; i < self->left.count; i++) {
        if (offers[i].count == 0)
            continue;
        if (!last || !follows(self, &offers[i], last))
            self->rows[count++] = (bl_row){.first = i};
        bl_row *row = &self->rows[count - 1];
        last = &offers[i];
        row->end = i + 1;
        row->nodes += last->count;
        row->size += (int64_t)last->count * last->size;
        row->gpus += (int64_t)last->count * last->gpus;
    }
    return count;
}

static bool suffices(const bl_row *row, const bl_remainder *wanted)
{
    return row->size >= wanted->cores && row->nodes >= wanted->nodes && row->gpus >= wanted->gpus;
}

static bool is_better(const bl_selector *self, const bl_row *row, const bl_row *best)
{
    uint64_t weight = self->left.items[row->first].weight,
             best_weight = self->left.items[best->first].weight;
    if (weight != best_weight)
        return weight < best_weight;
    return suffices(row, &self->wanted) ? !suffices(best, &self->wanted) || row->size < best->size
                                        : row->size > best->size && !suffices(best, &self->wanted);
}

/* The smallest node of the row that completes the job by itself, or NULL. */
static bl_offer *best_last_node(const bl_selector *self, const bl_row *row)
{
    bl_offer *best = NULL;
    for (bl_offer *offer = self->left.items + row->first; offer < self->left.items + row->end;
         offer++)
        if (offer->count > 0 && offer->cores >= self->wanted.cores &&
            offer->gpus >= self->wanted.gpus && (!best || offer->size < best->size))
            best = offer;
    return best;
}

bool bl_pick_best_fit(bl_selector *self)
{
    size_t count = cut_into_rows(self);
    while (!bl_is_whole(&self->wanted) && self->wanted.nodes_allowed > 0) {
        bl_row *best = NULL;
        for (bl_row *row = self->rows; row < self->rows + count; row++)
            if (row->nodes > 0 && (!self->layout->contiguous || suffices(row, &self->wanted)) &&
                (!best || is_better(self, row, best)))
                best = row;
        if (!best)
            break;
        bl_offer *last = self->wanted.nodes <= 1 ? best_last_node(self, best) : NULL;
        if (last)
            bl_pick(self, last, 1);
        for (uint32_t i = best->first; i < best->end && !bl_is_whole(&self->wanted); i++)
            bl_pick(self, &self->left.items[i], INT32_MAX);
        best->nodes = 0;
        if (self->layout->contiguous)
            break;
    }
    return bl_is_whole(&self->wanted);
}
