#include "tests/support/scene.h"

#include "base/units.h"
#include "models/models.h"
#include "policies/policies.h"
#include "sim/check.h"
#include "sim/power/draw.h"

int64_t test_draw(gsl_rng *rng, int64_t low, int64_t high)
{
    return low + (int64_t)gsl_rng_uniform_int(rng, (unsigned long)(high - low + 1));
}

static bl_name number_as_name(bl_names *names, size_t number)
{
    bl_label text = bl_labelf("%zu", number);
    bl_name name;
    CHECK_OK(bl_names_intern(names, text.text, strlen(text.text), &name, &test_error));
    return name;
}

void scene_init(scene *self, int32_t cores)
{
    *self = (scene){.machine.cores = cores, .power_cap.notice = BL_NEVER};
    for (int32_t q = 0; q < SCENE_QUEUES; q++)
        self->queues[q] = (bl_queue){.priority = q, .charge_rate = 1 + q};
    for (size_t q = 1; q < SCENE_QUEUES; q++)
        number_as_name(&self->log.names.queues, q);
    for (size_t user = 1; user < SCENE_USERS; user++)
        number_as_name(&self->log.names.users, user);
    for (size_t array = 1; array < SCENE_ARRAYS; array++)
        number_as_name(&self->log.names.arrays, array);
    self->setup = (bl_setup){
        .demands = &self->demands,
        .limits = &self->limits,
        .names = &self->log.names,
        .machine = &self->machine,
        .queues = self->queues,
        .policy = &self->policy,
        .seed = 1,
        .checked = true,
        .guarded = true,
    };
}

void scene_drop_utility(scene *self)
{
    if (self->utility.state)
        self->utility.model->destroy(self->utility.state);
    self->utility.state = NULL;
    bl_spec_free(&self->utility_spec);
}

void scene_free(scene *self)
{
    scene_drop_utility(self);
    bl_spec_free(&self->policy);
    bl_spec_free(&self->predictor);
    bl_schedule_free(&self->schedule);
    bl_workload_free(&self->log);
    bl_machine_free(&self->machine);
    bl_demands_free(&self->demands);
    bl_series_free(&self->power_cap.watts);
    free(self->limits.items);
    for (size_t q = 0; q < SCENE_QUEUES; q++)
        free(self->queues[q].groups.items);
}

bl_job *scene_add(scene *self, int64_t submit, int64_t runtime, int32_t cores, int64_t limit)
{
    bl_jobs *jobs = &self->log.jobs;
    bl_job job = {
        .submit = submit * BL_SECOND,
        .eligible = submit * BL_SECOND,
        .runtime = runtime * BL_SECOND,
        .limit = limit * BL_SECOND,
        .cores = cores,
        .id = number_as_name(&self->log.names.ids, jobs->count + 1),
        .origin = (uint32_t)jobs->count,
        .used = BL_USAGE_UNKNOWN,
    };
    CHECK_OK(bl_vec_push(jobs, job, &test_error));
    self->setup.jobs = jobs->items;
    self->setup.job_count = jobs->count;
    return &jobs->items[jobs->count - 1];
}

void scene_random(scene *self, uint64_t seed, size_t jobs)
{
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "scene", 0);
    int32_t cores = (int32_t)test_draw(rng, 1, 24);
    int64_t gap = test_draw(rng, 1, 12), submit = 0;
    scene_init(self, cores);
    for (size_t i = 0; i < jobs; i++) {
        submit += test_draw(rng, 0, 1) * test_draw(rng, 0, 2 * gap);
        int64_t runtime = test_draw(rng, 1, 20);
        int64_t limit = runtime + test_draw(rng, 0, 1) * test_draw(rng, -3, 30);
        int64_t widest = test_draw(rng, 1, cores + 1);
        bl_job *job =
            scene_add(self, submit, runtime, (int32_t)test_draw(rng, 1, widest), BL_MAX(limit, 1));
        if (seed % 3 == 2 && i % 8 > 0) { /* job arrays */
            job->cores = job[-1].cores;
            job->limit = job[-1].limit;
        }
        job->queue = (bl_name)test_draw(rng, 0, SCENE_QUEUES - 1);
        job->user = (bl_name)test_draw(rng, 0, SCENE_USERS - 1);
        job->wait = test_draw(rng, 0, 60) * BL_SECOND;
    }
    scene_use_utility(self, "synthetic");
}

void scene_make_cluster(scene *self, uint64_t seed)
{
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "cluster", 0);
    for (int g = 0; g < 3; g++) {
        bl_node_group group = {.count = (int32_t)test_draw(rng, g == 0, 5)};
        group.each.cores = (int32_t)test_draw(rng, 1, 8);
        group.each.gpus = g * (int32_t)test_draw(rng, 0, 2);
        group.each.memory = test_draw(rng, 0, 4) * 5 * BL_MIB;
        CHECK_OK(bl_vec_push(&self->machine.groups, group, &test_error));
    }
    CHECK_OK(bl_machine_finish(&self->machine, &test_error));
    CHECK_OK(bl_vec_push(&self->queues[1].groups, 0, &test_error) &&
             bl_vec_push(&self->queues[1].groups, 2, &test_error));
    self->queues[2].exclusive = seed % 2;
    for (int64_t left = test_draw(rng, 0, 3); left > 0; left--) {
        bl_outage outage = {.start = test_draw(rng, 0, 200) * BL_SECOND,
                            .first = (int32_t)test_draw(rng, 0, self->machine.nodes - 1)};
        outage.end = outage.start + test_draw(rng, 1, 40) * BL_SECOND;
        outage.count = (int32_t)test_draw(rng, 1, self->machine.nodes - outage.first);
        outage.queue = left == 2 ? strdup("1") : NULL;
        CHECK_OK(bl_vec_push(&self->machine.outages, outage, &test_error));
    }
    for (size_t i = 0; i < self->log.jobs.count; i++) {
        bl_job *job = &self->log.jobs.items[i];
        job->nodes = test_draw(rng, 0, 1) ? (int32_t)test_draw(rng, 1, 4) : 0;
        job->gpus = test_draw(rng, 0, 3) ? 0 : (int32_t)test_draw(rng, 1, 3);
        job->memory = test_draw(rng, 0, 1) ? test_draw(rng, 1, 20 * BL_MIB) : 0;
    }
}

void scene_add_surprises(scene *self, uint64_t seed)
{
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "surprises", 0);
    bool is_pool = bl_machine_is_pool(&self->machine);
    int32_t all = is_pool ? self->machine.cores : self->machine.nodes;
    for (int i = 0; i < 6; i++) {
        bl_outage outage = {.start = test_draw(rng, 0, 400) * BL_SECOND,
                            .first = is_pool ? 0 : (int32_t)test_draw(rng, 0, all - 1),
                            .onset = (bl_onset)test_draw(rng, BL_ANNOUNCED, BL_CRASH)};
        outage.end = outage.start + test_draw(rng, 1, 40) * BL_SECOND;
        outage.count = (int32_t)test_draw(rng, 1, all - outage.first);
        CHECK_OK(bl_vec_push(&self->machine.outages, outage, &test_error));
    }
}

const bl_resource_type scene_scratch = {.name = "scratch", .noun = "scratch", .scope = BL_ON_NODES};

void scene_stock(scene *self, const char *licence, int64_t amount)
{
    CHECK_OK(bl_machine_stock(&self->machine, NULL, bl_resource_type_of("licenses."), licence,
                              amount, &test_error));
}

static void name_needs(scene *self, bl_job *job, const char *needs)
{
    CHECK_OK(
        bl_names_intern(&self->log.names.needs, needs, strlen(needs), &job->needs, &test_error));
}

static void resolve_needs(scene *self)
{
    bl_demands_free(&self->demands);
    CHECK_OK(bl_demands_resolve(&self->demands, &self->machine, &self->log.names, self->setup.jobs,
                                self->setup.job_count, &self->log.notes, &test_error));
}

void scene_need(scene *self, bl_job *job, const char *needs)
{
    name_needs(self, job, needs);
    resolve_needs(self);
}

void scene_limit(scene *self, bl_per per, uint32_t queue, uint32_t resource, int64_t most)
{
    bl_limit limit = {sizeof limit,         per,          .queue = queue,
                      .resource = resource, .most = most, .name = "the test's"};
    CHECK_OK(bl_vec_push(&self->limits, limit, &test_error));
}

void scene_cancel(bl_job *job, int64_t when)
{
    job->flags |= BL_JOB_IMPATIENT;
    job->patience = when * BL_SECOND - job->submit;
}

void scene_add_extras(scene *self, uint64_t seed)
{
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "extras", 0);
    scene_stock(self, "a", test_draw(rng, 1, 4));
    scene_stock(self, "b", test_draw(rng, 0, 3));
    for (size_t g = 0; g < self->machine.groups.count; g++)
        CHECK_OK(bl_machine_stock(&self->machine, &self->machine.groups.items[g], &scene_scratch,
                                  "", test_draw(rng, 0, 3), &test_error));
    const char *const *needs = BL_CHOICES("", "", "licenses.a=1", "licenses.a=2", "licenses.b=1",
                                          "licenses.b=1,licenses.a=1", "licenses.c=1");
    const char *const *on_nodes = BL_CHOICES("scratch=1", "scratch=2", "scratch=1,licenses.a=1");
    for (size_t i = 0; i < self->log.jobs.count; i++) {
        int64_t choice = test_draw(rng, 0, self->machine.nodes ? 9 : 6);
        bl_job *job = &self->log.jobs.items[i];
        name_needs(self, job, choice < 7 ? needs[choice] : on_nodes[choice - 7]);
        if (seed % 3 == 2 && i % 4 > 0)
            job->needs = job[-1].needs;
    }
    resolve_needs(self);
}

void scene_add_cancellations(scene *self, uint64_t seed)
{
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "cancellations", 0);
    for (size_t i = 0; i < self->log.jobs.count; i++) {
        bl_job *job = &self->log.jobs.items[i];
        int64_t choice = test_draw(rng, 0, 7);
        if (choice < 3)
            scene_cancel(job, job->submit / BL_SECOND + test_draw(rng, 0, 60));
        if (choice == 0) {
            job->flags |= BL_JOB_NEVER_RAN;
            job->runtime = job->limit;
        }
    }
}

void scene_add_limits(scene *self, uint64_t seed)
{
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "limits", 0);
    for (size_t i = 0; i < self->log.jobs.count; i++) {
        bl_job *job = &self->log.jobs.items[i];
        job->array = (bl_name)(i / 8 % SCENE_ARRAYS);
        if (seed % 3 == 2 && i % 8 > 0)
            job->user = job[-1].user;
    }
    for (int64_t left = test_draw(rng, 1, 3); left > 0; left--) {
        bl_per per = (bl_per)test_draw(rng, BL_PER_USER, BL_PER_ARRAY);
        uint32_t queue = test_draw(rng, 0, 2) ? BL_ANY_QUEUE : 1;
        int64_t what = test_draw(rng, 0, self->machine.extras.count ? 2 : 1);
        if (what == 0)
            scene_limit(self, per, queue, BL_CORES, test_draw(rng, 1, self->machine.cores));
        else
            scene_limit(self, per, queue, what == 1 ? BL_JOB_COUNT : BL_FIRST_EXTRA,
                        test_draw(rng, 1, 3));
    }
}

void scene_add_power_saving(scene *self, uint64_t seed)
{
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "power saving", 0);
    bl_power_saving *rules = &self->machine.power_saving;
    rules->is_on = !bl_machine_is_pool(&self->machine);
    rules->usual.idle = test_draw(rng, 0, 4) * BL_SECOND;
    rules->usual.least_away = test_draw(rng, 0, 2) * BL_SECOND;
    rules->spares = test_draw(rng, 0, 1) ? (int32_t)test_draw(rng, 1, 3) : 0;
    rules->boots_per_minute = test_draw(rng, 0, 3) ? 0 : (int32_t)test_draw(rng, 1, 30);
    rules->shutdowns_per_minute = test_draw(rng, 0, 3) ? 0 : (int32_t)test_draw(rng, 1, 30);
    for (size_t g = 0; g < self->machine.groups.count; g++) {
        bl_power *power = &self->machine.groups.items[g].power;
        power->boot_time = test_draw(rng, 0, 12) * BL_SECOND;
        power->shutdown_time = test_draw(rng, 0, 5) * BL_SECOND;
    }
}

void scene_add_some_of_each(scene *self, uint64_t seed)
{
    if (seed % 5 < 3)
        scene_make_cluster(self, seed);
    if (seed % 2) {
        scene_add_extras(self, seed);
        scene_add_cancellations(self, seed);
    }
    if (seed % 4 > 1)
        scene_add_limits(self, seed);
    if (seed % 3 == 1)
        scene_add_surprises(self, seed);
    if (seed % 7 < 3)
        scene_add_power_saving(self, seed);
    if (seed % 10 == 1)
        self->setup.failures = (bl_failures){400 * BL_SECOND, 5 * BL_SECOND, 2};
    if (seed % 6 == 4 || seed % 20 == 1)
        self->setup.checkpoints = (bl_checkpoints){3 * BL_SECOND, BL_SECOND, 2 * BL_SECOND};
}

void scene_cap(scene *self, int64_t when, double watts)
{
    CHECK_OK(bl_series_append(&self->power_cap.watts, when * BL_SECOND, watts, &test_error));
    bl_power_cap_finish(&self->power_cap, &self->machine);
    self->setup.power_cap = &self->power_cap;
}

void scene_add_power_cap(scene *self, uint64_t seed)
{
    static const bl_time notices[] = {BL_NEVER, BL_NEVER, 0, 10 * BL_SECOND};
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "power", 0);
    for (size_t g = 0; g < self->machine.groups.count; g++) {
        bl_node_group *group = &self->machine.groups.items[g];
        group->power.idle = (double)test_draw(rng, 5, 20);
        group->power.per_core = (double)test_draw(rng, 1, 30) / 7;
        group->power.per_gpu = (double)test_draw(rng, 0, 10);
    }
    for (size_t i = 0; seed % 7 == 3 && i < self->log.jobs.count; i += 2)
        self->log.jobs.items[i].used.watts = (float)test_draw(rng, 10, 90);
    self->power_cap.notice = notices[test_draw(rng, 0, 3)];
    double idle = bl_machine_idle_watts(&self->machine),
           full_load = bl_machine_full_load_watts(&self->machine);
    int64_t when = 0;
    for (int64_t left = test_draw(rng, 1, 6); left > 0; left--, when += test_draw(rng, 1, 90))
        scene_cap(self, when, idle + full_load * (double)test_draw(rng, 0, 10) / 10);
    if (bl_series_varies(&self->power_cap.watts) && test_draw(rng, 0, 2) == 0)
        self->power_cap.watts.period = when * BL_SECOND;
    bl_power_cap_finish(&self->power_cap, &self->machine);
}

void scene_use_utility(scene *self, const char *model)
{
    scene_drop_utility(self);
    CHECK_OK(bl_spec_parse(&self->utility_spec, &bl_utility_catalog, model, &test_error));
    self->utility = (bl_utility){.model = (const bl_utility_model *)self->utility_spec.component,
                                 .log = &self->log};
    bl_utility_context context = {&self->log, self->queues, self->setup.seed};
    self->utility.state = self->utility.model->create(self->utility_spec.config, &context,
                                                      &self->log.notes, &test_error);
    CHECK_OK(self->utility.state);
    self->setup.utility = &self->utility;
}

bool scene_run_from(scene *self, const bl_catalog *catalog, const char *policy)
{
    bl_spec_free(&self->policy);
    bl_schedule_free(&self->schedule);
    return bl_spec_parse(&self->policy, catalog, policy, &test_error) &&
           bl_simulate(&self->setup, &self->schedule, &test_error) &&
           bl_check(&self->setup, &self->schedule, &test_error);
}

bool scene_run(scene *self, const char *policy)
{
    return scene_run_from(self, &bl_policy_catalog, policy);
}

bool scene_run_custom(scene *self, const bl_policy *policy)
{
    const bl_component *const components[] = {&policy->component, NULL};
    return scene_run_from(self, &(bl_catalog){.kind = "policy", .components = components},
                          policy->component.name);
}

int64_t scene_start(const scene *self, size_t job)
{
    return self->schedule.outcomes[job].start / BL_SECOND;
}
