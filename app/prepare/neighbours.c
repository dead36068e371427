#include "app/prepare/neighbours.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "models/interference/mix.h"
#include "models/interference/model.h"
#include "models/interference/profiles.h"
#include "models/models.h"
#include "sim/columns.h"

/* The neighbours in the making, and what they are made from. */
typedef struct draft {
    bl_neighbours *neighbours;
    bl_job_set *jobs;
    const bl_options *options;
    const bl_machine *machine;
    bl_notes *notes;
} draft;

static double chance(const draft *self, const char *purpose, uint64_t index)
{
    return bl_random_fraction((uint64_t)self->options->seed, purpose, index);
}

static bool blame_job(const draft *self, const bl_job *job, const char *column, bl_error *error)
{
    return bl_fail_in(error, "%s: job %.60s: column %s",
                      self->options->log ? self->options->log : "the log",
                      bl_names_text(&self->jobs->log->names.ids, job->id), column);
}

static bool choose_app(const draft *self, const bl_app_mix *mix, const bl_job *job, uint32_t *app,
                       bl_error *error)
{
    const bl_apps *apps = &self->neighbours->apps;
    const char *name = bl_names_text(&self->jobs->log->names.apps, job->app);
    size_t digits = strspn(name, "0123456789");
    /* SWF gives programs numbers instead of names. The jobs of one program get one application. */
    bool is_only_a_number = !name[digits] && bl_apps_find(apps, name) == BL_NO_APP;
    if (!*name)
        *app = bl_app_mix_draw(mix, job->gpus > 0, chance(self, "app", bl_job_stream(job)));
    else if (is_only_a_number)
        *app = bl_app_mix_draw(mix, job->gpus > 0, chance(self, "program", bl_hash(name, digits)));
    else
        *app = bl_apps_require(apps, name, error);
    return *app != BL_NO_APP || blame_job(self, job, "app", error);
}

static bool choose_apps(const draft *self, bl_error *error)
{
    bl_neighbours *neighbours = self->neighbours;
    bl_app_mix mix;
    if (!bl_app_mix_init(&mix, &neighbours->apps, self->options->app_mix, error))
        return bl_fail_in(error, "--app-mix");
    neighbours->job_apps = bl_alloc(self->jobs->count, sizeof *neighbours->job_apps, error);
    neighbours->interference.apps = neighbours->job_apps;
    bool ok = neighbours->job_apps != NULL;
    for (size_t i = 0; ok && i < self->jobs->count; i++)
        ok = choose_app(self, &mix, &self->jobs->items[i], &neighbours->job_apps[i], error);
    return ok;
}

static bool create_model(const draft *self, const bl_spec *spec, bl_error *error)
{
    const bl_interference_model *model = (const bl_interference_model *)spec->component;
    bl_neighbours *neighbours = self->neighbours;
    neighbours->model = model->create(spec->config, &neighbours->apps, self->notes, error);
    if (!neighbours->model)
        return false;
    neighbours->interference = (bl_interference){
        .model = neighbours->model,
        .assess = model->assess,
        .stretches_limits = self->options->stretch_limits,
        .slowdown_limit = self->options->slowdown_limit,
        .storage = model->storage ? model->storage(neighbours->model) : NULL,
    };
    return true;
}

/* A site knows how it has set its isolation, so declared applications are judged under that. */
static bool create_profiles(const draft *self, const bl_spec *spec, const bl_spec *truth,
                            bl_error *error)
{
    const bl_profile_source *source = (const bl_profile_source *)spec->component;
    if (!source->create)
        return bl_note(self->notes, error,
                       "Pairing is an oracle here: it asks the true model of interference, as no "
                       "real scheduler can. See --profiles declared and --profiles learned.");
    bl_neighbours *neighbours = self->neighbours;
    bl_spec plain;
    if (!bl_spec_parse(&plain, &bl_interference_catalog, bl_contention_model.component.name, error))
        return false;
    bl_known_terms terms = {.apps = &neighbours->apps.names,
                            .contention =
                                (truth->component == plain.component ? truth : &plain)->config,
                            .seed = (uint64_t)self->options->seed};
    neighbours->profiles_model =
        source->create(spec->config, &terms, &neighbours->profiles, self->notes, error);
    neighbours->interference.profiles = &neighbours->profiles;
    bl_spec_free(&plain);
    return neighbours->profiles_model != NULL;
}

static bool plan_pairing(const draft *self, const bl_spec *truth, bl_error *error)
{
    const char *text = self->options->profiles;
    if (self->machine->sharing != BL_PAIRED)
        return !text ||
               bl_note(self->notes, error, "--profiles has no effect without --sharing paired.");
    bl_spec spec;
    bool ok = bl_spec_parse(&spec, &bl_profiles_catalog, text ? text : "oracle", error) &&
              create_profiles(self, &spec, truth, error);
    bl_spec_free(&spec);
    return ok;
}

static bool plan_interference(const draft *self, const bl_spec *spec, bl_error *error)
{
    const bl_options *options = self->options;
    bool interferes = ((const bl_interference_model *)spec->component)->assess != NULL;
    if (interferes && bl_machine_is_pool(self->machine))
        return bl_fail(error, "--interference needs nodes for jobs to share; give --machine");
    if (!interferes && self->machine->sharing == BL_PAIRED)
        return bl_fail(error, "paired sharing needs a model that predicts harm; give "
                              "--interference, such as --interference contention");
    if (!interferes && !options->cpu_job_cores && !options->apps && !options->app_mix)
        return true;
    return bl_apps_load(&self->neighbours->apps, options->apps, error) &&
           (!interferes || create_model(self, spec, error)) && choose_apps(self, error);
}

/* Each job has one draw, so whoever opts out at one fraction also does at any larger one. */
static bool opt_out(const draft *self, bl_error *error)
{
    static const bl_param yes_or_no = {.name = "exclusive", .type = BL_PARAM_FLAG};
    double fraction = self->options->opt_out;
    bl_name column = bl_extras_find(&self->jobs->log->extras, "exclusive");
    if (fraction == 0 && !column)
        return true;
    if (bl_machine_is_pool(self->machine))
        return fraction == 0 ||
               bl_note(self->notes, error,
                       "--opt-out has no effect on a pool of processors; give --machine.");
    bl_jobs *jobs = bl_job_set_edit(self->jobs, error);
    for (size_t i = 0; jobs && i < jobs->count; i++) {
        bl_job *job = &jobs->items[i];
        const char *answer = bl_extras_text(&self->jobs->log->extras, job->id, column);
        bool asked = false;
        if (*answer && !bl_param_set(&yes_or_no, &asked, answer, error))
            return blame_job(self, job, "exclusive", error);
        if (asked || chance(self, "opt-out", bl_job_stream(job)) < fraction)
            job->flags |= BL_JOB_EXCLUSIVE;
    }
    return jobs != NULL;
}

static bool note_free_nodes(const draft *self, bl_error *error)
{
    bool may_opt_out = self->options->opt_out > 0 || self->neighbours->users.opting.create;
    return !may_opt_out || bl_machine_is_pool(self->machine) ||
           bl_note(self->notes, error,
                   "Opting out adds nothing to a job's price, though Slurm would bill all of its "
                   "nodes.");
}

static bool note_opting(const draft *self, bl_error *error)
{
    size_t unknown = 0;
    for (size_t i = 0; i < self->jobs->count; i++)
        unknown += !self->jobs->items[i].user;
    return bl_note(self->notes, error,
                   "How users opt out is assumed, and fitted to no site; vary the parameters of "
                   "--opting.") &&
           (!unknown || bl_note(self->notes, error,
                                "The log names no user for %s, so they opt in and out as one.",
                                bl_human_tally((double)unknown, "job").text));
}

static bool let_users_choose(const draft *self, bl_error *error)
{
    const bl_options *options = self->options;
    if (!options->opting)
        return true;
    if (bl_machine_is_pool(self->machine))
        return bl_note(self->notes, error,
                       "--opting has no effect on a pool of processors; give --machine.");
    bl_spec spec;
    if (!bl_spec_parse(&spec, &bl_opting_catalog, options->opting, error))
        return false;
    bl_choosy_users *users = &self->neighbours->users;
    *users = (bl_choosy_users){.terms = bl_slowed_terms_of(options),
                               .seed = (uint64_t)options->seed,
                               .users = bl_names_count(&self->jobs->log->names.users)};
    bl_choosy_users_init(users, &spec);
    bl_spec_free(&spec);
    return !users->opting.create || note_opting(self, error);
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
    job->used.watts = BL_USAGE_UNKNOWN.watts;
}

static bool squeeze_cpu_jobs(const draft *self, bl_error *error)
{
    if (!self->options->cpu_job_cores)
        return true;
    bl_jobs *jobs = bl_job_set_edit(self->jobs, error);
    if (!jobs)
        return false;
    bool any = false;
    for (size_t i = 0; i < jobs->count; i++) {
        bl_job *job = &jobs->items[i];
        int64_t cores = self->options->cpu_job_cores * job->nodes;
        if (job->gpus > 0 || job->nodes == 0 || job->cores <= cores)
            continue;
        const bl_app *app = &self->neighbours->apps.list.items[self->neighbours->job_apps[i]];
        squeeze(job, (int32_t)cores, app->serial, self->jobs->grace);
        job->wishes = bl_wishes_resized(&self->jobs->log->names.wishes, job->wishes);
        any = true;
    }
    return any || bl_note(self->notes, error,
                          "--cpu-job-cores changes nothing, as no CPU-only job with a node count "
                          "asks for more cores a node.");
}

bool bl_neighbours_init(bl_neighbours *neighbours, bl_job_set *jobs, const bl_options *options,
                        const bl_machine *machine, bl_notes *notes, bl_error *error)
{
    *neighbours = (bl_neighbours){0};
    bl_spec spec;
    if (!bl_spec_parse(&spec, &bl_interference_catalog, options->interference, error))
        return false;
    const draft self = {neighbours, jobs, options, machine, notes};
    bool ok = plan_interference(&self, &spec, error) && plan_pairing(&self, &spec, error) &&
              opt_out(&self, error) && let_users_choose(&self, error) &&
              note_free_nodes(&self, error) && squeeze_cpu_jobs(&self, error);
    bl_spec_free(&spec);
    return ok;
}

bool bl_neighbours_follow_pieces(bl_neighbours *neighbours, const bl_job_set *jobs, bl_error *error)
{
    if (!neighbours->job_apps)
        return true;
    uint32_t *apps = bl_alloc(jobs->count, sizeof *apps, error);
    if (!apps)
        return false;
    for (size_t i = 0, whole = 0; i < jobs->count; i++)
        apps[i] =
            jobs->items[i].flags & BL_JOB_CONTINUES ? apps[i - 1] : neighbours->job_apps[whole++];
    free(neighbours->job_apps);
    neighbours->interference.apps = neighbours->job_apps = apps;
    return true;
}

void bl_neighbours_free(bl_neighbours *neighbours)
{
    bl_apps_free(&neighbours->apps);
    free(neighbours->job_apps);
    free(neighbours->model);
    free(neighbours->profiles_model);
    *neighbours = (bl_neighbours){0};
}
