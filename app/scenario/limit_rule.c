#include "app/scenario/limit_rule.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "app/scenario/moment.h"
#include "base/spec.h"
#include "base/suggest.h"
#include "base/units.h"

static bool set_per(bl_limit_rule *rule, const char *value, bl_error *error)
{
    static const char *const names[] = {[BL_PER_USER] = "user",
                                        [BL_PER_ACCOUNT] = "account",
                                        [BL_PER_QUEUE] = "queue",
                                        [BL_PER_ARRAY] = "array",
                                        NULL};
    static const bl_param choice = {.name = "per", .type = BL_PARAM_CHOICE, .choices = names};
    int position;
    if (!bl_param_set(&choice, &position, value, error))
        return false;
    rule->per = (bl_per)position;
    rule->per_name = names[position];
    return true;
}

/* How much a job holds of an extra on nodes depends on where it is placed. */
static bool can_be_limited(const bl_resource_type *type)
{
    return type < bl_resource_types + BL_FIRST_EXTRA || type->scope == BL_MACHINE_WIDE;
}

/* `key` is changed. For a key such as licences.matlab, only the part before the dot is at fault. */
static bool fail_unknown_key(char *key, bl_error *error)
{
    bool has_member = strchr(key, '.');
    key[strcspn(key, ".")] = '\0';
    bl_suggestion suggestion = {.unknown = key};
    const char *const *keys =
        BL_CHOICES("per", "queue", "user", "from", "until", "alone", "named", "jobs");
    for (const char *const *own = keys; *own && !has_member; own++)
        bl_suggestion_offer(&suggestion, *own);
    for (const bl_resource_type *type = bl_resource_types; type->name; type++) {
        if (strcmp(type->name, key) == 0)
            return type->is_family
                       ? bl_fail(error, "say which of the %s, as in %s.NAME=2", type->noun, key)
                       : bl_fail(error, "%s have no kinds to tell apart; write %s=N", key, key);
        if (can_be_limited(type) && (type->is_family || !has_member))
            bl_suggestion_offer(&suggestion, type->name);
    }
    return bl_fail_unknown(&suggestion, "key", error);
}

static bool parse_amount(bl_limit_cap *cap, bl_error *error)
{
    if (strchr(cap->value, '%'))
        return cap->type ? bl_parse_percentage(cap->value, &cap->fraction, error)
                         : bl_fail(error, "give a number; only a resource can be a percentage");
    bool is_size = cap->type && cap->type->unit && strcmp(cap->type->unit, "bytes") == 0;
    return (is_size ? bl_parse_size : bl_parse_integer)(cap->value, &cap->most, error) &&
           (cap->most >= 0 ||
            bl_fail(error, "%.60s is negative; for no limit, leave it out", cap->value));
}

static bool add_cap(bl_limit_rule *rule, char *key, const char *value, bl_error *error)
{
    bl_limit_cap cap = {.key = key, .value = value, .type = bl_resource_type_of(key)};
    if (!cap.type && strcmp(key, "jobs") != 0)
        return fail_unknown_key(key, error);
    if (cap.type && !can_be_limited(cap.type))
        return bl_fail(error, "%s cannot be limited, since a job's total depends on its nodes",
                       cap.type->noun);
    if (!parse_amount(&cap, error))
        return bl_fail_in(error, "%.100s", key);
    for (size_t i = 0; i < rule->caps.count; i++)
        if (strcasecmp(rule->caps.items[i].key, key) == 0) {
            rule->caps.items[i] = cap;
            return true;
        }
    return bl_vec_push(&rule->caps, cap, error);
}

static bool set_name(const char **name, const char *key, const char *value, bl_error *error)
{
    *name = value;
    return *value || bl_fail(error, "%s: the value is empty; for all %ss, leave it out", key, key);
}

static bool set_key(bl_limit_rule *rule, char *key, const char *value, bl_error *error)
{
    static const bl_param flag = {.name = "it", .type = BL_PARAM_FLAG};
    for (char *letter = key; *letter && *letter != '.'; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    if (strcmp(key, "per") == 0)
        return set_per(rule, value, error) || bl_fail_in(error, "per");
    if (strcmp(key, "alone") == 0 || strcmp(key, "named") == 0)
        return bl_param_set(&flag, *key == 'a' ? &rule->spares_lone_job : &rule->spares_unnamed,
                            value, error) ||
               bl_fail_in(error, "%s", key);
    if (strcmp(key, "queue") == 0 || strcmp(key, "user") == 0)
        return set_name(*key == 'q' ? &rule->queue : &rule->user, key, value, error);
    if (strcmp(key, "from") == 0)
        rule->from = value;
    else if (strcmp(key, "until") == 0)
        rule->until = value;
    else
        return add_cap(rule, key, value, error);
    return true;
}

bool bl_limit_rule_parse(bl_limit_rule *rule, const char *text, bl_error *error)
{
    *rule = (bl_limit_rule){.pieces = bl_strdup(text, error)};
    char *rest = rule->pieces, *key = NULL, *value;
    bool ok = rest != NULL;
    while (ok && (ok = bl_next_setting(&rest, &key, &value, error)) && key)
        ok = set_key(rule, key, value, error);
    if (ok && rule->user && !rule->per_name)
        ok = set_per(rule, "user", error);
    return ok && bl_check_dates(rule->from, rule->until, error) &&
           (rule->per_name ||
            bl_fail(error, "say whose jobs count together: add per=user, per=account, per=queue "
                           "or per=array")) &&
           (!rule->spares_unnamed || rule->per <= BL_PER_ACCOUNT ||
            bl_fail(error, "named goes with per=user or per=account")) &&
           (rule->caps.count > 0 ||
            bl_fail(error, "say what is limited: add a cap such as jobs=8 or cores=256"));
}

void bl_limit_rule_free(bl_limit_rule *rule)
{
    free(rule->caps.items);
    free(rule->pieces);
    *rule = (bl_limit_rule){0};
}
