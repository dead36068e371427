#include "sim/engine/rates.h"

#include <string.h>

#include "sim/engine/beliefs.h"
#include "sim/engine/storage.h"

typedef struct resident {
    bl_live_job *job;
    bl_harm *harm; /* the job's record for this node */
} resident;

typedef struct shared_node {
    BL_VEC(bl_tenant) tenants;  /* in order of start */
    BL_VEC(resident) residents; /* in step with the tenants */
    bool changed;
} shared_node;

typedef struct bl_rates {
    shared_node *nodes;
    BL_VEC(int32_t) changed_nodes;
    BL_VEC(bl_live_job *) changed_jobs;
    BL_VEC(bl_harm) harms;
    bl_storage_use storage;
    bl_time storage_counted; /* until when the time that it was saturated has been added up */
} bl_rates;

bool bl_rates_init(bl_view *engine, bl_error *error)
{
    if (!engine->setup.interference || engine->setup.is_branch)
        return true;
    size_t nodes = (size_t)engine->setup.machine->nodes;
    bl_rates *self = engine->rates = bl_alloc(1, sizeof *self, error);
    if (!self)
        return false;
    self->storage.model = engine->setup.interference->storage;
    return (self->nodes = bl_alloc(nodes, sizeof *self->nodes, error)) &&
           bl_vec_reserve(&self->changed_nodes, nodes, error) &&
           (engine->schedule.work = bl_alloc(engine->setup.job_count, sizeof(double), error));
}

void bl_rates_free(bl_view *engine)
{
    bl_rates *self = engine->rates;
    if (!self)
        return;
    for (int32_t node = 0; self->nodes && node < engine->setup.machine->nodes; node++) {
        free(self->nodes[node].tenants.items);
        free(self->nodes[node].residents.items);
    }
    free(self->nodes);
    free(self->changed_nodes.items);
    free(self->changed_jobs.items);
    free(self->harms.items);
    bl_storage_use_free(&self->storage);
    free(self);
}

static shared_node *change_node(bl_rates *self, int32_t number)
{
    shared_node *node = &self->nodes[number];
    if (!node->changed)
        self->changed_nodes.items[self->changed_nodes.count++] = number;
    node->changed = true;
    return node;
}

/* Its priority is that of the queue in which it starts, and holds until it leaves. */
static bl_tenant as_tenant(const bl_setup *setup, const bl_request *job, bl_resources amount)
{
    uint32_t qos_rank = bl_qos_of_job(setup->accounts, job->index)->rank;
    return (bl_tenant){setup->interference->apps[job->index],
                       bl_tenant_priority(job->priority, qos_rank), amount};
}

static bool join_storage(bl_view *engine, bl_live_job *job, const bl_parcels *parcels)
{
    const bl_storage *model = engine->rates->storage.model;
    bl_storage_client client = {0};
    for (size_t i = 0; model && i < parcels->count; i++) {
        const bl_parcel *parcel = &parcels->items[i];
        bl_tenant tenant = as_tenant(&engine->setup, &job->request, parcel->amount);
        model->enrol(model, bl_machine_group_of(engine->setup.machine, parcel->node), &tenant,
                     parcel->count, &client);
    }
    return bl_storage_join(&engine->rates->storage, job, client, &engine->error);
}

static void count_saturation(bl_view *engine)
{
    bl_rates *self = engine->rates;
    if (self->storage.is_saturated)
        engine->schedule.storage_saturated += engine->now - self->storage_counted;
    self->storage_counted = engine->now;
}

bool bl_rates_join(bl_view *engine, bl_live_job *job)
{
    const bl_parcels *parcels = bl_plan_parcels(engine->plan, &job->slot);
    if (!bl_vec_reserve(&job->harms, (size_t)bl_parcels_nodes(parcels), &engine->error))
        return false;
    job->harms.count = 0;
    bl_beliefs_watch(engine, job);
    BL_EACH_NODE (number, parcel, *parcels) {
        shared_node *node = change_node(engine->rates, number);
        bl_tenant tenant = as_tenant(&engine->setup, &job->request, parcel->amount);
        bl_harm *harm = &job->harms.items[job->harms.count++];
        *harm = (bl_harm){{0}};
        if (!bl_vec_push(&node->tenants, tenant, &engine->error) ||
            !bl_vec_push(&node->residents, ((resident){job, harm}), &engine->error))
            return false;
    }
    return join_storage(engine, job, parcels);
}

/* The tenant at `leaver` and each of the others have had their time together on this node. */
static void part_company(bl_view *engine, int32_t number, size_t leaver)
{
    const shared_node *node = &engine->rates->nodes[number];
    const resident *residents = node->residents.items;
    double cores = bl_machine_group_of(engine->setup.machine, number)->each.cores;
    for (size_t other = 0; other < node->residents.count; other++) {
        if (other == leaver)
            continue;
        bl_beliefs_expose(engine, residents[leaver].job, residents[other].job,
                          node->tenants.items[other].amount.cores / cores);
        bl_beliefs_expose(engine, residents[other].job, residents[leaver].job,
                          node->tenants.items[leaver].amount.cores / cores);
    }
}

void bl_rates_leave(bl_view *engine, bl_live_job *job)
{
    count_saturation(engine);
    bl_storage_leave(&engine->rates->storage, job);
    const bl_parcels *parcels = bl_plan_parcels(engine->plan, &job->slot);
    BL_EACH_NODE (number, parcel, *parcels) {
        shared_node *node = change_node(engine->rates, number);
        size_t at = 0;
        while (node->residents.items[at].job != job)
            at++;
        if (engine->learned_profiles)
            part_company(engine, number, at);
        size_t later = --node->residents.count - at;
        node->tenants.count--;
        memmove(node->residents.items + at, node->residents.items + at + 1,
                later * sizeof(resident));
        memmove(node->tenants.items + at, node->tenants.items + at + 1, later * sizeof(bl_tenant));
    }
    if (engine->learned_profiles)
        bl_beliefs_learn(engine, job);
}

static bool assess_node(bl_view *engine, int32_t number)
{
    bl_rates *self = engine->rates;
    shared_node *node = &self->nodes[number];
    size_t count = node->tenants.count;
    node->changed = false;
    if (!bl_vec_reserve(&self->harms, count, &engine->error) ||
        !bl_vec_reserve(&self->changed_jobs, self->changed_jobs.count + count, &engine->error))
        return false;
    const bl_interference *model = engine->setup.interference;
    if (count == 1)
        self->harms.items[0] = (bl_harm){{0}};
    else if (count > 1)
        model->assess(model->model, bl_machine_group_of(engine->setup.machine, number),
                      node->tenants.items, count, self->harms.items);
    for (size_t i = 0; i < count; i++) {
        const resident *affected = &node->residents.items[i];
        *affected->harm = self->harms.items[i];
        if (!affected->job->harm_changed)
            self->changed_jobs.items[self->changed_jobs.count++] = affected->job;
        affected->job->harm_changed = true;
    }
    return true;
}

/* Each phase of a parallel job waits for its own slowest node, so the worst is taken for each
 * resource before they are added. */
static double slowdown_of(const bl_live_job *job)
{
    bl_harm worst = job->harms.items[0];
    for (size_t i = 1; i < job->harms.count; i++)
        for (size_t r = 0; r < BL_CONTENDED; r++)
            worst.of[r] = BL_MAX(worst.of[r], job->harms.items[i].of[r]);
    return bl_slowdown(&worst);
}

bl_time bl_rates_true_end(const bl_view *engine, const bl_live_job *job)
{
    bl_time end = job->work_at + bl_live_time_for(job, (double)job->due - job->work);
    bl_time time_left = job->request.limit + engine->setup.grace - job->ran;
    return engine->setup.interference->stretches_limits
               ? end
               : BL_MIN(end, job->request.start + time_left);
}

static bool set_rate(bl_view *engine, bl_live_job *job, double unbounded)
{
    double slowdown = bl_bound_slowdown(unbounded);
    if (slowdown == job->slowdown)
        return true;
    job->work = bl_live_work(job, engine->now);
    job->work_at = engine->now;
    job->slowdown = slowdown;
    job->end = bl_rates_true_end(engine, job);
    return bl_live_expect_end(job, &engine->events, &engine->error);
}

static bool heed_neighbours(bl_view *engine, bl_live_job *job)
{
    double slowdown = slowdown_of(job);
    job->harm_changed = false;
    return set_rate(engine, job,
                    slowdown + bl_storage_set_slowdown(&engine->rates->storage, job, slowdown));
}

static bool heed_storage(bl_view *engine)
{
    bl_storage_use *storage = &engine->rates->storage;
    count_saturation(engine);
    if (!bl_storage_settle(storage))
        return true;
    for (size_t i = 0; i < storage->clients.count; i++) {
        const bl_storage_client *client = &storage->clients.items[i];
        if (!set_rate(engine, storage->jobs.items[i], client->slowdown + client->harm))
            return false;
    }
    return true;
}

bool bl_rates_update(bl_view *engine)
{
    bl_rates *self = engine->rates;
    bool ok = true;
    while (ok && self->changed_nodes.count > 0)
        ok = assess_node(engine, self->changed_nodes.items[--self->changed_nodes.count]);
    while (ok && self->changed_jobs.count > 0)
        ok = heed_neighbours(engine, self->changed_jobs.items[--self->changed_jobs.count]);
    return ok && heed_storage(engine);
}
