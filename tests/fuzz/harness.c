#include "tests/fuzz/harness.h"

#include <stdio.h>
#include <string.h>

#include "app/study/run.h"
#include "tests/fuzz/sandbox.h"
#include "workloads/load.h"

/* Larger replays are slow for good reasons, which would pass for hangs. */
enum {
    JOBS_MAX = 100,
    NODES_MAX = 5000
};

static const char jobs[] =
    "job_id,submit,runtime,limit,cores,gpus,memory,user,account,queue,name,samples,after\n"
    "1,2025-03-01T08:00,19m,4h,32,0,64G,u1,a1,cpu,milc,5000,\n"
    "2,2025-03-01T08:00,51m,2h,24,0,8G,u2,a1,cpu,align,1000,\n"
    "3,2025-03-01T08:10,3h,1h,4,1,16G,u3,a2,gpu,chroma,0,1\n"
    "4,2025-03-01T08:20,1,10m,1,0,,u1,a1,,milc,1,\n"
    "5,2025-03-09T09:00,1h,2h,8,0,1G,u3,a2,cpu,align,200,2&3\n";

static const char cluster[] = "NodeName=cpu[1-2] CPUs=16 RealMemory=65536\n"
                              "NodeName=gpu1 CPUs=16 RealMemory=131072 Gres=gpu:4\n"
                              "SelectType=select/cons_tres\n"
                              "PriorityType=priority/multifactor\n"
                              "PriorityWeightFairshare=1000\n"
                              "PartitionName=cpu Nodes=cpu[1-2] Default=YES\n"
                              "PartitionName=gpu Nodes=gpu1\n";

static const char *const conditions[] = {
    "machine ./cluster.conf\npolicy easy",
    "procs 64\npolicy easy\nby user",
    "procs 64\npolicy cons\ndependencies yes\noverrun allow",
    "machine ./cluster.conf\npolicy cons\ncharging gadi\nby queue",
    "machine ./cluster.conf\npolicy slurm\ncharging slurm",
    "machine ./cluster.conf\npolicy sjbf\ninterference contention\npredictor last2",
    "procs 1000000\npolicy firstprice\nfeedback yes\ncharging cloud",
    "policy recorded\nprocs 64\ncharging nersc",
};

static bl_workload fixed_log;

static void set(bl_scenario *scenario, const char *option, const char *value)
{
    bl_error error;
    bl_scenario change = {0};
    if (bl_scenario_set(&change, option, value, &error))
        bl_scenario_override(scenario, &change, &error);
    bl_scenario_free(&change);
}

void fuzz_set(bl_scenario *scenario, const char *lines)
{
    char *copy = strdup(lines);
    for (char *rest = copy, *value; (value = strsep(&rest, "\n"));) {
        const char *option = strsep(&value, " ");
        if (value)
            set(scenario, option, value);
    }
    free(copy);
}

void fuzz_replay_with_columns(fuzz_input *input)
{
    char *rest = input->text;
    set(&input->scenario, "columns", strsep(&rest, "\n"));
    sandbox_write(FUZZ_FILE, rest ? rest : "", rest ? strlen(rest) : 0);
    fuzz_replay(input);
}

static void simulate(const bl_scenario *scenario, const bl_workload *log)
{
    bl_error error;
    bl_experiment experiment;
    bl_run run = {0};
    const char *policy = bl_scenario_value(scenario, "policy", 0);
    if (bl_experiment_init(&experiment, scenario, log, &error) &&
        experiment.job_count <= JOBS_MAX && experiment.site.machine.nodes <= NODES_MAX) {
        experiment.options.check = true;
        if (!bl_run_policy(&run, &experiment, policy, NULL, &error) &&
            strstr(error.message, "fails its check")) {
            fprintf(stderr, "%s\n", error.message);
            abort();
        }
    }
    bl_run_free(&run);
    bl_experiment_free(&experiment);
}

/* A generator's later setting wins, so its number of jobs is simply given again. */
static bool generate(const bl_options *options, bl_workload *log, bl_error *error)
{
    const char *model = options->generator;
    char *few = bl_format(error, "%s%cjobs=10", model, strchr(model, ':') ? ',' : ':');
    bl_spec spec = {0};
    bool ok = few && bl_spec_parse(&spec, &bl_generator_catalog, few, error) &&
              bl_workload_generate(log, &spec, (uint64_t)options->seed, error);
    bl_spec_free(&spec);
    free(few);
    return ok;
}

void fuzz_replay(fuzz_input *input)
{
    bl_error error;
    bl_workload log = {0};
    bl_options options = bl_scenario_options(&input->scenario);
    bl_read_options how = {options.input_format, options.timezone, options.columns};
    if (!options.log && !options.generator)
        simulate(&input->scenario, &fixed_log);
    else if (options.log ? bl_workload_read(&log, &options.log, 1, &how, &error)
                         : generate(&options, &log, &error))
        simulate(&input->scenario, &log);
    bl_workload_free(&log);
}

static void prepare(void)
{
    bl_error error;
    sandbox_enter();
    sandbox_write("jobs.csv", jobs, strlen(jobs));
    sandbox_write("cluster.conf", cluster, strlen(cluster));
    if (!bl_workload_read(&fixed_log, (const char *[]){"jobs.csv"}, 1, &(bl_read_options){0},
                          &error))
        abort();
}

static size_t choose(uint8_t byte, size_t count)
{
    return (uint8_t)(byte - '0') % count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (fixed_log.jobs.count == 0)
        prepare();
    if (size < 2)
        return 0;
    size_t count = 1;
    while (fuzz_parsers[count].settings)
        count++;
    const fuzz_parser *parser = &fuzz_parsers[choose(data[0], count)];
    fuzz_input input = {.text = strndup((const char *)data + 2, size - 2)};
    sandbox_write(FUZZ_FILE, data + 2, size - 2);
    fuzz_set(&input.scenario, conditions[choose(data[1], BL_COUNT(conditions))]);
    fuzz_set(&input.scenario, parser->settings);
    (parser->run ? parser->run : fuzz_replay)(&input);
    bl_scenario_free(&input.scenario);
    free(input.text);
    return 0;
}
