/* Jobs that were cancelled while they waited, from the logs to the transforms and back to files. */
#include <stdio.h>

#include "tests/support/test.h"
#include "workloads/formats/jobs_csv_writer.h"
#include "workloads/formats/swf_writer.h"
#include "workloads/load.h"
#include "workloads/transforms/scale.h"
#include "workloads/transforms/sessions.h"

static const bl_read_options replaying = {.replay_cancelled = true};

static bl_workload read_log(const char *path, const bl_read_options *options)
{
    bl_workload log;
    CHECK_OK(bl_workload_read(&log, &path, 1, options, &test_error));
    return log;
}

/* Frees the log. `expected` has "ID:PATIENCE/RUNTIME " for each job that never ran. */
static void check_never_ran(bl_workload log, const char *expected)
{
    char found[400] = "";
    size_t counted = log.jobs.count;
    for (size_t i = 0; i < log.jobs.count; i++) {
        const bl_job *job = &log.jobs.items[i];
        if (!(job->flags & BL_JOB_NEVER_RAN))
            continue;
        CHECK(job->flags & BL_JOB_IMPATIENT && job->wait < 0 && job->runtime == job->limit);
        snprintf(found + strlen(found), sizeof found - strlen(found), "%s:%.0f/%.0f ",
                 bl_names_text(&log.names.ids, job->id), bl_seconds(job->patience),
                 bl_seconds(job->runtime));
    }
    for (size_t i = 0; i < log.dropped.count; i++)
        counted += log.dropped.items[i].count;
    CHECK_INT(log.records, counted);
    bl_workload_free(&log);
    CHECK_TEXT(found, expected);
}

static void check_only_when_asked(const char *text, const char *expected)
{
    const char *path = test_file("log", text);
    check_never_ran(read_log(path, NULL), "");
    check_never_ran(read_log(path, &replaying), expected);
}

#define SWF(id, wait, runtime, limit, status)                                                      \
#id " 10 " #wait " " #runtime " -1 -1 -1 4 " #limit " -1 " #status " 1 1 -1 1 -1 -1 -1\n"

TEST(swf_gives_the_time_until_cancelling_as_the_wait)
{
    check_only_when_asked(SWF(1, 50, -1, 600, 5) SWF(2, 50, 0, -1, 5) SWF(3, 50, 9, 600, 5)
                              SWF(4, -1, -1, 600, 5) SWF(5, 0, -1, 600, 5) SWF(6, 50, -1, 600, 0),
                          "1:50/600 2:50/50 ");
}

TEST(sacct_gives_jobs_and_ranges_of_tasks)
{
    check_only_when_asked(
        "JobID|Submit|Eligible|Start|End|ElapsedRaw|TimelimitRaw|State|ReqTRES\n"
        "1|1700000000|1700000010|None|1700000050|0|10|CANCELLED by 5|cpu=4\n"
        "2|1700000000|1700000010|1700000060|1700000060|0|10|CANCELLED|cpu=4\n"
        "3|1700000000|Unknown|None|1700000050|0|10|CANCELLED|cpu=4\n"
        "4|1700000000|1700000010|Unknown|Unknown|0|10|PENDING|cpu=4\n"
        "5|1700000000|1700000010|1700000020|1700000050|30|10|CANCELLED|cpu=4\n"
        "6|1700000000|1700000010|None|1700000050|0|10|REVOKED|cpu=4\n"
        "7_[1,4-9:4%2]|1700000000|1700000010|None|1700000070|0|1|CANCELLED|cpu=4\n"
        "8_[1,3,5,...|1700000000|1700000010|None|1700000070|0|1|CANCELLED|cpu=4\n"
        "9_[0-100000]|1700000000|1700000010|None|1700000070|0|1|CANCELLED|cpu=4\n"
        "10_[1-3]|1700000000|1700000010|Unknown|Unknown|0|1|PENDING|cpu=4\n"
        "11_[1-3:0]|1700000000|1700000010|None|1700000070|0|1|CANCELLED|cpu=4\n"
        "1|1700000000|1700000010|None|1700000050|0|10|CANCELLED by 5|cpu=4\n",
        "1:50/600 2:60/600 7_1:70/60 7_4:70/60 7_8:70/60 ");
    check_only_when_asked(
        "{\"jobs\": [{\"job_id\": 9, \"allocation_nodes\": 1, \"required\": {\"CPUs\": 1}, "
        "\"array\": {\"job_id\": 7, \"task\": \"2-3\"}, \"state\": {\"current\": [\"CANCELLED\"]}, "
        "\"time\": {\"submission\": 1700000000, \"start\": 0, \"end\": 1700000030, \"limit\": "
        "1}}]}",
        "7_2:30/60 7_3:30/60 ");
    check_only_when_asked(
        "JobId=9 JobState=CANCELLED TimeLimit=1 StartTime=1700000030 EndTime=1700000030 "
        "NodeList=(null) ProcCnt=0 Tres=cpu=2 SubmitTime=1700000000\n",
        "9:30/60 ");
}

#define ASKS " ctime=1000 qtime=1000 Resource_List.ncpus=4 Resource_List.walltime=00:10:00\n"

TEST(pbs_gives_jobs_whose_records_lie_in_any_order_of_files)
{
    char first[400];
    snprintf(first, sizeof first, "%s",
             test_file("first", "03/01/2025 23:59:00;Q;1.s;etime=1000" ASKS
                                "03/01/2025 23:59:00;Q;2.s;etime=0" ASKS
                                "03/01/2025 23:59:00;Q;3.s;etime=1000" ASKS
                                "03/01/2025 23:59:00;Q;4.s;etime=1000" ASKS
                                "03/01/2025 23:59:00;Q;5.s;queue=torque\n"
                                "03/01/2025 23:59:00;Q;6.s;etime=1000" ASKS
                                "03/01/2025 23:59:30;S;3.s;etime=1000" ASKS));
    const char *second = test_file("second", "03/02/2025 00:01:00;D;1.s;requestor=u\n"
                                             "03/02/2025 00:01:00;D;2.s;requestor=u\n"
                                             "03/02/2025 00:01:00;D;3.s;requestor=u\n"
                                             "03/02/2025 00:01:00;D;4.s;requestor=u\n"
                                             "03/02/2025 00:01:00;D;5.s;requestor=u\n"
                                             "03/02/2025 00:01:05;E;4.s;start=0 end=1125" ASKS
                                             "03/02/2025 00:02:00;D;1.s;requestor=u\n");
    const char *paths[] = {first, second, first};
    for (size_t order = 0; order < 2; order++) {
        bl_workload log;
        CHECK_OK(bl_workload_read(&log, paths + order, 2, &replaying, &test_error));
        CHECK_INT(log.records, 14);
        CHECK_INT(bl_tally_count(&log.dropped, "no_request_record"), 1);
        check_never_ran(log, "1.s:120/600 4.s:125/600 ");
        CHECK_OK(bl_workload_read(&log, paths + order, 2, NULL, &test_error));
        CHECK_INT(log.records, 14);
        check_never_ran(log, "");
    }
}

TEST(the_archives_logs_gain_their_cancelled_jobs_and_no_load)
{
    const char *path = test_data("swf/SDSC-SP2-1998-4.2-cln.swf.gz");
    bl_workload plain = read_log(path, NULL), whole = read_log(path, &replaying);
    CHECK_INT(whole.jobs.count - plain.jobs.count, 5679);
    CHECK_INT(bl_tally_count(&whole.adjusted, "never_ran"), 5679);
    CHECK_NEAR(bl_offered_load(whole.jobs.items, whole.jobs.count, 128, 0),
               bl_offered_load(plain.jobs.items, plain.jobs.count, 128, 0), 1e-3);
    bl_workload_free(&plain);
    bl_workload_free(&whole);
}

#define HELD_THEN_CANCELLED                                                                        \
    "JobID|User|Submit|Eligible|Start|End|TimelimitRaw|State|NCPUS\n"                              \
    "1|u|1700000000|1700000100|None|1700000150|999|CANCELLED|1\n"                                  \
    "2|u|1700000170|1700000170|1700000170|1700000180|1|COMPLETED|1\n"

TEST(both_writers_keep_the_time_in_the_queue)
{
    bl_workload log = read_log(test_file("log", HELD_THEN_CANCELLED), &replaying);
    for (int is_swf = 0; is_swf < 2; is_swf++) {
        const char *path = test_file(is_swf ? "out.swf" : "out.csv", "");
        FILE *out = fopen(path, "w");
        CHECK_OK((is_swf ? bl_swf_write : bl_jobs_csv_write)(out, &log, &test_error));
        fclose(out);
        check_never_ran(read_log(path, is_swf ? &replaying : NULL), "1:50/59940 ");
    }
    bl_workload_free(&log);
}

TEST(a_user_follows_a_job_from_its_cancellation_and_scaling_keeps_its_time_in_the_queue)
{
    bl_workload log = read_log(test_file("log", HELD_THEN_CANCELLED), &replaying);
    bl_dependencies links = {0};
    CHECK_OK(bl_link_sessions(&log, log.jobs.items, log.jobs.count, 0, &links, &test_error));
    CHECK_INT(links.count, 1);
    CHECK_INT(links.items->think, 20 * BL_SECOND);
    CHECK_OK(bl_scale_arrivals(&log.jobs, 3, &test_error));
    free(links.items);
    check_never_ran(log, "1:350/59940 ");
}
