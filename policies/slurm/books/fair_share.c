#include "policies/slurm/books/fair_share.h"

#include <math.h>

static bool inherits(const bl_fair_share *tree, size_t i)
{
    return i > 0 && tree->associations[i].shares == BL_SHARES_OF_PARENT;
}

bool bl_fair_share_init(bl_fair_share *tree, const bl_association *associations, size_t count,
                        bl_error *error)
{
    *tree = (bl_fair_share){associations, bl_alloc(count, sizeof(bl_share_node), error),
                            bl_alloc(count, sizeof(bl_share_node *), error), count, 0};
    if (!tree->nodes || !tree->sorted)
        return false;
    bl_share_node *nodes = tree->nodes;
    for (uint32_t i = 1; i < count; i++) {
        uint32_t parent = associations[i].parent;
        nodes[i].parent = inherits(tree, parent) ? nodes[parent].parent : parent;
        tree->users += associations[i].is_user;
        if (inherits(tree, i) && !associations[i].is_user)
            continue;
        nodes[i].next_sibling = nodes[nodes[i].parent].first_child;
        nodes[nodes[i].parent].first_child = i;
    }
    for (size_t parent = 0; parent < count; parent++) {
        double total = 0;
        for (uint32_t i = nodes[parent].first_child; i; i = nodes[i].next_sibling)
            total += BL_MAX(associations[i].shares, 0);
        for (uint32_t i = nodes[parent].first_child; i && total > 0; i = nodes[i].next_sibling)
            nodes[i].share = BL_MAX(associations[i].shares, 0) / total;
    }
    return true;
}

void bl_fair_share_free(bl_fair_share *tree)
{
    free(tree->nodes);
    free(tree->sorted);
}

static void sum_usage(bl_fair_share *tree)
{
    for (size_t i = 0; i < tree->count; i++)
        if (!tree->associations[i].is_user)
            tree->nodes[i].usage = tree->nodes[i].usage_of_shareholders = 0;
    for (size_t i = tree->count; i-- > 1;) {
        bl_share_node *parent = &tree->nodes[tree->nodes[i].parent];
        parent->usage += tree->nodes[i].usage;
        parent->usage_of_shareholders += inherits(tree, i) ? 0 : tree->nodes[i].usage;
    }
}

static double fraction_used(const bl_fair_share *tree, const bl_share_node *node)
{
    return tree->nodes->usage > 0 ? node->usage / tree->nodes->usage : 0;
}

/* As Slurm's priority_multifactor3.shtml defines it. An association's use beside its siblings'
 * counts for less where it points the other way than its parent's does. */
static double oblivious_usage(const bl_fair_share *tree, const bl_share_node *node)
{
    const bl_share_node *parent = &tree->nodes[node->parent];
    if (node->normalised == 0 || parent->effective == 0 || node->usage == 0)
        return fraction_used(tree, node);
    double of_parent = parent->effective / parent->normalised;
    double local = node->usage / parent->usage_of_shareholders / node->share;
    double damping = log(of_parent) * log(local) >= 0 ? 1 : 1 / (1 + pow(5 * log(of_parent), 2));
    return of_parent * pow(local, damping) * node->normalised;
}

void bl_fair_share_classic(bl_fair_share *tree, double dampening, bool is_depth_oblivious)
{
    sum_usage(tree);
    bl_share_node *root = tree->nodes;
    root->normalised = root->effective = 1;
    for (size_t i = 1; i < tree->count; i++) {
        bl_share_node *node = &tree->nodes[i], *parent = &tree->nodes[node->parent];
        double used = fraction_used(tree, node);
        node->normalised = parent->normalised * (inherits(tree, i) ? 1 : node->share);
        node->effective = inherits(tree, i)    ? parent->effective
                          : parent == root     ? used
                          : is_depth_oblivious ? oblivious_usage(tree, node)
                                               : used + (parent->effective - used) * node->share;
        node->factor =
            node->normalised > 0 ? exp2(-node->effective / node->normalised / dampening) : 0;
    }
}

typedef struct walk {
    bl_fair_share *tree;
    size_t pooled;    /* how much of `sorted` is in use */
    size_t met, rank; /* users so far, and how many were met before the last untied one */
} walk;

static bool is_user(const bl_fair_share *tree, const bl_share_node *node)
{
    return tree->associations[node - tree->nodes].is_user;
}

static int higher_level_first(const void *left, const void *right, void *tree)
{
    const bl_share_node *a = *(bl_share_node *const *)left, *b = *(bl_share_node *const *)right;
    if (a->level != b->level)
        return BL_COMPARE(b->level, a->level);
    return is_user(tree, a) != is_user(tree, b) ? BL_COMPARE(is_user(tree, b), is_user(tree, a))
                                                : BL_COMPARE(a, b);
}

static void pool_children(walk *self, const bl_share_node *parent)
{
    for (uint32_t i = parent->first_child; i; i = self->tree->nodes[i].next_sibling) {
        bl_share_node *child = &self->tree->nodes[i];
        if (inherits(self->tree, i))
            child->level = (double)INFINITY;
        else
            child->level = child->share == 0  ? 0
                           : child->usage > 0 ? child->share / (child->usage / parent->usage)
                                              : (double)INFINITY;
        self->tree->sorted[self->pooled++] = child;
    }
}

/* Most users keep their places from one period to the next. So siblings are linked in the order
 * that they had last, and need no sorting while that holds. */
static void sort_siblings(bl_fair_share *tree, bl_share_node **siblings, size_t count)
{
    size_t in_order = 1;
    while (in_order < count &&
           higher_level_first(&siblings[in_order - 1], &siblings[in_order], tree) < 0)
        in_order++;
    if (in_order >= count)
        return;
    qsort_r(siblings, count, sizeof *siblings, higher_level_first, tree);
    for (size_t i = 0; i < count; i++)
        tree->nodes[siblings[i]->parent].first_child = 0;
    for (size_t i = count; i-- > 0;) {
        bl_share_node *parent = &tree->nodes[siblings[i]->parent];
        siblings[i]->next_sibling = parent->first_child;
        parent->first_child = (uint32_t)(siblings[i] - tree->nodes);
    }
}

/* Ranks the siblings pooled from `first` on. `tied` says that the best ties with the last user. */
static void rank_siblings(walk *self, size_t first, bool tied)
{
    bl_share_node **sorted = self->tree->sorted;
    size_t end = self->pooled;
    sort_siblings(self->tree, sorted + first, end - first);
    for (size_t i = first; i < end;) {
        const bl_share_node *leader = sorted[i];
        tied = i > first ? leader->level == sorted[i - 1]->level : tied;
        if (is_user(self->tree, leader)) {
            self->rank = tied ? self->rank : self->met;
            self->met++;
            sorted[i++]->factor =
                (double)(self->tree->users - self->rank) / (double)self->tree->users;
            continue;
        }
        size_t children = self->pooled;
        while (i < end && sorted[i]->level == leader->level)
            pool_children(self, sorted[i++]);
        rank_siblings(self, children, tied);
    }
}

void bl_fair_share_fair_tree(bl_fair_share *tree)
{
    sum_usage(tree);
    walk self = {.tree = tree};
    pool_children(&self, tree->nodes);
    rank_siblings(&self, 0, false);
}
