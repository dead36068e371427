#include "app/measure/shares.h"

#include <math.h>

typedef struct claim {
    uint32_t parent; /* the nearest account above it that has shares of its own */
    bool is_active;  /* whether a measured job lies below it */
    double children; /* the shares of the active ones */
    double owed;
} claim;

/* Users who take their account's factor count alike. */
static double weight(const bl_association *association)
{
    return association->shares == BL_SHARES_OF_PARENT ? association->is_user : association->shares;
}

/* Idle associations are owed nothing, as their part goes to their siblings. */
static void divide_machine(const bl_accounts *accounts, claim *claims)
{
    const bl_association *associations = accounts->associations.items;
    size_t count = accounts->associations.count;
    for (size_t i = 1; i < count; i++) {
        uint32_t parent = associations[i].parent;
        claims[i].parent =
            associations[parent].shares == BL_SHARES_OF_PARENT ? claims[parent].parent : parent;
    }
    for (size_t i = count - 1; i > 0; i--)
        if (claims[i].is_active) {
            claims[claims[i].parent].is_active = true;
            claims[claims[i].parent].children += weight(&associations[i]);
        }
    claims[0].owed = 1;
    for (size_t i = 1; i < count; i++) {
        const claim *parent = &claims[claims[i].parent];
        if (claims[i].is_active && parent->children > 0)
            claims[i].owed = parent->owed * weight(&associations[i]) / parent->children;
    }
}

/* A run ends when every job has run, so over all of it any policy gives the same shares. Only use
 * up to the last arrival shows who was preferred. */
static double billed_use(const bl_subject *subject, const bl_schedule *schedule, size_t job)
{
    const bl_outcome *outcome = &schedule->outcomes[job];
    size_t last = subject->measured.first + subject->measured.count - 1;
    bl_time used = BL_MIN(outcome->end, schedule->outcomes[last].arrival) - outcome->start;
    return bl_outcome_ran(outcome) && used > 0
               ? (double)subject->setup.accounts->billing[job] * (double)used
               : 0;
}

bool bl_add_shares(const bl_subject *subject, const bl_schedule *schedule, const bl_groups *groups,
                   cJSON *rows, bl_error *error)
{
    const bl_accounts *accounts = subject->setup.accounts;
    if (!accounts || (groups->by != BL_BY_USER && groups->by != BL_BY_ACCOUNT))
        return true;
    claim *claims = bl_alloc(accounts->associations.count, sizeof *claims, error);
    if (!claims)
        return false;
    double total = 0;
    for (size_t m = 0; m < groups->starts[groups->count]; m++) {
        claims[accounts->association_of[groups->members[m]]].is_active = true;
        total += billed_use(subject, schedule, groups->members[m]);
    }
    divide_machine(accounts, claims);
    cJSON *row = rows ? rows->child : NULL;
    for (size_t g = 0; row && g < groups->count; g++) {
        if (groups->starts[g] == groups->starts[g + 1])
            continue;
        double owed = 0, used = 0;
        for (size_t m = groups->starts[g]; m < groups->starts[g + 1]; m++) {
            claim *own = &claims[accounts->association_of[groups->members[m]]];
            owed += own->owed;
            own->owed = 0; /* so that it counts once */
            used += billed_use(subject, schedule, groups->members[m]);
        }
        cJSON *object = bl_json_add_object(row, "fair_share");
        bl_json_add_number(object, "owed", owed);
        bl_json_add_number(object, "received", total > 0 ? used / total : (double)NAN);
        row = row->next;
    }
    free(claims);
    return true;
}
