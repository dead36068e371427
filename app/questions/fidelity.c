#include "app/questions/fidelity.h"

#include <math.h>
#include <string.h>

#include "app/prepare/site/site_files.h"
#include "app/questions/grade.h"
#include "app/scenario/recorded_policy.h"
#include "base/shell.h"

/* A larger error gets a warning. */
static const double TOLERANCE = 0.25;

/* Logs record whole seconds, so a smaller difference is none. */
static const double RESOLUTION_SECONDS = 1;

#define WHAT_TO_DO "`batchlab validate` shows where they differ"

/* The options under which a job no longer arrives, or asks, as it did in the log. */
static const char *const changes_to_jobs[] = {"load",     "arrival-scale", "resample",  "feedback",
                                              "requests", "cpu-job-cores", "checkpoint"};

/* The options that try a way of saving power. What the site's own files say is not among them. */
static const char *const power_trials[] = {"power-cap", "power-saving"};

bool bl_option_changes_jobs(const char *name)
{
    for (size_t i = 0; i < BL_COUNT(changes_to_jobs); i++)
        if (strcmp(name, changes_to_jobs[i]) == 0)
            return true;
    return false;
}

const char *bl_change_to_jobs(const bl_scenario *scenario)
{
    for (size_t i = 0; i < BL_COUNT(changes_to_jobs); i++) {
        const char *value = bl_scenario_value(scenario, changes_to_jobs[i], 0);
        if (value && !bl_is_one_of(value, BL_CHOICES("none", "no", "false")))
            return changes_to_jobs[i];
    }
    return NULL;
}

/* A resampled job that has moved has lost its recorded wait, so that needs no test here. */
static bool has_logged_jobs(const bl_experiment *experiment)
{
    const bl_options *options = &experiment->options;
    return experiment->jobs.arrival_scale == 1 && !options->feedback && !options->requests &&
           !options->cpu_job_cores && !options->checkpoint;
}

/* No site made its log under this policy, whose delays are deliberate. */
static bool is_shift(const char *policy)
{
    return strcspn(policy, ":") == strlen("shift") &&
           strncasecmp(policy, "shift", strlen("shift")) == 0;
}

static bool tries_to_save_power(const bl_experiment *experiment, const bl_run *run)
{
    const bl_options *options = &experiment->options;
    return options->power_cap || options->power_saving || is_shift(run->policy.component->name);
}

static bool has_recorded_waits(const bl_workload *log)
{
    for (size_t i = 0; !log->synthetic && i < log->jobs.count; i++)
        if (bl_job_has_start(&log->jobs.items[i]))
            return true;
    return false;
}

/* A --procs other than the log's own is more likely a what-if than a correction. */
bl_advice bl_advise_calibrating(const bl_experiment *experiment)
{
    static const char *const kept[] = {"log",     "input-format", "columns", "timezone", "procs",
                                       "machine", "site",         "shares",  "qos",      "outages"};
    bl_advice advice = {""};
    if (bl_grade_in(bl_scenario_value(experiment->scenario, "caveat", 0)) != BL_UNGRADED)
        return advice;
    GString *out = g_string_new("`batchlab calibrate");
    const char *text;
    for (size_t k = 0; k < BL_COUNT(kept); k++)
        for (size_t i = 0; (text = bl_scenario_value(experiment->scenario, kept[k], i)); i++) {
            if (strcmp(kept[k], "procs") == 0 && experiment->log->procs)
                continue;
            g_string_append_printf(out, k == 0 ? " " : " --%s ", kept[k]);
            bl_append_shell_word(out, text);
        }
    g_string_append(out, " -o calibrated` works out the site's rules.");
    bool fits = g_strlcpy(advice.text, out->str, sizeof advice.text) < sizeof advice.text;
    g_string_free(out, TRUE);
    return fits ? advice : (bl_advice){"`batchlab calibrate` works out the site's rules."};
}

bl_fidelity bl_fidelity_of(const bl_experiment *experiment, const bl_run *run)
{
    if (experiment->log->synthetic || !has_logged_jobs(experiment) || bl_run_is_recorded(run) ||
        tries_to_save_power(experiment, run))
        return (bl_fidelity){0};
    bl_fidelity self = {.cores = experiment->site.machine.cores,
                        .policy = bl_titlef("%s", bl_spec_name(&run->policy))};
    self.advice = bl_advise_calibrating(experiment);
    if (bl_machine_is_pool(&experiment->site.machine) && experiment->log->procs != self.cores)
        self.logged_cores = experiment->log->procs;
    bl_range measured = experiment->measured;
    for (size_t i = measured.first; i < measured.first + measured.count; i++) {
        const bl_job *job = &experiment->jobs.items[i];
        const bl_outcome *outcome = &run->schedule.outcomes[i];
        if (!bl_job_has_start(job) || !bl_outcome_ran(outcome))
            continue;
        self.jobs++;
        self.recorded += bl_seconds(job->wait);
        self.simulated += bl_seconds(outcome->start - job->eligible);
    }
    self.recorded /= (double)BL_MAX(self.jobs, 1);
    self.simulated /= (double)BL_MAX(self.jobs, 1);
    return self;
}

bool bl_replay_present(bl_fidelity *fidelity, const bl_scenario *scenario, const bl_workload *log,
                       bl_error *error)
{
    *fidelity = (bl_fidelity){0};
    const char *policy = bl_scenario_value(scenario, "policy", 0);
    if (!has_recorded_waits(log) || bl_is_recorded(policy))
        return true;
    bl_scenario present = {0};
    bl_experiment experiment = {0};
    bl_run run = {0};
    bool ok = bl_scenario_override(&present, scenario, error);
    for (size_t i = 0; i < BL_COUNT(changes_to_jobs); i++)
        bl_scenario_unset(&present, changes_to_jobs[i]);
    for (size_t i = 0; i < BL_COUNT(power_trials); i++)
        bl_scenario_unset(&present, power_trials[i]);
    if (is_shift(policy))
        policy = "easy"; /* which is what it does with a job that it does not delay */
    ok = ok && bl_experiment_init(&experiment, &present, log, error) &&
         bl_run_simulate(&run, &experiment, policy, NULL, NULL, error);
    if (ok)
        *fidelity = bl_fidelity_of(&experiment, &run);
    bl_run_free(&run);
    bl_experiment_free(&experiment);
    bl_scenario_free(&present);
    return ok || bl_fail_in(error, "replaying the log on the present machine");
}

static double relative_error(double simulated, double recorded)
{
    double gap = fabs(simulated - recorded);
    return gap <= RESOLUTION_SECONDS ? 0 : gap / fmax(recorded, RESOLUTION_SECONDS);
}

static bool is_off(const bl_fidelity *self)
{
    return relative_error(self->simulated, self->recorded) > TOLERANCE;
}

static double mean_ratio(const bl_fidelity *self)
{
    if (self->recorded > 0)
        return self->simulated / self->recorded;
    return self->simulated == 0 ? 1 : (double)NAN;
}

/* What stands between the simulated wait and "the recorded one". */
static bl_label relate(const bl_fidelity *self)
{
    double ratio = mean_ratio(self);
    if (self->recorded == 0)
        return bl_labelf("against");
    return ratio < 2 ? bl_labelf("%.0f%% of", 100 * ratio)
                     : bl_labelf("%s times", bl_human_amount(ratio).text);
}

/* Says, after "the recorded 8h", where that was if it was not on the machine of the replay. */
static bl_label place_of_record(const bl_fidelity *self)
{
    return self->logged_cores > 0
               ? bl_labelf(" (on the log's own %s)", bl_human_count(self->logged_cores).text)
               : (bl_label){""};
}

static void describe(const bl_fidelity *self, const char *verdict, cJSON *object)
{
    bl_json_add_number(object, "mean_ratio", mean_ratio(self));
    bl_json_add_number(object, "simulated_wait", self->simulated);
    bl_json_add_number(object, "recorded_wait", self->recorded);
    bl_json_add_number(object, "jobs", (double)self->jobs);
    bl_json_add_text(object, "policy", self->policy.text);
    bl_json_add_flag(object, "is_off", is_off(self));
    bl_json_add_text(object, "verdict", verdict);
    bl_json_add_text(object, "advice", strstr(verdict, WHAT_TO_DO));
}

/* Frees `verdict`, which is NULL if making it failed. */
static bool report(cJSON *result, const bl_fidelity *self, char *verdict, bl_error *error)
{
    if (!verdict)
        return false;
    const cJSON *earlier = bl_json_at(result, "fidelity");
    if (!earlier || relative_error(self->simulated, self->recorded) >
                        relative_error(bl_json_number(earlier, "simulated_wait"),
                                       bl_json_number(earlier, "recorded_wait"))) {
        cJSON_DeleteItemFromObjectCaseSensitive(result, "fidelity");
        describe(self, verdict, bl_json_add_object(result, "fidelity"));
    }
    if (is_off(self))
        bl_json_add_text(bl_json_at(result, "notes"), NULL, verdict);
    free(verdict);
    return bl_json_check(result, error);
}

static char *word_verdict(const bl_fidelity *self, bl_bias bias, bl_error *error)
{
    char *finding = bl_format(
        error,
        "replay of %s on the present %s under %s gives a mean wait of %s, %s the recorded %s%s",
        *self->log.text ? self->log.text : "the log", bl_human_tally(self->cores, "processor").text,
        self->policy.text, bl_human_duration(self->simulated).text, relate(self).text,
        bl_human_duration(self->recorded).text, place_of_record(self).text);
    if (!finding)
        return NULL;
    char *verdict =
        is_off(self)
            ? bl_format(error, "The model is off: a %s. So %s. " WHAT_TO_DO "%s%s", finding,
                        self->simulated < self->recorded ? bias.if_short : bias.if_long,
                        *self->advice.text ? ", and " : ".", self->advice.text)
            : bl_format(error, "A %s.", finding);
    free(finding);
    return verdict;
}

bool bl_add_fidelity(cJSON *result, const bl_fidelity *fidelity, bl_bias bias, bl_error *error)
{
    return fidelity->jobs == 0 ||
           report(result, fidelity, word_verdict(fidelity, bias, error), error);
}

static const bl_run *likeliest_run(const bl_comparison *comparison)
{
    const char *usual = bl_usual_policy(comparison->experiment.site.scheduler);
    for (size_t i = 0; i < comparison->run_count; i++)
        if (strcmp(comparison->runs[i].policy.component->name, usual) == 0)
            return &comparison->runs[i];
    return bl_first_simulated(comparison->runs, comparison->run_count);
}

bool bl_comparison_add_fidelity(bl_comparison *comparison, bl_error *error)
{
    const bl_run *run = likeliest_run(comparison);
    bl_fidelity self = run ? bl_fidelity_of(&comparison->experiment, run) : (bl_fidelity){0};
    /* Some logs give each start as the submission too. */
    if (self.recorded == 0)
        return true;
    char *verdict = bl_format(error, "On %s, the mean wait under %s is %s the recorded %s%s%s",
                              bl_human_tally(self.cores, "processor").text, self.policy.text,
                              relate(&self).text, bl_human_duration(self.recorded).text,
                              place_of_record(&self).text,
                              is_off(&self) ? "; see `batchlab validate` and `calibrate`." : ".");
    return report(comparison->result, &self, verdict, error);
}
