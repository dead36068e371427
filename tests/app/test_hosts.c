#include <glib.h>

#include "app/prepare/input.h"
#include "app/prepare/site/site.h"
#include "app/questions/calibrate/hosts.h"
#include "sim/plan/screen.h"
#include "tests/support/scene.h"
#include "tests/support/test.h"

/* A job of sacct's that ran for 1000 s. `tres` is such as "cpu=4,node=1". */
typedef struct row {
    int start, wait, user;
    const char *partition, *tres, *hosts, *constraint;
} row;

static GString *rows;
static char *summary, *sentences;

static void add(row job)
{
    static int id;
    if (!rows)
        rows =
            g_string_new("JobID|User|Partition|Submit|Start|End|AllocTRES|NodeList|Constraints\n");
    int start = 1700000000 + job.start;
    g_string_append_printf(rows, "%d|u%d|%s|%d|%d|%d|%s|%s|%s\n", ++id, job.user,
                           job.partition ? job.partition : "p", start - job.wait, start,
                           start + 1000, job.tres, job.hosts, job.constraint ? job.constraint : "");
}

static void repeat(int times, row job)
{
    for (int i = 0; i < times; i++, job.start += 1000)
        add(job);
}

/* Such as "p 2x8+1gpu+4G[ib]; p: p exclusive". */
static char *summarise(const bl_machine *machine)
{
    GString *text = g_string_new("");
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        g_string_append_printf(text, "%s%s %dx%d", g ? ", " : "", group->name, group->count,
                               group->each.cores);
        if (group->each.gpus)
            g_string_append_printf(text, "+%dgpu", group->each.gpus);
        if (group->each.memory)
            g_string_append_printf(text, "+%dG", (int)(group->each.memory / BL_GIB));
        if (group->features)
            g_string_append_printf(text, "[%s]", group->features);
    }
    for (size_t q = 0; q < machine->queues.count; q++) {
        const bl_queue *queue = &machine->queues.items[q];
        g_string_append_printf(text, "; %s:", queue->name);
        for (size_t g = 0; g < queue->groups.count; g++)
            g_string_append_printf(text, " %s", machine->groups.items[queue->groups.items[g]].name);
        g_string_append(text, queue->exclusive ? " exclusive" : "");
    }
    return g_string_free(text, false);
}

static char *check_machine(bl_scenario *scenario, const bl_workload *log, const char *json)
{
    bl_site site;
    CHECK(strlen(json) <= BL_HOSTS_FILE_MAX);
    CHECK_OK(bl_scenario_set(scenario, "machine", test_file("machine.json", json), &test_error));
    CHECK_OK(bl_site_init(&site, scenario, log, &test_error));
    bl_setup setup = {.jobs = log->jobs.items,
                      .job_count = log->jobs.count,
                      .names = &log->names,
                      .machine = &site.machine,
                      .queues = site.queues};
    bool *is_refused = g_new(bool, log->jobs.count);
    CHECK_OK(bl_screen_jobs(&setup, is_refused, &test_error));
    char *text = summarise(&site.machine);
    for (const bl_job *job = setup.jobs; job < setup.jobs + setup.job_count; job++)
        CHECK_THAT(!is_refused[job - setup.jobs],
                   "%d cores and %d GPUs on %d nodes with '%s' do not fit %s", job->cores,
                   job->gpus, job->nodes, bl_names_text(&log->names.features, job->features), text);
    g_free(is_refused);
    bl_site_free(&site);
    return text;
}

/* The summary of the log's machine, on which every job must fit; or "none". */
static const char *machine_of(const char *text)
{
    bl_scenario scenario = {0};
    bl_workload log;
    bl_notes evidence = {0};
    char *json;
    CHECK_OK(bl_scenario_set(&scenario, "log", test_file("log", text), &test_error));
    CHECK_OK(bl_input_load_with_hosts(&scenario, &log, NULL, &test_error));
    CHECK_OK(bl_machine_from_hosts(&log, &json, &evidence, &test_error));
    char *found = json ? check_machine(&scenario, &log, json) : g_strdup("none");
    g_free(summary);
    g_free(sentences);
    summary = found;
    GString *all = g_string_new("");
    for (size_t i = 0; i < evidence.count; i++)
        g_string_append_printf(all, "%s\n", evidence.items[i]);
    sentences = g_string_free(all, false);
    free(json);
    bl_notes_free(&evidence);
    bl_workload_free(&log);
    bl_scenario_free(&scenario);
    return summary;
}

/* Of the rows so far, which are then forgotten. */
static const char *machine(void)
{
    machine_of(rows->str);
    g_string_free(rows, true);
    rows = NULL;
    return summary;
}

#define CHECK_SAYS(words) CHECK_THAT(strstr(sentences, words), "%s", sentences)

TEST(groups_are_hosts_with_equal_partitions_and_sizes)
{
    add((row){.partition = "big.q", .tres = "cpu=24,node=3", .hosts = "n[1-3]"});
    add((row){2000, .partition = "debug", .tres = "cpu=1,node=1", .hosts = "n1"});
    add((row){3000, .partition = "BIG.q", .tres = "cpu=1,node=1", .hosts = "n1"});
    for (int i = 0; i < 2; i++)
        add((row){.partition = "gpu", .tres = "cpu=6,gres/gpu=2,node=1", .hosts = "g1"});
    CHECK_TEXT(
        machine(),
        "big_q 2x8, big_q-2 1x8, gpu 1x12+4gpu; big.q: big_q big_q-2; debug: big_q-2; gpu: gpu");
    CHECK_SAYS("big.q ran 2 jobs on 3 nodes of 8 cores.\n");
    CHECK_SAYS("gpu ran 2 jobs on 1 node of 12 cores and up to 4 GPUs.\n");
    CHECK_SAYS("Nodes that never ran a job cannot be seen");
}

TEST(short_overlaps_and_uneven_splits_enlarge_no_host)
{
    add((row){0, .tres = "cpu=8,node=1", .hosts = "n1"});
    add((row){995, .tres = "cpu=8,node=1", .hosts = "n1"});
    repeat(20, (row){5000, .tres = "cpu=7,node=1", .hosts = "n1"});
    repeat(20, (row){5000, .tres = "cpu=9,node=2", .hosts = "n[1-2]"});
    CHECK_TEXT(machine(), "p 2x8; p: p");
}

TEST(even_shares_add_up_where_jobs_divide_evenly)
{
    for (int i = 0; i < 2; i++)
        repeat(10, (row){.tres = "cpu=8,node=2", .hosts = "n[1-2]"});
    CHECK_TEXT(machine(), "p 2x8; p: p");
}

TEST(only_a_host_that_was_often_full_is_smaller_than_its_like)
{
    add((row){.tres = "cpu=32,node=1", .hosts = "n1"});
    repeat(10, (row){.tres = "cpu=16,node=1", .hosts = "n2"});
    repeat(9, (row){.tres = "cpu=20,node=1", .hosts = "n3"});
    add((row){.tres = "cpu=3,node=1", .hosts = "n4"});
    add((row){.tres = "cpu=4,node=1", .hosts = "login1"});
    repeat(10, (row){20000, .tres = "cpu=48,node=2", .hosts = "n[1-2]"});
    CHECK_TEXT(machine(), "p 2x32, p-2 2x16, p-3 1x4; p: p p-2 p-3");
}

TEST(a_host_grows_if_an_even_split_would_not_fit)
{
    repeat(10, (row){.tres = "cpu=32,node=1", .hosts = "n1"});
    repeat(10, (row){.tres = "cpu=16,node=1", .hosts = "n2"});
    add((row){20000, .tres = "cpu=48,node=2", .hosts = "n[1-2]"});
    CHECK_TEXT(machine(), "p 1x32, p-2 1x24; p: p p-2");
    CHECK_SAYS("so that 1 job can run when split evenly");
}

TEST(memory_is_described_only_if_it_ran_out_before_the_cores)
{
    for (int is_short = 0; is_short < 2; is_short++) {
        add((row){.tres = "cpu=8,mem=8G,node=1", .hosts = "n1"});
        add((row){.tres = is_short ? "cpu=1,mem=30G,node=1" : "cpu=1,mem=1G,node=1",
                  .hosts = "n2"});
        CHECK_TEXT(machine(), is_short ? "p 2x8+30G; p: p" : "p 2x8; p: p");
    }
}

TEST(only_a_feature_that_is_often_asked_for_is_confined)
{
    repeat(10, (row){.tres = "cpu=8,node=1", .hosts = "n1", .constraint = "fast"});
    add((row){.tres = "cpu=16,node=2", .hosts = "n[2-3]", .constraint = "[ib*2]"});
    CHECK_TEXT(machine(), "p 2x8[ib], p-2 1x8[fast,ib]; p: p p-2");
}

TEST(a_partition_is_exclusive_if_small_jobs_never_shared)
{
    for (int variant = 0; variant < 3; variant++) {
        add((row){.tres = "cpu=8,node=1", .hosts = "n1"});
        for (int i = 1; i < 15; i++)
            add((row){1000 * i, 500, variant == 1 ? 0 : i, .tres = "cpu=2,node=1", .hosts = "n1"});
        if (variant == 2)
            add((row){3000, .tres = "cpu=1,node=1", .hosts = "n1"});
        CHECK_TEXT(machine(), variant == 0 ? "p 1x8; p: p exclusive" : "p 1x8; p: p");
    }
}

TEST(a_log_that_shows_too_little_gives_no_machine)
{
    CHECK_TEXT(machine_of("job_id,submit,runtime,cores\n1,0,10,1\n"), "none");
    CHECK_TEXT(sentences, "");
    add((row){.tres = "cpu=8,node=1", .hosts = "n1"});
    add((row){.tres = "cpu=8,node=1", .hosts = "a-long-nam+"});
    add((row){.tres = "cpu=8,node=2", .hosts = "n[1-"});
    CHECK_TEXT(machine(), "none");
    CHECK_SAYS("where only 1 of 3 jobs ran");
    repeat(2, (row){.tres = "cpu=8,node=1", .hosts = "n1"});
    add((row){.tres = "cpu=16,node=2", .hosts = ""});
    CHECK_TEXT(machine(), "none");
    CHECK_SAYS("needs more than it names");
}

TEST(partitions_are_widened_until_the_file_is_small)
{
    for (int host = 0; host < 512; host++)
        for (int bit = 0; bit < 9; bit++)
            if (host >> bit & 1)
                add((row){1000 * bit, .partition = bl_labelf("q%d", bit).text,
                          .tres = "cpu=8,node=1", .hosts = bl_labelf("n%d", host).text});
    CHECK_THAT(g_str_has_prefix(machine(), "q0 511x8; q0: q0; q1: q0;"), "%s", summary);
    CHECK_SAYS("q8 ran 256 jobs on 256 nodes of 8 cores, and is given 255 more.");
    for (int host = 1; host < 400; host++)
        repeat(10, (row){.tres = bl_labelf("cpu=%d,node=1", host).text,
                         .hosts = bl_labelf("n%d", host).text});
    CHECK_TEXT(machine(), "none");
    CHECK_SAYS("they differ in too many ways");
}

TEST(no_job_of_a_random_log_is_refused)
{
    static const char *const constraints[] = {"", "", "a", "a&B", "b|c", "[a*1&c*1]", "[a|d]"};
    for (uint64_t seed = 0; seed < 25; seed++) {
        bl_random random;
        gsl_rng *rng = bl_random_open(&random, seed, "hosts", 0);
        add((row){.tres = "cpu=12,mem=1G,node=12", .hosts = "n[1-12]"});
        for (int i = 0; i < 60; i++) {
            int nodes = (int)test_draw(rng, 1, 4), first = (int)test_draw(rng, 1, 9),
                cores = (int)test_draw(rng, nodes, 60), gpus = (int)test_draw(rng, -9, 7),
                memory = (int)test_draw(rng, 1, 300), partition = (int)test_draw(rng, 0, 9);
            bl_label tres =
                         bl_labelf("cpu=%d,gres/gpu=%d,mem=%dG%s", cores, gpus < nodes ? 0 : gpus,
                                   memory, i % 5 ? bl_labelf(",node=%d", nodes).text : ""),
                     hosts = bl_labelf("n[%d-%d]", first, first + nodes - 1);
            add((row){1000 * (int)test_draw(rng, 0, 99), .tres = tres.text,
                      .partition = bl_labelf("q%d", partition).text,
                      .hosts = i % 6 == 1 && i % 5 ? "" : hosts.text,
                      .constraint = constraints[test_draw(rng, 0, nodes > 1 ? 6 : 4)]});
        }
        CHECK_THAT(strcmp(machine(), "none") != 0, "%s", sentences);
    }
}

TEST(pbs_and_lsf_logs_give_their_hosts_too)
{
    CHECK_TEXT(machine_of("03/01/2025 10:00:00;E;1.s;user=u queue=q ctime=1740820000 "
                          "start=1740820000 end=1740821000 exec_host=n1/0-2,5+n2/0*3+n2/4\n"),
               "q 2x4; q: q");
    CHECK_TEXT(machine_of("\"JOB_FINISH\" \"10.1\" 1740821000 1 5 0 8 1740820000 0 0 1740820000 "
                          "\"u\" \"q\" \"\" \"\" \"\" \"h\" \"\" \"\" \"\" \"\" \"f\" 0 3 \"4*n1\" "
                          "\"3*n2\" \"n2\" 64 1 \"j\" \"c\" 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 "
                          "\"\" \"a\" 0 8 \"\" \"\" 0 0 0\n"),
               "q 2x4; q: q");
}

TEST(hosts_are_kept_only_on_request)
{
    bl_scenario scenario = {0};
    bl_workload log;
    add((row){.tres = "cpu=8,node=1", .hosts = "n1"});
    CHECK_OK(bl_scenario_set(&scenario, "log", test_file("plain", rows->str), &test_error));
    CHECK_OK(bl_input_load(&scenario, &log, &test_error));
    CHECK(!log.hosts.by_job.items);
    CHECK_TEXT(machine(), "p 1x8; p: p");
    bl_workload_free(&log);
    bl_scenario_free(&scenario);
}
