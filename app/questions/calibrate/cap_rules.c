/* Caps as values of --limit, and their evidence in words. */
#include <glib.h>

#include "app/questions/calibrate/caps.h"

/* A queue that may have this much of the machine is its main partition, and grows with it. */
static const double MAIN_PARTITION = 0.75;

static const char *const per_names[] = {[BL_PER_USER] = "user",
                                        [BL_PER_ACCOUNT] = "account",
                                        [BL_PER_QUEUE] = "queue",
                                        [BL_PER_ARRAY] = "array"};

static char *value_of(const bl_cap *cap, const bl_site_record *record)
{
    GString *value = g_string_new("");
    double fraction = (double)cap->most / record->cores;
    g_string_append_printf(value, "per=%s,%s=", per_names[cap->per],
                           cap->resource == BL_JOB_COUNT ? "jobs"
                           : cap->resource == BL_GPUS    ? "gpus"
                                                         : "cores");
    g_string_append_printf(value, "%s",
                           cap->per == BL_PER_QUEUE && cap->resource == BL_CORES &&
                                   fraction >= MAIN_PARTITION
                               ? bl_record_percent(record, cap->most).text
                               : bl_exact_integer(cap->most).text);
    if (cap->queue != BL_ANY_QUEUE)
        g_string_append_printf(value, ",queue=%s",
                               bl_names_text(&record->names->queues, cap->queue));
    if (cap->user)
        g_string_append_printf(value, ",user=%s", bl_names_text(&record->names->users, cap->user));
    if (cap->from > -BL_NEVER)
        g_string_append_printf(value, ",from=%s", bl_record_moment(record, cap->from).text);
    if (cap->until < BL_NEVER)
        g_string_append_printf(value, ",until=%s", bl_record_moment(record, cap->until).text);
    if (cap->has_unnamed)
        g_string_append(value, ",named=yes");
    if (cap->has_loners)
        g_string_append_printf(value, ",alone=yes");
    return g_string_free(value, FALSE);
}

static char *evidence_of(const bl_cap *cap, const bl_site_record *record)
{
    GString *words = g_string_new("");
    const char *queue =
        cap->queue == BL_ANY_QUEUE ? NULL : bl_names_text(&record->names->queues, cap->queue);
    if (cap->user)
        g_string_append_printf(words, "The user %s ran no",
                               bl_names_text(&record->names->users, cap->user));
    else if (cap->per == BL_PER_QUEUE)
        g_string_append_printf(words, "The queue %s ran no", queue);
    else
        g_string_append_printf(words, "No %s ran", per_names[cap->per]);
    g_string_append_printf(words, " more than %s at once",
                           bl_human_tally((double)cap->most, cap->resource == BL_JOB_COUNT ? "job"
                                                             : cap->resource == BL_GPUS
                                                                 ? "GPU"
                                                                 : "processor")
                               .text);
    if (queue && cap->per != BL_PER_QUEUE)
        g_string_append_printf(words, " in %s", queue);
    if (cap->from > -BL_NEVER)
        g_string_append_printf(words, " from %s", bl_record_day(record, cap->from).text);
    if (cap->until < BL_NEVER)
        g_string_append_printf(words, " before %s", bl_record_day(record, cap->until).text);
    if (cap->breaches > 0)
        g_string_append_printf(words, ", but for %s",
                               bl_human_tally((double)cap->breaches, "start").text);
    g_string_append_printf(words, "; reached %s with more waiting and the machine free for them.",
                           bl_human_tally((double)cap->handovers, "time").text);
    return g_string_free(words, FALSE);
}

bool bl_add_cap_rules(bl_rulebook *rules, const bl_found_caps *caps, const bl_site_record *record,
                      bl_error *error)
{
    for (const bl_cap *cap = caps->items + caps->known; cap < caps->items + caps->count; cap++)
        if (!bl_rulebook_add_fact(rules, BL_RULE_CAP, "limit", value_of(cap, record),
                                  evidence_of(cap, record), NULL, error))
            return false;
    return true;
}
