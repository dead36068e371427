#include "app/questions/tune/tuning.h"

#include "app/measure/measure.h"
#include "app/prepare/site/site_edits.h"
#include "app/questions/compare.h"
#include "app/questions/evaluator/run_files.h"
#include "app/questions/fidelity.h"
#include "app/questions/tune/findings.h"

static const bl_bias bias = {
    "the waits here are likely too short, and the best settings may differ",
    "the waits here are likely too long, and the best settings may differ"};

static bool add_usual_axes(bl_space *space, const bl_comparison *present, bl_error *error)
{
    bl_notes axes = {0};
    bool ok = bl_list_usual_axes(&present->experiment, &present->runs[0].policy, &axes, error);
    for (size_t i = 0; ok && i < axes.count; i++)
        ok = bl_space_add(space, axes.items[i], error);
    bl_notes_free(&axes);
    return ok && (space->count > 0 ||
                  bl_fail(error, "say what to vary, as in --vary policy.max-wait=1h..7d; only the "
                                 "policy `slurm` has usual settings to search"));
}

/* The metrics are all there are, so that a message can say what there is instead of one. */
static bool settle_goal(bl_goal *goal, const bl_comparison *present, bl_error *error)
{
    const bl_names *queues = &present->experiment.log->names.queues;
    bl_target_settle(&goal->objective, queues);
    for (size_t t = 0; t < goal->target_count; t++)
        bl_target_settle(&goal->targets[t], queues);
    const bl_run *run = &present->runs[0];
    bl_subject subject = bl_subject_of(&present->experiment);
    cJSON *metrics = cJSON_CreateObject(), *classes = cJSON_CreateObject();
    subject.by = BL_BY_CLASS;
    bool ok = bl_measure(&subject, &run->schedule, bl_paths_for_goal(goal).items, classes, error);
    subject.by = BL_BY_QUEUE;
    ok = ok && bl_measure(&subject, &run->schedule, NULL, metrics, error);
    bl_json_add(metrics, BL_CLASSES, cJSON_Duplicate(bl_json_at(classes, "groups"), true));
    ok = ok && bl_goal_settle(goal, metrics, bl_run_rejected(run), error);
    cJSON_Delete(metrics);
    cJSON_Delete(classes);
    return ok;
}

bool bl_tuning_init(bl_tuning *self, bl_tuning_question *question, const bl_scenario *scenario,
                    const bl_workload *log, bl_error *error)
{
    *self = (bl_tuning){0};
    const bl_experiment *present = &self->present.experiment;
    if ((question->folder && !bl_make_run_folder(question->folder, error)) ||
        !bl_compare(&self->present, scenario, log, NULL, error) ||
        (question->space.count == 0 && !add_usual_axes(&question->space, &self->present, error)) ||
        !bl_space_settle(&question->space, present, &self->notes, error) ||
        !settle_goal(&question->goal, &self->present, error))
        return false;
    bl_subject subject = bl_subject_of(present);
    double turnaround = bl_metric_value(self->present.runs[0].metrics, BL_METRIC_TURNAROUND_MEAN);
    self->replayer =
        (bl_replayer){&question->space, &question->goal, bl_choose_blocks(&subject, turnaround),
                      .evaluator = {(size_t)present->options.threads, .folder = question->folder}};
    return bl_logs_lend(&self->replayer.evaluator.logs, scenario, log, error) &&
           bl_search_plan(&self->search, &self->replayer, (size_t)question->runs, present, error);
}

void bl_tuning_free(bl_tuning *self)
{
    bl_search_free(&self->search);
    bl_replayer_free(&self->replayer);
    bl_comparison_free(&self->present);
    bl_notes_free(&self->notes);
}

bool bl_tune_shard(bl_tuning *self, bl_shard shard, const bl_progress *progress, bl_error *error)
{
    size_t afterwards = BL_ORDERS_MAX + 3 * self->replayer.space->count;
    self->replayer.evaluator.progress = progress;
    self->replayer.evaluator.expected = shard.count > 1
                                            ? bl_search_replays(&self->search) / shard.count
                                            : bl_search_replays(&self->search) + afterwards;
    return bl_search_run(&self->search, &self->replayer, shard, error);
}

/* If no candidate could be replayed, there was no search. */
static bool note_failures(bl_tuning *self, bl_error *error)
{
    const bl_replayer *replayer = &self->replayer;
    const bl_candidates *found = &self->search.found;
    size_t failed = 0;
    for (size_t i = 0; i < found->count; i++)
        failed += found->items[i].failed;
    if (failed == 0)
        return true;
    if (failed + 1 >= found->count)
        return bl_failure_check(&replayer->first_failure, error);
    return bl_note(&self->notes, error, "%s could not be replayed. The first said: %s",
                   bl_human_tally((double)failed, "candidate").text,
                   replayer->first_failure.message ? replayer->first_failure.message : "");
}

static bool add_fidelity(const bl_comparison *present, cJSON *result, bl_error *error)
{
    const bl_experiment *experiment = &present->experiment;
    bl_fidelity fidelity = bl_fidelity_of(experiment, &present->runs[0]);
    return ((fidelity.jobs > 0 && !bl_change_to_jobs(experiment->scenario)) ||
            bl_replay_present(&fidelity, experiment->scenario, experiment->as_read, error)) &&
           bl_add_fidelity(result, &fidelity, bias, error);
}

cJSON *bl_tune(bl_tuning *self, const bl_progress *progress, bl_scenario *answer, bl_error *error)
{
    cJSON *result = self->present.result;
    bl_findings findings = {0};
    bool ok =
        bl_tune_shard(self, (bl_shard){1, 1}, progress, error) && note_failures(self, error) &&
        bl_findings_init(&findings, &self->search, &self->replayer, error) &&
        bl_findings_to_json(&findings, &self->present.experiment, &self->notes, result, error) &&
        add_fidelity(&self->present, result, error) &&
        (!findings.answer ||
         bl_space_scenario(self->replayer.space, &findings.answer->point, answer, error));
    if (ok)
        self->present.result = NULL;
    return ok ? result : NULL;
}
