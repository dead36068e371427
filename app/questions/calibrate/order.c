#include "app/questions/calibrate/order.h"

#include <math.h>

enum {
    /* A weight is a unit times a power of two. The unit is about a 32nd of the mean wait, so that
     * the weights run from next to nothing to what amounts to a strict order. */
    RUNGS = 13,
    RUNGS_TO_MEAN_WAIT = 5,
    QUEUES_MAX = 6,
    SHORT_QUEUE =
        100, /* jobs, on average; with more, conservative backfilling is too slow to try */
};

/* A queue gets a priority of its own if it has this much of the jobs and the waiting, on average.
 */
static const double QUEUE_LEAST = 0.01;

bool bl_add_usable_rule(bl_rulebook *rules, bl_error *error)
{
    return bl_rulebook_add_ladder(rules, BL_RULE_USABLE, "usable", NULL,
                                  BL_CHOICES("0.8", "0.83", "0.86", "0.88", "0.9", "0.92", "0.93",
                                             "0.94", "0.95", "0.96", "0.97", "0.98", "0.99", ""),
                                  "Some of the machine's time is lost between jobs.", error);
}

static bool add_weight(bl_rulebook *rules, const char *option, const char *key, double unit,
                       bool is_signed, const char *meaning, bl_error *error)
{
    bl_label labels[2 * RUNGS + 1];
    const char *values[2 * RUNGS + 2];
    size_t count = 0;
    for (int rung = is_signed ? -RUNGS : 0; rung <= RUNGS; rung++, count++) {
        labels[count] =
            rung ? bl_ten_digits(ldexp(rung < 0 ? -unit : unit, abs(rung) - 1)) : (bl_label){""};
        values[count] = labels[count].text;
    }
    values[count] = NULL;
    return bl_rulebook_add_ladder(rules, BL_RULE_WEIGHT, option, key, values, meaning, error);
}

/* The busiest queue is the one that the others are ahead of or behind. */
static bool add_queues(bl_rulebook *rules, const bl_site_record *record, bl_error *error)
{
    double *shares = bl_alloc(record->count, sizeof *shares, error);
    for (size_t i = 0; shares && i < record->count; i++)
        shares[i] = (record->mean_wait + bl_seconds(record->jobs[i].job->wait)) / 2;
    bl_name queues[QUEUES_MAX];
    size_t count = QUEUES_MAX;
    bool ok = shares && bl_record_heaviest(record, BL_PER_QUEUE, shares,
                                           QUEUE_LEAST * record->waiting, queues, &count, error);
    for (size_t i = 1; ok && i < count; i++)
        ok = add_weight(
            rules, "queue-priorities", bl_names_text(&record->names->queues, queues[i]), 1, true,
            "This queue's jobs go ahead of the busiest queue's or, if it is negative, behind them.",
            error);
    free(shares);
    return ok;
}

/* The first of users, accounts and arrays that the log tells apart is the usual owner. */
static bool add_fair_share(bl_rulebook *rules, const bl_site_record *record, double unit,
                           bl_error *error)
{
    static const char *const names[] = {"user", "account", "array"};
    static const bl_per pers[] = {BL_PER_USER, BL_PER_ACCOUNT, BL_PER_ARRAY};
    const char *owners[BL_COUNT(pers) + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < BL_COUNT(pers); i++)
        if (bl_names_count(bl_record_names(record, pers[i])) > 2)
            owners[count++] = names[i];
    if (count == 0)
        return true;
    rules->usual_owner = owners[0];
    owners[0] = "";
    return add_weight(rules, "policy", "fair-share", unit, false,
                      "Those who have used much of late go behind.", error) &&
           bl_rulebook_add_ladder(rules, BL_RULE_FAIR_SHARE, "policy", "half-life",
                                  BL_CHOICES("15m", "2h", "1d", "", "30d"),
                                  "Past use is forgotten at this rate.", error) &&
           (count == 1 || bl_rulebook_add_ladder(rules, BL_RULE_FAIR_SHARE, "policy", "shared-by",
                                                 owners, "Use is added up for these.", error));
}

static bool add_policies(bl_rulebook *rules, const bl_site_record *record, bl_error *error)
{
    bool is_short = record->waiting <= SHORT_QUEUE * bl_seconds(record->last - record->first);
    return bl_rulebook_add_ladder(rules, BL_RULE_POLICY, "policy", NULL,
                                  BL_CHOICES("", "fcfs", "saf", "wfp3", is_short ? "cons" : NULL),
                                  "This published policy fits better than any weights.", error);
}

bool bl_add_order_rules(bl_rulebook *rules, const bl_site_record *record, bl_error *error)
{
    double unit = exp2(round(log2(fmax(record->mean_wait, 60) / 3600)) - RUNGS_TO_MEAN_WAIT);
    unit = fmin(unit, 16);
    rules->queue_unit = bl_ten_digits(unit);
    return add_weight(rules, "policy", "size", unit, true,
                      "Wider jobs go ahead or, if it is negative, narrower ones.", error) &&
           add_weight(rules, "policy", "length", unit, true,
                      "Longer jobs go ahead or, if it is negative, shorter ones.", error) &&
           add_fair_share(rules, record, unit, error) && add_queues(rules, record, error) &&
           bl_rulebook_add_ladder(rules, BL_RULE_BACKFILL, "policy", "depth",
                                  BL_CHOICES("", "2", "4", "8", "16", "64", "256"),
                                  "So many blocked jobs are protected from backfilling.", error) &&
           bl_rulebook_add_ladder(rules, BL_RULE_BACKFILL, "policy", "backfill",
                                  BL_CHOICES("", "sjbf"), "The shortest jobs are backfilled first.",
                                  error) &&
           add_policies(rules, record, error);
}
