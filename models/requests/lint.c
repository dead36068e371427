/* The house rules of Qiita's allocation tables, and the slips that such tables invite. */
#include <string.h>

#include "batchlab/component.h"
#include "models/requests/rules.h"

static bool is_qiita_type(const char *type)
{
    return bl_is_one_of(type,
                        BL_CHOICES(BL_COMMAND_JOB_TYPE, "COMPLETE_JOBS_RESOURCE_PARAM",
                                   "RELEASE_VALIDATORS_RESOURCE_PARAM", "VALIDATOR", "REGISTER"));
}

static bool get_one(const void *context, const char *name, double *value, bl_error *error)
{
    (void)context, (void)name, (void)error;
    *value = 1;
    return true;
}

/* A formula is tried on the smallest job, with every variable at 1. */
static bool is_below_floor(const bl_allocation *allocation)
{
    bl_allocation timeless = *allocation;
    timeless.time = (bl_amount){0};
    bl_allocated least;
    bl_error failure;
    return bl_amount_given(&allocation->memory) &&
           (!bl_allocation_evaluate(&timeless, (bl_variables){get_one, NULL}, 1, &least,
                                    &failure) ||
            least.memory < BL_GIB);
}

static bool lint_rule(const bl_rules *rules, const bl_rule *rule, bl_breaches *findings,
                      bl_error *error)
{
    const bl_allocation *allocation = &rule->allocation;

    const struct {
        bool broken;
        const char *check, *advice;
    } checks[] = {
        {!is_qiita_type(bl_names_text(&rules->words, rule->type)), "unknown_type",
         "the job type is none of Qiita's five"},
        {!bl_amount_given(&allocation->time), "no_walltime", "give a walltime"},
        {allocation->time_in_bare_minutes, "bare_minutes",
         "Slurm reads a bare time as minutes; write H:MM:SS"},
        {!bl_amount_given(&allocation->memory) && !allocation->names_vmem, "no_memory",
         "give the job's memory"},
        {bl_gives_only_vmem(allocation), "vmem_only",
         "give mem: Qiita judges a job by it, and ignores vmem"},
        {allocation->memory_scope == BL_MEMORY_PER_CORE, "memory_per_core",
         "give memory for the whole job, not per core"},
        {is_below_floor(allocation), "memory_floor",
         "ask for at least 1 GiB, however small the job"},
    };

    for (size_t i = 0; i < BL_COUNT(checks); i++) {
        bl_breach finding = {rule, checks[i].check, checks[i].advice};
        if (checks[i].broken && !bl_vec_push(findings, finding, error))
            return false;
    }
    return true;
}

bool bl_rule_note_vmem(const bl_rule *rule, bl_notes *notes, bl_error *error)
{
    return !bl_gives_only_vmem(&rule->allocation) ||
           bl_note(notes, error,
                   "The rule on line %zu gives only vmem, so it sets no memory: Qiita judges a job "
                   "by mem and ignores vmem.",
                   rule->line);
}

static int compare_findings(const void *left, const void *right)
{
    const bl_breach *a = left, *b = right;
    return a->rule != b->rule ? BL_COMPARE(a->rule->line, b->rule->line)
                              : strcmp(a->check, b->check);
}

bool bl_rules_lint(const bl_rules *rules, bl_breaches *findings, bl_error *error)
{
    for (size_t i = 0; i < rules->rows.count; i++)
        if (!lint_rule(rules, &rules->rows.items[i], findings, error))
            return false;
    bl_sort(findings->items, findings->count, sizeof(bl_breach), compare_findings);
    return true;
}
