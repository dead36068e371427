#include "app/questions/capacity/target.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/notes.h"
#include "base/suggest.h"
#include "base/units.h"

static void copy_trimmed(char *to, size_t room, const char *from, const char *end)
{
    while (from < end && *from == ' ')
        from++;
    while (end > from && end[-1] == ' ')
        end--;
    snprintf(to, room, "%.*s", (int)(end - from), from);
}

static bool is_time(const char *metric)
{
    const char *const *word =
        BL_CHOICES("wait", "turnaround", "makespan", "delay", "duration", "lateness");
    while (*word && !strstr(metric, *word))
        word++;
    return *word != NULL;
}

static bool parse_limit(bl_target *target, const char *text, bl_error *error)
{
    text += strspn(text, " ");
    if (is_time(target->metric)) {
        bl_time time;
        if (!bl_parse_duration(text, &time, error))
            return false;
        target->limit = (double)time / (double)BL_SECOND;
        target->unit = "seconds";
        return true;
    }
    const char *end = bl_scan_real(text, &target->limit);
    if (end && strcmp(end + strspn(end, " "), "%") == 0) {
        target->limit /= 100;
        target->unit = "share";
        return true;
    }
    target->unit = "number";
    return bl_parse_real(text, &target->limit, error);
}

bool bl_target_parse(bl_target *target, const char *text, bl_error *error)
{
    *target = (bl_target){.text = text};
    const char *sign = strpbrk(text, "<>");
    if (!sign || sign == text)
        return bl_fail(error,
                       "--target %.200s: write a figure, one of <= < >= >, and a limit, all in "
                       "quotes to keep them from the shell: 'wait.p95<=4h'",
                       text);
    const char *colon = memrchr(text, ':', (size_t)(sign - text));
    if (colon)
        copy_trimmed(target->queue, sizeof target->queue, text, colon);
    copy_trimmed(target->metric, sizeof target->metric, colon ? colon + 1 : text, sign);
    target->is_upper = *sign == '<';
    target->is_strict = sign[1] != '=';
    return parse_limit(target, sign + (target->is_strict ? 1 : 2), error) ||
           bl_fail_in(error, "--target %.200s", text);
}

static const cJSON *figures_of(const bl_target *target, const cJSON *run)
{
    if (!*target->queue)
        return run;
    const cJSON *group, *in_other_case = NULL;
    cJSON_ArrayForEach (group, bl_json_at(run, "groups")) {
        if (strcmp(bl_json_text(group, "name"), target->queue) == 0)
            return group;
        if (strcasecmp(bl_json_text(group, "name"), target->queue) == 0)
            in_other_case = group;
    }
    return in_other_case;
}

static bool is_figure(const cJSON *item)
{
    return cJSON_IsNumber(item) || cJSON_IsNull(item);
}

static bool list_metrics(const cJSON *object, const char *prefix, bl_notes *paths, bl_error *error)
{
    const cJSON *member;
    cJSON_ArrayForEach (member, object) {
        if (is_figure(member) && !bl_note(paths, error, "%s%s", prefix, member->string))
            return false;
        if (cJSON_IsObject(member) &&
            !list_metrics(member, bl_labelf("%s%s.", prefix, member->string).text, paths, error))
            return false;
    }
    return true;
}

static void explain_unknown_metric(const bl_target *target, const cJSON *figures, bl_error *error)
{
    bl_notes paths = {0};
    if (list_metrics(figures, "", &paths, error)) {
        bl_suggestion suggestion = {.unknown = target->metric};
        for (size_t i = 0; i < paths.count; i++)
            bl_suggestion_offer(&suggestion, paths.items[i]);
        bl_suggestion_explain(&suggestion, "figure", error);
        bl_error_append(error, " (`batchlab run%s --format csv` shows them all)",
                        *target->queue ? " --by queue" : "");
    }
    bl_notes_free(&paths);
}

bool bl_target_exists(const bl_target *target, const cJSON *run, bl_error *error)
{
    const cJSON *figures = figures_of(target, run), *group;
    if (is_figure(bl_json_at(figures, target->metric)))
        return true;
    if (figures) {
        explain_unknown_metric(target, figures, error);
    } else {
        bl_suggestion suggestion = {.unknown = target->queue};
        cJSON_ArrayForEach (group, bl_json_at(run, "groups")) {
            bl_suggestion_offer(&suggestion, bl_json_text(group, "name"));
        }
        bl_suggestion_explain(&suggestion, "queue", error);
    }
    return bl_fail_in(error, "--target %.200s", target->text);
}

double bl_target_value(const bl_target *target, const cJSON *run)
{
    return bl_json_number(figures_of(target, run), target->metric);
}

bool bl_target_is_met(const bl_target *target, double value)
{
    if (value == target->limit)
        return !target->is_strict;
    return target->is_upper ? value < target->limit : value > target->limit;
}

void bl_target_to_json(const bl_target *target, cJSON *list)
{
    cJSON *object = bl_json_add_object(list, NULL);
    bl_json_add_text(object, "text", target->text);
    bl_json_add_text(object, "metric", target->metric);
    bl_json_add_text(object, "queue", *target->queue ? target->queue : NULL);
    bl_json_add_text(
        object, "comparison",
        bl_labelf("%c%s", target->is_upper ? '<' : '>', target->is_strict ? "" : "=").text);
    bl_json_add_number(object, "limit", target->limit);
    bl_json_add_text(object, "unit", target->unit);
}
