#include "base/csv.h"
#include "base/units.h"
#include "tests/support/test.h"
#include "workloads/formats/jobs_csv_writer.h"
#include "workloads/formats/swf_writer.h"
#include "workloads/load.h"

/* Fields 12 to 18, all unknown. */
#define REST " -1 -1 -1 -1 -1 -1 -1\n"

static const char sample[] =
    "; MaxNodes: 8\n; MaxProcs: 64 (48, 16)\n; UnixStartTime: 1000\n"
    "; TimeZone: -3600\n; Synthetic: Yes\n; Queue: 2 \"long jobs\" (2 days)\n"
    "7 20.5 3 100 4 50 2 8 60 1024 1 5.0 6 9 2 -1 3&4 -1 extra\n"
    "8 10 -5 30 2 -1 -1 -1 -1 -1 5 -1 -1 -1 3 -1 -1 -1\n"
    "9 11 -1 0 2 -1 -1 2 9 -1 1" REST "10 12 -1 5 -1 -1 -1 -1 9 -1 1" REST
    "11 -1 -1 5 1 -1 -1 1 9 -1 1" REST;

static bool read_path(bl_workload *workload, const char *path)
{
    return bl_workload_read(workload, &path, 1, NULL, &test_error);
}

static bool read_swf(bl_workload *workload, const char *content)
{
    return read_path(workload, test_file("t.swf", content));
}

static void check_sample(const bl_workload *log)
{
    CHECK(log->procs == 64 && log->epoch == 1000 && log->utc_offset == -3600 && log->synthetic);
    CHECK_INT(log->jobs.count, 2);
    const bl_job *first = &log->jobs.items[0], *second = &log->jobs.items[1];
    CHECK(first->cores == 2 && first->limit == 30000 && first->wait == 0 && first->user == 0);
    CHECK(second->submit == 20500 && second->runtime == 100000 && second->limit == 60000);
    CHECK(second->cores == 8 && second->memory == 8 * BL_MIB && second->origin == 1);
    CHECK(second->used.cpu_seconds == 400 && second->used.peak_memory == 16384);
    CHECK_TEXT(bl_names_text(&log->names.ids, second->id), "7");
    CHECK_TEXT(bl_names_text(&log->names.users, second->user), "5");
    CHECK_TEXT(bl_names_text(&log->names.queues, first->queue), "3");
    CHECK_TEXT(bl_names_text(&log->names.queues, second->queue), "long jobs");
}

TEST(records_are_cleaned_and_counted)
{
    bl_workload log;
    CHECK_OK(read_swf(&log, sample));
    check_sample(&log);
    CHECK(log.records == 5 && log.dropped.count == 3 && log.adjusted.count == 4);
    CHECK_TEXT(log.dropped.items[1].reason, "no_size");
    CHECK_INT(log.dropped.items[1].lines[0], 10);
    CHECK(log.notes.count == 3 && strstr(log.notes.items[1], "2 jobs that ran") &&
          strstr(log.notes.items[2], "50.0%"));
    bl_workload_free(&log);
}

static char *write_sample(bool (*write)(FILE *, const bl_workload *, bl_error *))
{
    bl_workload log;
    char *text;
    size_t size;
    CHECK_OK(read_swf(&log, sample));
    FILE *out = open_memstream(&text, &size);
    CHECK_OK(write(out, &log, &test_error));
    CHECK(fclose(out) == 0);
    bl_workload_free(&log);
    return text;
}

TEST(a_written_log_reads_back)
{
    char *text = write_sample(bl_swf_write);
    bl_workload log;
    CHECK_OK(read_swf(&log, text));
    check_sample(&log);
    bl_workload_free(&log);
    free(text);
}

TEST(jobs_are_written_as_csv)
{
    char *text = write_sample(bl_jobs_csv_write);
    CHECK_TEXT(text,
               "job_id,submit,runtime,cores,limit,nodes,memory,gpus,user,account,queue,app,wait,"
               "cpu_time,peak_memory,bytes_read,bytes_written,after,think\n"
               "8,10,30,2,30,,,,,,3,,0,,,,,,\n"
               "7,20.5,100,8,60,,8388608,,5,6,long jobs,9,3,400,16384,,,3&4,0\n");
    free(text);
}

TEST(parts_are_dropped_only_beside_a_summary)
{
    bl_workload log;
    CHECK_OK(read_swf(&log, "; Preemption: Double\n1 0 0 5 1 -1 -1 1 9 -1 2" REST));
    CHECK(log.jobs.count == 0 && bl_tally_count(&log.dropped, "job_part") == 1);
    bl_workload_free(&log);
    CHECK_OK(read_swf(&log, "; Preemption: Yes\n1 0 0 5 1 -1 -1 1 9 -1 2" REST));
    CHECK_INT(log.jobs.count, 1);
    bl_workload_free(&log);
}

TEST(several_files_share_a_clock_and_lose_their_overlap)
{
    const char *paths[] = {
        test_file("late.swf", "; UnixStartTime: 200\n2 0 0 5 1 -1 -1 1 9 -1 1" REST),
        test_file("early.swf", "; UnixStartTime: 100\n1 7 0 5 1 -1 -1 1 9 -1 1" REST
                               "2 100 0 5 1 -1 -1 1 9 -1 1" REST),
    };
    bl_workload log;
    CHECK_OK(bl_workload_read(&log, paths, 2, NULL, &test_error));
    CHECK(log.epoch == 100 && log.jobs.count == 2 && log.records == 3);
    CHECK(log.jobs.items[0].submit == 7000 && log.jobs.items[1].submit == 100000);
    bl_workload_free(&log);
}

TEST(faults_are_placed_and_explained)
{
    const char *cases[][2] = {
        {"\n", "empty"},
        {"Dear colleague\n", "not a log in a known format"},
        {"; Note: x\n1 0 0 5 1 -1\n", "t.swf:2: an SWF record has 18 fields"},
        {"1 0 0 5 1 -1 -1 1 9,5 -1 1" REST, "t.swf:1: field 9 (requested time) is '9,5'"},
        {"1 99999999999999999999 0 5 1 -1 -1 1 9 -1 1" REST, "too large"},
        {"1 0 0 5 1.5 -1 -1 1 9 -1 1" REST, "not a whole number"},
        {"1 0 0 5 1 -1 -1 2000000000 9 -1 1" REST, "too wide"},
        {"; MaxProcs: 1,152\n", "t.swf:1: MaxProcs"},
    };
    bl_workload log;
    for (size_t i = 0; i < BL_COUNT(cases); i++)
        CHECK_FAILS(read_swf(&log, cases[i][0]), cases[i][1]);
}

TEST(archive_logs_have_the_expected_jobs)
{
    bl_csv *csv =
        bl_csv_open_file(test_data("expected/means.csv"), BL_CHOICES("log", "jobs"), &test_error);
    CHECK_OK(csv);
    bl_label previous = {""};
    for (;;) {
        bool found;
        CHECK_OK(bl_csv_next(csv, &found, &test_error));
        if (!found)
            break;
        bl_label name = bl_labelf("swf/%s.swf.gz", bl_csv_text(csv, bl_csv_column(csv, "log")));
        if (strcmp(name.text, previous.text) == 0)
            continue;
        previous = name;
        int64_t jobs;
        bl_workload log;
        CHECK_OK(bl_csv_integer(csv, bl_csv_column(csv, "jobs"), &jobs, &test_error));
        CHECK_OK(read_path(&log, test_data(name.text)));
        CHECK_INT(log.jobs.count, jobs);
        if (strstr(name.text, "BLUE")) {
            CHECK_INT(log.records, 243306);
            CHECK_INT(bl_tally_count(&log.dropped, "no_runtime"), 10770);
            CHECK_INT(bl_tally_count(&log.adjusted, "cut_to_limit"), 23434);
        }
        bl_workload_free(&log);
    }
    CHECK(*previous.text);
    bl_csv_close(csv);
}
