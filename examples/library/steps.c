/* First come, first served on the built-in workload, one decision at a time.
 *
 *     cc steps.c $(pkg-config --cflags --libs batchlab) -o steps && ./steps
 */
#include <stdio.h>

#include <batchlab.h>

static batchlab_result *drive(batchlab_simulation *simulation, bl_error *error)
{
    const batchlab_step *step;
    while ((step = batchlab_simulation_step(simulation, error)) && !step->is_over) {
        const bl_request *head = bl_view_waiting(step->view);
        while (head && bl_view_try_start(step->view, head))
            head = bl_view_waiting(step->view);
    }
    return step ? batchlab_simulation_result(simulation, error) : NULL;
}

int main(void)
{
    bl_error error;
    batchlab_scenario *scenario = batchlab_scenario_new(&error);
    batchlab_workload *workload = scenario ? batchlab_workload_load(scenario, &error) : NULL;
    batchlab_simulation *simulation =
        workload ? batchlab_simulation_new(scenario, workload, "my-fcfs", &error) : NULL;
    batchlab_result *result = simulation ? drive(simulation, &error) : NULL;
    int status = result ? 0 : 1;
    if (result)
        printf("mean wait %.0f s\n", batchlab_result_figure(result, 0, "wait.mean"));
    else
        fprintf(stderr, "%s\n", error.message);
    batchlab_result_free(result);
    batchlab_simulation_free(simulation);
    batchlab_workload_free(workload);
    batchlab_scenario_free(scenario);
    return status;
}
