#include "app/questions/explain/explanation.h"

#include <stdio.h>
#include <string.h>

#include "app/prepare/input.h"
#include "app/prepare/recorded.h"
#include "app/questions/explain/hindsight.h"
#include "app/questions/explain/if_each_queue.h"
#include "app/questions/explain/if_one_job.h"
#include "app/questions/explain/receipt.h"
#include "app/questions/fidelity.h"
#include "app/questions/overload.h"
#include "base/units.h"

enum {
    STRETCHES_LISTED = 30
};

/* A lack of a resource is named after the resource. */
static const struct {
    const char *key, *meaning;
} causes[BL_CAUSES] = {
    [BL_CAUSE_INELIGIBLE] = {"not_eligible", "not yet eligible"},
    [BL_CAUSE_DEPENDENCY] = {"dependency", "a dependency"},
    [BL_CAUSE_GRANT] = {"grant", "its project's grant"},
    [BL_CAUSE_BEFORE_WINDOW] = {"before_window", "before the window"},
    [BL_CAUSE_EMBARGO] = {"hold", "a hold"},
    [BL_CAUSE_POWER] = {"power", "the power cap"},
    [BL_CAUSE_CLEARING] = {"unusable", "capacity that is not usable"},
    [BL_CAUSE_OUTAGE] = {"outage", "an outage or reserved nodes"},
    [BL_CAUSE_RESERVATION] = {"reservation", "another job's reservation"},
    [BL_CAUSE_LIMIT] = {"limit", "a limit"},
    [BL_CAUSE_SHIFT] = {"shift", "cheaper or cleaner hours ahead"},
    [BL_CAUSE_PRIORITY] = {"priority", "jobs ahead of it"},
    [BL_CAUSE_CYCLE] = {"cycle", "the scheduler's next cycle"},
    [BL_CAUSE_BOOT] = {"boot", "its nodes had to boot"},
    [BL_CAUSE_RUNNING] = {"interrupted", "a run that was interrupted"},
};

/* How many of the jobs have the id, and the last of those. */
static size_t count_matches(const bl_workload *log, const bl_job *jobs, size_t count,
                            const char *id, uint32_t *last)
{
    size_t matches = 0;
    for (size_t i = 0; i < count; i++)
        if (strcmp(bl_names_text(&log->names.ids, jobs[i].id), id) == 0) {
            matches++;
            *last = (uint32_t)i;
        }
    return matches;
}

static bool find_job(bl_experiment *experiment, const char *id, uint32_t *job, bl_error *error)
{
    const bl_workload *log = experiment->log;
    size_t matches = count_matches(log, experiment->jobs.items, experiment->jobs.count, id, job);
    if (matches == 0 && count_matches(log, log->jobs.items, log->jobs.count, id, job) > 0)
        return bl_fail(error, "job %.60s is outside the window; change --from, --until or --first",
                       id);
    if (matches == 0)
        return bl_fail(error,
                       "there is no job %.60s to replay; if the log has it, cleaning dropped it, "
                       "and `batchlab inspect` says why",
                       id);
    if (experiment->jobs.items[*job].flags & BL_JOB_UNDER_WAY)
        return bl_fail(error, "job %.60s started before the window; give an earlier --from", id);
    return matches == 1 || bl_note(&experiment->notes, error,
                                   "%zu jobs have the id %.60s; this is the last.", matches, id);
}

static cJSON *add_row(cJSON *list, const bl_machine *machine, const bl_stretch *stretch,
                      bl_time length)
{
    cJSON *row = bl_json_add_object(list, NULL);
    if (stretch->cause == BL_CAUSE_RESOURCE) {
        bl_resource lacking = bl_machine_resource(machine, stretch->lacking);
        char meaning[200];
        snprintf(meaning, sizeof meaning, "too %s free %s", lacking.type->unit ? "little" : "few",
                 bl_machine_resource_noun(machine, stretch->lacking).text);
        bl_json_add_text(row, "cause", lacking.name);
        bl_json_add_text(row, "meaning", meaning);
    } else {
        bl_json_add_text(row, "cause", causes[stretch->cause].key);
        bl_json_add_text(row, "meaning", causes[stretch->cause].meaning);
    }
    bl_json_add_number(row, "duration", bl_seconds(length));
    return row;
}

static void add_total(const bl_story *story, const bl_stretch *like, cJSON *list)
{
    bl_time total = 0, whole = 0;
    for (size_t i = 0; i + 1 < story->stretches.count; i++) {
        const bl_stretch *each = &story->stretches.items[i];
        whole += bl_story_length(story, i);
        if (each->cause == like->cause && each->lacking == like->lacking)
            total += bl_story_length(story, i);
    }
    if (total > 0)
        bl_json_add_number(add_row(list, story->subject->setup.machine, like, total), "share",
                           (double)total / (double)whole);
}

static void add_totals(const bl_story *story, const bl_machine *machine, cJSON *list)
{
    for (bl_cause cause = 0; cause < BL_CAUSES; cause++) {
        uint32_t kinds = cause == BL_CAUSE_RESOURCE ? bl_machine_resource_count(machine) : 1;
        for (uint32_t lacking = 0; lacking < kinds; lacking++)
            add_total(story, &(bl_stretch){.cause = cause, .lacking = lacking}, list);
    }
}

/* Finds the longest stretches, in their order, and returns how many. Ties go to the earlier. */
static size_t find_longest(const bl_story *story, size_t longest[STRETCHES_LISTED + 1])
{
    size_t count = 0;
    for (size_t i = 0; i + 1 < story->stretches.count; i++) {
        longest[count++] = i;
        if (count <= STRETCHES_LISTED)
            continue;
        size_t shortest = 0;
        for (size_t n = 1; n < count; n++)
            if (bl_story_length(story, longest[n]) <= bl_story_length(story, longest[shortest]))
                shortest = n;
        memmove(&longest[shortest], &longest[shortest + 1], (--count - shortest) * sizeof *longest);
    }
    return count;
}

static void add_stretches(const bl_story *story, const bl_setup *setup, cJSON *list)
{
    size_t longest[STRETCHES_LISTED + 1],
        count = story->stretches.items ? find_longest(story, longest) : 0;
    for (size_t n = 0; n < count; n++) {
        size_t i = longest[n];
        bl_stretch stretch = bl_story_stretch(story, i);
        cJSON *row = add_row(list, setup->machine, &stretch, bl_story_length(story, i));
        bl_json_add_number(row, "start", bl_seconds(stretch.start));
        bl_json_add_number(row, "since_submit",
                           bl_seconds(stretch.start - story->stretches.items[0].start));
        bl_json_add_text(row, "limit", stretch.limit);
        cJSON *jobs = bl_json_add_array(row, "jobs");
        for (size_t c = 0; c < stretch.culprit_count; c++)
            bl_json_add_text(
                jobs, NULL, bl_names_text(&setup->names->ids, setup->jobs[stretch.culprits[c]].id));
    }
}

static bool add_story(const bl_watch *watch, const bl_schedule *schedule, cJSON *result,
                      bl_error *error)
{
    if (watch->failed)
        return bl_fail(error, "%s", watch->error.message);
    bl_story story = {0};
    bool ok = schedule->outcomes[watch->subject.job].fate == BL_REJECTED ||
              bl_story_init(&story, watch, schedule, error);
    if (ok) {
        add_totals(&story, watch->subject.setup.machine, bl_json_add_array(result, "totals"));
        bl_json_add_number(result, "stretch_count", (double)BL_MAX(story.stretches.count, 1) - 1);
        add_stretches(&story, &watch->subject.setup, bl_json_add_array(result, "stretches"));
    }
    bl_story_free(&story);
    return ok;
}

/* What holds for the replay as a whole. */
static bool add_setting(const bl_experiment *experiment, const bl_run *run, bool is_what_if,
                        cJSON *result, bl_error *error)
{
    static const bl_bias of_causes = {"something held jobs at the site that this account lacks",
                                      "this account may name causes that the site did not have"},
                         of_changes = {"the change may have mattered more at the site",
                                       "the change may have mattered less at the site"};
    bl_json_add_text(result, "charge_unit", experiment->billing.unit);
    bl_experiment_to_json(experiment, result);
    bl_result_add_notes(result, &experiment->notes);
    bl_fidelity fidelity = bl_fidelity_of(experiment, run);
    return bl_add_overloads(experiment, run, result, error) &&
           (fidelity.recorded == 0 ||
            bl_add_fidelity(result, &fidelity, is_what_if ? of_changes : of_causes, error));
}

static bool follow_job(const bl_experiment *experiment, const bl_explain_question *question,
                       const bl_progress *progress, uint32_t job, cJSON *result, bl_error *error)
{
    const bl_amendment *amendment = question->amendment;
    const char *policy = experiment->options.policy;
    bl_run run = {0};
    bl_watch watch;
    bl_observer observer;
    bl_followed subject = {bl_experiment_setup(experiment, &run.policy), job};
    bool ok = bl_watch_init(&watch, &subject, &observer, error) &&
              bl_run_simulate(&run, experiment, policy, &observer, progress, error);
    if (ok) {
        bl_json_add_text(result, "policy", bl_spec_name(&run.policy));
        bl_add_job(result, "job", experiment, job, &run.schedule);
        ok = add_story(&watch, &run.schedule, result, error) &&
             add_setting(experiment, &run, amendment != NULL, result, error) &&
             (!amendment || bl_add_if_one_job(&(bl_what_if){experiment, &run, amendment}, job,
                                              progress, result, error));
    }
    bl_watch_free(&watch);
    bl_run_free(&run);
    return ok;
}

static bool sample_queues(const bl_experiment *experiment, const bl_explain_question *question,
                          const bl_progress *progress, cJSON *result, bl_error *error)
{
    bl_run run;
    bool ok = bl_run_simulate(&run, experiment, experiment->options.policy, NULL, NULL, error);
    if (ok)
        bl_json_add_text(result, "policy", bl_spec_name(&run.policy));
    ok = ok && add_setting(experiment, &run, true, result, error) &&
         bl_add_if_each_queue(&(bl_what_if){experiment, &run, question->amendment},
                              question->sample, progress, result, error);
    bl_run_free(&run);
    return ok;
}

cJSON *bl_explain(const bl_scenario *scenario, const bl_workload *log,
                  const bl_explain_question *question, const bl_progress *progress, bl_error *error)
{
    if (bl_is_recorded(bl_scenario_options(scenario).policy)) {
        bl_error_set(error, "a log does not say why its jobs waited; give a simulated --policy");
        return NULL;
    }
    if (bl_scenario_options(scenario).feedback) {
        bl_error_set(error, "explain follows a job from its submission in the log, which "
                            "--feedback moves; leave --feedback out");
        return NULL;
    }
    bl_experiment experiment;
    uint32_t job = 0;
    cJSON *result = bl_result_create(scenario, BL_OPTIONS_OF_RESULTS, log);
    bool ok = bl_experiment_init(&experiment, scenario, log, error) &&
              (question->job ? find_job(&experiment, question->job, &job, error) &&
                                   follow_job(&experiment, question, progress, job, result, error)
                             : sample_queues(&experiment, question, progress, result, error));
    bl_experiment_free(&experiment);
    if (ok && bl_json_check(result, error))
        return result;
    cJSON_Delete(result);
    return NULL;
}
