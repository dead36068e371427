#include "tests/support/scene.h"
#include "workloads/reader.h"

TEST(a_running_job_is_dropped_but_remembered)
{
    bl_workload log = {0};
    bl_builder builder = {.workload = &log,
                          .options = &(bl_read_options){0},
                          .text = bl_text_open("/dev/null", &test_error)};
    CHECK(builder.text != NULL);
    bl_record record = BL_BLANK_RECORD;
    record.drop_reason = "running";
    record.drop_meaning = "still running";
    CHECK_OK(bl_builder_add(&builder, &record, &test_error));
    record.submit = 0;
    record.runtime = BL_HOUR;
    record.cores = 4;
    CHECK_OK(bl_builder_add(&builder, &record, &test_error));
    CHECK_OK(bl_builder_finish(&builder, &test_error));
    CHECK(log.jobs.count == 0 && log.records == 2);
    CHECK_INT(bl_tally_count(&log.dropped, "running"), 2);
    CHECK(log.unreplayed.count == 1 && log.unreplayed.items[0].limit == BL_HOUR);
    bl_text_close(builder.text);
    bl_builder_free(&builder);
    bl_workload_free(&log);
}

TEST(jobs_sort_by_arrival_and_keep_the_order_of_ties)
{
    for (uint64_t seed = 0; seed < 50; seed++) {
        bl_random random;
        gsl_rng *rng = bl_random_open(&random, seed, "sort", 0);
        static bl_job items[300];
        for (uint32_t i = 0; i < BL_COUNT(items); i++)
            items[i] = (bl_job){.eligible = i / 2 + test_draw(rng, 0, (int64_t)seed), .origin = i};
        CHECK_OK(bl_jobs_sort(&(bl_jobs){items, BL_COUNT(items), BL_COUNT(items)}, &test_error));
        for (const bl_job *job = items + 1; job < items + BL_COUNT(items); job++)
            CHECK(job[-1].eligible < job->eligible ||
                  (job[-1].eligible == job->eligible && job[-1].origin < job->origin));
    }
}
