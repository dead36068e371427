#include "app/questions/calibrate/evidence.h"

#include <glib.h>

#include "app/questions/calibrate/holds.h"
#include "app/questions/calibrate/hosts.h"
#include "app/questions/calibrate/order.h"
#include "app/questions/calibrate/outages.h"
#include "app/questions/calibrate/sizes.h"

/* Of all work, what must have been done after jobs' limits for that to matter. */
static const double OVERRUN_LEAST = 0.002;

static bool add_overrun_rule(bl_rulebook *rules, const bl_site_record *record, bl_error *error)
{
    double work = 0, late = 0, jobs = 0;
    for (const bl_past_job *past = record->jobs; past < record->jobs + record->count; past++) {
        const bl_job *job = past->job;
        if (!bl_past_job_is_seen(past))
            continue;
        work += (double)job->runtime * job->cores;
        late += (double)BL_MAX(job->runtime - job->limit, 0) * job->cores;
        jobs += job->runtime > job->limit;
    }
    return late < OVERRUN_LEAST * work || record->experiment->jobs.grace != 0 ||
           bl_rulebook_add_fact(
               rules, BL_RULE_OVERRUN, "overrun", bl_strdup("allow", error),
               bl_format(error, "%s ran past the time asked for, which made %s of all work.",
                         bl_human_tally(jobs, "job").text, bl_human_percent(late / work).text),
               NULL, error);
}

static bool add_nodes_rule(bl_rulebook *rules, const bl_site_record *record, bl_error *error)
{
    const bl_experiment *experiment = record->experiment;
    if (!bl_machine_is_pool(&experiment->site.machine))
        return true;
    bl_notes sentences = {0};
    char *machine = NULL;
    bool ok = bl_machine_from_hosts(experiment->as_read, &machine, &sentences, error);
    if (ok && machine) {
        rules->has_nodes = true;
        GString *evidence = g_string_new("");
        for (size_t i = 0; i < sentences.count; i++)
            g_string_append_printf(evidence, "%s%s", i ? " " : "", sentences.items[i]);
        ok = bl_rulebook_add_fact(rules, BL_RULE_NODES, "machine", bl_strdup(BL_NODES_FILE, error),
                                  g_string_free(evidence, FALSE), machine, error);
    }
    bl_notes_free(&sentences);
    return ok;
}

static bool survey_anew(bl_survey *survey, const bl_evidence *self, const bl_site_record *record,
                        bl_error *error)
{
    bl_survey_free(survey);
    return bl_survey_init(survey, record, &self->found, error);
}

/* Some of the room that made a lull look like an outage may not have been there. */
static bool find_outages_anew(bl_evidence *self, const bl_site_record *record, bl_survey *survey,
                              bl_error *error)
{
    self->found.outages.count = 0;
    return survey_anew(survey, self, record, error) &&
           bl_find_outages(&self->found.outages, record, survey, error);
}

/* A survey counts processors, so a job that waits for a node, memory or its partition seems to be
 * held. A replay of what is known shows how much of that to expect. */
static double *measure_illusions(const bl_evidence *self, const bl_site_record *record,
                                 bl_error *error)
{
    bl_site_record replayed = {0};
    bl_survey survey = {0};
    bl_knowledge known = {.caps = self->found.caps};
    known.caps.count = known.caps.known;
    bool ok = bl_record_init_replayed(&replayed, record, record->experiment, error) &&
              bl_survey_init(&survey, &replayed, &known, error);
    double *illusions = ok ? bl_measure_holds(&replayed, &survey, error) : NULL;
    bl_survey_free(&survey);
    bl_record_free(&replayed);
    return illusions;
}

static bool add_hold_rules(bl_evidence *self, const bl_site_record *record, const bl_survey *survey,
                           bool knows_policy, bl_error *error)
{
    bool is_plain = !knows_policy && bl_machine_is_pool(&record->experiment->site.machine);
    double *holds = bl_measure_holds(record, survey, error),
           *illusions = holds && !is_plain ? measure_illusions(self, record, error) : NULL;
    bool ok = holds && (is_plain || illusions) &&
              bl_add_hold_rules(&self->rules, record, holds, illusions, error);
    free(holds);
    free(illusions);
    return ok;
}

/* Each kind of fact is sought in the waiting that those before it leave unexplained. */
static bool read_facts(bl_evidence *self, const bl_site_record *record, bool knows_policy,
                       bl_error *error)
{
    bl_knowledge *found = &self->found;
    bl_rulebook *rules = &self->rules;
    bl_survey survey = {0};
    bool ok = bl_find_caps(&found->caps, record, error) &&
              survey_anew(&survey, self, record, error) &&
              bl_find_outages(&found->outages, record, &survey, error) &&
              survey_anew(&survey, self, record, error) &&
              bl_find_sizes(&found->sizes, record, &survey, error) &&
              (found->sizes.count == 0 || find_outages_anew(self, record, &survey, error)) &&
              survey_anew(&survey, self, record, error) &&
              bl_add_size_rule(rules, &found->sizes, record, error) &&
              bl_add_outage_rule(rules, &found->outages, record, error) &&
              add_overrun_rule(rules, record, error) &&
              bl_add_cap_rules(rules, &found->caps, record, error) &&
              bl_add_launch_rule(rules, record, error) &&
              add_hold_rules(self, record, &survey, knows_policy, error);
    bl_survey_free(&survey);
    return ok;
}

bool bl_evidence_init(bl_evidence *self, const bl_site_record *record, bool knows_size,
                      bool knows_policy, bl_error *error)
{
    *self =
        (bl_evidence){.rules.has_nodes = !bl_machine_is_pool(&record->experiment->site.machine)};
    return (knows_size || add_nodes_rule(&self->rules, record, error)) &&
           read_facts(self, record, knows_policy, error) &&
           (bl_scenario_count(record->experiment->scenario, "usable") > 0 ||
            bl_add_usable_rule(&self->rules, error)) &&
           (knows_policy || bl_add_order_rules(&self->rules, record, error));
}

void bl_evidence_free(bl_evidence *self)
{
    bl_rulebook_free(&self->rules);
    free(self->found.outages.items);
    free(self->found.sizes.items);
}
