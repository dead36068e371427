/* A small run for tests: some jobs on a machine, made by hand or at random. */
#ifndef BL_TESTS_SUPPORT_SCENE_H
#define BL_TESTS_SUPPORT_SCENE_H

#include "base/random.h"
#include "sim/engine.h"
#include "tests/support/test.h"

enum {
    SCENE_QUEUES = 3,
    SCENE_USERS = 4,
    SCENE_ARRAYS = 6
};

/* It must not move. Change `setup` freely between runs. */
typedef struct scene {
    bl_workload log;
    bl_machine machine;
    bl_queue queues[SCENE_QUEUES]; /* queue q has priority q */
    bl_spec policy, predictor, utility_spec;
    bl_utility utility;
    bl_demands demands;
    bl_limits limits;
    bl_power_cap power_cap;
    bl_setup setup;
    bl_schedule schedule;
} scene;

void scene_init(scene *self, int32_t cores);
void scene_free(scene *self);

/* Times are seconds, and jobs are added in arrival order. */
bl_job *scene_add(scene *self, int64_t submit, int64_t runtime, int32_t cores, int64_t limit);

/* A crowded machine with many ties, a few jobs too wide for it and a few that overrun. */
void scene_random(scene *self, uint64_t seed, size_t jobs);

/* Turns a random scene into one on a few unlike nodes, with memory, GPUs and outages. */
void scene_make_cluster(scene *self, uint64_t seed);

/* Adds outages of every onset, which may overlap, to a pool or a cluster. */
void scene_add_surprises(scene *self, uint64_t seed);

/* No resource on nodes but the inline three is built in, so the tests bring their own. */
extern const bl_resource_type scene_scratch;

/* Gives the machine a licence, or a job its needs, as in "licenses.a=1". */
void scene_stock(scene *self, const char *licence, int64_t amount);
void scene_need(scene *self, bl_job *job, const char *needs);

void scene_limit(scene *self, bl_per per, uint32_t queue, uint32_t resource, int64_t most);

/* `when` is in seconds. */
void scene_cancel(bl_job *job, int64_t when);

/* Each adds to a random scene: two licences, and scratch on a cluster's nodes; jobs that are
 * cancelled, some of which never ran; limits of every kind. */
void scene_add_extras(scene *self, uint64_t seed);
void scene_add_cancellations(scene *self, uint64_t seed);
void scene_add_limits(scene *self, uint64_t seed);

/* Lets a cluster's nodes sleep, with times, spares and rates that the seed chooses. */
void scene_add_power_saving(scene *self, uint64_t seed);

/* Adds to a random scene those of the above, and of node failures and checkpoints, that the seed
 * chooses. */
void scene_add_some_of_each(scene *self, uint64_t seed);

/* Gives the power cap a value from `when` on, in seconds. The machine must be complete. */
void scene_cap(scene *self, int64_t when, double watts);

/* Gives a random cluster its power and a cap, which may change, repeat or come unannounced. Some
 * jobs are measured. */
void scene_add_power_cap(scene *self, uint64_t seed);

void scene_use_utility(scene *self, const char *model);
void scene_drop_utility(scene *self);

/* Simulates and checks. Failures are in test_error. */
bool scene_run(scene *self, const char *policy);
bool scene_run_from(scene *self, const bl_catalog *catalog, const char *policy);
bool scene_run_custom(scene *self, const bl_policy *policy);

/* In seconds. */
int64_t scene_start(const scene *self, size_t job);

/* A whole number from `low` to `high`. */
int64_t test_draw(gsl_rng *rng, int64_t low, int64_t high);

#endif
