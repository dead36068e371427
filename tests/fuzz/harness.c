#include "tests/fuzz/harness.h"

#include <string.h>

#include "tests/fuzz/commands.h"
#include "tests/fuzz/sandbox.h"
#include "workloads/load.h"

static const char jobs[] =
    "job_id,submit,runtime,limit,cores,gpus,memory,user,account,queue,name,samples,after,wait\n"
    "1,2025-03-01T08:00,19m,4h,32,0,64G,u1,a1,cpu,milc,5000,,0\n"
    "2,2025-03-01T08:00,51m,2h,24,0,8G,u2,a1,cpu,align,1000,,60\n"
    "3,2025-03-01T08:10,3h,1h,4,1,16G,u3,a2,gpu,chroma,0,1,900\n"
    "4,2025-03-01T08:20,1,10m,1,0,,u1,a1,,milc,1,,5\n"
    "5,2025-03-01T08:20,2h,2h,48,0,1G,u2,,,align,10,,0\n"
    "6,2025-03-01T08:21,5m,1h,16,4,1G,u2,a2,gpu,milc,10,,0\n"
    "7,2025-04-09T09:00,1h,2h,8,0,1G,u3,a2,cpu,align,200,2&3,0\n";

static const char cluster[] = "NodeName=cpu[1-2] CPUs=16 RealMemory=65536\n"
                              "NodeName=gpu1 CPUs=16 RealMemory=131072 Gres=gpu:4\n"
                              "Licenses=matlab:2,ansys\n"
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
    "policy easy",
    "procs 48\npolicy ga:population=4\nutility calendar\nby size",
    "procs 48\npolicy value:population=4\nestimates padding:round=yes",
    "machine ./cluster.conf\npolicy slurm\nfrom 5s\nwarm-start yes",
    "machine ./cluster.conf\npolicy saf\nsharing paired\ninterference contention",
    "procs 48\npolicy firstreward\nload 2\nestimates modal",
    "procs 48\npolicy wfp3\narrival-scale 1000\nestimates f:f=100\nwarmup 5%",
    "machine mixed\npolicy prio\nelectricity-price 1\nby account",
};

static bl_workload fixed_log;

static bool set(bl_scenario *scenario, const char *option, const char *value)
{
    bl_error error;
    bl_scenario change = {0};
    bool ok = bl_scenario_set(&change, option, value, &error) &&
              bl_scenario_override(scenario, &change, &error);
    bl_scenario_free(&change);
    return ok;
}

bool fuzz_set(bl_scenario *scenario, const char *lines)
{
    char *copy = strdup(lines);
    bool ok = true;
    for (char *rest = copy, *value; ok && (value = strsep(&rest, "\n"));) {
        const char *option = strsep(&value, " ");
        ok = !value || set(scenario, option, value);
    }
    free(copy);
    return ok;
}

void fuzz_replay_with_columns(fuzz_input *input)
{
    char *rest = input->text;
    set(&input->scenario, "columns", strsep(&rest, "\n"));
    sandbox_write(FUZZ_FILE, rest ? rest : "", rest ? strlen(rest) : 0);
    fuzz_replay(input);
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

static bool read_logs(const bl_scenario *scenario, bl_workload *log, bl_error *error)
{
    bl_options options = bl_scenario_options(scenario);
    bl_read_options how = {.format = options.input_format,
                           .keeps_hosts = true,
                           .timezone = options.timezone,
                           .columns = options.columns,
                           .replay_cancelled = options.replay_cancelled};
    const char *paths[] = {bl_scenario_value(scenario, "log", 0),
                           bl_scenario_value(scenario, "log", 1)};
    return bl_workload_read(log, paths, paths[1] ? 2 : 1, &how, error);
}

void fuzz_replay(fuzz_input *input)
{
    bl_error error;
    bl_workload log = {0};
    bl_options options = bl_scenario_options(&input->scenario);
    if (!options.log && !options.generator)
        fuzz_command(input->command, &input->scenario, &fixed_log);
    else if (options.log ? read_logs(&input->scenario, &log, &error)
                         : generate(&options, &log, &error))
        fuzz_command(input->command, &input->scenario, &log);
    bl_workload_free(&log);
}

void fuzz_replay_with_another_log(fuzz_input *input)
{
    if (bl_scenario_set(&input->scenario, "log", "./jobs.csv", &(bl_error){0}))
        fuzz_replay(input);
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (fixed_log.jobs.count == 0)
        prepare();
    if (size < 2)
        return 0;
    uint8_t first = (uint8_t)(data[0] - '0'), second = (uint8_t)(data[1] - '0');
    size_t count = 1;
    while (fuzz_parsers[count].settings)
        count++;
    const fuzz_parser *parser = &fuzz_parsers[first % count];
    fuzz_input input = {.text = strndup((const char *)data + 2, size - 2),
                        .command = second / BL_COUNT(conditions)};
    sandbox_write(FUZZ_FILE, data + 2, size - 2);
    if (!fuzz_set(&input.scenario, conditions[second % BL_COUNT(conditions)]))
        abort();
    if (fuzz_set(&input.scenario, parser->settings))
        (parser->run ? parser->run : fuzz_replay)(&input);
    bl_scenario_free(&input.scenario);
    free(input.text);
    return 0;
}
