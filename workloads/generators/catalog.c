#include <string.h>

#include "base/units.h"
#include "workloads/generators/generator.h"
#include "workloads/load.h"

const bl_catalog bl_generator_catalog = {
    .kind = "generator",
    .components =
        (const bl_component *const[]){&bl_blue_generator.component, &bl_lublin_generator.component,
                                      &bl_mixed_generator.component,
                                      &bl_poisson_generator.component, NULL},
};

static bool number_jobs(bl_workload *workload, bl_error *error)
{
    for (size_t i = 0; i < workload->jobs.count; i++) {
        bl_job *job = &workload->jobs.items[i];
        if (job->submit > BL_TIME_MAX)
            return bl_fail(
                error, "only %zu jobs fit in the 317 years that a log may span; ask for fewer", i);
        bl_label id = bl_exact_integer((int64_t)i + 1);
        job->origin = (uint32_t)i;
        if (!bl_names_append(&workload->names.ids, id.text, strlen(id.text), &job->id, error))
            return false;
    }
    workload->records = workload->jobs.count;
    return true;
}

bool bl_workload_generate(bl_workload *workload, const bl_spec *generator, uint64_t seed,
                          bl_error *error)
{
    const bl_generator *model = (const bl_generator *)generator->component;
    *workload = (bl_workload){.format = model->component.name, .synthetic = true};
    if (model->generate(workload, generator->config, seed, error) &&
        bl_jobs_sort(&workload->jobs, error) && number_jobs(workload, error) &&
        bl_note(&workload->notes, error, "This workload is synthetic: the jobs are drawn from %s.",
                model->basis))
        return true;
    bl_workload_free(workload);
    return bl_fail_in(error, "generator %s", model->component.name);
}
