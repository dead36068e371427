/* The share of the machine that fair-share owes each user or account, and what it received. */
#include "app/measure/parts.h"
#include "app/measure/stints.h"

/* What one association is entitled to. */
typedef struct claim {
    uint32_t parent; /* the nearest account above it that has shares of its own */
    bool is_active;  /* whether a measured job lies below it */
    double children; /* the shares of the active ones */
    double owed;
} claim;

/* Users who take their account's fair-share factor count as one share each. */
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

/* A run ends when every job has run, so over all of it any policy divides the machine alike. Only
 * use up to the last arrival shows who was preferred. */
static double billed_use(const bl_subject *subject, const bl_schedule *schedule, size_t job)
{
    size_t last = subject->measured.first + subject->measured.count - 1;
    bl_time until = schedule->outcomes[last].arrival, used = 0;
    bl_stint stint = bl_schedule_stint(schedule, job);
    do
        used += BL_MAX(0, BL_MIN(stint.end, until) - stint.start);
    while (bl_step_back(schedule, &stint));
    return (double)subject->setup.accounts->billing[job] * (double)used;
}

bool bl_measure_shares(const bl_meter *meter, const bl_groups *groups, bl_error *error)
{
    const bl_subject *subject = meter->subject;
    const bl_schedule *schedule = meter->schedule;
    const bl_accounts *accounts = subject->setup.accounts;
    if (!accounts || !bl_wants_part(meter, BL_PART_FAIR_SHARE) ||
        (groups->by != BL_BY_USER && groups->by != BL_BY_ACCOUNT))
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
    bl_meter of_group = *meter;
    of_group.object = meter->object ? meter->object->child : NULL;
    for (size_t g = 0; of_group.object && g < groups->count; g++) {
        if (groups->starts[g] == groups->starts[g + 1])
            continue;
        double owed = 0, used = 0;
        for (size_t m = groups->starts[g]; m < groups->starts[g + 1]; m++) {
            claim *own = &claims[accounts->association_of[groups->members[m]]];
            owed += own->owed;
            own->owed = 0; /* An association counts once, however many jobs it has. */
            used += billed_use(subject, schedule, groups->members[m]);
        }
        bl_record_metric(&of_group, BL_METRIC_SHARE_OWED, owed);
        bl_record_metric(&of_group, BL_METRIC_SHARE_RECEIVED, bl_ratio(used, total));
        of_group.object = of_group.object->next;
    }
    free(claims);
    return true;
}
