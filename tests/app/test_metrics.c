/* The catalog of metrics against what runs really measure. */
#include <stdio.h>

#include "app/measure/measure.h"
#include "app/prepare/input.h"
#include "app/questions/compare.h"
#include "app/questions/target.h"
#include "tests/support/test.h"

/* Marks the metrics in a run or a group, each of which must be in the catalog. */
static void tick_off(const cJSON *object, const char *prefix, bool in_group, bool *seen)
{
    const cJSON *member, *group;
    cJSON_ArrayForEach (member, object) {
        char path[BL_METRIC_PATH_MAX];
        snprintf(path, sizeof path, "%s%s%s", prefix, *prefix ? "." : "", member->string);
        if (strcmp(path, "groups") == 0) {
            cJSON_ArrayForEach (group, member) {
                tick_off(group, "", true, seen);
            }
        } else if (cJSON_IsObject(member)) {
            tick_off(member, path, in_group, seen);
        } else if (cJSON_IsNumber(member) || cJSON_IsNull(member)) {
            const bl_metric *metric = bl_metric_find(path, &test_error);
            CHECK_OK(metric);
            CHECK_THAT(!in_group || bl_parts[metric->part].is_per_group, "%s is in a group", path);
            seen[metric->id] = true;
        }
    }
}

static void check_same(const cJSON *all, const cJSON *alone, const char *path)
{
    const cJSON *expected = bl_json_at(all, path), *found = bl_json_at(alone, path);
    CHECK_THAT(expected ? cJSON_Compare(expected, found, true) : !found, "%s differs", path);
}

static void check_each_alone(const bl_subject *subject, const bl_schedule *schedule,
                             const cJSON *all)
{
    for (bl_metric_id id = BL_NO_METRIC + 1; id < BL_METRIC_END; id++) {
        const char *path = bl_metrics[id].path;
        bl_metric_path extra;
        if (strstr(path, BL_ANY_EXTRA)) {
            extra = bl_extra_path(id, "licenses.matlab");
            path = extra.text;
        }
        cJSON *alone = cJSON_CreateObject();
        CHECK_OK(bl_measure(subject, schedule, BL_CHOICES(path), alone, &test_error));
        check_same(all, alone, path);
        check_same(cJSON_GetArrayItem(bl_json_at(all, "groups"), 0),
                   cJSON_GetArrayItem(bl_json_at(alone, "groups"), 0), path);
        cJSON_Delete(alone);
    }
}

/* `settings` alternates options and their values. */
static void check_scenario(const char *const *settings, bool *seen)
{
    bl_scenario scenario = {0};
    bl_workload log = {0};
    bl_comparison comparison;
    for (; *settings; settings += 2)
        CHECK_OK(bl_scenario_set(&scenario, settings[0], settings[1], &test_error));
    CHECK_OK(bl_input_load(&scenario, &log, &test_error));
    CHECK_OK(bl_compare(&comparison, &scenario, &log, NULL, &test_error));
    tick_off(bl_json_at(comparison.result, "runs")->child, "", false, seen);

    /* The same schedule is measured again on a machine that also has a licence. */
    bl_subject subject = bl_subject_of(&comparison.experiment);
    bl_machine machine = *subject.setup.machine;
    machine.extras.items =
        &(bl_resource){bl_resource_type_of("licenses.matlab"), "licenses.matlab", 2};
    machine.extras.count = 1;
    subject.setup.machine = &machine;
    cJSON *all = cJSON_CreateObject();
    CHECK_OK(bl_measure(&subject, &comparison.runs[0].schedule, NULL, all, &test_error));
    tick_off(all, "", false, seen);
    check_each_alone(&subject, &comparison.runs[0].schedule, all);
    cJSON_Delete(all);
    bl_comparison_free(&comparison);
    bl_workload_free(&log);
    bl_scenario_free(&scenario);
}

TEST(runs_have_just_the_metrics_of_the_catalog_and_each_can_be_measured_alone)
{
    const char *outages = test_file("outages.csv", "start,duration,nodes\n2h,1h,all\n");
    const char *conf =
        test_file("slurm.conf", "NodeName=n1 CPUs=4\n"
                                "SelectType=select/cons_tres\n"
                                "PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE\n"
                                "PartitionName=low Nodes=n1 PriorityTier=1\n"
                                "PartitionName=high Nodes=n1 PriorityTier=2\n");
    const char *log = test_file("jobs.csv", "job_id,submit,runtime,cores,user,queue\n"
                                            "1,0,1000,4,ann,low\n2,100,1000,4,bob,high\n");
    const char *carbon = test_file("carbon.csv", "time,grams\n0,300\n5000w,200\n");
    bool seen[BL_METRIC_END] = {0};
    check_scenario(BL_CHOICES("generator", "mixed:jobs=200", "machine", "mixed", "load", "1.5",
                              "policy", "easy", "interference", "contention:storage=1GB", "opting",
                              "adaptive", "failures", "mtbf=10d", "electricity-price", "0.2",
                              "carbon", carbon, "power-cap", "1MW", "machine-set",
                              "nodes.cpu.price=1", "exaggerate", "share=0.5", "outages", outages,
                              "by", "queue", "power-saving", "idle=1m"),
                   seen);
    check_scenario(
        BL_CHOICES("first", "200", "policy", "easy", "feedback", "yes", "checkpoint", "every=1h"),
        seen);
    check_scenario(BL_CHOICES("log", log, "machine", conf, "policy", "slurm", "by", "user"), seen);
    for (bl_metric_id id = BL_NO_METRIC + 1; id < BL_METRIC_END; id++)
        CHECK_THAT(seen[id], "no run has %s", bl_metrics[id].path);
}

TEST(the_catalog_has_each_path_once_and_keeps_parts_together)
{
    for (bl_metric_id id = BL_NO_METRIC + 1; id < BL_METRIC_END; id++) {
        CHECK_THAT(bl_metrics[id].part >= bl_metrics[id - 1].part, "%s strays",
                   bl_metrics[id].path);
        if (!strstr(bl_metrics[id].path, BL_ANY_EXTRA))
            CHECK(bl_metric_find(bl_metrics[id].path, &test_error) == &bl_metrics[id]);
    }
}

TEST(a_target_reads_its_limit_in_the_unit_of_its_metric)
{
    const struct {
        const char *text;
        double limit;
    } cases[] = {{"sharing.cpu.opted_in.mean_wait<2m", 120},
                 {"utilization.licenses.wait<50%", 0.5},
                 {"usage.bytes_read<2K", 2048},
                 {"usage.bytes_read<1.5", 1.5},
                 {"longest_queue<9", 9}};

    bl_target target;
    for (size_t i = 0; i < BL_COUNT(cases); i++) {
        CHECK_OK(bl_target_parse(&target, cases[i].text, &test_error));
        CHECK_NEAR(target.limit, cases[i].limit, 0);
    }
    CHECK_FAILS(bl_target_parse(&target, "utilisation.cores>1", &test_error),
                "'utilization.cores'");
    CHECK_FAILS(bl_target_parse(&target, "utilization.RESOURCE>1", &test_error), "unknown metric");
    CHECK_FAILS(bl_target_parse(&target, "gpu:makespan<1d", &test_error), "leave out 'gpu:'");
}

TEST(a_target_says_why_a_run_lacks_its_metric)
{
    cJSON *run =
        bl_json_parse("{\"utilization\": {\"licenses\": {\"matlab\": 1}}}", "run", &test_error);
    const char *const cases[][2] = {{"failures.count<1", "with --failures"},
                                    {"utilization.licenses.matlib<1", "did you mean 'matlab'"},
                                    {"held_up_by.licenses.matlab<1", "has no licences"}};
    bl_target target;
    for (size_t i = 0; i < BL_COUNT(cases); i++) {
        CHECK_OK(bl_target_parse(&target, cases[i][0], &test_error));
        CHECK_FAILS(bl_target_exists(&target, run, &test_error), cases[i][1]);
    }
    CHECK_OK(bl_target_parse(&target, "preemption.jobs<=0", &test_error));
    CHECK_OK(bl_target_exists(&target, run, &test_error));
    CHECK(bl_target_is_met(&target, bl_target_value(&target, run)));
    cJSON_Delete(run);
}
