/* EASY's mean wait at several loads, reading the log once.
 *
 *     cc loads.c $(pkg-config --cflags --libs batchlab) -o loads && ./loads [LOG]
 */
#include <stdio.h>

#include <batchlab.h>

static bool print_wait(batchlab_scenario *scenario, const batchlab_workload *workload,
                       const char *load, bl_error *error)
{
    if (!batchlab_scenario_set(scenario, "load", load, error))
        return false;
    batchlab_result *result = batchlab_run(scenario, workload, error);
    if (!result)
        return false;
    printf("load %s: mean wait %.0f s\n", load, batchlab_result_figure(result, 0, "wait.mean"));
    batchlab_result_free(result);
    return true;
}

int main(int argc, char **argv)
{
    bl_error error;
    batchlab_scenario *scenario = batchlab_scenario_new(&error);
    bool ok = scenario && (argc < 2 || batchlab_scenario_set(scenario, "log", argv[1], &error));
    batchlab_workload *workload = ok ? batchlab_workload_load(scenario, &error) : NULL;
    ok = workload && print_wait(scenario, workload, "0.6", &error) &&
         print_wait(scenario, workload, "0.8", &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    batchlab_workload_free(workload);
    batchlab_scenario_free(scenario);
    return !ok;
}
