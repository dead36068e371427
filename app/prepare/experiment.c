/* An experiment is made in stages. Each function here is one stage: it hands the parts that the
 * stage needs to a file that knows nothing of the whole. The table `stages` gives their order. */
#include "app/prepare/experiment.h"

#include <strings.h>

#include "app/prepare/checkpointing.h"
#include "app/prepare/dependencies.h"
#include "app/prepare/embargoes.h"
#include "app/prepare/energy/grid.h"
#include "app/prepare/energy/measured_power.h"
#include "app/prepare/energy/power_cap.h"
#include "app/prepare/energy/power_saving.h"
#include "app/prepare/limits.h"
#include "app/prepare/load.h"
#include "app/prepare/over_limit.h"
#include "app/prepare/rerequest.h"
#include "app/prepare/run_times.h"
#include "app/prepare/selection.h"
#include "app/prepare/site/accounts.h"
#include "app/prepare/site/outages.h"
#include "app/prepare/site/site_files.h"
#include "app/prepare/value/workflow_curves.h"
#include "app/prepare/value/workflows.h"
#include "app/prepare/warm_start.h"
#include "app/scenario/edition.h"
#include "app/scenario/node_rules.h"
#include "models/models.h"
#include "policies/value.h"
#include "sim/gpus/gpu_types.h"

static bool note_old_edition(bl_experiment *self, bl_error *error)
{
    return !bl_applies_old_edition(self->scenario) ||
           bl_note(&self->notes, error,
                   "This is edition %d of `value`; a file that names no edition gets the first, so "
                   "that its figures stay the same. For the latest, give --edition %d, or "
                   "\"edition\": %d in the scenario.",
                   (int)self->options.edition, BL_VALUE_EDITION, BL_VALUE_EDITION);
}

static bool repeat_caveats(bl_experiment *self, bl_error *error)
{
    const char *text;
    for (size_t i = 0; (text = bl_scenario_value(self->scenario, "caveat", i)); i++)
        if (!bl_note(&self->notes, error, "%s", text))
            return false;
    return true;
}

static bool open_site(bl_experiment *self, bl_error *error)
{
    return bl_site_init(&self->site, self->scenario, self->log, error);
}

static bool is_restated(const bl_experiment *self)
{
    return self->log != self->as_read;
}

static bool restate_as_requested(bl_experiment *self, bl_error *error)
{
    if (!bl_can_restate(self->as_read, &self->site) || bl_shows_only_recorded(self->scenario))
        return true;
    self->log = &self->requested.log;
    return bl_requested_init(&self->requested, self->as_read, &self->site, &self->notes, error);
}

static bool select_jobs(bl_experiment *self, bl_error *error)
{
    return bl_select_jobs(&self->jobs, self->scenario, self->log, &self->notes, error) &&
           bl_site_require_size(&self->site, &self->jobs, self->options.log, error) &&
           bl_note_cut_work(&self->jobs, &self->notes, error);
}

static bool set_requests(bl_experiment *self, bl_error *error)
{
    const char *table = self->options.requests;
    return !table || bl_rerequest(&self->jobs, table, &self->notes, error);
}

static bool set_load(bl_experiment *self, bl_error *error)
{
    return bl_set_load(&self->jobs, &self->options, &self->site,
                       self->notes.go_unread ? NULL : &self->offered_load, error);
}

static bool finish_site(bl_experiment *self, bl_error *error)
{
    const char *failures = self->options.failures;
    if (failures && bl_machine_is_pool(&self->site.machine))
        return bl_fail(error, "--failures needs nodes; give --machine");
    return bl_site_note_replay(&self->site, self->log, &self->notes, error) &&
           bl_give_outages(&self->site, self->scenario, &self->jobs, &self->notes, error) &&
           bl_give_power_saving(&self->site.machine, self->options.power_saving, &self->notes,
                                error) &&
           (!failures || bl_parse_failures(failures, &self->failures, error));
}

static bool start_warm(bl_experiment *self, bl_error *error)
{
    return !self->options.warm_start || bl_warm_start(&self->jobs, &self->notes, error);
}

static bool screen_power(bl_experiment *self, bl_error *error)
{
    return bl_screen_measured_power(&self->jobs, &self->site, !self->options.sharing, &self->notes,
                                    error);
}

static bool set_estimates(bl_experiment *self, bl_error *error)
{
    return bl_apply_estimates(&self->jobs, &self->options, &self->confidences, error) &&
           bl_spec_parse(&self->predictor, &bl_predictor_catalog, self->options.predictor, error);
}

static bool set_selector(bl_experiment *self, bl_error *error)
{
    const char *given = self->options.selection;
    if (given && !bl_spec_parse(&self->selector, &bl_selection_catalog, given, error))
        return false;
    return bl_selection_of(&self->selector) != BL_AS_CHOSEN ||
           !bl_machine_is_pool(&self->site.machine) ||
           bl_fail(error, "--select %s needs nodes; give --machine", given);
}

static bool choose_neighbours(bl_experiment *self, bl_error *error)
{
    return bl_neighbours_init(&self->neighbours, &self->jobs, &self->options, &self->site.machine,
                              &self->notes, error);
}

static bool read_database(bl_experiment *self, bl_error *error)
{
    const bl_options *own = &self->options;
    const bl_site_files *files = &self->site.files;
    const char *shares = own->shares ? own->shares : bl_site_file_for(files, "shares", 0),
               *qos = own->qos ? own->qos : bl_site_file_for(files, "qos", 0);
    if (!bl_accounts_are_needed(self->scenario, &self->needs_accounts, error))
        return false;
    /* A job's QOS may set its share of bandwidth, whatever the policy. */
    self->needs_accounts |= (qos || shares) && strcasecmp(own->interference, "none") != 0;
    return (!self->needs_accounts && !qos) ||
           bl_registry_open(&self->registry, shares, qos, &self->log->names, &self->notes, error);
}

static bool lift_queue_limits(bl_experiment *self, bl_error *error)
{
    return bl_lift_queue_limits(&self->jobs, &self->registry, error);
}

static bool amend_one_job(bl_experiment *self, bl_error *error)
{
    return !self->original ||
           (bl_amend(&self->amended, &self->jobs, &self->site,
                     is_restated(self) ? &self->requested.log : NULL, &self->registry, error) &&
            lift_queue_limits(self, error));
}

static bool meet_time_limits(bl_experiment *self, bl_error *error)
{
    return bl_meet_time_limits(&self->jobs, &self->site, &self->options, &self->notes, error) &&
           (self->options.over_limit != BL_OVER_LIMIT_SPLIT ||
            bl_neighbours_follow_pieces(&self->neighbours, &self->jobs, error));
}

static bool link_jobs(bl_experiment *self, bl_error *error)
{
    return bl_find_dependencies(&self->dependencies, &self->jobs, &self->options, &self->notes,
                                error) &&
           (self->options.feedback ||
            bl_keep_dependencies(&self->dependencies, &self->requested.dependencies, &self->jobs,
                                 &self->notes, error)) &&
           (self->options.over_limit != BL_OVER_LIMIT_SPLIT ||
            bl_chain_pieces(&self->dependencies, &self->jobs, error));
}

static bool resolve_demands(bl_experiment *self, bl_error *error)
{
    return bl_note_gpu_types(&self->site.machine, &self->log->names, self->jobs.items,
                             self->jobs.count, &self->notes, error) &&
           bl_demands_resolve(&self->demands, &self->site.machine, &self->log->names,
                              self->jobs.items, self->jobs.count, &self->notes, error);
}

static bool set_limits(bl_experiment *self, bl_error *error)
{
    return bl_scenario_limits(&self->limits, self->scenario, &self->jobs, &self->site.machine,
                              &self->demands, &self->notes, error) &&
           (!is_restated(self) || bl_add_throttles(&self->limits, &self->jobs, error));
}

static bool draw_embargoes(bl_experiment *self, bl_error *error)
{
    return bl_draw_embargoes(&self->embargoes, self->scenario, &self->jobs, &self->notes, error);
}

static bool value_and_price(bl_experiment *self, bl_error *error)
{
    const bl_job_set *jobs = &self->jobs;
    bl_time opening = jobs->count ? jobs->items[jobs->inherited].eligible : 0;
    return (self->original || bl_valuation_init(&self->valuation, &self->options, self->log,
                                                self->site.queues, &self->notes, error)) &&
           bl_billing_init(&self->billing, self->scenario, self->log, &self->site, opening,
                           &self->notes, error);
}

static bool read_grid(bl_experiment *self, bl_error *error)
{
    return bl_read_grid(&self->price, &self->carbon, &self->options, &self->site.machine,
                        &self->jobs, &self->notes, error);
}

static bool set_power_cap(bl_experiment *self, bl_error *error)
{
    return bl_read_power_cap(&self->power_cap, &self->options, &self->site.machine, &self->jobs,
                             &self->notes, error);
}

static const bl_utility *utility_of(const bl_experiment *self)
{
    return &(self->original ? self->original : self)->valuation.utility;
}

static bool join_workflows(bl_experiment *self, bl_error *error)
{
    return !self->options.workflows ||
           (bl_find_workflows(&self->workflows, &self->jobs, &self->dependencies, &self->options,
                              &self->notes, error) &&
            bl_value_workflows(&self->workflows, &self->jobs, &self->dependencies, utility_of(self),
                               error));
}

static bool open_accounts(bl_experiment *self, bl_error *error)
{
    bool ok =
        !self->needs_accounts || bl_accounts_init(&self->accounts, &self->registry, &self->site,
                                                  &self->jobs, &self->notes, error);
    self->accounts.timezone = self->options.timezone;
    bl_registry_free(&self->registry);
    return ok;
}

static bool add_checkpoints(bl_experiment *self, bl_error *error)
{
    const char *rule = self->options.checkpoint;
    return !rule ||
           (bl_parse_checkpoints(rule, &self->checkpoints, error) &&
            bl_add_checkpoints(&self->jobs, &self->checkpoints, &self->site, &self->notes, error));
}

/* The jobs of a warm start are never measured. */
static bool select_measured(bl_experiment *self, bl_error *error)
{
    const bl_job_set *jobs = &self->jobs;
    bool ok =
        bl_select_measured(jobs->count ? jobs->items + jobs->inherited : NULL,
                           jobs->count - jobs->inherited, &self->options, &self->measured, error);
    self->measured.first += jobs->inherited;
    return ok;
}

/* Each comment says why its stage cannot come sooner. Notes reach the user in this order too. */
// clang-format off
static bool (*const stages[])(bl_experiment *self, bl_error *error) = {
    open_site,
    restate_as_requested, /* It needs the site's scheduler and defaults. */
    select_jobs,          /* It checks that the site has a size, and suggests one from the jobs. */
    set_requests,         /* Only the selected jobs need a rule. */
    read_database,
    lift_queue_limits,    /* A job's QOS is in the database. */
    set_load,             /* The load is that of the new requests, as far as queues take them. */
    finish_site,          /* Outages move with the arrivals. */
    start_warm,           /* Inherited jobs keep their requests, and count in no load or clock. */
    lift_queue_limits,    /* Once more, for the inherited jobs. */
    screen_power,         /* Inherited jobs were measured too, and none has opted out yet. */
    set_selector,
    set_estimates,        /* Inherited jobs get estimates too. */
    amend_one_job,        /* The load and the estimates must not shift with it. */
    choose_neighbours,    /* Squeezing a job lengthens the limit that it has by now. */
    meet_time_limits,     /* The limits are final. */

    /* No job comes or goes from here on, so these may refer to jobs by position. */
    link_jobs,
    resolve_demands,
    set_limits,           /* It looks at which jobs demand a limited resource. */
    draw_embargoes,
    read_grid,
    set_power_cap,
    value_and_price,
    join_workflows,       /* It adds up the jobs' curves. */
    open_accounts,
    add_checkpoints,      /* Rules and curves go by the times that users asked for. */
    select_measured,
    note_old_edition,
    repeat_caveats,       /* They come last, so they are nearest to the answer. */
};

// clang-format on

static bl_experiment unprepared(const bl_scenario *scenario, const bl_workload *log, bool is_bare)
{
    return (bl_experiment){.scenario = scenario,
                           .as_read = log,
                           .log = log,
                           .options = bl_scenario_options(scenario),
                           .notes.go_unread = is_bare};
}

static bool prepare(bl_experiment *experiment, bl_error *error)
{
    for (size_t i = 0; i < BL_COUNT(stages); i++)
        if (!stages[i](experiment, error))
            return false;
    return true;
}

bool bl_experiment_init(bl_experiment *experiment, const bl_scenario *scenario,
                        const bl_workload *log, bl_error *error)
{
    *experiment = unprepared(scenario, log, false);
    return prepare(experiment, error);
}

bool bl_experiment_init_bare(bl_experiment *experiment, const bl_scenario *scenario,
                             const bl_workload *log, bl_error *error)
{
    *experiment = unprepared(scenario, log, true);
    return prepare(experiment, error);
}

bool bl_experiment_init_amended(bl_experiment *experiment, const bl_experiment *original,
                                size_t job, const bl_amendment *amendment, bool is_bare,
                                bl_error *error)
{
    *experiment = unprepared(original->scenario, &experiment->amended.log, is_bare);
    experiment->original = original;
    experiment->amended.amendment = amendment;
    experiment->amended.stream = bl_job_stream(&original->jobs.items[job]);
    return bl_amended_open(&experiment->amended, original->as_read, error) &&
           prepare(experiment, error);
}

void bl_experiment_free(bl_experiment *experiment)
{
    bl_accounts_free(&experiment->accounts);
    bl_registry_free(&experiment->registry);
    bl_billing_free(&experiment->billing);
    bl_series_free(&experiment->price.series);
    bl_series_free(&experiment->carbon.series);
    bl_series_free(&experiment->power_cap.watts);
    bl_spec_free(&experiment->predictor);
    bl_spec_free(&experiment->selector);
    bl_workflows_free(&experiment->workflows);
    bl_valuation_free(&experiment->valuation);
    bl_scenario_limits_free(&experiment->limits);
    free(experiment->confidences);
    free(experiment->embargoes);
    bl_demands_free(&experiment->demands);
    free(experiment->dependencies.items);
    bl_neighbours_free(&experiment->neighbours);
    bl_job_set_free(&experiment->jobs);
    bl_requested_free(&experiment->requested);
    bl_site_free(&experiment->site);
    bl_amended_free(&experiment->amended);
    bl_notes_free(&experiment->notes);
    *experiment = (bl_experiment){0};
}

bl_setup bl_experiment_setup(const bl_experiment *experiment, const bl_spec *policy)
{
    return (bl_setup){
        .jobs = experiment->jobs.items,
        .job_count = experiment->jobs.count,
        .logged = experiment->log->jobs.items,
        .names = &experiment->log->names,
        .log = experiment->log,
        .machine = &experiment->site.machine,
        .queues = experiment->site.queues,
        .demands = &experiment->demands,
        .limits = experiment->limits.count ? &experiment->limits : NULL,
        .embargoes = experiment->embargoes,
        .policy = policy,
        .predictor = &experiment->predictor,
        .confidences = experiment->confidences,
        .utility = utility_of(experiment),
        .workflows = experiment->options.workflows ? &experiment->workflows : NULL,
        .interference = experiment->neighbours.interference.assess
                            ? &experiment->neighbours.interference
                            : NULL,
        .opting = experiment->neighbours.users.opting.create ? &experiment->neighbours.users.opting
                                                             : NULL,
        .power_cap = experiment->options.power_cap ? &experiment->power_cap : NULL,
        .selection = bl_selection_of(&experiment->selector),
        .selector = &experiment->selector,
        .failures = experiment->failures,
        .checkpoints = experiment->checkpoints,
        .signals = {[BL_PRICE] = bl_signal_of(&experiment->price),
                    [BL_CARBON] = bl_signal_of(&experiment->carbon)},
        .admission = experiment->billing.admission,
        .dependencies = experiment->dependencies.count ? &experiment->dependencies : NULL,
        .feedback = experiment->options.feedback,
        .accounts = experiment->accounts.associations.count ? &experiment->accounts : NULL,
        .begin = experiment->jobs.begin,
        .grace = experiment->jobs.grace,
        .clearing = 1 / bl_usable_fraction(&experiment->options) - 1,
        .seed = (uint64_t)experiment->options.seed,
        .checked = experiment->options.check,
    };
}

void bl_experiment_to_json(const bl_experiment *experiment, cJSON *result)
{
    cJSON *object = bl_json_add_object(result, "experiment");
    bl_json_add_number(object, "cores", experiment->site.machine.cores);
    bl_json_add_number(object, "jobs", (double)experiment->jobs.count);
    bl_json_add_number(object, "measured_jobs", (double)experiment->measured.count);
    if (experiment->options.warm_start)
        bl_json_add_number(object, "inherited_jobs", (double)experiment->jobs.inherited);
    bl_json_add_number(object, "arrival_scale", experiment->jobs.arrival_scale);
    bl_json_add_number(object, "offered_load", experiment->offered_load);
    bl_setup setup = bl_experiment_setup(experiment, NULL);
    bl_add_turned_away(&setup, object);
}
