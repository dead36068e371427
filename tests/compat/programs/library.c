/* A program as written for the first release of the library. It calls every function, and prints
 * what it learns. */
#include <stdio.h>

#include <batchlab.h>

static void print(const batchlab_result *result)
{
    for (size_t run = 0; run < batchlab_result_runs(result); run++) {
        printf("mean wait %.3f, no such metric %f\n",
               batchlab_result_figure(result, run, "wait.mean"),
               batchlab_result_figure(result, run, "wait.none"));
        batchlab_job job = {.size = sizeof job};
        for (size_t i = 0;
             i < batchlab_result_jobs(result) && batchlab_result_job(result, run, i, &job); i += 6)
            printf("%s %s %s %s %.0f %.0f %.0f %.0f %.0f %.3f %.3f %d %d\n", job.id, job.user,
                   job.account, job.state, job.submit, job.start, job.end, job.wait, job.limit,
                   job.bounded_slowdown, job.charge, (int)job.cores, (int)(job.memory >> 30));
    }
    printf("JSON begins with %c\n", batchlab_result_json(result)[0]);
}

/* First come, first served. */
static batchlab_result *drive(batchlab_simulation *simulation, bl_error *error)
{
    const batchlab_step *step;
    while ((step = batchlab_simulation_step(simulation, error)) && !step->is_over) {
        printf("%.0f s, %d free:", bl_seconds(step->now), step->free_cores);
        for (size_t i = 0; i < step->ended_count; i++)
            printf(" -%u", step->ended[i]);
        for (size_t i = 0; i < step->arrived_count; i++)
            printf(" +%u", step->arrived[i]->index);
        puts(step->size >= sizeof *step ? "" : " in a step that has shrunk");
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
    bool ok = *batchlab_version() && scenario &&
              !batchlab_scenario_set(scenario, "procs", "many", &error) && *error.message &&
              batchlab_scenario_read(scenario, "pool.json", &error);
    batchlab_workload *workload = ok ? batchlab_workload_load(scenario, &error) : NULL;
    batchlab_simulation *simulation =
        workload ? batchlab_simulation_new(scenario, workload, "mine", &error) : NULL;
    batchlab_result *stepped = simulation ? drive(simulation, &error) : NULL;
    ok = stepped && batchlab_scenario_set(scenario, "policy", "easy", &error) &&
         batchlab_scenario_set(scenario, "policy", "cons", &error);
    batchlab_result *built_in = ok ? batchlab_run(scenario, workload, &error) : NULL;
    int status = built_in ? 0 : 1;
    if (built_in) {
        print(stepped);
        print(built_in);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    batchlab_result_free(built_in);
    batchlab_result_free(stepped);
    batchlab_simulation_free(simulation);
    batchlab_workload_free(workload);
    batchlab_scenario_free(scenario);
    return status;
}
