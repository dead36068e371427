#include "base/random.h"
#include "base/spec.h"
#include "models/interference/model.h"
#include "models/interference/pairs.h"
#include "models/models.h"
#include "tests/support/test.h"

#define TENANTS_MAX 12

typedef struct guest {
    const char *app;
    int32_t cores, priority;
} guest;

/* Runs one node, with each guest's harm in `harms`. */
static void assess(const char *text, const guest *guests, size_t count, bl_harm *harms)
{
    bl_spec spec;
    bl_apps apps;
    bl_notes notes = {0};
    CHECK_OK(bl_spec_parse(&spec, &bl_interference_catalog, text, &test_error));
    CHECK_OK(bl_apps_load(&apps, NULL, &test_error));
    const bl_interference_model *model = (const bl_interference_model *)spec.component;
    void *state = model->create(spec.config, &apps, &notes, &test_error);
    CHECK_OK(state != NULL);
    bl_tenant tenants[TENANTS_MAX];
    for (size_t i = 0; i < count; i++) {
        uint32_t app = bl_apps_find(&apps, guests[i].app);
        CHECK(app != BL_NO_APP);
        tenants[i] = (bl_tenant){
            app, guests[i].priority, {.cores = guests[i].cores, .gpus = apps.list.items[app].gpu}};
    }
    model->assess(state, &(bl_node_group){0}, tenants, count, harms);
    free(state);
    bl_notes_free(&notes);
    bl_apps_free(&apps);
    bl_spec_free(&spec);
}

static double percent(const bl_harm *harm)
{
    return 100 * (bl_slowdown(harm) - 1);
}

TEST(pairs_match_the_worked_examples)
{
    static const struct {
        const char *gpu, *cpu;
        double impacts[4]; /* of each, without isolation and then with it */
    } cases[] = {
        {"chroma", "openfoam", {3.95, 2.32, 0.96, 25.12}},
        {"chroma", "toast", {28.93, 1.87, 3.11, 2.15}},
        {"gromacs", "openfoam", {17.51, 6.05, 4.56, 25.13}},
        {"gromacs", "toast", {16.03, 2.22, 3.61, 2.61}},
        {"milc", "openfoam", {25.39, 9.82, 10.20, 25.27}},
        {"milc", "toast", {30.61, 4.82, 8.36, 7.09}},
    };

    for (size_t c = 0; c < BL_COUNT(cases); c++) {
        guest guests[] = {{cases[c].gpu, 8, 0}, {cases[c].cpu, 64, 0}};
        bl_harm harms[4];
        assess("contention", guests, 2, harms);
        assess("contention:isolation=all", guests, 2, harms + 2);
        for (size_t i = 0; i < 4; i++)
            CHECK_NEAR(percent(&harms[i]), cases[c].impacts[i], 0.0051);
    }
}

/* The geometric mean of the GPU presets' impacts. */
static double mean_beside(const char *model, const char *neighbour)
{
    static const char *const apps[] = {"chroma", "gromacs", "milc"};
    double product = 1;
    for (size_t i = 0; i < BL_COUNT(apps); i++) {
        bl_harm harms[2];
        assess(model, (guest[]){{apps[i], 8, 0}, {neighbour, 64, 0}}, 2, harms);
        product *= bl_slowdown(&harms[0]);
    }
    return 100 * (cbrt(product) - 1);
}

TEST(each_kind_of_isolation_matches_its_worked_example)
{
    CHECK_NEAR(mean_beside("contention:isolation=qos,gpu-network=0.5", "toast"), 11.40, 0.0051);
    CHECK_NEAR(mean_beside("contention:isolation=qos,cpu-network=0.2", "toast"), 6.21, 0.0051);
    CHECK_NEAR(mean_beside("contention:isolation=qos", "toast"), 4.48, 0.0051);
    CHECK_NEAR(mean_beside("contention:nic=dedicated", "toast"), 2.74, 0.0051);
    CHECK_NEAR(mean_beside("contention:isolation=mpam,nic=dedicated", "openfoam"), 5.17, 0.0051);
}

TEST(a_neighbour_cut_into_small_jobs_does_the_same_harm)
{
    static const char *const models[] = {"contention", "contention:isolation=all",
                                         "contention:isolation=all,caps=soft"};
    for (size_t m = 0; m < BL_COUNT(models); m++) {
        guest guests[9] = {{"milc", 8, 0}, {"hog", 64, 0}};
        bl_harm whole[2], cut[9];
        assess(models[m], guests, 2, whole);
        for (size_t i = 1; i < 9; i++)
            guests[i] = (guest){"hog", 8, 0};
        assess(models[m], guests, 9, cut);
        CHECK(percent(&whole[0]) > 1);
        CHECK_NEAR(percent(&cut[0]), percent(&whole[0]), 1e-9);
    }
}

TEST(priority_wins_a_larger_share)
{
    guest guests[] = {{"hog", 64, 1}, {"hog", 64, 0}};
    bl_harm harms[2];
    assess("contention:isolation=mpam,boost=2", guests, 2, harms);
    CHECK_NEAR(bl_slowdown(&harms[0]), 1 / 0.75 + 0.25 * pow(0.25, 3), 1e-9);
    CHECK_NEAR(bl_slowdown(&harms[1]), 1 / 0.25 + 0.75 * pow(0.75, 3), 1e-9);
}

/* The pain in L3 reveals each grant: under soft caps they must be a weighted max-min division. */
TEST(soft_caps_fill_the_cache_fairly)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        bl_random random;
        gsl_rng *rng = bl_random_open(&random, seed, "test", 0);
        size_t count = 2 + gsl_rng_uniform_int(rng, TENANTS_MAX - 1);
        guest guests[TENANTS_MAX];
        bl_harm harms[TENANTS_MAX];
        for (size_t i = 0; i < count; i++)
            guests[i] = (guest){"openfoam", 1 + (int32_t)gsl_rng_uniform_int(rng, 24),
                                (int32_t)gsl_rng_uniform_int(rng, 6)};
        assess("contention:isolation=mpam,caps=soft,boost=1", guests, count, harms);
        double demanded = 0, granted = 0, highest = 0, lowest_starved = INFINITY;
        for (size_t i = 0; i < count; i++) {
            double demand = guests[i].cores / 64.0, pain = harms[i].of[BL_L3_CACHE] / 0.08;
            double level = demand * (1 - pain) / (guests[i].cores * (1 + guests[i].priority));
            CHECK(pain >= 0);
            demanded += demand;
            granted += demand * (1 - pain);
            highest = fmax(highest, level);
            lowest_starved = pain > 1e-9 ? fmin(lowest_starved, level) : lowest_starved;
        }
        CHECK_NEAR(granted, fmin(demanded, 1), 1e-9);
        CHECK(highest <= lowest_starved + 1e-9);
    }
}

/* The mean relative error of ten-fold cross-validation. */
static double held_out_error(const double *slowdowns, size_t count)
{
    size_t cells = count * count;
    double sum = 0, held_out = 0;
    for (unsigned long fold = 0; fold < 10; fold++) {
        double *table = bl_duplicate(slowdowns, cells, sizeof *table, &test_error);
        CHECK_OK(table != NULL);
        bl_random random;
        gsl_rng *rng = bl_random_open(&random, 1, "folds", 0);
        for (size_t cell = 0; cell < cells; cell++)
            table[cell] = gsl_rng_uniform_int(rng, 10) == fold ? 0 : table[cell];
        CHECK_OK(bl_pairs_predict(table, count, &test_error));
        rng = bl_random_open(&random, 1, "folds", 0);
        for (size_t cell = 0; cell < cells; cell++) {
            if (gsl_rng_uniform_int(rng, 10) != fold || slowdowns[cell] == 0)
                continue;
            sum += fabs(table[cell] / slowdowns[cell] - 1);
            held_out++;
        }
        free(table);
    }
    return sum / held_out;
}

TEST(held_out_pairs_are_predicted_within_six_percent)
{
    static const char *const pools[] = {"aris.compute-NAS", "aris.compute-SPEC",
                                        "remake-g5k.nancy.grvingt-NAS"};
    for (size_t p = 0; p < BL_COUNT(pools); p++) {
        bl_pairs pairs;
        CHECK_OK(bl_pairs_read(&pairs, test_data("interference/elise_pairs.csv"), pools[p],
                               &(bl_apps){0}, &test_error));
        double error = held_out_error(pairs.slowdowns, pairs.apps.list.count);
        bl_pairs_free(&pairs);
        CHECK_THAT(error > 0 && error < 0.06, "%s: %g", pools[p], error);
    }
}
