/* The cluster's plan against a table of what is used on each node in each second. */
#include <string.h>

#include "sim/plan/cluster/split.h"
#include "sim/plan/kinds.h"
#include "sim/plan/plan_type.h"
#include "tests/support/scene.h"

enum {
    NODES_MAX = 15,
    SECONDS = 3000,
    HELD_MAX = 25,
    JOBS = 200,
    LICENCES = 2,
    SCRATCH = BL_FIRST_EXTRA + LICENCES
};

typedef struct twin {
    scene test;
    bl_kinds kinds;
    bl_plan *plan;
    int64_t now;
    bl_resources used[NODES_MAX][SECONDS];
    int64_t scratch[NODES_MAX][SECONDS], licences[LICENCES][SECONDS];

    struct held {
        const bl_job *job;
        bl_request request;
        bl_slot slot;
    } held[HELD_MAX];

    size_t count;
} twin;

static int64_t need(const twin *self, const bl_job *job, uint32_t resource)
{
    return bl_job_amount(&self->test.demands, job, resource);
}

static void mark(twin *self, const struct held *held, int sign)
{
    for (uint32_t l = 0; l < LICENCES; l++)
        for (bl_time t = held->slot.start / BL_SECOND; t < held->slot.end / BL_SECOND; t++)
            self->licences[l][t] += sign * need(self, held->job, BL_FIRST_EXTRA + l);
    const bl_parcels *parcels = bl_plan_parcels(self->plan, &held->slot);
    BL_EACH_NODE (node, part, *parcels)
        for (bl_time t = held->slot.start / BL_SECOND; t < held->slot.end / BL_SECOND; t++) {
            bl_resources *used = &self->used[node][t];
            used->cores +=
                sign * (bl_job_is_exclusive_in(&self->test.setup, held->job, held->job->queue)
                            ? 1000
                            : part->amount.cores);
            self->scratch[node][t] += sign * need(self, held->job, SCRATCH);
            used->gpus += sign * part->amount.gpus;
            used->memory += sign * part->amount.memory;
        }
}

static bl_resources plain_available(const twin *self, const bl_job *job, int32_t node,
                                    int64_t start)
{
    const bl_machine *machine = &self->test.machine;
    const bl_node_group *group = bl_machine_group_of(machine, node);
    bl_resources each = group->each, none = {0};
    each.memory = each.memory ? each.memory : INT64_MAX;
    bl_resources least = each;
    for (int64_t t = start; t < start + job->limit / BL_SECOND; t++) {
        bl_resources used = self->used[node][t];
        if (self->scratch[node][t] + need(self, job, SCRATCH) > bl_group_amount(group, SCRATCH))
            return none;
        for (uint32_t l = 0; l < LICENCES && job->needs; l++)
            if ((double)(self->licences[l][t] + need(self, job, BL_FIRST_EXTRA + l)) >
                machine->extras.items[l].total)
                return none;
        least =
            bl_resources_least(least, (bl_resources){each.cores - used.cores, each.gpus - used.gpus,
                                                     each.memory - used.memory});
    }
    for (size_t o = 0; o < machine->outages.count; o++) {
        const bl_outage *outage = &machine->outages.items[o];
        if (node >= outage->first && node < outage->first + outage->count &&
            start * BL_SECOND < outage->end && outage->start < start * BL_SECOND + job->limit &&
            !(outage->queue && job->queue == 1))
            return none;
    }
    bool usable = bl_machine_admits(machine, (size_t)(group - machine->groups.items),
                                    &self->test.queues[job->queue], "");
    return !usable || (bl_job_is_exclusive_in(&self->test.setup, job, job->queue) &&
                       least.cores < each.cores)
               ? none
               : least;
}

/* The earliest start, and a bit for each node that is used then; -1 if there is none. */
static int64_t plain_earliest(const twin *self, const struct held *held, unsigned *nodes)
{
    for (int64_t start = self->now; start < SECONDS - 100; start++) {
        bl_split split;
        bl_split_init(&split, &held->request.shape);
        *nodes = 0;
        for (int32_t node = 0; node < self->test.machine.nodes; node++) {
            bl_parcel available = {node, 1, plain_available(self, held->job, node, start)};
            *nodes |= (unsigned)bl_split_take(&split, &available).count << node;
        }
        if (split.placed == split.pieces)
            return start;
    }
    return -1;
}

static void expect_slot(twin *self, const struct held *held, int64_t start, unsigned nodes)
{
    CHECK_INT(held->slot.start, start * BL_SECOND);
    const bl_parcels *parcels = bl_plan_parcels(self->plan, &held->slot);
    unsigned placed = 0;
    BL_EACH_NODE (node, parcel, *parcels)
        placed |= 1U << node;
    CHECK_INT(placed, nodes);
    mark(self, held, 1);
}

static void reserve(twin *self, const bl_job *job)
{
    struct held *held = &self->held[self->count];
    *held = (struct held){.job = job,
                          .request = {.shape = {job->cores, job->gpus, job->nodes, 0, job->memory},
                                      .planned = job->limit}};
    CHECK_OK(
        bl_kinds_classify(&self->kinds, job, job->queue, &held->request.shape.kind, &test_error));
    if (!self->plan->type->can_hold(self->plan, &held->request)) {
        CHECK_INT(bl_plan_earliest(self->plan, &held->request, BL_NEVER), BL_NEVER);
        return;
    }
    unsigned nodes;
    int64_t start = plain_earliest(self, held, &nodes);
    bl_plan_save(self->plan);
    bl_plan_reserve(self->plan, &held->request, BL_NEVER, &held->slot);
    bl_plan_restore(self->plan);
    CHECK_INT(bl_plan_earliest(self->plan, &held->request, start * BL_SECOND - 1), BL_NEVER);
    CHECK(bl_plan_reserve(self->plan, &held->request, BL_NEVER, &held->slot));
    expect_slot(self, held, start, nodes);
    self->count++;
}

static void improve_or_release(twin *self, struct held *held, bool improve)
{
    mark(self, held, -1);
    if (improve && held->slot.start >= self->now * BL_SECOND) {
        unsigned nodes;
        int64_t start = plain_earliest(self, held, &nodes);
        bl_plan_improve(self->plan, &held->request, &held->slot);
        expect_slot(self, held, start, nodes);
    } else {
        bl_plan_release(self->plan, &held->request, &held->slot);
        *held = self->held[--self->count];
    }
}

TEST(the_cluster_places_as_brute_force_does)
{
    static twin self;
    for (uint64_t seed = 0; seed < 96; seed++) {
        memset(&self, 0, sizeof self);
        scene_random(&self.test, seed, JOBS);
        scene_make_cluster(&self.test, seed);
        if (seed & 2)
            scene_add_extras(&self.test, seed);
        self.kinds.setup = &self.test.setup;
        self.plan = bl_machine_wide_plan(bl_cluster_plan(&self.kinds, &test_error), &self.kinds,
                                         NULL, &test_error);
        for (size_t o = 0; o < self.test.machine.outages.count; o++)
            self.plan->base->type->close(self.plan->base, &self.test.machine.outages.items[o]);
        bl_random random;
        gsl_rng *rng = bl_random_open(&random, seed, "actions", 0);
        for (int step = 0; step < 500; step++) {
            int64_t action = test_draw(rng, 0, 9);
            if (action == 0)
                self.plan->type->advance(self.plan,
                                         (self.now += test_draw(rng, 0, 12)) * BL_SECOND);
            else if (action < 4 && self.count < HELD_MAX)
                reserve(&self, &self.test.log.jobs.items[test_draw(rng, 0, JOBS - 1)]);
            else if (self.count > 0)
                improve_or_release(&self, &self.held[test_draw(rng, 0, (int64_t)self.count - 1)],
                                   action < 8);
        }
        bl_plan_destroy(self.plan);
        bl_kinds_free(&self.kinds);
        scene_free(&self.test);
    }
}

/* The first node is overbooked at 10, so the machine's free cores add up to less than the second's.
 */
TEST(an_overbooked_node_does_not_hide_the_cores_of_others)
{
    for (int by_fence = 0; by_fence < 2; by_fence++) {
        scene test;
        scene_random(&test, 0, 1);
        bl_node_group group = {.count = 2, .each.cores = 4};
        CHECK_OK(bl_vec_push(&test.machine.groups, group, &test_error) &&
                 bl_machine_finish(&test.machine, &test_error));
        bl_kinds kinds = {.setup = &test.setup};
        bl_plan *plan = bl_cluster_plan(&kinds, &test_error);
        bl_request job = {.shape.cores = 4, .planned = 10};
        CHECK_OK(bl_kinds_classify(&kinds, test.log.jobs.items, 0, &job.shape.kind, &test_error));
        bl_slot first, second, later;
        bl_plan_reserve(plan, &job, 0, &first);
        bl_plan_reserve(plan, &job, 0, &second);
        if (by_fence) {
            bl_plan_release(plan, &job, &first);
            bl_request narrow = {.shape = job.shape, .planned = 30};
            narrow.shape.cores = 3;
            bl_plan_reserve(plan, &narrow, 0, &first);
            narrow.shape.cores = 1;
            bl_plan_fence(plan, &narrow, 0, 1, &later);
        } else {
            bl_plan_reserve(plan, &job, BL_NEVER, &later);
            plan->type->move_end(plan, &job, &first, 30);
        }
        CHECK_INT(bl_plan_earliest(plan, &job, BL_NEVER), 10);
        bl_plan_destroy(plan);
        bl_kinds_free(&kinds);
        scene_free(&test);
    }
}

TEST(a_refusal_beside_a_draft_binds_only_its_kind_and_until_a_gain)
{
    scene test;
    scene_init(&test, 0);
    bl_node_group groups[] = {{.count = 4, .each.cores = 4}, {.count = 1, .each.cores = 4}};
    CHECK_OK(bl_vec_push(&test.machine.groups, groups[0], &test_error) &&
             bl_vec_push(&test.machine.groups, groups[1], &test_error) &&
             bl_machine_finish(&test.machine, &test_error) &&
             bl_vec_push(&test.queues[1].groups, 0, &test_error));
    bl_kinds kinds = {.setup = &test.setup};
    bl_plan *plan = bl_cluster_plan(&kinds, &test_error);
    bl_request anywhere = {.shape.cores = 1, .planned = 50}, confined = anywhere;
    const bl_job *job = scene_add(&test, 0, 1, 1, 1);
    CHECK_OK(bl_kinds_classify(&kinds, job, 0, &anywhere.shape.kind, &test_error) &&
             bl_kinds_classify(&kinds, job, 1, &confined.shape.kind, &test_error));
    /* The first group is full, and at 10 its nodes have 3, 2, 3 and 2 cores for the draft. */
    bl_request running = confined, wide = confined;
    bl_slot slots[16], draft;
    for (int i = 0; i < 16; i++) {
        running.planned = i % 4 <= i / 4 % 2 ? 100 : 10;
        bl_plan_reserve(plan, &running, 0, &slots[i]);
    }
    wide.shape.cores = 10;
    bl_plan_reserve(plan, &wide, BL_NEVER, &draft);
    CHECK_INT(bl_plan_earliest(plan, &confined, 0), BL_NEVER);
    CHECK_INT(bl_plan_earliest(plan, &anywhere, 0), 0);
    bl_plan_release(plan, &running, &slots[0]);
    CHECK_INT(bl_plan_earliest(plan, &confined, 0), 0);
    bl_plan_destroy(plan);
    bl_kinds_free(&kinds);
    scene_free(&test);
}

TEST(remainders_go_to_the_first_nodes_and_memory_follows_cores)
{
    bl_split split;
    const bl_parcel nodes = {0, 3, {.cores = 8, .gpus = 4, .memory = 100}};
    bl_split_init(&split, &(bl_shape){.cores = 5, .nodes = 2, .gpus = 1, .memory = 10});
    bl_parcel taken = bl_split_take(&split, &nodes);
    CHECK(taken.count == 1 && taken.amount.cores == 3 && taken.amount.gpus == 1 &&
          taken.amount.memory == 5);
    taken = bl_split_take(&split, &nodes);
    CHECK(taken.count == 1 && taken.amount.cores == 2 && taken.amount.gpus == 0);
    bl_split_init(&split, &(bl_shape){.cores = 12, .memory = 240});
    taken = bl_split_take(&split, &nodes);
    CHECK(taken.count == 2 && taken.amount.cores == 5 && taken.amount.memory == 100);
    taken = bl_split_take(&split, &nodes);
    CHECK(taken.count == 1 && taken.amount.cores == 2 && taken.amount.memory == 40);
}

TEST(one_shared_node_gives_the_schedule_of_a_pool)
{
    for (uint64_t seed = 0; seed < 40; seed++)
        for (const char *const *policy = BL_CHOICES("fcfs", "easy", "cons", "ga"); *policy;
             policy++) {
            scene pool, node;
            scene_random(&pool, seed, JOBS);
            scene_random(&node, seed, JOBS);
            CHECK_OK(bl_vec_push(&node.machine.groups,
                                 ((bl_node_group){.count = 1, .each.cores = pool.machine.cores}),
                                 &test_error));
            CHECK_OK(bl_machine_finish(&node.machine, &test_error) && scene_run(&pool, *policy) &&
                     scene_run(&node, *policy));
            for (size_t j = 0; j < JOBS; j++)
                CHECK_THAT(scene_start(&pool, j) == scene_start(&node, j), "%s, seed %d, job %zu",
                           *policy, (int)seed, j);
            scene_free(&pool);
            scene_free(&node);
        }
}

/* Nodes with an extra are never joined in banks, and a job that needs one is never a draft. */
static void make_wide_scene(scene *test, uint64_t seed, bool is_plain)
{
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "wide", 0);
    scene_init(test, 0);
    for (size_t g = 0; g < 2; g++) {
        bl_node_group group = {.count = (int32_t)test_draw(rng, 5, 40),
                               .each = {(int32_t)test_draw(rng, 2, 6), 0, 8 * BL_MIB}};
        CHECK_OK(bl_vec_push(&test->machine.groups, group, &test_error) &&
                 (!is_plain || bl_machine_stock(&test->machine, &test->machine.groups.items[g],
                                                &scene_scratch, "", 1000, &test_error)));
    }
    CHECK_OK(bl_machine_finish(&test->machine, &test_error) &&
             bl_vec_push(&test->queues[1].groups, 1, &test_error));
    test->queues[2].exclusive = true;
    for (int64_t submit = 0; test->log.jobs.count < 300; submit += test_draw(rng, 0, 8)) {
        int64_t runtime = test_draw(rng, 1, 60), limit = runtime + test_draw(rng, -2, 90);
        int64_t widest = test_draw(rng, 0, 5) ? 7 : test->machine.cores;
        bl_job *job =
            scene_add(test, submit, runtime, (int32_t)test_draw(rng, 1, widest), BL_MAX(limit, 1));
        if (seed % 2 && test_draw(rng, 0, 3) == 0) {
            job->queue = (bl_name)test_draw(rng, 0, 2);
            job->nodes = (int32_t)(test_draw(rng, 0, 1) * (job->cores + 1) / 2);
            job->memory = test_draw(rng, 0, 2) * job->cores * BL_MIB;
        }
        if (is_plain)
            scene_need(test, job, "scratch=1");
    }
    if (seed % 5 == 0)
        scene_add_surprises(test, seed);
}

static void expect_same_place(const bl_schedule *a, const bl_schedule *b, size_t job)
{
    bl_parcels of_a = bl_schedule_parcels(a, a->placements[job]),
               of_b = bl_schedule_parcels(b, b->placements[job]);
    CHECK_INT(a->outcomes[job].start, b->outcomes[job].start);
    CHECK_INT(of_a.count, of_b.count);
    CHECK(of_a.count == 0 || memcmp(of_a.items, of_b.items, of_a.count * sizeof(bl_parcel)) == 0);
}

TEST(banks_and_drafts_change_no_schedule)
{
    for (uint64_t seed = 0; seed < 42; seed++) {
        const char *policy =
            BL_CHOICES("easy", "easy", "sjbf", "easy", "saf", "easy", "cons")[seed % 7];
        scene quick, plain;
        make_wide_scene(&quick, seed, false);
        make_wide_scene(&plain, seed, true);
        quick.setup.checked = seed % 3 == 0;
        CHECK_OK(scene_run(&quick, policy) && scene_run(&plain, policy));
        for (size_t job = 0; job < quick.schedule.count; job++)
            expect_same_place(&quick.schedule, &plain.schedule, job);
        scene_free(&quick);
        scene_free(&plain);
    }
}
