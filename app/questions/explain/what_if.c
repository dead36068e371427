#include "app/questions/explain/what_if.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "app/prepare/input.h"
#include "base/units.h"
#include "models/charging/charging.h"
#include "policies/policies.h"

static double seconds_or_nan(bl_time time)
{
    return time ? bl_seconds(time) : (double)NAN;
}

static void add_change(const bl_amendment *amendment, cJSON *object)
{
    bl_json_add_text(object, "queue", amendment->queue);
    bl_json_add_text(object, "qos", amendment->qos);
    bl_json_add_number(object, "limit", seconds_or_nan(amendment->limit));
    bl_json_add_number(object, "cores", amendment->cores ? (double)amendment->cores : (double)NAN);
    bl_json_add_number(object, "runtime", seconds_or_nan(amendment->runtime));
}

static bool warn_of_blindness(bl_what_if_notes *self, const bl_what_if *what_if, bl_error *error)
{
    const bl_experiment *experiment = what_if->original;
    const bl_amendment *amendment = what_if->amendment;
    const bl_spec *policy = &what_if->run->policy;
    bool ignores_queue = amendment->queue && !bl_policy_may_heed_priority(policy),
         ignores_qos = amendment->qos && experiment->accounts.qos.count == 0;
    self->is_moot = ignores_queue || ignores_qos;
    self->can_judge = !self->is_moot && (!amendment->cores || amendment->runtime);
    return (!ignores_queue ||
            bl_note(&self->verdict, error,
                    "The policy %s ignores the priority of queues, so this cannot show what a "
                    "queue's priority buys. Give one that heeds it, such as --policy prio.",
                    bl_spec_name(policy))) &&
           (!ignores_qos ||
            bl_note(&self->verdict, error,
                    "No QOS has a priority here, so this cannot show what one buys. That takes %s.",
                    experiment->needs_accounts ? "--qos, from sacctmgr show qos -P"
                                               : "--policy slurm and the site's --qos"));
}

static bool assume_of_request(bl_notes *notes, const bl_amendment *amendment, bl_error *error)
{
    return (!amendment->cores || amendment->runtime ||
            bl_note(notes, error,
                    "The run time is assumed to be the same on any number of cores. That is seldom "
                    "so, and the change's worth is not judged; with --job, --if runtime= gives "
                    "another.")) &&
           (!amendment->cores ||
            bl_note(notes, error,
                    "A resized job takes any number of nodes. It keeps its GPUs, and its memory "
                    "unless it asked Slurm for that by the core.")) &&
           (!amendment->limit || amendment->runtime ||
            bl_note(notes, error,
                    "A job needs as long as it ran in the log, even one that was stopped at its "
                    "limit there."));
}

static bool assume_of_site(bl_notes *notes, const bl_what_if *what_if, bl_error *error)
{
    const bl_experiment *experiment = what_if->original;
    const bl_amendment *amendment = what_if->amendment;
    bool are_queues_assumed = amendment->queue && experiment->site.machine.queues.count == 0;
    bool are_rates_assumed = are_queues_assumed && experiment->billing.model == &bl_charging_su,
         are_priorities_assumed = are_queues_assumed && !experiment->options.queue_priorities;
    return !(are_rates_assumed || are_priorities_assumed) ||
           bl_note(notes, error,
                   "No machine file describes the queues, so their %s are assumed from their "
                   "names, and they have no limits.",
                   !are_rates_assumed        ? "priorities"
                   : !are_priorities_assumed ? "rates"
                                             : "priorities and rates");
}

/* Charges are as `run` gives them, which is before Slurm weighs them by the QOS. */
static bool assume_of_qos(bl_what_if_notes *self, const bl_what_if *what_if, bl_error *error)
{
    const bl_accounts *accounts = &what_if->original->accounts;
    const char *name = what_if->amendment->qos;
    if (!name)
        return true;
    double factor = bl_qos_at(accounts, bl_qos_find(&accounts->qos, name))->usage_factor;
    bl_examples others = {0};
    for (const bl_qos *qos = accounts->qos.items;
         qos && qos < accounts->qos.items + accounts->qos.count; qos++)
        if (qos->usage_factor != factor)
            bl_examples_add(&others, bl_labelf("%g for %.30s", qos->usage_factor, qos->name).text);
    self->can_judge &= others.count == 0;
    return others.count == 0 ||
           bl_note(&self->assumptions, error,
                   "Charges are before the QOS's UsageFactor, which is %g for %s (%s), so the "
                   "change's worth is not judged.",
                   factor, name, others.text);
}

static bool assume_of_value(bl_notes *notes, const bl_experiment *experiment, bl_error *error)
{
    if (strcmp(experiment->valuation.spec.component->name, "file") == 0)
        return bl_note(notes, error,
                       "Values are by the curves of --utility, the same in both replays.");
    return bl_note(notes, error,
                   "Values are synthetic: a job's curve is drawn at random, the same in both "
                   "replays, and is not what its user thought. Give real ones with --utility.");
}

bool bl_findings_open(bl_what_if_notes *findings, const bl_what_if *what_if, cJSON *result,
                      bl_error *error)
{
    *findings = (bl_what_if_notes){0};
    add_change(what_if->amendment, bl_json_add_object(result, "change"));
    return warn_of_blindness(findings, what_if, error) &&
           assume_of_request(&findings->assumptions, what_if->amendment, error) &&
           assume_of_site(&findings->assumptions, what_if, error) &&
           assume_of_qos(findings, what_if, error) &&
           assume_of_value(&findings->assumptions, what_if->original, error);
}

void bl_findings_close(bl_what_if_notes *findings, cJSON *result)
{
    bl_result_add_sentences(result, "verdict", &findings->verdict);
    bl_result_add_sentences(result, "assumptions", &findings->assumptions);
    bl_notes_free(&findings->verdict);
    bl_notes_free(&findings->assumptions);
}

double bl_charge_per_hour_saved(bl_difference difference)
{
    return difference.wait * difference.charge < 0
               ? -difference.charge / (difference.wait / bl_seconds(BL_HOUR))
               : (double)NAN;
}

/* Value and charge are in different units, so a trade of one for the other gets only its rate. */
static void judge_worth(bl_difference by, const char *unit, char *text, size_t size)
{
    if (isnan(by.value) || isnan(by.charge) || (by.value == 0 && by.charge == 0))
        return;
    if (by.value * by.charge > 0)
        snprintf(text, size, " %s was worth it only if a unit of value is worth over %s %s.",
                 by.charge > 0 ? "The change" : "Paying as submitted",
                 bl_human_amount(by.charge / by.value).text, unit);
    else if (by.value > 0 || by.charge < 0)
        snprintf(text, size, " By value and charge, the change is the better choice.");
    else
        snprintf(text, size, " By value and charge, the change is not worth it.");
}

bl_judgement bl_judge(bl_difference difference, const char *unit)
{
    bl_judgement said = {""};
    double price = bl_charge_per_hour_saved(difference);
    if (!isnan(price))
        snprintf(said.text, sizeof said.text, " So %s %s %.60s for each hour of waiting saved.",
                 difference.wait < 0 ? "the change costs" : "the request as submitted paid",
                 bl_human_amount(price).text, unit);
    size_t used = strlen(said.text);
    judge_worth(difference, unit, said.text + used, sizeof said.text - used);
    return said;
}
