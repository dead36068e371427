/* An allocation table as Qiita keeps one: rows of name, job_type and allocation. */
#ifndef BL_MODELS_REQUESTS_RULES_H
#define BL_MODELS_REQUESTS_RULES_H

#include "base/notes.h"
#include "models/requests/allocation.h"

/* The type of every job that is not one of Qiita's own housekeeping jobs. */
#define BL_COMMAND_JOB_TYPE "RESOURCE_PARAMS_COMMAND"

typedef struct bl_rule {
    bl_name type, name; /* in the table's `words` */
    size_t line;
    bl_allocation allocation;
} bl_rule;

typedef struct bl_rules {
    const char *path;
    bl_names words;
    BL_VEC(bl_rule) rows; /* sorted by type, then name */
} bl_rules;

/* Borrows `path`. The table must be freed even if this fails. */
bool bl_rules_read(bl_rules *rules, const char *path, bl_error *error);
void bl_rules_free(bl_rules *rules);

/* The row with exactly this type and name, or else the type's `default` row. NULL on failure. */
const bl_rule *bl_rules_find(const bl_rules *rules, const char *type, const char *name,
                             bl_error *error);

/* As bl_allocation_evaluate, with errors that name the rule. */
bool bl_rule_evaluate(const bl_rules *rules, const bl_rule *rule, bl_variables variables,
                      int32_t usual_cores, bl_allocated *resources, bl_error *error);

/* Says so if the rule gives vmem and no mem, which leaves its jobs without a memory request. */
bool bl_rule_note_vmem(const bl_rule *rule, bl_notes *notes, bl_error *error);

/* A breach of the house rules. The texts are string constants. */
typedef struct bl_breach {
    const bl_rule *rule;
    const char *check, *advice;
} bl_breach;

typedef BL_VEC(bl_breach) bl_breaches;

/* Appends findings in the order of their lines. */
bool bl_rules_lint(const bl_rules *rules, bl_breaches *findings, bl_error *error);

#endif
