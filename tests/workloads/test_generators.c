#include "base/units.h"
#include "tests/support/test.h"
#include "workloads/load.h"

typedef struct summary {
    double size, runtime, limit, wait, gap, load; /* means; times are in seconds */
} summary;

static bl_workload generate(const char *text, uint64_t seed)
{
    bl_spec spec;
    bl_workload workload;
    CHECK_OK(bl_spec_parse(&spec, &bl_generator_catalog, text, &test_error));
    CHECK_OK(bl_workload_generate(&workload, &spec, seed, &test_error));
    bl_spec_free(&spec);
    return workload;
}

static summary summarise(const bl_workload *workload)
{
    const bl_jobs *jobs = &workload->jobs;
    double count = (double)jobs->count;
    double span = bl_seconds(jobs->items[jobs->count - 1].submit - jobs->items[0].submit);
    summary mean = {.gap = span / count};
    for (const bl_job *job = jobs->items; job < jobs->items + jobs->count; job++) {
        mean.size += job->cores / count;
        mean.runtime += bl_seconds(job->runtime) / count;
        mean.limit += bl_seconds(job->limit) / count;
        mean.wait += bl_seconds(job->wait) / count;
        mean.load += job->cores * bl_seconds(job->runtime) / span / workload->procs;
    }
    return mean;
}

/* The share of jobs submitted in [from, to) of every `period`. */
static double share_submitted(const bl_jobs *jobs, bl_time period, bl_time from, bl_time to)
{
    size_t count = 0;
    for (size_t i = 0; i < jobs->count; i++)
        count += jobs->items[i].submit % period >= from && jobs->items[i].submit % period < to;
    return (double)count / (double)jobs->count;
}

static void check_well_formed(const bl_workload *workload)
{
    CHECK(workload->synthetic && strstr(workload->notes.items[0], "synthetic"));
    CHECK_INT(workload->records, workload->jobs.count);
    for (size_t i = 0; i < workload->jobs.count; i++) {
        const bl_job *job = &workload->jobs.items[i];
        CHECK(job->cores >= 1 && job->cores <= workload->procs);
        CHECK(job->runtime > 0 && job->runtime <= job->limit);
        CHECK(job->eligible == job->submit && job->submit >= (i ? job[-1].submit : 0));
        CHECK(job->origin == i && job->id && job->queue);
    }
}

TEST(every_generator_fills_any_machine_with_well_formed_jobs)
{
    static const int machines[] = {1, 3, 100, 4096, BL_CORES_MAX};
    for (const bl_component *const *model = bl_generator_catalog.components; *model; model++)
        for (size_t i = 0; i < BL_COUNT(machines); i++) {
            if (!bl_param_find((*model)->params, "procs", "parameter", &test_error))
                continue;
            bl_label text = bl_labelf("%s:jobs=777,procs=%d", (*model)->name, machines[i]);
            bl_workload workload = generate(text.text, i);
            CHECK_INT(workload.jobs.count, 777);
            CHECK_INT(workload.procs, machines[i]);
            CHECK_TEXT(workload.format, (*model)->name);
            check_well_formed(&workload);
            bl_workload_free(&workload);
        }
}

TEST(the_seed_decides_the_jobs)
{
    for (const bl_component *const *model = bl_generator_catalog.components; *model; model++) {
        double load[3];
        for (uint64_t i = 0; i < 3; i++) {
            bl_workload workload = generate((*model)->name, 1 + i / 2);
            load[i] = summarise(&workload).load;
            bl_workload_free(&workload);
        }
        CHECK(load[0] == load[1] && load[0] != load[2]);
    }
}

/* The figures come from a separate implementation of the model's formulas, over 500,000 jobs. */
TEST(lublin_matches_its_check_values)
{
    static const struct {
        const char *spec;
        double size, runtime, gap, load, peak_pace;
        int peak_slot;
    } cases[] = {
        {"lublin:jobs=300000", 12.09, 4336, 912, 0.714, 1.83, 27},
        {"lublin:jobs=300000,streams=batch", 13.91, 9492, 3515, 0.362, 1.67, 26},
        {"lublin:jobs=300000,streams=interactive", 8.06, 246, 635, 0.038, 1.88, 28},
    };

    for (size_t i = 0; i < BL_COUNT(cases); i++) {
        bl_workload workload = generate(cases[i].spec, 1);
        summary mean = summarise(&workload);
        bl_time peak = cases[i].peak_slot * BL_HOUR / 2;
        double pace = 48 * share_submitted(&workload.jobs, BL_DAY, peak, peak + BL_HOUR / 2);
        bl_workload_free(&workload);
        CHECK_NEAR(mean.size / cases[i].size, 1, 0.02);
        CHECK_NEAR(mean.runtime / cases[i].runtime, 1, 0.05);
        CHECK_NEAR(mean.gap / cases[i].gap, 1, 0.05);
        CHECK_NEAR(mean.load / cases[i].load, 1, 0.08);
        CHECK_NEAR(pace / cases[i].peak_pace, 1, 0.08);
    }
}

TEST(lublin_merges_its_two_streams_by_time)
{
    bl_workload workload = generate("lublin:jobs=200000,streams=both", 1);
    summary mean = summarise(&workload);
    CHECK_NEAR(mean.gap, 1 / (1 / 3515.0 + 1 / 635.0), 30);
    CHECK_NEAR(mean.load, 0.362 + 0.038, 0.04);
    bl_workload_free(&workload);
}

TEST(blue_offers_the_load_asked_for)
{
    static const double loads[] = {0.3, 0.77, 1.2};
    for (size_t i = 0; i < BL_COUNT(loads); i++) {
        bl_workload workload = generate(bl_labelf("blue:jobs=150000,load=%g", loads[i]).text, 1);
        CHECK_NEAR(summarise(&workload).load / loads[i], 1, 0.06);
        bl_workload_free(&workload);
    }
}

TEST(blue_is_busiest_in_office_hours)
{
    bl_workload workload = generate("blue", 1);
    const bl_jobs *jobs = &workload.jobs;
    CHECK(share_submitted(jobs, BL_DAY, 10 * BL_HOUR, 14 * BL_HOUR) >
          3 * share_submitted(jobs, BL_DAY, BL_HOUR, 5 * BL_HOUR));
    CHECK(share_submitted(jobs, BL_WEEK, BL_DAY, 3 * BL_DAY) >
          1.5 * share_submitted(jobs, BL_WEEK, 5 * BL_DAY, BL_WEEK));
    bl_workload_free(&workload);
}

/* The share of jobs with the size and request of their user's previous job. */
static double share_repeated(const bl_workload *workload)
{
    bl_job *latest = bl_alloc(bl_names_count(&workload->names.users), sizeof *latest, &test_error);
    CHECK_OK(latest);
    size_t repeats = 0;
    for (size_t i = 0; i < workload->jobs.count; i++) {
        const bl_job *job = &workload->jobs.items[i];
        repeats += job->cores == latest[job->user].cores && job->limit == latest[job->user].limit;
        latest[job->user] = *job;
    }
    free(latest);
    return (double)repeats / (double)workload->jobs.count;
}

TEST(blue_resembles_the_real_log)
{
    const char *path = test_data("swf/SDSC-BLUE-2000-4.2-cln.swf.gz");
    bl_workload real, fitted = generate("blue:jobs=230000", 1);
    CHECK_OK(bl_workload_read(&real, &path, 1, &(bl_read_options){0}, &test_error));
    summary expected = summarise(&real), mean = summarise(&fitted);
    CHECK_NEAR(mean.size / expected.size, 1, 0.1);
    CHECK_NEAR(mean.runtime / expected.runtime, 1, 0.1);
    CHECK_NEAR(mean.limit / expected.limit, 1, 0.1);
    CHECK_NEAR(mean.gap / expected.gap, 1, 0.1);
    CHECK_NEAR(mean.wait / expected.wait, 1, 0.2);
    CHECK_NEAR(share_repeated(&fitted), share_repeated(&real), 0.05);
    bl_workload_free(&real);
    bl_workload_free(&fitted);
}

TEST(mixed_offers_its_load_to_each_part_in_jobs_that_fit)
{
    bl_workload workload = generate("mixed:jobs=100000,load=0.7,cpu-nodes=30,cpu-cores=12,"
                                    "cpu-memory=32G,gpu-nodes=9,gpus=3",
                                    1);

    const struct {
        double nodes, each[3];
    } parts[] = {{30, {12, 32 * BL_GIB, 0}}, {9, {64, 256 * BL_GIB, 3}}};

    const bl_jobs *jobs = &workload.jobs;
    double load[2][3] = {{0}}, span = (double)jobs->items[jobs->count - 1].submit;
    check_well_formed(&workload);
    for (const bl_job *job = jobs->items; job < jobs->items + jobs->count; job++) {
        bool gpu = job->queue == bl_names_find(&workload.names.queues, "gpu");
        const double asked[] = {job->cores, (double)job->memory, job->gpus};
        CHECK(job->nodes <= parts[gpu].nodes && (job->gpus > 0) == gpu && job->user &&
              job->account);
        for (int r = 0; r < 3; r++) {
            double each = parts[gpu].each[r];
            CHECK(asked[r] <= job->nodes * each);
            load[gpu][r] +=
                asked[r] * (double)job->runtime / (fmax(each, 1) * parts[gpu].nodes * span);
        }
    }
    for (int part = 0; part < 2; part++)
        CHECK_NEAR(fmax(load[part][0], fmax(load[part][1], load[part][2])), 0.7, 0.005);
    CHECK_NEAR(share_submitted(jobs, BL_DAY, 8 * BL_HOUR, 20 * BL_HOUR), 0.5 + 0.4 / M_PI, 0.01);
    bl_workload_free(&workload);
}
