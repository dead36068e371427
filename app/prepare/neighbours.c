#include "app/prepare/neighbours.h"

#include <math.h>
#include <string.h>

#include "app/prepare/experiment.h"
#include "base/random.h"
#include "models/interference/mix.h"
#include "models/interference/model.h"
#include "models/models.h"
#include "workloads/extras.h"

static double chance(const bl_experiment *self, const char *purpose, uint64_t index)
{
    bl_random random;
    return gsl_rng_uniform(bl_random_open(&random, (uint64_t)self->options.seed, purpose, index));
}

static bool blame_job(const bl_experiment *self, const bl_job *job, const char *column,
                      bl_error *error)
{
    return bl_fail_in(error, "%s: job %.60s: column %s",
                      self->options.log ? self->options.log : "the log",
                      bl_names_text(&self->log->names.ids, job->id), column);
}

static bool choose_app(const bl_experiment *self, const bl_app_mix *mix, const bl_job *job,
                       uint32_t *app, bl_error *error)
{
    const bl_apps *apps = &self->neighbours.apps;
    const char *name = bl_names_text(&self->log->names.apps, job->app);
    size_t digits = strspn(name, "0123456789");
    if (!*name)
        *app = bl_app_mix_draw(mix, job->gpus > 0, chance(self, "app", bl_job_stream(job)));
    else if (!name[digits] && bl_apps_find(apps, name) == BL_NO_APP) /* SWF numbers executables */
        *app = bl_app_mix_draw(mix, job->gpus > 0, chance(self, "program", bl_hash(name, digits)));
    else
        *app = bl_apps_require(apps, name, error);
    return *app != BL_NO_APP || blame_job(self, job, "app", error);
}

static bool choose_apps(bl_experiment *self, bl_error *error)
{
    bl_neighbours *neighbours = &self->neighbours;
    bl_app_mix mix;
    if (!bl_app_mix_init(&mix, &neighbours->apps, self->options.app_mix, error))
        return bl_fail_in(error, "--app-mix");
    neighbours->job_apps = bl_alloc(self->job_count, sizeof *neighbours->job_apps, error);
    neighbours->interference.apps = neighbours->job_apps;
    bool ok = neighbours->job_apps != NULL;
    for (size_t i = 0; ok && i < self->job_count; i++)
        ok = choose_app(self, &mix, &self->jobs[i], &neighbours->job_apps[i], error);
    return ok;
}

static bool create_model(bl_experiment *self, const bl_spec *spec, bl_error *error)
{
    const bl_interference_model *model = (const bl_interference_model *)spec->component;
    bl_neighbours *neighbours = &self->neighbours;
    neighbours->model = model->create(spec->config, &neighbours->apps, &self->notes, error);
    neighbours->interference = (bl_interference){
        .model = neighbours->model,
        .assess = model->assess,
        .stretches_limits = self->options.stretch_limits,
        .slowdown_limit = self->options.slowdown_limit,
    };
    return neighbours->model != NULL;
}

static bool plan_interference(bl_experiment *self, const bl_spec *spec, bl_error *error)
{
    const bl_options *options = &self->options;
    bool interferes = ((const bl_interference_model *)spec->component)->assess != NULL;
    if (interferes && bl_machine_is_pool(&self->site.machine))
        return bl_fail(error, "--interference needs nodes for jobs to share; give --machine");
    if (!interferes && self->site.machine.sharing == BL_PAIRED)
        return bl_fail(error, "paired sharing needs a model that predicts harm; give "
                              "--interference, such as --interference contention");
    if (!interferes && !options->cpu_job_cores && !options->apps && !options->app_mix)
        return true;
    return bl_apps_load(&self->neighbours.apps, options->apps, error) &&
           (!interferes || create_model(self, spec, error)) && choose_apps(self, error);
}

/* Each job has one draw, so whoever opts out at one share also does at any larger one. */
static bool opt_out(bl_experiment *self, bl_error *error)
{
    static const bl_param yes_or_no = {.name = "exclusive", .type = BL_PARAM_FLAG};
    double share = self->options.opt_out;
    bl_name column = bl_extras_find(&self->log->extras, "exclusive");
    if (share == 0 && !column)
        return true;
    if (bl_machine_is_pool(&self->site.machine))
        return share == 0 ||
               bl_note(&self->notes, error,
                       "--opt-out has no effect on a pool of processors; give --machine.");
    bl_jobs *jobs = bl_experiment_own_jobs(self, error);
    for (size_t i = 0; jobs && i < jobs->count; i++) {
        bl_job *job = &jobs->items[i];
        const char *answer = bl_extras_text(&self->log->extras, job->id, column);
        bool asked = false;
        if (*answer && !bl_param_set(&yes_or_no, &asked, answer, error))
            return blame_job(self, job, "exclusive", error);
        if (asked || chance(self, "opt-out", bl_job_stream(job)) < share)
            job->flags |= BL_JOB_EXCLUSIVE;
    }
    return jobs != NULL;
}

static bl_time lengthen(bl_time time, double factor)
{
    return BL_MAX(time, llround(fmin((double)time * factor, (double)BL_TIME_MAX)));
}

/* Amdahl's law, with the serial fraction taken on the cores that the job asked for. */
static void squeeze(bl_job *job, int32_t cores, double serial, bl_time grace)
{
    double factor = serial + (1 - serial) * job->cores / cores;
    job->runtime = lengthen(bl_job_runtime(job, grace), factor);
    job->limit = lengthen(job->limit, factor);
    job->cores = cores;
    job->flags |= BL_JOB_SQUEEZED;
}

static bool squeeze_cpu_jobs(bl_experiment *self, bl_error *error)
{
    if (!self->options.cpu_job_cores)
        return true;
    bl_jobs *jobs = bl_experiment_own_jobs(self, error);
    if (!jobs)
        return false;
    bool any = false;
    for (size_t i = 0; i < jobs->count; i++) {
        bl_job *job = &jobs->items[i];
        int64_t cores = self->options.cpu_job_cores * job->nodes;
        if (job->gpus > 0 || job->nodes == 0 || job->cores <= cores)
            continue;
        const bl_app *app = &self->neighbours.apps.list.items[self->neighbours.job_apps[i]];
        squeeze(job, (int32_t)cores, app->serial, self->grace);
        any = true;
    }
    return any || bl_note(&self->notes, error,
                          "--cpu-job-cores changes nothing, as no CPU-only job with a node count "
                          "asks for more cores a node.");
}

bool bl_neighbours_init(bl_experiment *experiment, bl_error *error)
{
    bl_spec spec;
    if (!bl_spec_parse(&spec, &bl_interference_catalog, experiment->options.interference, error))
        return false;
    bool ok = plan_interference(experiment, &spec, error) && opt_out(experiment, error) &&
              squeeze_cpu_jobs(experiment, error);
    bl_spec_free(&spec);
    return ok;
}

void bl_neighbours_free(bl_neighbours *neighbours)
{
    bl_apps_free(&neighbours->apps);
    free(neighbours->job_apps);
    free(neighbours->model);
    *neighbours = (bl_neighbours){0};
}
