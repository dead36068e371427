#include "app/questions/calibrate/contradictions.h"

#include "sim/limits.h"

/* Logs show one job ending a little after the next has started. */
static const bl_time OVERLAP = 2 * BL_MINUTE;

/* The starts that took some total above its bound. */
typedef struct excess {
    size_t starts;
    int64_t peak;
    bl_time first;
} excess;

static int64_t weight_of(const bl_site_record *record, const bl_limit *limit,
                         const bl_past_job *past)
{
    const bl_experiment *experiment = record->experiment;
    return past->end - past->start <= OVERLAP
               ? 0
               : bl_limit_weight(limit, record->names, &experiment->demands,
                                 experiment->log->jobs.items, past->job);
}

/* With `is_joint`, all the jobs that the limit covers count together. */
static bool find_excess(const bl_site_record *record, const bl_limit *limit, bool is_joint,
                        excess *found, bl_error *error)
{
    int64_t *totals =
        bl_alloc(bl_names_count(bl_record_names(record, limit->per)), sizeof *totals, error);
    *found = (excess){0};
    for (size_t s = 0, e = 0; totals && s < record->count; s++) {
        const bl_past_job *past = record->by_start[s];
        for (; e < record->count && record->by_end[e]->end <= past->start + OVERLAP; e++)
            totals[is_joint ? 0 : bl_job_group_by(limit->per, record->by_end[e]->job)] -=
                weight_of(record, limit, record->by_end[e]);
        int64_t weight = weight_of(record, limit, past),
                total = totals[is_joint ? 0 : bl_job_group_by(limit->per, past->job)] += weight;
        if (weight == 0 || total <= limit->most || (limit->spares_lone_job && total == weight))
            continue;
        found->first = found->starts++ ? found->first : past->start;
        found->peak = BL_MAX(found->peak, total);
    }
    free(totals);
    return totals != NULL;
}

static bool check_cores(bl_notes *sentences, const bl_site_record *record, uint32_t queue,
                        int64_t cores, bl_error *error)
{
    bl_limit limit = {.per = BL_PER_QUEUE, .queue = queue, .resource = BL_CORES, .most = cores};
    excess found;
    return find_excess(record, &limit, true, &found, error) &&
           (found.starts == 0 ||
            bl_note(sentences, error,
                    "The %s%s has %s, but %s took its use above that, from %s on, and to as "
                    "many as %s.",
                    queue == BL_ANY_QUEUE ? "machine" : "queue ",
                    queue == BL_ANY_QUEUE ? "" : bl_names_text(&record->names->queues, queue),
                    bl_human_tally((double)cores, "processor").text,
                    bl_human_tally((double)found.starts, "start").text,
                    bl_record_day(record, found.first).text,
                    bl_human_count((double)found.peak).text));
}

static bool check_queue(bl_notes *sentences, const bl_site_record *record, bl_name queue,
                        bl_error *error)
{
    const bl_site *site = &record->experiment->site;
    const bl_queue *rules = &site->queues[queue];
    int64_t cores = 0;
    for (size_t i = 0; i < rules->groups.count; i++) {
        const bl_node_group *group = &site->machine.groups.items[rules->groups.items[i]];
        cores += (int64_t)group->count * group->each.cores;
    }
    double longer = 0, other_size = 0;
    bl_setup setup = bl_experiment_setup(record->experiment, NULL);
    for (const bl_past_job *past = record->jobs; past < record->jobs + record->count; past++) {
        longer += past->job->queue == queue && rules->max_walltime > 0 &&
                  past->end - past->start > rules->max_walltime + OVERLAP;
        other_size += past->job->queue == queue && !bl_job_has_allowed_size(&setup, past->job);
    }
    const char *name = bl_names_text(&record->names->queues, queue);
    return (cores == 0 || cores == record->cores ||
            check_cores(sentences, record, queue, cores, error)) &&
           (longer == 0 ||
            bl_note(sentences, error, "The queue %s allows %s, but %s ran for longer.", name,
                    bl_human_duration(bl_seconds(rules->max_walltime)).text,
                    bl_human_tally(longer, "job").text)) &&
           (other_size == 0 ||
            bl_note(sentences, error, "The queue %s ran %s of a size that it does not allow.", name,
                    bl_human_tally(other_size, "job").text));
}

static bool check_limit(bl_notes *sentences, const bl_site_record *record, const bl_limit *limit,
                        bl_error *error)
{
    excess found;
    return find_excess(record, limit, false, &found, error) &&
           (found.starts == 0 ||
            bl_note(sentences, error, "%s is broken by %s, from %s on, with up to %s at once.",
                    limit->name, bl_human_tally((double)found.starts, "start").text,
                    bl_record_day(record, found.first).text,
                    bl_human_count((double)found.peak).text));
}

static bool check_outages(bl_notes *sentences, const bl_site_record *record, bl_error *error)
{
    const bl_machine *machine = &record->experiment->site.machine;
    size_t starts = 0;
    bl_time first = BL_NEVER;
    for (size_t i = 0; i < machine->outages.count; i++) {
        const bl_outage *outage = &machine->outages.items[i];
        if (bl_outage_is_reservation(outage) || bl_outage_cores(machine, outage) < machine->cores)
            continue;
        size_t from = bl_record_first_start(record, outage->start + OVERLAP),
               until = bl_record_first_start(record, outage->end - OVERLAP);
        starts += until > from ? until - from : 0;
        first = until > from ? BL_MIN(first, outage->start) : first;
    }
    return starts == 0 ||
           bl_note(sentences, error,
                   "%s started while the whole machine is said to have been down, the first on %s.",
                   bl_human_tally((double)starts, "job").text, bl_record_day(record, first).text);
}

bool bl_find_contradictions(bl_notes *sentences, const bl_site_record *record, bl_error *error)
{
    const bl_experiment *experiment = record->experiment;
    bool ok = check_cores(sentences, record, BL_ANY_QUEUE, record->cores, error);
    for (bl_name queue = 0; ok && experiment->site.machine.queues.count > 0 &&
                            queue < bl_names_count(&record->names->queues);
         queue++)
        ok = check_queue(sentences, record, queue, error);
    for (size_t i = 0; ok && i < experiment->limits.count; i++)
        ok = check_limit(sentences, record, &experiment->limits.items[i], error);
    return ok && check_outages(sentences, record, error);
}
