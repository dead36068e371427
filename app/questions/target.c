#include "app/questions/target.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "app/measure/groups.h"
#include "base/suggest.h"
#include "sim/resource.h"

static void copy_trimmed(char *to, size_t room, const char *from, const char *end)
{
    while (from < end && *from == ' ')
        from++;
    while (end > from && end[-1] == ' ')
        end--;
    snprintf(to, room, "%.*s", (int)(end - from), from);
}

static bool parse_limit(bl_target *target, const char *text, bl_error *error)
{
    text += strspn(text, " ");
    const char *end = bl_scan_real(text, &target->limit);
    target->is_relative = end && strcmp(end, "*present") == 0;
    if (target->is_relative) {
        target->unit = target->entry->unit == BL_UNIT_SECONDS ? "seconds" : "number";
        return true;
    }
    if (target->entry->unit == BL_UNIT_SECONDS) {
        bl_time time;
        if (!bl_parse_duration(text, &time, error))
            return false;
        target->limit = (double)time / (double)BL_SECOND;
        target->unit = "seconds";
        return true;
    }
    if (end && strcmp(end + strspn(end, " "), "%") == 0) {
        target->limit /= 100;
        target->unit = "share";
        return true;
    }
    target->unit = "number";
    if (target->entry->unit != BL_UNIT_BYTES || (end && !end[strspn(end, " ")]))
        return bl_parse_real(text, &target->limit, error);
    int64_t bytes = 0;
    bool ok = bl_parse_size(text, &bytes, error);
    target->limit = (double)bytes;
    return ok;
}

/* Reads the target's text as far as `end`. */
static bool find_metric(bl_target *target, const char *end, bl_error *error)
{
    const char *text = target->text, *colon = memrchr(text, ':', (size_t)(end - text));
    if (colon)
        copy_trimmed(target->group, sizeof target->group, text, colon);
    copy_trimmed(target->metric, sizeof target->metric, colon ? colon + 1 : text, end);
    target->by = *target->group ? BL_BY_QUEUE : BL_BY_NOTHING;
    target->entry = bl_metric_find(target->metric, error);
    return target->entry && (!*target->group || bl_parts[target->entry->part].is_per_group ||
                             bl_fail(error,
                                     "%s is measured for the whole run and not for each queue or "
                                     "class; leave out '%.60s:'",
                                     target->metric, target->group));
}

bool bl_target_parse(bl_target *target, const char *text, bl_error *error)
{
    *target = (bl_target){"target", .text = text};
    const char *sign = strpbrk(text, "<>");
    if (!sign || sign == text)
        return bl_fail(error,
                       "--target %.200s: write a metric, one of <= < >= >, and a limit, all in "
                       "quotes to keep them from the shell: 'wait.p95<=4h'",
                       text);
    target->is_upper = *sign == '<';
    target->is_strict = sign[1] != '=';
    return (find_metric(target, sign, error) &&
            parse_limit(target, sign + (target->is_strict ? 1 : 2), error)) ||
           bl_fail_in(error, "--target %.200s", text);
}

bool bl_target_parse_metric(bl_target *target, const char *option, const char *text,
                            bl_error *error)
{
    *target = (bl_target){option, .text = text};
    return find_metric(target, text + strlen(text), error) ||
           bl_fail_in(error, "--%s %.200s", option, text);
}

const char *bl_targets_grouping(const bl_target *targets, size_t count)
{
    bl_grouping by = BL_BY_NOTHING;
    for (size_t t = 0; t < count && by != BL_BY_QUEUE; t++)
        by = targets[t].by != BL_BY_NOTHING ? targets[t].by : by;
    return by != BL_BY_NOTHING ? bl_grouping_names[by] : NULL;
}

void bl_target_settle(bl_target *target, const bl_names *queues)
{
    for (const char *const *name = bl_class_names; *name; name++)
        if (strcasecmp(target->group, *name) == 0 && !bl_names_find(queues, target->group))
            target->by = BL_BY_CLASS;
}

size_t bl_target_group(const bl_target *target, const bl_names *queues)
{
    bool is_class = target->by == BL_BY_CLASS;
    size_t found = SIZE_MAX;
    for (bl_name g = 0; is_class ? bl_class_names[g] != NULL : g < bl_names_count(queues); g++) {
        const char *name = is_class ? bl_class_names[g] : bl_names_text(queues, g);
        if (strcmp(name, target->group) == 0)
            return g;
        found = strcasecmp(name, target->group) == 0 ? g : found;
    }
    return found;
}

static const cJSON *groups_of(const bl_target *target, const cJSON *run)
{
    const cJSON *classes = target->by == BL_BY_CLASS ? bl_json_at(run, BL_CLASSES) : NULL;
    return classes ? classes : bl_json_at(run, "groups");
}

static const cJSON *metrics_of(const bl_target *target, const cJSON *run)
{
    if (!*target->group)
        return run;
    const cJSON *group, *in_other_case = NULL;
    cJSON_ArrayForEach (group, groups_of(target, run)) {
        if (strcmp(bl_json_text(group, "name"), target->group) == 0)
            return group;
        if (strcasecmp(bl_json_text(group, "name"), target->group) == 0)
            in_other_case = group;
    }
    return in_other_case;
}

/* A run in which no job was preempted has no metrics of preemption, where a target needs zeros. */
static bool is_zero_if_absent(const bl_target *target)
{
    return target->entry->part == BL_PART_PREEMPTION;
}

static void explain_unknown_queue(const bl_target *target, const cJSON *run, bl_error *error)
{
    bl_suggestion suggestion = {.unknown = target->group};
    const cJSON *group;
    cJSON_ArrayForEach (group, bl_json_at(run, "groups")) {
        bl_suggestion_offer(&suggestion, bl_json_text(group, "name"));
    }
    for (const char *const *name = bl_class_names; *name; name++)
        bl_suggestion_offer(&suggestion, *name);
    bl_suggestion_explain(&suggestion, "queue", error);
}

static void explain_unknown_resource(const bl_target *target, const char *name, const cJSON *run,
                                     bl_error *error)
{
    const bl_resource_type *type = bl_resource_type_of(name);
    const cJSON *members = bl_json_at(run, bl_extra_path(target->entry->id, type->name).text),
                *member;
    if (!members) {
        bl_error_set(error, "the machine has no %s", type->noun);
        return;
    }
    bl_suggestion suggestion = {.unknown = name + strlen(type->name) + type->is_family};
    cJSON_ArrayForEach (member, members) {
        bl_suggestion_offer(&suggestion, member->string);
    }
    bl_suggestion_explain(&suggestion, "resource", error);
}

bool bl_target_exists(const bl_target *target, const cJSON *run, bl_error *error)
{
    const cJSON *metrics = metrics_of(target, run);
    if (bl_json_at(metrics, target->metric) || is_zero_if_absent(target))
        return true;
    const char *resource = bl_extra_of_path(target->entry->id, target->metric),
               *when = bl_parts[target->entry->part].when;
    if (!metrics && target->by == BL_BY_CLASS)
        bl_error_set(error, "no measured job is of the class %s", target->group);
    else if (!metrics)
        explain_unknown_queue(target, run, error);
    else if (resource)
        explain_unknown_resource(target, resource, run, error);
    else
        bl_error_set(error, "this run has no %s%s%s", target->metric,
                     when ? ", which is measured " : "", when ? when : "");
    return bl_fail_in(error, "--%s %.200s", target->option, target->text);
}

bool bl_target_has_jobs(const bl_target *target, const cJSON *run)
{
    return metrics_of(target, run) != NULL;
}

double bl_target_value(const bl_target *target, const cJSON *run)
{
    const cJSON *metrics = metrics_of(target, run);
    return is_zero_if_absent(target) && !bl_json_at(metrics, target->metric)
               ? 0
               : bl_json_number(metrics, target->metric);
}

bool bl_target_is_met(const bl_target *target, double value)
{
    if (value == target->limit)
        return !target->is_strict;
    return target->is_upper ? value < target->limit : value > target->limit;
}

bl_title bl_target_title(const bl_target *target)
{
    return bl_titlef("%s%s%s", bl_metric_title(target->metric).text, *target->group ? " of " : "",
                     target->group);
}

bl_title bl_target_words(const bl_target *target)
{
    static const char *const bounds[2][2] = {{"at least", "over"}, {"at most", "under"}};
    return bl_titlef("%s %s %s", bl_target_title(target).text,
                     bounds[target->is_upper][target->is_strict],
                     bl_unit_formatter(target->entry->unit)(target->limit).text);
}

void bl_target_to_json(const bl_target *target, cJSON *list)
{
    cJSON *object = bl_json_add_object(list, NULL);
    bl_json_add_text(object, "text", target->text);
    bl_json_add_text(object, "metric", target->metric);
    bl_json_add_text(object, "queue", target->by == BL_BY_QUEUE ? target->group : NULL);
    bl_json_add_text(object, "class", target->by == BL_BY_CLASS ? target->group : NULL);
    bl_json_add_text(
        object, "comparison",
        bl_labelf("%c%s", target->is_upper ? '<' : '>', target->is_strict ? "" : "=").text);
    bl_json_add_number(object, "limit", target->limit);
    bl_json_add_flag(object, "is_relative", target->is_relative);
    bl_json_add_text(object, "unit", target->unit);
    bl_json_add_text(object, "title", bl_target_title(target).text);
    bl_json_add_text(object, "words", bl_target_words(target).text);
}
