#include "app/questions/calibrate/calibration.h"

#include <math.h>

#include "app/prepare/input.h"
#include "app/prepare/recorded.h"
#include "app/prepare/site/site_files.h"
#include "app/questions/calibrate/blind_spot.h"
#include "app/questions/calibrate/contradictions.h"
#include "app/questions/calibrate/evidence.h"
#include "app/questions/calibrate/folder.h"
#include "app/questions/calibrate/judgement.h"
#include "app/questions/calibrate/rule_list.h"
#include "app/questions/calibrate/scores.h"
#include "app/questions/calibrate/search.h"
#include "app/questions/fidelity.h"
#include "app/questions/grade.h"
#include "app/scenario/recorded_policy.h"
#include "sim/peak.h"
#include "workloads/transforms/arrays.h"

typedef struct calibrator {
    bl_scenario scenario; /* what was given, and what had to be assumed */
    bool infers_arrays, assumes_policy;
    bl_notes notes;
    bl_experiment experiment;
    bl_site_record record;
    bl_evidence evidence;
    bl_yardstick yardstick;
    bl_model_runner runner;
    bl_search_outcome finding;
    bl_replays replays;
} calibrator;

bool bl_calibration_check(const bl_scenario *scenario, bl_error *error)
{
    const char *change = bl_change_to_jobs(scenario),
               *policy = bl_scenario_value(scenario, "policy", 0);
    if (change)
        return bl_fail(error,
                       "calibrate needs the jobs as they were, and --%s changes them; give it "
                       "later, with --scenario",
                       change);
    return (bl_scenario_count(scenario, "policy") <= 1 && !(policy && bl_is_recorded(policy))) ||
           bl_fail(error, "give calibrate the site's one --policy, or none to have it worked out");
}

static bool assume_size(calibrator *self, const bl_workload *log, bl_error *error)
{
    if (log->procs || bl_scenario_count(&self->scenario, "procs") ||
        bl_scenario_has_machine(&self->scenario))
        return true;
    bl_job_set ran = {.items = log->jobs.items, .count = log->jobs.count};
    bl_peak peak;
    bool ok = bl_job_set_drop_never_ran(&ran, error) &&
              bl_recorded_peak(ran.items, ran.count, &peak, error);
    bl_job_set_free(&ran);
    return ok &&
           bl_scenario_set(&self->scenario, "procs", bl_exact_integer(peak.cores).text, error) &&
           bl_note(&self->notes, error,
                   "The log does not say how large its machine is, so it is taken to have the %s "
                   "that were in use at once; --procs says otherwise.",
                   bl_human_tally((double)peak.cores, "processor").text);
}

/* Where a log names no owners, bursts of equal jobs stand for them. */
static bool assume_arrays(calibrator *self, bl_workload *log, bl_error *error)
{
    self->infers_arrays = bl_names_count(&log->names.users) <= 2 &&
                          bl_names_count(&log->names.arrays) == 1 &&
                          !bl_scenario_count(&self->scenario, "infer-arrays");
    return !self->infers_arrays || (bl_infer_arrays(log, error) &&
                                    bl_scenario_set(&self->scenario, "infer-arrays", "yes", error));
}

static bool read_evidence(calibrator *self, bl_workload *log, bl_error *error)
{
    bool knows_size = bl_scenario_count(&self->scenario, "procs") > 0,
         knows_policy = bl_scenario_count(&self->scenario, "policy") > 0;
    self->assumes_policy = !knows_policy;
    bl_scenario_unset(&self->scenario, "caveat"); /* of an earlier calibration */
    bool starts_warm = bl_scenario_count(&self->scenario, "from") &&
                       !bl_scenario_count(&self->scenario, "warm-start");
    if (!bl_require_waits(log->jobs.items, log->jobs.count, "calibrate", error) ||
        !assume_size(self, log, error) || !assume_arrays(self, log, error) ||
        !bl_default_to_site_policy(&self->scenario, error) ||
        (starts_warm && !bl_scenario_set(&self->scenario, "warm-start", "yes", error)) ||
        !bl_experiment_init(&self->experiment, &self->scenario, log, error))
        return false;
    knows_policy |= self->experiment.site.scheduler != NULL;
    return bl_record_init(&self->record, &self->experiment, error) &&
           bl_evidence_init(&self->evidence, &self->record, knows_size, knows_policy, error) &&
           bl_yardstick_init(&self->yardstick, &self->record, error);
}

static bl_model without_history(bl_model model, const bl_rulebook *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        model.choices[i] =
            rules->items[i].kind == BL_RULE_SIZE || rules->items[i].kind == BL_RULE_OUTAGES
                ? 0
                : model.choices[i];
    return model;
}

/* A long log gets fewer, as each takes longer and says more. */
static size_t usual_runs(size_t jobs)
{
    enum {
        FEWEST = 120,
        MOST = 240,
        JOBS_IN_ALL = 32000000
    };

    return BL_MAX(FEWEST, BL_MIN(JOBS_IN_ALL / jobs, MOST));
}

static bool fit(calibrator *self, size_t runs, const bl_progress *progress, bl_error *error)
{
    const bl_rulebook *rules = &self->evidence.rules;
    const bl_options *options = &self->experiment.options;
    bl_model_runner *runner = &self->runner;
    if (!bl_draft_rule_files(&self->evidence.rules, error))
        return false;
    *runner = (bl_model_runner){.scenario = &self->scenario,
                                .rules = rules,
                                .yardstick = &self->yardstick,
                                .evaluator = {.threads = (size_t)options->threads,
                                              .progress = progress,
                                              .expected = runs + rules->count}};
    if (!bl_logs_lend(&runner->evaluator.logs, &self->scenario, self->experiment.as_read, error) ||
        !bl_replay_model(runner, bl_plain_model(rules), &self->replays.plain, error))
        return false;
    runner->turned_away = self->replays.plain.turned_away;
    const bl_model *best = &self->finding.best.model;
    return bl_search_models(&self->finding, runner, runs, (uint64_t)options->seed, error) &&
           bl_replay_model(runner, *best, &self->replays.calibrated, error) &&
           bl_replay_model(runner, without_history(*best, rules), &self->replays.without_history,
                           error);
}

static bool add_contradictions(const calibrator *self, cJSON *calibration, bl_error *error)
{
    bl_notes sentences = {0};
    bool ok = bl_find_contradictions(&sentences, &self->record, error);
    bl_result_add_sentences(calibration, "contradictions", &sentences);
    bl_notes_free(&sentences);
    return ok;
}

/* The notes are those of the calibrated scenario, whose machine may be another than was assumed. */
static bool examine_calibrated(const calibrator *self, cJSON *result, bl_error *error)
{
    bl_scenario calibrated = {0};
    bl_experiment experiment = {0};
    bool ok = bl_scenario_override(&calibrated, &self->scenario, error) &&
              bl_model_apply(&self->finding.best.model, &self->evidence.rules, true, &calibrated,
                             error) &&
              bl_experiment_init(&experiment, &calibrated, self->experiment.as_read, error);
    if (ok && bl_machine_is_pool(&experiment.site.machine))
        bl_result_add_notes(result, &self->notes);
    if (ok) {
        bl_result_add_notes(result, &experiment.notes);
        bl_experiment_to_json(&experiment, result);
    }
    ok = ok && bl_add_blind_spot(bl_json_add_object(result, "calibration"), &self->record,
                                 &self->evidence.found, &experiment, error);
    bl_experiment_free(&experiment);
    bl_scenario_free(&calibrated);
    return ok;
}

static bool describe(const calibrator *self, cJSON *result, bl_error *error)
{
    const bl_site_record *record = &self->record;
    if (!examine_calibrated(self, result, error))
        return false;
    cJSON *calibration = bl_json_at(result, "calibration");
    bl_json_add_number(calibration, "runs", (double)self->runner.evaluator.finished);
    bl_json_add_number(calibration, "block",
                       record->block ? bl_seconds(record->block) : (double)NAN);
    bl_json_add_number(calibration, "turned_away", (double)self->runner.turned_away);
    cJSON *misfit = bl_json_add_object(calibration, "misfit");
    bl_json_add_number(misfit, "before", self->finding.plain.seen);
    bl_json_add_number(misfit, "fitted", self->finding.best.misfit.seen);
    bl_add_rule_lists(calibration, &self->evidence.rules, &self->finding);
    return bl_add_scores(calibration, record, &self->replays, error) &&
           add_contradictions(self, calibration, error) && bl_json_check(result, error) &&
           bl_add_judgement(calibration, record, error) && bl_json_check(result, error);
}

/* The scenario repeats the verdict and what it rests on, wherever it is used. What was only assumed
 * for the search stays out of it. */
static bool save(calibrator *self, const char *folder, cJSON *calibration, bl_error *error)
{
    const bl_rulebook *rules = &self->evidence.rules;
    bl_scenario *scenario = &self->scenario;
    if (self->infers_arrays && !bl_model_uses_arrays(&self->finding.best.model, rules))
        bl_scenario_unset(scenario, "infer-arrays");
    if (self->assumes_policy && !self->experiment.site.scheduler)
        bl_scenario_unset(scenario, "policy");
    char *verdict = bl_format(error, BL_CALIBRATED "%s", bl_json_text(calibration, "verdict"));
    bool ok = verdict && bl_scenario_set(scenario, "caveat", verdict, error);
    const cJSON *sentence;
    cJSON_ArrayForEach (sentence, bl_json_at(calibration, "assumptions"))
        ok = ok && bl_scenario_set(scenario, "caveat", sentence->valuestring, error);
    char *file =
        ok ? bl_save_model(folder, scenario, &self->finding.best.model, rules, error) : NULL;
    bl_json_add_text(calibration, "scenario_file", file);
    ok = file != NULL;
    free(verdict);
    free(file);
    return ok && bl_json_check(calibration, error);
}

static void destroy(calibrator *self)
{
    free(self->replays.plain.waits);
    free(self->replays.calibrated.waits);
    free(self->replays.without_history.waits);
    bl_model_runner_free(&self->runner);
    bl_yardstick_free(&self->yardstick);
    bl_evidence_free(&self->evidence);
    bl_record_free(&self->record);
    bl_experiment_free(&self->experiment);
    bl_notes_free(&self->notes);
    bl_scenario_free(&self->scenario);
    free(self);
}

cJSON *bl_calibrate(const bl_calibration_question *question, const bl_scenario *scenario,
                    bl_workload *log, const bl_progress *progress, bl_error *error)
{
    calibrator *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    cJSON *result = bl_result_create(scenario, BL_OPTIONS_OF_RESULTS, log);
    bool ok = bl_scenario_override(&self->scenario, scenario, error) &&
              read_evidence(self, log, error) &&
              fit(self, question->runs ? (size_t)question->runs : usual_runs(self->record.count),
                  progress, error) &&
              describe(self, result, error) &&
              (!question->folder ||
               save(self, question->folder, bl_json_at(result, "calibration"), error));
    destroy(self);
    if (!ok)
        cJSON_Delete(result);
    return ok ? result : NULL;
}
