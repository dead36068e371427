#include "app/questions/explain/if_one_job.h"

#include <math.h>
#include <string.h>

#include "app/prepare/input.h"
#include "app/questions/explain/receipt.h"
#include "base/units.h"

/* The job in one of the two replays. */
typedef struct side {
    const bl_experiment *experiment;
    const bl_schedule *schedule;
    bl_range pieces;
    bl_receipt receipt;
} side;

static side side_of(const bl_experiment *experiment, const bl_run *run, const bl_job *job)
{
    bl_range pieces = bl_pieces_of(experiment, job);
    return (side){experiment, &run->schedule, pieces,
                  bl_receipt_of(experiment, &run->schedule, pieces)};
}

static const bl_job *job_of(const side *self)
{
    return &self->experiment->jobs.items[self->pieces.first];
}

/* The other jobs are in the same order in both, though this one may be in more pieces or fewer. */
static size_t count_moved(const side *was, const side *now)
{
    size_t moved = 0;
    for (size_t n = 0; n < was->schedule->count - was->pieces.count; n++) {
        bool is_later = n >= was->pieces.first;
        const bl_outcome *a = &was->schedule->outcomes[n + (is_later ? was->pieces.count : 0)],
                         *b = &now->schedule->outcomes[n + (is_later ? now->pieces.count : 0)];
        moved +=
            bl_outcome_ran(a) != bl_outcome_ran(b) || (bl_outcome_ran(a) && a->start != b->start);
    }
    return moved;
}

static bool say_why_not(const side *self, const char *when, bl_notes *verdict, bl_error *error)
{
    for (size_t i = self->pieces.first; i < self->pieces.first + self->pieces.count; i++) {
        bl_fate fate = self->schedule->outcomes[i].fate;
        if (fate == BL_REJECTED)
            return bl_note(verdict, error, "%s it is rejected for %s.", when,
                           bl_schedule_rejection(self->schedule, i));
        if (fate == BL_CANCELLED)
            return bl_note(verdict, error, "%s it is cancelled.", when);
    }
    return !self->receipt.was_killed ||
           bl_note(verdict, error, "%s it is killed before its work is done.", when);
}

static bool say_figure(bl_notes *verdict, const char *verb, bl_label (*show)(double), double was,
                       double now, const char *unit, bl_error *error)
{
    const char *blank = *unit ? " " : "";
    if (isnan(was) || isnan(now))
        return true;
    if (was == now)
        return bl_note(verdict, error, "It %s the same either way: %s%s%s.", verb, show(was).text,
                       blank, unit);
    return bl_note(verdict, error, "With the change it %s %s%s%s %s: %s instead of %s.", verb,
                   show(fabs(now - was)).text, blank, unit, now > was ? "more" : "less",
                   show(now).text, show(was).text);
}

static bool have_same_priority(const side *was, const side *now)
{
    const bl_queue *a = &was->experiment->site.queues[job_of(was)->queue],
                   *b = &now->experiment->site.queues[job_of(now)->queue];
    return job_of(was)->queue != job_of(now)->queue && a->priority == b->priority &&
           a->job_factor == b->job_factor && !a->qos && !b->qos;
}

/* Time and money are weighed only between two runs that both do the job's work. */
static bool are_comparable(const bl_receipt *a, const bl_receipt *b)
{
    return a->ran && b->ran && !a->was_killed && !b->was_killed;
}

static bool say_verdict(bl_what_if_notes *findings, const side *was, const side *now,
                        bl_difference by, bl_error *error)
{
    bl_notes *verdict = &findings->verdict;
    const bl_receipt *a = &was->receipt, *b = &now->receipt;
    const char *unit = was->experiment->billing.unit;
    bl_judgement judged = bl_judge(by, unit);
    return (findings->is_moot || !have_same_priority(was, now) ||
            bl_note(verdict, error, "The two queues have the same priority here.")) &&
           say_why_not(was, "As submitted", verdict, error) &&
           say_why_not(now, "With the change", verdict, error) &&
           say_figure(verdict, "waits", bl_human_duration, a->wait, b->wait, "", error) &&
           (!a->ran || !b->ran ||
            (say_figure(verdict, "costs", bl_human_amount, a->charge, b->charge, unit, error) &&
             say_figure(verdict, "earns", bl_human_amount, a->value, b->value, "units of value",
                        error))) &&
           (!isnan(by.charge) ||
            bl_note(verdict, error, "The charging model has no price to compare.")) &&
           (!isnan(by.value) || bl_note(verdict, error, "It has no value to compare.")) &&
           (!findings->can_judge || !are_comparable(a, b) || !*judged.text ||
            bl_note(verdict, error, "%s", judged.text + 1));
}

/* The amended experiment repeats the original's notes, and may have more to say. */
static bool add_new_notes(const bl_notes *old, const bl_notes *all, cJSON *result, bl_error *error)
{
    bl_notes fresh = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < all->count; i++) {
        size_t at = 0;
        while (at < old->count && strcmp(old->items[at], all->items[i]) != 0)
            at++;
        ok = at < old->count || bl_note(&fresh, error, "With the change: %s", all->items[i]);
    }
    bl_result_add_notes(result, &fresh);
    bl_notes_free(&fresh);
    return ok;
}

static bool compare(const bl_what_if *what_if, const side *was, const side *now, bool is_altered,
                    cJSON *result, bl_error *error)
{
    const bl_receipt *a = &was->receipt, *b = &now->receipt;
    bl_difference by = {b->wait - a->wait, b->charge - a->charge, b->value - a->value};
    size_t moved = count_moved(was, now);
    cJSON *difference = bl_json_add_object(result, "difference");
    bl_json_add_number(difference, "wait", by.wait);
    bl_json_add_number(difference, "charge", by.charge);
    bl_json_add_number(difference, "value", by.value);
    bl_json_add_number(difference, "charge_per_hour_saved",
                       are_comparable(a, b) ? bl_charge_per_hour_saved(by) : (double)NAN);
    bl_json_add_number(difference, "other_jobs_moved", (double)moved);
    bl_what_if_notes findings;
    bool ok = bl_findings_open(&findings, what_if, result, error) &&
              (is_altered ? say_verdict(&findings, was, now, by, error)
                          : bl_note(&findings.verdict, error,
                                    "The job asked for that already, so nothing changes.")) &&
              bl_note(&findings.assumptions, error,
                      "This rests on one replay, in which the change moved the start of %s. A "
                      "like job may fare otherwise; leave out --job for a sample.",
                      bl_human_tally((double)moved, "other job").text);
    bl_findings_close(&findings, result);
    return ok;
}

bool bl_add_if_one_job(const bl_what_if *what_if, size_t job, const bl_progress *progress,
                       cJSON *result, bl_error *error)
{
    const bl_experiment *original = what_if->original;
    const bl_job *subject = &original->jobs.items[job];
    bl_experiment amended;
    bl_run run = {0};
    bool ok =
        bl_experiment_init_amended(&amended, original, job, what_if->amendment, false, error) &&
        bl_run_simulate(&run, &amended, amended.options.policy, NULL, progress, error);
    if (ok) {
        side was = side_of(original, what_if->run, subject), now = side_of(&amended, &run, subject);
        bl_add_job(result, "if", &amended, now.pieces.first + now.pieces.count - 1, now.schedule);
        ok = add_new_notes(&original->notes, &amended.notes, result, error) &&
             compare(what_if, &was, &now, amended.amended.has_altered, result, error);
    }
    bl_run_free(&run);
    bl_experiment_free(&amended);
    return ok;
}
