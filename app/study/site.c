#include "app/study/site.h"

#include <strings.h>

#include "app/study/outages.h"
#include "sim/base/spec.h"
#include "sim/base/suggest.h"
#include "sim/base/units.h"

/* SDSC's queues. The order and the rates are assumptions: no log records them. */
static bl_queue assume_queue(const char *name)
{
    static const struct {
        const char *name;
        int32_t priority;
        double charge_rate;
    } known[] = {
        {"interactive", 3, 1}, {"express", 2, 1.8}, {"high", 1, 2},
        {"low", -1, 0.5},      {"standby", -2, 1},
    };

    for (size_t i = 0; i < BL_COUNT(known); i++)
        if (strcasecmp(name, known[i].name) == 0)
            return (bl_queue){.priority = known[i].priority, .charge_rate = known[i].charge_rate};
    return (bl_queue){.charge_rate = 1};
}

static bool set_priority(bl_site *site, const bl_names *queues, const char *name, const char *text,
                         bl_error *error)
{
    bl_name queue = bl_names_find(queues, name);
    if (!queue) {
        bl_suggestion suggestion = {.unknown = name};
        for (bl_name known = 1; known < bl_names_count(queues); known++)
            bl_suggestion_offer(&suggestion, bl_names_text(queues, known));
        return bl_fail_unknown(&suggestion, "queue", error);
    }
    int64_t priority;
    if (!bl_parse_integer(text, &priority, error))
        return false;
    site->queues[queue].priority = (int32_t)priority;
    return llabs(priority) <= INT32_MAX || bl_fail(error, "the priority %s is too large", text);
}

static bool set_priorities(bl_site *site, const bl_names *queues, const char *list, bl_error *error)
{
    char *copy = bl_strdup(list, error), *rest = copy, *name = NULL, *text;
    bool ok = copy != NULL;
    while (ok && (ok = bl_next_setting(&rest, &name, &text, error)) && name)
        ok = set_priority(site, queues, name, text, error);
    free(copy);
    return ok || bl_fail_in(error, "--queue-priorities");
}

bool bl_site_init(bl_site *site, const bl_scenario *scenario, const bl_workload *log,
                  bl_error *error)
{
    bl_options options = bl_scenario_options(scenario);
    const bl_names *queues = &log->names.queues;
    *site = (bl_site){.machine.cores = options.procs ? (int32_t)options.procs : log->procs};
    site->queues = bl_alloc(bl_names_count(queues), sizeof *site->queues, error);
    if (!site->queues)
        return false;
    for (bl_name queue = 0; queue < bl_names_count(queues); queue++)
        site->queues[queue] = assume_queue(bl_names_text(queues, queue));
    return !options.queue_priorities ||
           set_priorities(site, queues, options.queue_priorities, error);
}

bool bl_site_apply(bl_site *site, const bl_scenario *scenario, const bl_workload *log,
                   bl_time first_submit, double arrival_scale, bl_notes *notes, bl_error *error)
{
    const char *path = bl_scenario_options(scenario).outages;
    bl_outage_clock clock = {
        .first_submit = first_submit,
        .first_logged = log->jobs.count ? log->jobs.items[0].eligible : 0,
        .date_origin = -(log->epoch + log->utc_offset) * BL_SECOND,
        .arrival_scale = arrival_scale,
    };
    return bl_notes_add_all(notes, &site->notes, error) &&
           (!path || bl_read_outages(&site->machine, path, &clock, error));
}

void bl_site_free(bl_site *site)
{
    bl_machine_free(&site->machine);
    bl_notes_free(&site->notes);
    free(site->queues);
    *site = (bl_site){0};
}
