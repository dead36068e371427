#include "app/questions/request.h"

#include <math.h>

static void describe_rule(const bl_rules *rules, const bl_rule *rule, cJSON *object)
{
    bl_json_add_number(object, "line", (double)rule->line);
    bl_json_add_text(object, "name", bl_names_text(&rules->words, rule->name));
    bl_json_add_text(object, "job_type", bl_names_text(&rules->words, rule->type));
}

static void add_given(cJSON *object, const char *key, double value)
{
    bl_json_add_number(object, key, value > 0 ? value : (double)NAN);
}

bool bl_add_request(const bl_rules *rules, const char *type, const char *name,
                    bl_variables variables, cJSON *result, bl_error *error)
{
    const bl_rule *rule = bl_rules_find(rules, type, name, error);
    bl_allocated given;
    if (!rule || !bl_rule_evaluate(rules, rule, variables, 1, &given, error))
        return false;
    describe_rule(rules, rule, bl_json_add_object(result, "rule"));
    cJSON *request = bl_json_add_object(result, "request");
    bl_json_add_text(request, "queue", given.queue);
    add_given(request, "nodes", given.nodes);
    add_given(request, "cores", given.cores);
    add_given(request, "memory_bytes", (double)given.memory);
    add_given(request, "walltime", bl_seconds(given.walltime));

    const bl_allocation *allocation = &rule->allocation;
    int64_t parts = allocation->memory_scope == BL_MEMORY_PER_NODE   ? BL_MAX(given.nodes, 1)
                    : allocation->memory_scope == BL_MEMORY_PER_CORE ? given.cores
                                                                     : 1;
    bl_label memory = bl_qiita_memory(given.memory / parts), time = bl_qiita_time(given.walltime);
    cJSON *qiita = bl_json_add_object(result, "qiita");
    bl_json_add_text(qiita, "memory", allocation->memory.expression.formula ? memory.text : NULL);
    bl_json_add_text(qiita, "time", allocation->time.expression.formula ? time.text : NULL);
    return true;
}

bool bl_add_rule_findings(const bl_rules *rules, cJSON *result, bl_error *error)
{
    bl_breaches findings = {0};
    bool ok = bl_rules_lint(rules, &findings, error);
    bl_json_add_number(result, "rules", (double)rules->rows.count);
    cJSON *list = bl_json_add_array(result, "findings");
    for (size_t i = 0; ok && i < findings.count; i++) {
        cJSON *object = bl_json_add_object(list, NULL);
        describe_rule(rules, findings.items[i].rule, object);
        bl_json_add_text(object, "check", findings.items[i].check);
        bl_json_add_text(object, "advice", findings.items[i].advice);
    }
    free(findings.items);
    return ok;
}
