#include "policies/slurm/books/fair_share.h"

#include <math.h>

static bool inherits(const bl_fair_share *tree, size_t i)
{
    return i > 0 && tree->associations[i].shares == BL_SHARES_OF_PARENT;
}

/* A parent comes before its children, so going backwards finds each node's users complete. */
static bool list_children(bl_fair_share *tree, bl_error *error)
{
    tree->children = bl_alloc(tree->count, sizeof *tree->children, error);
    tree->levels = bl_alloc(2 * tree->count, sizeof *tree->levels, error);
    if (!tree->children || !tree->levels)
        return false;
    tree->users_below = tree->levels + tree->count;
    uint32_t listed = 0;
    for (size_t p = tree->count; p-- > 0;) {
        bl_share_node *parent = &tree->nodes[p];
        parent->children_from = listed;
        parent->users = tree->associations[p].is_user;
        for (uint32_t i = parent->first_child; i; i = tree->nodes[i].next_sibling) {
            parent->users += tree->nodes[i].users;
            tree->users_below[listed] = tree->nodes[i].users;
            tree->children[listed++] = i;
        }
        parent->child_count = listed - parent->children_from;
    }
    return true;
}

bool bl_fair_share_init(bl_fair_share *tree, const bl_association *associations, size_t count,
                        bl_error *error)
{
    *tree = (bl_fair_share){associations, bl_alloc(count, sizeof(bl_share_node), error),
                            bl_alloc(count, sizeof(bl_share_node *), error), .count = count};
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
    return list_children(tree, error);
}

void bl_fair_share_free(bl_fair_share *tree)
{
    free(tree->nodes);
    free(tree->sorted);
    free(tree->children);
    free(tree->levels);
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

static inline int higher_level_first(const void *left, const void *right, void *tree)
{
    const bl_share_node *a = *(bl_share_node *const *)left, *b = *(bl_share_node *const *)right;
    if (a->level != b->level)
        return BL_COMPARE(b->level, a->level);
    return is_user(tree, a) != is_user(tree, b) ? BL_COMPARE(is_user(tree, b), is_user(tree, a))
                                                : BL_COMPARE(a, b);
}

static double level_of(const bl_fair_share *tree, uint32_t i)
{
    const bl_share_node *node = &tree->nodes[i];
    if (inherits(tree, i))
        return (double)INFINITY;
    return node->share == 0  ? 0
           : node->usage > 0 ? node->share / (node->usage / tree->nodes[node->parent].usage)
                             : (double)INFINITY;
}

static void pool_children(walk *self, const bl_share_node *parent)
{
    for (uint32_t i = parent->first_child; i; i = self->tree->nodes[i].next_sibling) {
        bl_share_node *child = &self->tree->nodes[i];
        child->level = level_of(self->tree, i);
        self->tree->sorted[self->pooled++] = child;
    }
}

/* Sorts by insertion, and gives up after `most` moves. Returns how many it made. */
static size_t mend_order(bl_fair_share *tree, bl_share_node **siblings, size_t count, size_t most)
{
    size_t moves = 0;
    for (size_t next = 1; next < count && moves < most; next++) {
        bl_share_node *node = siblings[next];
        size_t at = next;
        for (; at > 0 && higher_level_first(&node, &siblings[at - 1], tree) < 0; at--, moves++)
            siblings[at] = siblings[at - 1];
        siblings[at] = node;
    }
    return moves;
}

/* Most users keep their places from one period to the next. So siblings are linked in the order
 * that they had last, which then needs little mending. */
static void sort_siblings(bl_fair_share *tree, bl_share_node **siblings, size_t count)
{
    size_t most = 8 * count, moves = mend_order(tree, siblings, count, most);
    if (moves == 0)
        return;
    if (moves >= most)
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

static void rank_all(bl_fair_share *tree)
{
    walk self = {.tree = tree};
    pool_children(&self, tree->nodes);
    rank_siblings(&self, 0, false);
    tree->is_ranked = true;
}

void bl_fair_share_fair_tree(bl_fair_share *tree)
{
    sum_usage(tree);
    rank_all(tree);
}

void bl_fair_tree_begin(bl_fair_share *tree)
{
    sum_usage(tree);
    tree->round++;
    tree->is_ranked = false;
    tree->effort = 0;
}

/* Adds the users below the siblings that are ahead of node `i`. False if one ties with it. */
static bool count_ahead(bl_fair_share *tree, uint32_t i, size_t *ahead)
{
    bl_share_node *parent = &tree->nodes[tree->nodes[i].parent];
    const uint32_t *siblings = tree->children + parent->children_from;
    double *levels = tree->levels + parent->children_from;
    for (size_t s = 0; parent->levelled_in != tree->round && s < parent->child_count; s++)
        levels[s] = level_of(tree, siblings[s]);
    parent->levelled_in = tree->round;
    const double *users = tree->users_below + parent->children_from;
    double own = level_of(tree, i), before = 0, equal = 0;
    for (size_t s = 0; s < parent->child_count; s++) {
        before += levels[s] > own ? users[s] : 0;
        equal += levels[s] == own;
    }
    tree->effort += parent->child_count;
    *ahead += (size_t)before;
    return equal == 1;
}

double bl_fair_tree_factor(bl_fair_share *tree, uint32_t user)
{
    enum {
        COUNTS_WORTH_A_RANKING = 24
    };

    bl_share_node *node = &tree->nodes[user];
    if (tree->is_ranked || node->ranked_in == tree->round)
        return node->factor;
    size_t ahead = 0;
    bool is_plain = tree->effort < COUNTS_WORTH_A_RANKING * tree->count;
    for (uint32_t i = user; is_plain && i > 0; i = tree->nodes[i].parent)
        is_plain = count_ahead(tree, i, &ahead);
    node->factor = (double)(tree->users - ahead) / (double)tree->users;
    node->ranked_in = tree->round;
    if (!is_plain)
        rank_all(tree);
    return node->factor;
}
