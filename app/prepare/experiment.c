#include "app/prepare/experiment.h"

#include <math.h>
#include <string.h>

#include "app/prepare/feedback.h"
#include "app/prepare/recorded.h"
#include "app/prepare/rerequest.h"
#include "app/prepare/warm_start.h"
#include "base/units.h"
#include "models/models.h"
#include "models/utility/exaggeration.h"
#include "sim/peak.h"
#include "workloads/links.h"
#include "workloads/transforms/resample.h"
#include "workloads/transforms/scale.h"

static bool require_machine(const bl_experiment *self, bl_error *error)
{
    if (self->site.machine.cores > 0)
        return true;
    int32_t widest = 0;
    for (size_t i = 0; i < self->job_count; i++)
        widest = BL_MAX(widest, self->jobs[i].cores);
    bl_peak peak;
    if (!bl_recorded_peak(self->jobs, self->job_count, &peak, error))
        return false;
    return bl_fail(error,
                   "%s does not say how large its machine is; give --procs N. Its widest job has "
                   "%d processors, and at most %lld were in use at once",
                   self->options.log && strcmp(self->options.log, "-") != 0 ? self->options.log
                                                                            : "the log",
                   widest, (long long)peak.cores);
}

bl_jobs *bl_experiment_own_jobs(bl_experiment *self, bl_error *error)
{
    if (!self->changed.items) {
        bl_job *copy = bl_duplicate(self->jobs, self->job_count, sizeof *copy, error);
        if (!copy)
            return NULL;
        self->changed = (bl_jobs){copy, self->job_count, self->job_count};
        self->jobs = copy;
    }
    return &self->changed;
}

static bool warn_of_cut_work(bl_experiment *self, bl_error *error)
{
    double logged = 0, cut = 0;
    for (size_t i = 0; i < self->job_count; i++) {
        const bl_job *job = &self->jobs[i];
        logged += (double)job->cores * (double)job->runtime;
        cut += (double)job->cores * (double)(job->runtime - bl_job_runtime(job, self->grace));
    }
    return cut <= 0.02 * logged || bl_note(&self->notes, error,
                                           "Cutting run times to their requests removes %s of the "
                                           "log's work; --overrun allow keeps it.",
                                           bl_human_percent(cut / logged).text);
}

static bool apply_requests(bl_experiment *self, bl_error *error)
{
    if (!self->options.requests)
        return true;
    bl_jobs *jobs = bl_experiment_own_jobs(self, error);
    return jobs &&
           bl_rerequest(jobs, self->log, self->options.requests, self->grace, &self->notes, error);
}

static bool link_jobs(bl_experiment *self, bl_error *error)
{
    if (!self->options.dependencies)
        return true;
    if (self->log->links.count == 0)
        return bl_note(&self->notes, error,
                       "--dependencies changes nothing, as no job in the log follows another.");
    size_t unresolved;
    return bl_links_resolve(self->log, self->jobs, self->job_count, &self->dependencies,
                            &unresolved, error) &&
           (unresolved == 0 || bl_note(&self->notes, error,
                                       "--dependencies ignores %s to jobs that were dropped, "
                                       "arrive later or lie outside the window.",
                                       bl_human_tally((double)unresolved, "link").text));
}

static bool apply_estimates(bl_experiment *self, bl_error *error)
{
    bl_spec spec;
    if (!bl_spec_parse(&spec, &bl_estimate_catalog, self->options.estimates, error))
        return false;
    const bl_estimate_model *model = (const bl_estimate_model *)spec.component;
    bl_jobs *jobs = model->apply ? bl_experiment_own_jobs(self, error) : NULL;
    /* The logged request still decides how long each job really needs; --requests has seen to that
     * already. */
    for (size_t i = 0; jobs && !self->options.requests && i < jobs->count; i++)
        jobs->items[i].runtime = bl_job_runtime(&jobs->items[i], self->grace);
    bool ok = !model->apply ||
              (jobs && model->apply(spec.config, jobs, (uint64_t)self->options.seed, error));
    bl_spec_free(&spec);
    return ok;
}

static bool apply_load(bl_experiment *self, bl_error *error)
{
    int32_t cores = self->site.machine.cores;
    double load = bl_offered_load(self->jobs, self->job_count, cores, self->grace);
    self->arrival_scale =
        bl_scenario_count(self->scenario, "arrival-scale") ? self->options.arrival_scale : 1;
    if (self->options.load > 0) {
        if (!(load > 0))
            return bl_fail(
                error,
                "--load needs jobs that fit the machine and are submitted at different times");
        self->arrival_scale = load / self->options.load;
    }
    if (self->arrival_scale != 1) {
        bl_jobs *jobs = bl_experiment_own_jobs(self, error);
        if (!jobs || !bl_scale_arrivals(jobs, self->arrival_scale, error))
            return false;
        load = bl_offered_load(self->jobs, self->job_count, cores, self->grace);
    }
    self->offered_load = load;
    return !(load >= 0.9995) ||
           bl_note(&self->notes, error,
                   "The offered load is %.2f of the machine's capacity, so the queue keeps growing "
                   "and waits depend on the length of the log.",
                   load);
}

static bool create_utility(bl_experiment *self, bl_error *error)
{
    if (!bl_spec_parse(&self->utility_spec, &bl_utility_catalog, self->options.utility, error))
        return false;
    bl_utility_context context = {self->log, self->site.queues, (uint64_t)self->options.seed};
    bl_utility *utility = &self->utility;
    utility->log = self->log;
    utility->model = (const bl_utility_model *)self->utility_spec.component;
    utility->state =
        utility->model->create(self->utility_spec.config, &context, &self->notes, error);
    return utility->state != NULL;
}

static bool apply_exaggeration(bl_experiment *self, bl_error *error)
{
    bl_exaggeration exaggeration;
    return !self->options.exaggerate ||
           (bl_parse_exaggeration(self->options.exaggerate, &exaggeration, error) &&
            bl_choose_exaggerators(&self->utility, exaggeration, (uint64_t)self->options.seed,
                                   error));
}

static bool plan_failures(bl_experiment *experiment, bl_error *error)
{
    if (experiment->options.failures && bl_machine_is_pool(&experiment->site.machine))
        return bl_fail(error, "--failures needs nodes; give --machine");
    return !experiment->options.failures ||
           bl_parse_failures(experiment->options.failures, &experiment->failures, error);
}

static bool select_jobs(bl_experiment *self, bl_error *error)
{
    bl_range window;
    if (!bl_select_window(self->log, &self->options, &window, error))
        return false;
    self->job_count = window.count;
    self->jobs = window.count ? self->log->jobs.items + window.first : NULL;
    return window.count > 0 ||
           bl_note(&self->notes, error,
                   "The log has no job that can be replayed; `batchlab inspect` says why.");
}

static bool has_policy(const bl_experiment *self, const char *name)
{
    const char *policy;
    for (size_t i = 0; (policy = bl_scenario_value(self->scenario, "policy", i)); i++)
        if (bl_policy_is(policy, name))
            return true;
    return false;
}

static bool allow_copies(const bl_experiment *self, bl_error *error)
{
    const char *conflict = self->options.warm_start        ? "--warm-start"
                           : self->options.dependencies    ? "--dependencies"
                           : self->options.utility_out     ? "--utility-out"
                           : has_policy(self, BL_RECORDED) ? "the policy `recorded`"
                                                           : NULL;
    return !conflict || bl_fail(error,
                                "it moves and repeats jobs, but %s needs them as the log has "
                                "them; leave that out, or use --resample windows",
                                conflict);
}

static bool resample(bl_experiment *self, bl_error *error)
{
    bl_spec spec;
    if (!bl_spec_parse(&spec, &bl_resample_catalog, self->options.resample, error))
        return false;
    const bl_resampler *method = (const bl_resampler *)spec.component;
    bl_sample sample = {.jobs = self->jobs, .count = self->job_count, .names = &self->log->names};
    bool ok = (!method->copies_jobs || allow_copies(self, error)) &&
              (!method->apply || sample.count == 0 ||
               method->apply(spec.config, &sample, (uint64_t)self->options.seed, error));
    bl_spec_free(&spec);
    self->jobs = sample.jobs;
    self->job_count = sample.count;
    self->changed = sample.drawn;
    if (method == &bl_window_resampler && sample.count > 0 && !self->options.from)
        self->options.from = "0"; /* a warm start asks for a window */
    return ok || bl_fail_in(error, "--resample %s", method->component.name);
}

static bl_time first_submit(const bl_experiment *self)
{
    return self->job_count ? self->jobs[0].submit : 0;
}

static bool open_accounts(bl_experiment *self, bl_error *error)
{
    return !has_policy(self, "slurm") ||
           bl_accounts_init(&self->accounts, self->scenario, &self->site, self->log, self->jobs,
                            self->job_count, self->begin, &self->notes, error);
}

static bool select_measured(bl_experiment *self, bl_error *error)
{
    bool ok = bl_select_measured(self->job_count ? self->jobs + self->inherited : NULL,
                                 self->job_count - self->inherited, &self->options, &self->measured,
                                 error);
    self->measured.first += self->inherited;
    return ok;
}

bool bl_experiment_init(bl_experiment *experiment, const bl_scenario *scenario,
                        const bl_workload *log, bl_error *error)
{
    *experiment =
        (bl_experiment){.scenario = scenario, .log = log, .options = bl_scenario_options(scenario)};
    return bl_parse_overrun(experiment->options.overrun, &experiment->grace, error) &&
           bl_site_init(&experiment->site, scenario, log, error) &&
           select_jobs(experiment, error) && resample(experiment, error) &&
           require_machine(experiment, error) && plan_failures(experiment, error) &&
           warn_of_cut_work(experiment, error) && apply_requests(experiment, error) &&
           apply_load(experiment, error) &&
           bl_site_apply(&experiment->site, scenario, log, first_submit(experiment),
                         experiment->arrival_scale, &experiment->notes, error) &&
           bl_warm_start(experiment, error) && apply_estimates(experiment, error) &&
           bl_neighbours_init(experiment, error) && link_jobs(experiment, error) &&
           bl_feedback_init(experiment, error) && create_utility(experiment, error) &&
           apply_exaggeration(experiment, error) &&
           bl_spec_parse(&experiment->predictor, &bl_predictor_catalog,
                         experiment->options.predictor, error) &&
           bl_billing_init(&experiment->billing, scenario, log, &experiment->site,
                           experiment->job_count ? experiment->jobs[experiment->inherited].eligible
                                                 : 0,
                           &experiment->notes, error) &&
           open_accounts(experiment, error) && select_measured(experiment, error);
}

void bl_experiment_free(bl_experiment *experiment)
{
    if (experiment->utility.state)
        experiment->utility.model->destroy(experiment->utility.state);
    free(experiment->utility.exaggerates);
    bl_spec_free(&experiment->predictor);
    bl_spec_free(&experiment->utility_spec);
    bl_accounts_free(&experiment->accounts);
    bl_billing_free(&experiment->billing);
    bl_neighbours_free(&experiment->neighbours);
    bl_site_free(&experiment->site);
    bl_notes_free(&experiment->notes);
    free(experiment->changed.items);
    free(experiment->dependencies.items);
    free(experiment->sessions.items);
    *experiment = (bl_experiment){0};
}

bl_setup bl_experiment_setup(const bl_experiment *experiment, const bl_spec *policy)
{
    const bl_dependencies *links =
        experiment->options.feedback ? &experiment->sessions : &experiment->dependencies;
    return (bl_setup){
        .jobs = experiment->jobs,
        .job_count = experiment->job_count,
        .names = &experiment->log->names,
        .machine = &experiment->site.machine,
        .queues = experiment->site.queues,
        .policy = policy,
        .predictor = &experiment->predictor,
        .utility = &experiment->utility,
        .interference = experiment->neighbours.interference.assess
                            ? &experiment->neighbours.interference
                            : NULL,
        .failures = experiment->failures,
        .admission = experiment->billing.admission,
        .dependencies = links->count ? links : NULL,
        .feedback = experiment->options.feedback,
        .accounts = experiment->accounts.associations.count ? &experiment->accounts : NULL,
        .begin = experiment->begin,
        .grace = experiment->grace,
        .seed = (uint64_t)experiment->options.seed,
        .checked = experiment->options.check,
    };
}

void bl_experiment_to_json(const bl_experiment *experiment, cJSON *result)
{
    cJSON *object = bl_json_add_object(result, "experiment");
    bl_json_add_number(object, "cores", experiment->site.machine.cores);
    bl_json_add_number(object, "jobs", (double)experiment->job_count);
    bl_json_add_number(object, "measured_jobs", (double)experiment->measured.count);
    if (experiment->options.warm_start)
        bl_json_add_number(object, "inherited_jobs", (double)experiment->inherited);
    bl_json_add_number(object, "arrival_scale", experiment->arrival_scale);
    bl_json_add_number(object, "offered_load", experiment->offered_load);
}
