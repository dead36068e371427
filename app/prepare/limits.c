#include "app/prepare/limits.h"

#include "app/prepare/rule_names.h"
#include "app/scenario/limit_rule.h"
#include "app/scenario/window.h"
#include "base/suggest.h"
#include "base/units.h"

/* What the rules are held against. */
typedef struct scope {
    const bl_job_set *jobs;
    const bl_machine *machine;
    const bl_demands *demands;
    const char *zone_name;
    bl_notes *notes;
} scope;

static bool find_resource(const bl_machine *machine, const bl_limit_cap *cap, uint32_t *resource,
                          bl_error *error)
{
    *resource = BL_JOB_COUNT;
    if (!cap->type || bl_machine_find_resource(machine, cap->key, resource))
        return true;
    bl_suggestion suggestion = {.unknown = cap->key};
    bool has_any = false;
    for (uint32_t r = BL_FIRST_EXTRA; r < bl_machine_resource_count(machine); r++) {
        bl_resource row = bl_machine_resource(machine, r);
        has_any |= row.type == cap->type;
        if (row.type == cap->type)
            bl_suggestion_offer(&suggestion, row.name);
    }
    return has_any ? bl_fail_unknown(&suggestion, "resource", error)
                   : bl_fail(error, "the machine has no %s; give a --machine that lists them",
                             cap->type->noun);
}

/* What a limit finds among the jobs that count towards it. */
typedef struct census {
    size_t counted, unnamed;
    bool has_arrays, has_copies;
} census;

static census take_census(const scope *in, const bl_limit *limit)
{
    const bl_workload *log = in->jobs->log;
    census found = {0};
    for (size_t i = 0; i < in->jobs->count; i++) {
        const bl_job *job = &in->jobs->items[i];
        found.has_arrays |= job->array != 0;
        if (bl_limit_weight(limit, &log->names, in->demands, log->jobs.items, job) == 0)
            continue;
        found.counted++;
        found.unnamed += (limit->per == BL_PER_USER && !job->user) ||
                         (limit->per == BL_PER_ACCOUNT && !job->account);
        found.has_copies |= job->copy > 0;
    }
    return found;
}

static bool note_surprises(const scope *in, const bl_limit_rule *rule, const bl_limit_cap *cap,
                           const bl_limit *limit, bl_error *error)
{
    if (in->notes->go_unread)
        return true;
    census found = take_census(in, limit);
    const char *per = rule->per_name;
    if (limit->per == BL_PER_ARRAY && !found.has_arrays)
        return bl_note(in->notes, error,
                       "--limit per=array changes nothing, as no job is a task of an array.");
    bool is_asked = cap->type && limit->resource != BL_CORES; /* every job has cores */
    if (found.counted == 0)
        return bl_note(in->notes, error, "%s changes nothing, as no job that it covers %s%s.",
                       limit->name, is_asked ? "asks for " : "is replayed",
                       is_asked ? cap->key : "");
    if (found.unnamed > 0 &&
        !bl_note(in->notes, error, "--limit per=%s counts %s with no %s as those of a single %s.",
                 per, bl_human_tally((double)found.unnamed, "job").text, per, per))
        return false;
    bool merges_copies = limit->per == BL_PER_USER || limit->per == BL_PER_ARRAY;
    return !merges_copies || !found.has_copies ||
           bl_note(in->notes, error,
                   "--resample repeats users under the same names, so --limit per=%s counts their "
                   "copies together.",
                   per);
}

static bool cap_the_same(const bl_limit *a, const bl_limit *b)
{
    return a->per == b->per && a->queue == b->queue && a->resource == b->resource &&
           a->user == b->user && a->from == b->from && a->until == b->until;
}

/* A later limit on the same thing replaces the earlier, so that a flag can loosen a scenario's. */
static bl_limit *place_for(bl_limits *limits, const bl_limit *later)
{
    for (size_t i = 0; i < limits->count; i++)
        if (cap_the_same(&limits->items[i], later)) {
            free((char *)limits->items[i].name);
            return &limits->items[i];
        }
    return &limits->items[limits->count++];
}

static bool find_most(const bl_machine *machine, const bl_limit_cap *cap, bl_limit *limit,
                      bl_error *error)
{
    limit->most = cap->most;
    if (!(cap->fraction > 0))
        return true;
    double total = bl_machine_resource(machine, limit->resource).total;
    limit->most = BL_MAX(bl_fraction_of(cap->fraction, total), 1);
    return total > 0 ||
           bl_fail(error, "the machine describes no %s to take %.60s of; give a number",
                   cap->type->noun, cap->value);
}

/* Two arguments for "%s%s", which give nothing if there is no value. */
#define SETTING(key, value) (value) ? "," key "=" : "", (value) ? (value) : ""

static char *name_limit(const bl_limit_rule *rule, const bl_limit_cap *cap, bl_error *error)
{
    return bl_format(error, "--limit per=%s,%s=%s%s%s%s%s%s%s%s%s%s%s", rule->per_name, cap->key,
                     cap->value, SETTING("queue", rule->queue), SETTING("user", rule->user),
                     SETTING("from", rule->from), SETTING("until", rule->until),
                     rule->spares_lone_job ? ",alone=yes" : "",
                     rule->spares_unnamed ? ",named=yes" : "");
}

/* `limit` has all but its name. */
static bool add_limit(bl_limits *limits, const scope *in, const bl_limit_rule *rule,
                      const bl_limit_cap *cap, bl_limit limit, bl_error *error)
{
    if (!bl_vec_reserve(limits, limits->count + 1, error) ||
        !(limit.name = name_limit(rule, cap, error)))
        return false;
    *place_for(limits, &limit) = limit;
    return note_surprises(in, rule, cap, &limit, error);
}

/* Sets which jobs the rule's limits cover. They are not `found` if the log lacks a name. */
static bool find_jobs(const scope *in, const bl_limit_rule *rule, const char *text, bl_limit *limit,
                      bool *found, bl_error *error)
{
    const bl_workload *log = in->jobs->log;
    bl_rule_names names = {.option = "limit", .rule = text, .notes = in->notes};
    bl_options dates = {.from = rule->from, .until = rule->until, .timezone = in->zone_name};
    limit->is_dated = rule->from || rule->until;
    bool ok =
        bl_rule_name(&names, &log->names.queues, "queue", rule->queue, &limit->queue, error) &&
        bl_rule_name(&names, &log->names.users, "user", rule->user, &limit->user, error) &&
        bl_place_window(log, &dates, &limit->from, &limit->until, error);
    *found = !names.has_stranger;
    return ok;
}

static bool add_rule(bl_limits *limits, const scope *in, const char *text, bl_error *error)
{
    bl_limit_rule rule;
    bool covers_any = false, ok = bl_limit_rule_parse(&rule, text, error);
    bl_limit limit = {.size = sizeof limit,
                      .per = rule.per,
                      .queue = BL_ANY_QUEUE,
                      .spares_lone_job = rule.spares_lone_job,
                      .spares_unnamed = rule.spares_unnamed};
    ok = ok && find_jobs(in, &rule, text, &limit, &covers_any, error);
    for (size_t i = 0; ok && i < rule.caps.count; i++) {
        const bl_limit_cap *cap = &rule.caps.items[i];
        ok = find_resource(in->machine, cap, &limit.resource, error) &&
             find_most(in->machine, cap, &limit, error) &&
             (!covers_any || add_limit(limits, in, &rule, cap, limit, error));
    }
    bl_limit_rule_free(&rule);
    return ok || bl_fail_in(error, "--limit %.200s", text);
}

bool bl_scenario_limits(bl_limits *limits, const bl_scenario *scenario, const bl_job_set *jobs,
                        const bl_machine *machine, const bl_demands *demands, bl_notes *notes,
                        bl_error *error)
{
    *limits = (bl_limits){0};
    const scope in = {jobs, machine, demands, bl_scenario_value(scenario, "timezone", 0), notes};
    const char *text;
    for (size_t i = 0; (text = bl_scenario_value(scenario, "limit", i)); i++)
        if (!add_rule(limits, &in, text, error))
            return false;
    return true;
}

void bl_scenario_limits_free(bl_limits *limits)
{
    for (size_t i = 0; i < limits->count; i++)
        free((char *)limits->items[i].name);
    free(limits->items);
    *limits = (bl_limits){0};
}

static bool has_throttle(const bl_limits *limits, int32_t throttle)
{
    for (size_t i = 0; i < limits->count; i++)
        if (limits->items[i].per == BL_PER_THROTTLE && limits->items[i].most == throttle)
            return true;
    return false;
}

bool bl_add_throttles(bl_limits *limits, const bl_job_set *jobs, bl_error *error)
{
    for (size_t i = 0; i < jobs->count; i++) {
        int32_t throttle = bl_throttle_of(&jobs->log->names, jobs->items[i].array);
        if (!throttle || has_throttle(limits, throttle))
            continue;
        bl_limit limit = {.size = sizeof limit,
                          .per = BL_PER_THROTTLE,
                          .queue = BL_ANY_QUEUE,
                          .resource = BL_JOB_COUNT,
                          .most = throttle};
        if (!bl_vec_reserve(limits, limits->count + 1, error) ||
            !(limit.name = bl_format(error, "--array %%%d", throttle)))
            return false;
        limits->items[limits->count++] = limit;
    }
    return true;
}
