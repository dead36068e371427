/* Usage: host SCENARIO.json
 * A program that adopts its user's locale, and prints the library's results for a scenario: of its
 * policies, and of first come, first served step by step. */
#include <locale.h>
#include <stdio.h>

#include <batchlab.h>

static batchlab_result *step_through(const batchlab_scenario *scenario,
                                     const batchlab_workload *workload, bl_error *error)
{
    batchlab_simulation *simulation = batchlab_simulation_new(scenario, workload, "host", error);
    const batchlab_step *step = NULL;
    while (simulation && (step = batchlab_simulation_step(simulation, error)) && !step->is_over) {
        const bl_request *head = bl_view_waiting(step->view);
        while (head && bl_view_try_start(step->view, head))
            head = bl_view_waiting(step->view);
    }
    batchlab_result *result = step ? batchlab_simulation_result(simulation, error) : NULL;
    batchlab_simulation_free(simulation);
    return result;
}

int main(int argc, char **argv)
{
    if (argc != 2 || !setlocale(LC_ALL, ""))
        return 2;
    bl_error error;
    batchlab_scenario *scenario = batchlab_scenario_new(&error);
    bool is_read = scenario && batchlab_scenario_read(scenario, argv[1], &error);
    batchlab_workload *workload = is_read ? batchlab_workload_load(scenario, &error) : NULL;
    batchlab_result *run = workload ? batchlab_run(scenario, workload, &error) : NULL;
    batchlab_result *stepped = run ? step_through(scenario, workload, &error) : NULL;
    int status = stepped ? 0 : 1;
    if (stepped)
        printf("[%s,\n%s,\n\"%.1f\"]\n", batchlab_result_json(run), batchlab_result_json(stepped),
               0.5);
    else
        fprintf(stderr, "%s\n", error.message);
    batchlab_result_free(stepped);
    batchlab_result_free(run);
    batchlab_workload_free(workload);
    batchlab_scenario_free(scenario);
    return status;
}
