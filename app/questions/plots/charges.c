/* The accounts and queues that are charged most. */
#include "app/measure/score.h"
#include "app/questions/plots/tables.h"
#include "base/units.h"

enum {
    MOST_PAYERS = 10
};

typedef struct payer {
    bl_name name;
    double charge;
} payer;

static int highest_first(const void *left, const void *right)
{
    const payer *a = left, *b = right;
    return a->charge != b->charge ? BL_COMPARE(b->charge, a->charge) : BL_COMPARE(a->name, b->name);
}

static void add_charge(cJSON *tables, const char *kind, const char *name, double charge)
{
    if (charge <= 0)
        return;
    cJSON *row = bl_plot_row(tables, "charges");
    bl_json_add_text(row, "kind", kind);
    bl_json_add_text(row, "name", name);
    bl_json_add_number(row, "charge", charge);
}

/* `payers` is indexed by name on entry, and is sorted by charge on return. */
static void add_kind(cJSON *tables, const char *kind, const bl_names *names, payer *payers)
{
    size_t named = bl_names_count(names) - 1;
    bl_sort(payers + 1, named, sizeof *payers, highest_first);
    if (named == 0 || payers[1].charge <= 0)
        return;
    double others = 0;
    for (size_t i = 1; i <= named; i++) {
        if (i <= MOST_PAYERS)
            add_charge(tables, kind, bl_names_text(names, payers[i].name), payers[i].charge);
        else
            others += payers[i].charge;
    }
    /* Rows of one name would be drawn over each other. */
    add_charge(tables, kind, bl_names_find(names, "others") ? "(others)" : "others", others);
    add_charge(tables, kind, bl_labelf("(no %s)", kind).text, payers[0].charge);
}

bool bl_plot_charges(cJSON *tables, const bl_subject *subject, const bl_schedule *schedule,
                     bl_error *error)
{
    const bl_job_names *names = &subject->log->names;
    size_t account_count = bl_names_count(&names->accounts);
    payer *accounts =
        bl_alloc(account_count + bl_names_count(&names->queues), sizeof *accounts, error);
    if (!accounts)
        return false;
    payer *queues = accounts + account_count;
    bl_range measured = subject->measured;
    for (size_t i = measured.first; i < measured.first + measured.count; i++) {
        const bl_job *job = &subject->setup.jobs[i];
        double charge = bl_score_job_for(subject, schedule, i, BL_SCORE_CHARGE).charge;
        accounts[job->account] = (payer){job->account, accounts[job->account].charge + charge};
        queues[job->queue] = (payer){job->queue, queues[job->queue].charge + charge};
    }
    add_kind(tables, "account", &names->accounts, accounts);
    add_kind(tables, "queue", &names->queues, queues);
    free(accounts);
    return true;
}
