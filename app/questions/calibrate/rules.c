#include "app/questions/calibrate/rules.h"

#include <string.h>

enum {
    NAME_LENGTH_MAX = 100
};

static void free_rule(bl_site_rule *rule)
{
    free(rule->key);
    bl_notes_free(&rule->values);
    free(rule->evidence);
    free(rule->content);
    bl_draft_free(rule->draft);
}

bool bl_rulebook_add(bl_rulebook *self, bl_site_rule rule, const char *const *values,
                     const char *evidence, bl_error *error)
{
    bool ok = (rule.evidence = bl_strdup(evidence, error)) != NULL;
    for (; ok && *values; values++) {
        char *copy = bl_strdup(*values, error);
        rule.absent = **values ? rule.absent : rule.values.count;
        ok = copy && bl_vec_push(&rule.values, copy, error);
        free(ok ? NULL : copy);
    }
    if (ok && self->count < BL_RULES_MAX)
        self->items[self->count++] = rule;
    else
        free_rule(&rule);
    return ok;
}

bool bl_rulebook_add_fact(bl_rulebook *self, bl_rule_kind kind, const char *option, char *value,
                          char *evidence, char *content, bl_error *error)
{
    bl_site_rule rule = {.kind = kind, .option = option, .as_read = 1, .content = content};
    if (!value || !evidence)
        free(content);
    bool ok =
        value && evidence && bl_rulebook_add(self, rule, BL_CHOICES("", value), evidence, error);
    free(value);
    free(evidence);
    return ok;
}

bool bl_rulebook_add_ladder(bl_rulebook *self, bl_rule_kind kind, const char *option,
                            const char *key, const char *const *values, const char *meaning,
                            bl_error *error)
{
    bl_site_rule rule = {.kind = kind, .option = option};
    return (!key || (rule.key = bl_strdup(key, error))) &&
           bl_rulebook_add(self, rule, values, meaning, error);
}

void bl_rulebook_free(bl_rulebook *self)
{
    for (size_t i = 0; i < self->count; i++)
        free_rule(&self->items[i]);
}

bool bl_rule_can_name(const char *name)
{
    size_t length = strlen(name);
    return length > 0 && length <= NAME_LENGTH_MAX && !strpbrk(name, ",=\"'()\t\r\n") &&
           name[0] != ' ' && name[length - 1] != ' ';
}

bl_model bl_plain_model(const bl_rulebook *rules)
{
    bl_model model = {{0}};
    for (size_t i = 0; i < rules->count; i++)
        model.choices[i] = (uint8_t)rules->items[i].absent;
    return model;
}

/* Whether the model gives the policy this parameter. */
static bool has_setting(const bl_model *model, const bl_rulebook *rules, const char *key)
{
    for (size_t i = 0; i < rules->count; i++) {
        const bl_site_rule *rule = &rules->items[i];
        if (bl_model_has(model, rules, i) && strcmp(rule->option, "policy") == 0 && rule->key &&
            strcmp(rule->key, key) == 0)
            return true;
    }
    return false;
}

bool bl_model_uses_arrays(const bl_model *model, const bl_rulebook *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        if (strstr(rules->items[i].values.items[model->choices[i]], "array"))
            return true;
    return has_setting(model, rules, "fair-share") && strcmp(rules->usual_owner, "array") == 0;
}

bl_model bl_model_tidied(bl_model model, const bl_rulebook *rules)
{
    bool has_policy = false, has_fair_share = has_setting(&model, rules, "fair-share");
    for (size_t i = 0; i < rules->count; i++)
        has_policy |= rules->items[i].kind == BL_RULE_POLICY && bl_model_has(&model, rules, i);
    for (size_t i = 0; i < rules->count; i++) {
        const bl_site_rule *rule = &rules->items[i];
        if ((has_policy && rule->kind > BL_RULE_POLICY) ||
            (!has_fair_share && rule->kind == BL_RULE_FAIR_SHARE))
            model.choices[i] = (uint8_t)rule->absent;
    }
    return model;
}

/* Weights are settings of a policy, which must be there before them. */
static bool set_policy(const bl_model *model, const bl_rulebook *rules, bl_scenario *scenario,
                       bl_error *error)
{
    bool is_weighted = false, ranks_queues = false;
    for (size_t i = 0; i < rules->count; i++)
        if (bl_model_has(model, rules, i) && rules->items[i].kind > BL_RULE_POLICY) {
            is_weighted = true;
            ranks_queues |= strcmp(rules->items[i].option, "queue-priorities") == 0;
        }
    if (!is_weighted)
        return true;
    const char *owner =
        has_setting(model, rules, "fair-share") && !has_setting(model, rules, "shared-by")
            ? rules->usual_owner
            : "";
    char *policy =
        bl_format(error, "weighted:queue=%s%s%s", ranks_queues ? rules->queue_unit.text : "0",
                  *owner ? ",shared-by=" : "", owner);
    bl_scenario_unset(scenario, "policy");
    bool ok = policy && bl_scenario_set(scenario, "policy", policy, error);
    free(policy);
    return ok;
}

static bool apply_rule(const bl_site_rule *rule, const char *value, bool with_drafts,
                       bl_scenario *scenario, bl_error *error)
{
    if (rule->key)
        return bl_scenario_extend(scenario, bl_option_find(rule->option, ~0U, error), rule->key,
                                  value, error);
    if (rule->kind == BL_RULE_POLICY || rule->kind == BL_RULE_NODES)
        bl_scenario_unset(scenario, rule->kind == BL_RULE_POLICY ? "policy" : "procs");
    return bl_scenario_set(scenario, rule->option,
                           with_drafts && rule->draft ? rule->draft->name : value, error);
}

bool bl_model_apply(const bl_model *model, const bl_rulebook *rules, bool with_drafts,
                    bl_scenario *scenario, bl_error *error)
{
    bool ok = set_policy(model, rules, scenario, error);
    for (size_t i = 0; ok && i < rules->count; i++)
        ok = !bl_model_has(model, rules, i) ||
             apply_rule(&rules->items[i], rules->items[i].values.items[model->choices[i]],
                        with_drafts, scenario, error);
    return ok;
}
