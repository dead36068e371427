#include "sim/plan/ratings.h"

#include <math.h>
#include <string.h>

#include "base/divide.h"
#include "sim/power/draw.h"
#include "sim/select/layout.h"

/* The most that a job may be given in all, and over how many nodes. */
typedef struct extent {
    int64_t cores, gpus;
    int32_t fewest_nodes;
    int32_t most_cores; /* on one node */
    bl_resources least; /* on each */
    bool is_fixed;      /* it has just `fewest_nodes` */
    bool is_even;       /* each core comes with as many GPUs, and each node with as many cores */
    int32_t task;       /* the cores that go together, if a selector places it; otherwise 0 */
} extent;

/* A split with no node count rounds each piece up, and each may be on a node of its own. */
static extent extent_of_split(const bl_shape *shape)
{
    int32_t wanted = shape->nodes ? shape->nodes : shape->gpus ? shape->gpus : shape->cores;
    int32_t pieces = BL_MIN(wanted, shape->cores);
    bl_resources piece = {.cores = (int32_t)bl_divide_up(shape->cores, pieces),
                          .gpus = (int32_t)bl_divide_up(shape->gpus, pieces)};
    extent self = {(int64_t)pieces * piece.cores, (int64_t)pieces * piece.gpus, 1, BL_CORES_MAX,
                   .least = piece};
    self.is_even = self.cores == shape->cores && self.gpus == shape->gpus;
    if (shape->nodes == 0)
        return self;
    return (extent){shape->cores,
                    shape->gpus,
                    pieces,
                    piece.cores,
                    .least = {.cores = shape->cores / pieces, .gpus = shape->gpus / pieces},
                    .is_fixed = true,
                    .is_even = self.is_even};
}

static extent extent_of_layout(const bl_layout *layout)
{
    int32_t task = layout->cores_per_task;
    int64_t tasks = BL_MAX(bl_divide_up(layout->cores, task),
                           layout->max_nodes * bl_divide_up(layout->least.cores, task));
    int64_t gpus = BL_MAX(layout->gpus, (int64_t)layout->max_nodes * layout->least.gpus);
    bool is_fixed = layout->min_nodes == layout->max_nodes;
    return (extent){tasks * task,
                    gpus,
                    layout->min_nodes,
                    layout->most_cores,
                    layout->least,
                    is_fixed,
                    .is_even =
                        layout->gpus == 0 && (layout->most_cores == layout->least.cores ||
                                              (gpus == 0 && layout->min_nodes == 1 && !is_fixed)),
                    .task = task};
}

static bool rounds_to_grain(const extent *job, const bl_node_group *group)
{
    return job->task > 0 && group->grain > 1 && job->task % group->grain != 0;
}

static bl_rated_group rate_group(const bl_setup *setup, const bl_job *job, const extent *size,
                                 uint32_t number)
{
    const bl_machine *machine = setup->machine;
    bl_extra_list extras = bl_demands_of(setup->demands, job);
    const bl_node_group *group = &machine->groups.items[number];
    double nodes = size->fewest_nodes;
    if (!size->is_fixed)
        nodes = fmax(fmax(nodes, (double)size->gpus / BL_MAX(group->each.gpus, 1)),
                     (double)size->cores / BL_MIN(group->each.cores, size->most_cores));
    int32_t count = (int32_t)fmin(ceil(nodes), BL_CORES_MAX);
    bl_resources each = {(int32_t)(size->cores / count), (int32_t)(size->gpus / count), 0};
    bl_resources last = {each.cores + (int32_t)(size->cores % count),
                         each.gpus + (int32_t)(size->gpus % count), 0};
    if (rounds_to_grain(size, group))
        each.cores = last.cores =
            (int32_t)(bl_divide_up(bl_divide_up(size->cores, count), group->grain) * group->grain);
    bl_parcel spread[] = {{group->first, count - 1, each}, {group->first, 1, last}};
    bl_parcels parcels = {spread, 2, 0};
    double watts = bl_planned_watts(machine, job, extras, &parcels);
    spread[0].amount.gpus = spread[1].amount.gpus = 0;
    return (bl_rated_group){
        number, watts, size->gpus ? watts - bl_planned_watts(machine, job, extras, &parcels) : 0,
        group->count / nodes};
}

static int frugal_first(const void *left, const void *right)
{
    const bl_rated_group *a = left, *b = right;
    return a->watts != b->watts ? BL_COMPARE(a->watts, b->watts) : BL_COMPARE(a->group, b->group);
}

/* Whether no placement on the two groups draws more than worst_among says. */
static bool is_firm_on(const bl_job *job, const extent *size, const bl_node_group *a,
                       const bl_node_group *b)
{
    if (bl_job_measured_watts(job) > 0)
        return size->is_fixed || (a->power.idle == b->power.idle &&
                                  a->each.cores == b->each.cores && a->each.gpus == b->each.gpus);
    return !rounds_to_grain(size, b);
}

/* Lists the groups that are large enough for a part of the job, the most frugal first. */
static bool list_groups(bl_ratings *self, const bl_job *job, const bl_shape *shape, bool *is_firm,
                        bl_error *error)
{
    const bl_machine *machine = self->kinds->setup->machine;
    const bl_kind *kind = &self->kinds->kinds.items[shape->kind];
    bl_layout layout = kind->selects ? bl_layout_of(machine, kind, shape) : (bl_layout){0};
    extent size = kind->selects ? extent_of_layout(&layout) : extent_of_split(shape);
    self->groups.count = 0;
    self->spreads_evenly = bl_job_measured_watts(job) > 0 ? size.is_fixed : size.is_even;
    *is_firm = true;
    if (!bl_vec_reserve(&self->groups, kind->groups.count, error))
        return false;
    const bl_node_group *first = NULL;
    for (size_t i = 0; i < kind->groups.count; i++) {
        const bl_node_group *group = &machine->groups.items[kind->groups.items[i]];
        if (group->each.cores < size.least.cores || group->each.gpus < size.least.gpus)
            continue;
        first = first ? first : group;
        *is_firm &= is_firm_on(job, &size, first, group);
        self->groups.items[self->groups.count++] =
            rate_group(self->kinds->setup, job, &size, kind->groups.items[i]);
    }
    if (self->groups.count > 1)
        bl_sort(self->groups.items, self->groups.count, sizeof(bl_rated_group), frugal_first);
    return true;
}

/* An even job fills the groups from the hungriest down. */
static double worst_if_even(const bl_rated_group *groups, size_t count)
{
    double watts = 0, left = 1;
    while (count-- > 0 && left > 0) {
        double part = count == 0 ? left : fmin(groups[count].fraction, left);
        watts += part * groups[count].watts;
        left -= part;
    }
    return watts;
}

/* Any other may have nearly all of its cores in one group, and its GPUs in another. */
static double worst_if_uneven(const bl_rated_group *groups, size_t count)
{
    double of_cores = 0, of_gpus = 0;
    while (count-- > 0) {
        of_cores = fmax(of_cores, groups[count].watts - groups[count].of_gpus);
        of_gpus = fmax(of_gpus, groups[count].of_gpus);
    }
    return of_cores + of_gpus;
}

/* The most that the job may draw on the first `count` of the listed groups. */
static int32_t worst_among(const bl_ratings *self, size_t count)
{
    return bl_power_cap_units(
        self->kinds->setup->power_cap,
        (self->spreads_evenly ? worst_if_even : worst_if_uneven)(self->groups.items, count));
}

int32_t bl_rating_on(const bl_ratings *self, const bl_rating *rating, const bl_parcels *parcels)
{
    const bl_setup *setup = self->kinds->setup;
    const bl_job *job = &setup->jobs[rating->job];
    return bl_power_cap_units(
        setup->power_cap,
        bl_planned_watts(setup->machine, job, bl_demands_of(setup->demands, job), parcels));
}

/* A branch must rate jobs as its trunk does. */
static bool always_finds_time(const bl_ratings *self, const bl_rating *rating)
{
    const bl_setup *setup = self->kinds->setup;
    const bl_power_cap *cap = setup->power_cap;
    return bl_power_cap_last_start(cap->whole ? cap->whole : cap, rating->amount,
                                   setup->jobs[rating->job].limit) == BL_NEVER;
}

/* A search for the most frugal nodes that can hold a job. */
typedef struct narrowing {
    bl_ratings *ratings;
    bl_request probe; /* with the kind that was last tried */
    uint32_t usual_kind;
    size_t groups; /* how many of the listed ones it keeps */
    bl_error *error;
    bool failed;
} narrowing;

static const bl_node_group *last_kept(const narrowing *self)
{
    const bl_machine *machine = self->ratings->kinds->setup->machine;
    return &machine->groups.items[self->ratings->groups.items[self->groups - 1].group];
}

/* Whether the job fits the kept groups, with only so many nodes of the last. */
static bool holds(narrowing *self, int32_t nodes)
{
    bl_ratings *ratings = self->ratings;
    ratings->chosen.count = 0;
    for (size_t i = 0; i < self->groups; i++)
        self->failed |= !bl_vec_push(&ratings->chosen, ratings->groups.items[i].group, self->error);
    self->failed =
        self->failed || !bl_kinds_narrow(ratings->kinds, self->usual_kind, ratings->chosen.items,
                                         self->groups, nodes, &self->probe.shape.kind, self->error);
    return !self->failed && ratings->empty->type->can_hold(ratings->empty, &self->probe);
}

static void keep_fewest_nodes(narrowing *self)
{
    int32_t too_few = 0, enough = last_kept(self)->count;
    while (enough - too_few > 1) {
        int32_t middle = (too_few + enough) / 2;
        *(holds(self, middle) ? &enough : &too_few) = middle;
    }
    holds(self, enough);
}

/* Rates the job for just the place that it would get on the empty machine. */
static void rate_as_placed(narrowing *self, bl_rating *rating)
{
    bl_plan *empty = self->ratings->empty;
    if (self->failed || bl_plan_earliest(empty, &self->probe, 0) == BL_NEVER)
        return;
    int32_t amount = bl_rating_on(self->ratings, rating, empty->type->found(empty));
    if (amount < rating->amount)
        *rating = (bl_rating){self->probe.shape.kind, amount, rating->job, .is_firm = false};
}

/* Lowers the rating by giving up nodes, and no further than the cap demands. */
static bool economise(bl_ratings *ratings, const bl_shape *shape, bl_rating *rating,
                      bl_error *error)
{
    if (!ratings->empty && !(ratings->empty = bl_cluster_plan(ratings->kinds, error)))
        return false;
    const bl_rated_group *groups = ratings->groups.items;
    narrowing self = {ratings,
                      {.size = sizeof(bl_request), .shape = *shape, .planned = 1},
                      shape->kind,
                      .error = error};
    bool fits = false;
    while (!fits && !self.failed && self.groups++ < ratings->groups.count)
        fits = (self.groups == ratings->groups.count ||
                groups[self.groups].watts > groups[self.groups - 1].watts) &&
               holds(&self, last_kept(&self)->count);
    if (!fits)
        return !self.failed;
    int32_t amount = worst_among(ratings, self.groups);
    if (amount < rating->amount)
        *rating = (bl_rating){self.probe.shape.kind, amount, rating->job, rating->is_firm};
    if (always_finds_time(ratings, rating))
        return true;
    if (groups[0].watts < groups[self.groups - 1].watts) {
        for (self.groups = 1; !self.failed && !holds(&self, last_kept(&self)->count);)
            self.groups++;
        keep_fewest_nodes(&self);
    }
    rate_as_placed(&self, rating);
    return !self.failed && (!ratings->empty->out_of_memory || bl_fail_memory(error));
}

bool bl_rate(bl_ratings *self, const bl_job *job, bl_shape *shape, bl_error *error)
{
    const bl_setup *setup = self->kinds->setup;
    bl_rating rating = {shape->kind, .job = (uint32_t)(job - setup->jobs)};
    if (!list_groups(self, job, shape, &rating.is_firm, error))
        return false;
    rating.amount = worst_among(self, self->groups.count);
    if (!(job->flags & BL_JOB_UNDER_WAY) && !always_finds_time(self, &rating) &&
        !economise(self, shape, &rating, error))
        return false;
    self->most_cores_per_unit = fmax(
        self->most_cores_per_unit, rating.amount ? (double)shape->cores / rating.amount : HUGE_VAL);
    uint32_t key[] = {rating.kind, (uint32_t)rating.amount, rating.is_firm, 0};
    memcpy(&key[3], &job->used.watts, sizeof job->used.watts);
    bl_name name;
    if (!bl_names_intern(&self->keys, (const char *)key, sizeof key, &name, error))
        return false;
    shape->kind = name - 1;
    return shape->kind < self->ratings.count || bl_vec_push(&self->ratings, rating, error);
}

void bl_ratings_free(bl_ratings *self)
{
    bl_plan_destroy(self->empty);
    bl_names_free(&self->keys);
    free(self->ratings.items);
    free(self->groups.items);
    free(self->chosen.items);
}
