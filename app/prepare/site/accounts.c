#include "app/prepare/site/accounts.h"

#include "app/prepare/billing.h"
#include "app/prepare/site/site_files.h"
#include "app/scenario/recorded_policy.h"
#include "policies/policies.h"

bool bl_accounts_are_needed(const bl_scenario *scenario, bool *needed, bl_error *error)
{
    bool ok = true;
    const char *text;
    *needed = false;
    for (size_t i = 0; ok && !*needed && (text = bl_scenario_value(scenario, "policy", i)); i++) {
        if (bl_is_recorded(text))
            continue;
        bl_spec policy;
        uint32_t traits = 0;
        ok = bl_spec_parse(&policy, &bl_policy_catalog, text, error) &&
             bl_policy_traits(&policy, &traits, error);
        *needed = traits & BL_USES_ACCOUNTS;
        bl_spec_free(&policy);
    }
    return ok;
}

/* The charging model that weighs use for fair-share. On a machine that is no site scheduler's, it
 * is that of the first in the catalog. */
static const char *fair_share_charging(const bl_site *site)
{
    return (site->scheduler ? site->scheduler : bl_site_schedulers[0])->charging;
}

/* Jobs that have something in common, and the QOS of the first. */
typedef struct oddity {
    size_t jobs;
    bl_name qos;
} oddity;

typedef struct clerk {
    bl_accounts *accounts;
    bl_registry *registry;
    bl_billing billing;
    oddity undefined, disallowed;
} clerk;

static void count_oddity(oddity *odd, const bl_job *job, bool applies)
{
    if (applies && odd->jobs++ == 0)
        odd->qos = job->qos;
}

static double usage_factor(const clerk *self, uint32_t qos)
{
    return qos == BL_NO_QOS ? 1 : self->registry->database.qos.items[qos].usage_factor;
}

static bool enter_jobs(clerk *self, const bl_job *jobs, size_t count, bl_error *error)
{
    bl_accounts *accounts = self->accounts;
    if (!(accounts->association_of = bl_alloc(count, sizeof(uint32_t), error)) ||
        !(accounts->billing = bl_alloc(count, sizeof(float), error)) ||
        (self->registry->database.qos.count > 0 &&
         !(accounts->qos_of = bl_alloc(count, sizeof(uint32_t), error))))
        return false;
    for (size_t i = 0; i < count; i++) {
        bl_membership found;
        if (!bl_registry_look_up(self->registry, &jobs[i], &found, error))
            return false;
        accounts->association_of[i] = found.association;
        accounts->billing[i] = (float)bl_billing_rate(&self->billing, &jobs[i]);
        if (accounts->qos_of)
            accounts->qos_of[i] = found.qos;
        count_oddity(&self->undefined, &jobs[i], jobs[i].qos && found.qos == BL_NO_QOS);
        count_oddity(&self->disallowed, &jobs[i], found.qos != BL_NO_QOS && !found.may_use_it);
    }
    return true;
}

static bool enter_history(clerk *self, const bl_jobs *jobs, bl_time until, bl_error *error)
{
    bool has_quotas = self->registry->database.quotas.all.count > 0;
    for (size_t i = 0; until != 0 && i < jobs->count; i++) {
        const bl_job *job = &jobs->items[i];
        bl_time start = job->eligible + job->wait;
        bl_membership found;
        if (!bl_job_has_start(job) || start >= until)
            continue;
        if (!bl_registry_look_up(self->registry, job, &found, error))
            return false;
        bl_earlier_job past = {.held = {job->cores, job->gpus, job->memory},
                               .nodes = BL_MAX(job->nodes, 1),
                               .user = job->user,
                               .queue = job->queue,
                               .wishes = job->wishes,
                               .qos = found.qos,
                               .billing = bl_billing_rate(&self->billing, job)};
        bl_past_use use = {found.association, past.billing * usage_factor(self, found.qos), start,
                           BL_MIN(start + job->runtime, until)};
        if (!bl_vec_push(&self->accounts->history, use, error) ||
            (has_quotas && !bl_vec_push(&self->accounts->past_jobs, past, error)))
            return false;
    }
    return true;
}

static bool enter_queues(const clerk *self, const bl_site *site, bl_notes *notes, bl_error *error)
{
    const bl_qos_list *defined = &self->registry->database.qos;
    size_t count = bl_names_count(&self->registry->names->queues);
    uint32_t *qos_of_queue = defined->count ? bl_alloc(count, sizeof(uint32_t), error) : NULL;
    self->accounts->qos_of_queue = qos_of_queue;
    bool ok = qos_of_queue || defined->count == 0;
    for (size_t i = 0; ok && i < count; i++) {
        const bl_queue *queue = &site->queues[i];
        uint32_t qos = queue->qos ? bl_qos_find(defined, queue->qos) : BL_NO_QOS;
        if (qos_of_queue)
            qos_of_queue[i] = qos;
        ok = !queue->qos || qos != BL_NO_QOS ||
             bl_note(notes, error,
                     "The partition %.60s has the QOS %.60s, whose limits are left out: no --qos "
                     "file defines it.",
                     queue->name, queue->qos);
    }
    return ok;
}

/* The limits that batchlab/site.h can express, for plug-ins. `jobs_each` is the inherited MaxJobs,
 * which the association's own replaces. */
static bl_caps public_caps(const bl_quotas *quotas, const bl_share_entry *entry, int64_t *jobs_each)
{
    bl_caps caps = {0};
    for (size_t i = 0; i < entry->terms.quotas.count; i++) {
        const bl_quota *quota = &quotas->all.items[entry->terms.quotas.first + i];
        int64_t value = (int64_t)BL_MIN(quota->value, UINT32_MAX);
        bool is_total = quota->scope == BL_FOR_GROUP && quota->measure == BL_TRES_HELD;
        if (quota->measure == BL_JOBS_RUNNING)
            *(quota->scope == BL_FOR_GROUP ? &caps.jobs : jobs_each) = value;
        else if (is_total && quota->tres.kind == BL_TRES_CPU)
            caps.cores = value;
        else if (is_total && quota->tres.kind == BL_TRES_GPU)
            caps.gpus = value;
    }
    if (entry->is_user && *jobs_each && (!caps.jobs || *jobs_each < caps.jobs))
        caps.jobs = *jobs_each;
    return caps;
}

static bool enter_associations(const clerk *self, bl_error *error)
{
    const bl_database *database = &self->registry->database;
    bl_accounts *accounts = self->accounts;
    int64_t *jobs_each = bl_alloc(database->tree.entries.count, sizeof *jobs_each, error);
    bool ok = jobs_each != NULL;
    for (size_t i = 0; ok && i < database->tree.entries.count; i++) {
        const bl_share_entry *entry = &database->tree.entries.items[i];
        jobs_each[i] = jobs_each[entry->parent];
        bl_association association = {entry->parent, entry->is_user, entry->terms.shares,
                                      public_caps(&database->quotas, entry, &jobs_each[i])};
        bl_association_terms terms = {i > 0 ? accounts->terms.items[entry->parent].priority : 0,
                                      entry->terms.quotas};
        if (entry->terms.priority >= 0)
            terms.priority = (uint32_t)entry->terms.priority;
        ok = bl_vec_push(&accounts->associations, association, error) &&
             bl_vec_push(&accounts->terms, terms, error);
    }
    free(jobs_each);
    return ok;
}

static bool note_strangers(const clerk *self, bl_notes *notes, bl_error *error)
{
    const bl_registry *registry = self->registry;
    size_t added = registry->listed ? registry->database.tree.entries.count - registry->listed : 0;
    const char *undefined = bl_names_text(&registry->names->qos, self->undefined.qos);
    bl_label lacking = bl_human_tally((double)self->undefined.jobs, "job");
    if (added > 0 &&
        !bl_note(notes, error,
                 "The shares file lacks %s of the log (such as %s); each gets one share.",
                 bl_human_tally((double)added, "association").text, registry->first_added.text))
        return false;
    if (registry->database.qos.count == 0)
        return self->undefined.jobs == 0 ||
               bl_note(notes, error,
                       "The log names a QOS for %s (such as %.60s), but without --qos none has a "
                       "priority or limits; export them with sacctmgr show qos -P.",
                       lacking.text, undefined);
    return (self->undefined.jobs == 0 ||
            bl_note(notes, error,
                    "The QOS of %s (such as %.60s) is not defined, so gives no priority or limits.",
                    lacking.text, undefined)) &&
           (self->disallowed.jobs == 0 ||
            bl_note(notes, error,
                    "The shares file does not allow the QOS of %s (such as %.60s), but the replay "
                    "does.",
                    bl_human_tally((double)self->disallowed.jobs, "job").text,
                    bl_names_text(&registry->names->qos, self->disallowed.qos)));
}

static bool note_quotas(const bl_accounts *accounts, bl_notes *notes, bl_error *error)
{
    const bl_quotas *quotas = &accounts->quotas;
    if (quotas->all.count > 0 && !accounts->enforces_quotas)
        return bl_note(notes, error,
                       "The site's AccountingStorageEnforce lacks `limits`, so limits such as %s "
                       "bind only under slurm:AccountingStorageEnforce=limits.",
                       bl_names_text(&quotas->names, quotas->all.items[0].name));
    for (size_t i = 0; i < quotas->all.count; i++) {
        const bl_quota *quota = &quotas->all.items[i];
        if (quota->measure == BL_MINUTES_USED || quota->measure == BL_TRES_MINUTES_USED)
            return bl_note(notes, error,
                           "Allowances such as %s are whole at the start of the %s; the site may "
                           "have had less left.",
                           bl_names_text(&quotas->names, quota->name),
                           accounts->history.count > 0 ? "log" : "replay");
    }
    return true;
}

bool bl_accounts_init(bl_accounts *accounts, bl_registry *registry, const bl_site *site,
                      const bl_job_set *jobs, bl_notes *notes, bl_error *error)
{
    const bl_workload *log = jobs->log;
    *accounts = (bl_accounts){.enforces_quotas = !site->scheduler ||
                                                 site->scheduler->enforces_limits(site->loaded),
                              .epoch = log->epoch * BL_SECOND,
                              .utc_offset = log->utc_offset * BL_SECOND};
    clerk self = {.accounts = accounts, .registry = registry};
    bool ok = bl_billing_open(&self.billing, fair_share_charging(site), log, site, notes, error) &&
              enter_jobs(&self, jobs->items, jobs->count, error) &&
              enter_history(&self, &log->jobs, jobs->begin, error) &&
              enter_associations(&self, error) && note_strangers(&self, notes, error) &&
              enter_queues(&self, site, notes, error);
    bl_billing_free(&self.billing);
    accounts->qos = registry->database.qos;
    accounts->quotas = registry->database.quotas;
    registry->database.qos = (bl_qos_list){0};
    registry->database.quotas = (bl_quotas){0};
    return ok && bl_qos_rank_all(&accounts->qos, error) && note_quotas(accounts, notes, error);
}
