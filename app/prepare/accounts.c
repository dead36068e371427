#include "app/prepare/accounts.h"

#include "app/prepare/billing.h"
#include "app/prepare/site_files.h"
#include "app/scenario/recorded_policy.h"
#include "base/units.h"
#include "policies/policies.h"
#include "workloads/machine/shares.h"

typedef struct ledger {
    bl_share_tree tree;
    const bl_job_names *names;
    bl_billing billing;
    bool from_file;
    bl_label first_added;
} ledger;

/* Finds the job's association, adding it with one share if it is new. A job that names no account
 * goes to its user's first one in the shares file. */
static bool associate(ledger *self, const bl_job *job, uint32_t *association, bl_error *error)
{
    bl_share_tree *tree = &self->tree;
    const char *account = bl_names_text(&self->names->accounts, job->account);
    const char *user = bl_names_text(&self->names->users, job->user);
    *association = self->from_file && !*account ? bl_share_tree_find_user(tree, user)
                                                : bl_share_tree_find(tree, account, user);
    if (*association != BL_NO_ASSOCIATION)
        return true;
    if (!*self->first_added.text)
        self->first_added =
            bl_labelf("%.20s in %.20s", *user ? user : "(unnamed)", *account ? account : "root");
    uint32_t parent = bl_share_tree_find(tree, account, NULL);
    if (parent == BL_NO_ASSOCIATION) {
        parent = (uint32_t)tree->associations.count;
        if (!bl_share_tree_add(tree, 0, account, NULL, &BL_EQUAL_SHARE, error))
            return false;
    }
    *association = (uint32_t)tree->associations.count;
    return bl_share_tree_add(tree, parent, account, user, &BL_EQUAL_SHARE, error);
}

static double billing_of(const ledger *self, const bl_job *job)
{
    return bl_billing_price(&self->billing, job, 0, BL_HOUR);
}

static bool enter_jobs(ledger *self, bl_accounts *accounts, const bl_job *jobs, size_t count,
                       bl_error *error)
{
    accounts->association_of = bl_alloc(count, sizeof *accounts->association_of, error);
    accounts->billing = bl_alloc(count, sizeof *accounts->billing, error);
    bool ok = accounts->association_of && accounts->billing;
    for (size_t i = 0; ok && i < count; i++) {
        accounts->billing[i] = (float)billing_of(self, &jobs[i]);
        ok = associate(self, &jobs[i], &accounts->association_of[i], error);
    }
    return ok;
}

static bool enter_history(ledger *self, bl_accounts *accounts, const bl_jobs *jobs, bl_time until,
                          bl_error *error)
{
    for (size_t i = 0; until != 0 && i < jobs->count; i++) {
        const bl_job *job = &jobs->items[i];
        bl_time start = job->eligible + job->wait;
        if (!bl_job_has_start(job) || start >= until)
            continue;
        bl_past_use use = {0, billing_of(self, job), start, BL_MIN(start + job->runtime, until)};
        if (!associate(self, job, &use.association, error) ||
            !bl_vec_push(&accounts->history, use, error))
            return false;
    }
    return true;
}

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

bool bl_accounts_init(bl_accounts *accounts, const char *shares_path, const bl_site *site,
                      const bl_job_set *jobs, bl_notes *notes, bl_error *error)
{
    *accounts = (bl_accounts){0};
    const bl_workload *log = jobs->log;
    ledger self = {.names = &log->names, .from_file = shares_path != NULL};
    bool ok = shares_path ? bl_shares_read(&self.tree, shares_path, notes, error)
                          : bl_share_tree_init(&self.tree, &BL_EQUAL_SHARE, error);
    size_t listed = self.tree.associations.count;
    ok = ok && bl_billing_open(&self.billing, fair_share_charging(site), log, site, notes, error) &&
         enter_jobs(&self, accounts, jobs->items, jobs->count, error) &&
         enter_history(&self, accounts, &log->jobs, jobs->begin, error);
    size_t total = self.tree.associations.count;
    if (ok && shares_path && total > listed)
        ok = bl_note(
            notes, error, "The shares file lacks %s of the log (such as %s); each gets one share.",
            bl_human_tally((double)(total - listed), "association").text, self.first_added.text);
    accounts->associations.items = self.tree.associations.items;
    accounts->associations.count = accounts->associations.capacity = total;
    self.tree.associations.items = NULL;
    bl_share_tree_free(&self.tree);
    bl_billing_free(&self.billing);
    return ok;
}

void bl_accounts_free(bl_accounts *accounts)
{
    free(accounts->associations.items);
    free(accounts->association_of);
    free(accounts->billing);
    free(accounts->history.items);
    for (size_t i = 0; i < accounts->qos.count; i++) {
        free(accounts->qos.items[i].name);
        free(accounts->qos.items[i].preempts.items);
    }
    free(accounts->qos.items);
    *accounts = (bl_accounts){0};
}
