#include "app/questions/calibrate/rule_list.h"

#include <glib.h>
#include <string.h>

static const char *const kind_names[] = {
    [BL_RULE_NODES] = "nodes",       [BL_RULE_SIZE] = "size",        [BL_RULE_OUTAGES] = "outages",
    [BL_RULE_OVERRUN] = "overrun",   [BL_RULE_CAP] = "cap",          [BL_RULE_LAUNCH] = "launch",
    [BL_RULE_HOLD] = "hold",         [BL_RULE_USABLE] = "usable",    [BL_RULE_POLICY] = "order",
    [BL_RULE_BACKFILL] = "backfill", [BL_RULE_FAIR_SHARE] = "order", [BL_RULE_WEIGHT] = "order",
};

static cJSON *add_rule(cJSON *list, const bl_site_rule *rule, size_t choice)
{
    const char *value = rule->values.items[choice];
    bool is_parameter = rule->key && strcmp(rule->option, "policy") == 0;
    char *setting = g_strdup_printf("--%s %s%s%s%s", rule->option, is_parameter ? "weighted:" : "",
                                    rule->key ? rule->key : "", rule->key ? "=" : "", value);
    cJSON *row = bl_json_add_object(list, NULL);
    bl_json_add_text(row, "kind", kind_names[rule->kind]);
    bl_json_add_text(row, "setting", setting);
    bl_json_add_text(row, "source", bl_rule_is_fact(rule) ? "read" : "fitted");
    bl_json_add_text(row, "evidence", rule->evidence);
    g_free(setting);
    return row;
}

/* A gain is 0 if the fit is perfect without the rule too. */
void bl_add_rule_lists(cJSON *calibration, const bl_rulebook *rules,
                       const bl_search_outcome *finding)
{
    cJSON *kept = bl_json_add_array(calibration, "rules"),
          *dropped = bl_json_add_array(calibration, "dropped");
    for (size_t i = 0; i < rules->count; i++) {
        const bl_site_rule *rule = &rules->items[i];
        double without = finding->without[i].seen;
        if (bl_model_has(&finding->best.model, rules, i))
            bl_json_add_number(add_rule(kept, rule, finding->best.model.choices[i]), "gain",
                               without > 0 ? 1 - finding->best.misfit.seen / without : 0);
        else if (bl_rule_is_fact(rule))
            add_rule(dropped, rule, rule->as_read);
    }
}
