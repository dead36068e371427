#include "models/charging/grants.h"

#include <math.h>
#include <string.h>

#include "base/csv.h"
#include "base/units.h"

#define QUARTER (91 * BL_DAY)

typedef struct balance {
    int64_t period; /* the number of the one that `used` belongs to */
    double used, reserved;
    size_t open_jobs;
} balance;

typedef struct ledger {
    const bl_grants *grants;
    balance by_account[];
} ledger;

static void *create(const void *model, bl_error *error)
{
    const bl_grants *grants = model;
    ledger *self = bl_alloc(1, sizeof *self + grants->accounts * sizeof(balance), error);
    if (self)
        self->grants = grants;
    return self;
}

static double requested_cost(const bl_grants *grants, const bl_job *job)
{
    return grants->price(grants->context, job, BL_UNPLACED, job->limit);
}

/* The margin keeps rounding from holding a job that spends a grant exactly. */
static bool covers(const bl_grant *grant, double cost)
{
    return cost <= grant->amount * (1 + 1e-12);
}

static balance *balance_at(ledger *self, bl_name account, bl_time now)
{
    balance *held = &self->by_account[account];
    int64_t period = (now - self->grants->origin) / self->grants->by_account[account].period;
    if (period != held->period) {
        held->period = period;
        held->used = 0;
    }
    return held;
}

static bl_time admit(void *state, const bl_job *job, bl_time now)
{
    ledger *self = state;
    const bl_grant *grant = &self->grants->by_account[job->account];
    if (!grant->period)
        return now;
    double cost = requested_cost(self->grants, job);
    if (!covers(grant, cost))
        return BL_NEVER;
    balance *held = balance_at(self, job->account, now);
    if (cost > 0 && !covers(grant, held->used + held->reserved + cost)) {
        bl_time renewal = self->grants->origin + (held->period + 1) * grant->period;
        return renewal <= BL_TIME_MAX ? renewal : BL_NEVER;
    }
    held->reserved += cost;
    held->open_jobs++;
    return now;
}

static void settle(void *state, const bl_job *job, const bl_ending *ending, bl_time now)
{
    ledger *self = state;
    const bl_grants *grants = self->grants;
    if (!grants->by_account[job->account].period)
        return;
    /* A job that ends just as a period does has run wholly before the next one. */
    bl_time last_moment =
        BL_MAX(now - 1, grants->origin + self->by_account[job->account].period *
                                             grants->by_account[job->account].period);
    balance *held = balance_at(self, job->account, last_moment);
    held->reserved = --held->open_jobs ? held->reserved - requested_cost(grants, job) : 0;
    bl_time billed = ending->earlier +
                     llround(bl_billed_time(grants->slowed, (double)ending->elapsed, ending->work));
    if (billed > 0)
        held->used += grants->price(grants->context, ending->held, ending->where, billed) *
                      bl_billed_factor(grants->slowed, ending->had_whole_nodes);
}

static bool read_grant(bl_csv *csv, bl_grant *grant, bl_error *error)
{
    size_t amount = bl_csv_column(csv, "amount"), period = bl_csv_column(csv, "period");
    grant->period = QUARTER;
    if (!bl_csv_real(csv, amount, &grant->amount, error) ||
        (*bl_csv_text(csv, period) && !bl_csv_duration(csv, period, &grant->period, error)))
        return false;
    if (grant->amount < 0) {
        bl_error_set(error, "a grant cannot be negative");
        return bl_csv_blame(csv, amount, error);
    }
    if (grant->period >= BL_HOUR)
        return true;
    bl_error_set(error, "a period is at least an hour; give a unit, as in 30d");
    return bl_csv_blame(csv, period, error);
}

static bool read_row(bl_grants *grants, bl_csv *csv, const bl_names *accounts, bl_names *seen,
                     bl_error *error)
{
    size_t column = bl_csv_column(csv, "account");
    const char *name = bl_csv_text(csv, column);
    if (!*name) {
        bl_error_set(error, "the cell is empty; name an account, or remove the row");
        return bl_csv_blame(csv, column, error);
    }
    if (bl_names_find(seen, name)) {
        bl_error_set(error, "'%.60s' is repeated; give each account one row", name);
        return bl_csv_blame(csv, column, error);
    }
    bl_grant grant;
    if (!read_grant(csv, &grant, error))
        return false;
    bl_name account = bl_names_find(accounts, name);
    if (account)
        grants->by_account[account] = grant;
    return bl_names_intern(seen, name, strlen(name), &account, error);
}

static bool note_unused(const bl_names *listed, const bl_names *accounts, bl_notes *notes,
                        bl_error *error)
{
    size_t unused = 0;
    const char *first = NULL;
    for (bl_name row = 1; row < bl_names_count(listed); row++) {
        const char *name = bl_names_text(listed, row);
        if (!bl_names_find(accounts, name) && unused++ == 0)
            first = name;
    }
    return !first || bl_note(notes, error, "The log has no account for %s, such as '%.60s'.",
                             bl_human_tally((double)unused, "grant").text, first);
}

static bool note_exceptions(const bl_grants *grants, const bl_jobs *jobs, bl_notes *notes,
                            bl_error *error)
{
    size_t unlisted = 0, too_dear = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        const bl_grant *grant = &grants->by_account[jobs->items[i].account];
        unlisted += !grant->period;
        too_dear += grant->period && !covers(grant, requested_cost(grants, &jobs->items[i]));
    }
    return (!unlisted ||
            bl_note(notes, error, "No grant limits %s of the log, whose accounts are not listed.",
                    bl_human_tally((double)unlisted, "job").text)) &&
           (!too_dear || bl_note(notes, error,
                                 "A job that requests more than a whole grant is rejected; the log "
                                 "has %s of that kind.",
                                 bl_human_tally((double)too_dear, "job").text));
}

bool bl_grants_read(bl_grants *grants, const char *path, const bl_workload *log, bl_notes *notes,
                    bl_error *error)
{
    grants->admission = (bl_admission){grants, create, free, admit, settle};
    grants->accounts = bl_names_count(&log->names.accounts);
    grants->by_account = bl_alloc(grants->accounts, sizeof *grants->by_account, error);
    if (!grants->by_account)
        return false;
    bl_csv *csv = bl_csv_open_file(path, (const char *const[]){"account", "amount", NULL}, error);
    if (!csv)
        return false;
    bl_names seen = {0};
    bool ok = true, found = false;
    while (ok && (ok = bl_csv_next(csv, &found, error)) && found)
        ok = read_row(grants, csv, &log->names.accounts, &seen, error);
    ok = ok && note_unused(&seen, &log->names.accounts, notes, error);
    bl_names_free(&seen);
    bl_csv_close(csv);
    return ok && note_exceptions(grants, &log->jobs, notes, error);
}

void bl_grants_free(bl_grants *grants)
{
    free(grants->by_account);
    grants->by_account = NULL;
}
