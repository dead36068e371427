/* Allocation tables, their formulas, and the formulas of policies. */
#include "app/questions/request.h"
#include "tests/fuzz/harness.h"

static bool get_variable(const void *context, const char *name, double *value, bl_error *error)
{
    (void)context;
    return bl_parse_quantity(name + (*name != '\0'), value, error); /* {x2G} is 2 GiB */
}

static bool get_thousand(const void *context, const char *name, double *value, bl_error *error)
{
    (void)context, (void)name, (void)error;
    *value = 1000;
    return true;
}

static void lint_and_replay(fuzz_input *input)
{
    bl_error error;
    bl_rules rules = {0};
    cJSON *result = cJSON_CreateObject();
    if (bl_rules_read(&rules, FUZZ_FILE, &error) && bl_add_rule_findings(&rules, result, &error)) {
        bl_add_request(&rules, "RESOURCE_PARAMS_COMMAND", "align",
                       (bl_variables){get_thousand, NULL}, result, &error);
        fuzz_replay(input);
    }
    cJSON_Delete(result);
    bl_rules_free(&rules);
}

static void evaluate_expression(fuzz_input *input)
{
    bl_error error;
    bl_expression expression = {0};
    if (bl_expression_compile(&expression, input->text, &error))
        bl_expression_evaluate(&expression, (bl_variables){get_variable, NULL}, &(double){0},
                               &error);
    bl_expression_free(&expression);
}

static void score_jobs(fuzz_input *input)
{
    char *setting = bl_format(&(bl_error){0}, "policy score:formula=%s", input->text);
    if (setting && fuzz_set(&input->scenario, setting))
        fuzz_replay(input);
    free(setting);
}

const fuzz_parser fuzz_parsers[] = {
    {"requests " FUZZ_FILE, lint_and_replay},
    {"", evaluate_expression},
    {"", score_jobs},
    {0},
};
