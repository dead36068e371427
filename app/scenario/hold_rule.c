#include "app/scenario/hold_rule.h"

#include <string.h>

#include "app/scenario/moment.h"
#include "base/spec.h"
#include "sim/workload.h"

typedef struct draft {
    bl_hold_rule rule;
    const char *lengths;
} draft;

#define KEY(field, name, type, preset) BL_PARAM(draft, field, name, type, preset, NULL)

static const bl_param keys[] = {
    {KEY(lengths, "for", TEXT, NULL)},
    {KEY(rule.share, "share", REAL, "1"), .min = 0, .max = 1},
    {KEY(rule.user, "user", TEXT, NULL)},
    {KEY(rule.account, "account", TEXT, NULL)},
    {KEY(rule.queue, "queue", TEXT, NULL)},
    {KEY(rule.min_cores, "min-cores", INTEGER, NULL), .min = 1, .max = BL_CORES_MAX},
    {KEY(rule.max_cores, "max-cores", INTEGER, NULL), .min = 1, .max = BL_CORES_MAX},
    {KEY(rule.over_time, "over-time", DURATION, NULL), .min = 1, .max = 1e9},
    {KEY(rule.max_time, "max-time", DURATION, NULL), .min = 1, .max = 1e9},
    {KEY(rule.from, "from", TEXT, NULL)},
    {KEY(rule.until, "until", TEXT, NULL)},
    {0},
};

static bool parse_lengths(bl_hold_rule *rule, const char *text, bl_error *error)
{
    static const bl_param one = {.name = "for", .type = BL_PARAM_DURATION, .min = 0, .max = 1e9};
    char *list = bl_strdup(text, error), *rest = list;
    bool ok = list != NULL;
    while (ok && rest) {
        bl_time length;
        ok = bl_param_set(&one, &length, strsep(&rest, "/"), error) &&
             (length != BL_NEVER || bl_fail(error, "a hold must end; give a time such as 2d")) &&
             bl_vec_push(&rule->lengths, length, error);
    }
    free(list);
    return ok || bl_fail_in(error, "for");
}

bool bl_hold_rule_parse(bl_hold_rule *rule, const char *text, bl_error *error)
{
    draft given = {.rule.pieces = bl_strdup(text, error)};
    bool ok = given.rule.pieces && bl_params_set_defaults(keys, &given, error) &&
              bl_params_set_list(keys, &given, given.rule.pieces, error);
    *rule = given.rule;
    if (!ok)
        return false;
    if (!given.lengths)
        return bl_fail(error, "say how long jobs are held: add for=45s, or for=10m/1h/2d");
    if (rule->max_cores && rule->max_cores < rule->min_cores)
        return bl_fail(error, "min-cores must not be more than max-cores");
    if (rule->max_time && rule->max_time <= rule->over_time)
        return bl_fail(error, "over-time must be less than max-time");
    return parse_lengths(rule, given.lengths, error) &&
           bl_check_dates(rule->from, rule->until, error);
}

void bl_hold_rule_free(bl_hold_rule *rule)
{
    free(rule->lengths.items);
    free(rule->pieces);
    *rule = (bl_hold_rule){0};
}
