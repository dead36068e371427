/* A formula of an allocation table: Python's arithmetic over {variables}. It is translated to a
 * bl_formula and never given to an interpreter. */
#ifndef BL_MODELS_REQUESTS_EXPRESSION_H
#define BL_MODELS_REQUESTS_EXPRESSION_H

#include "base/formula.h"
#include "base/names.h"

/* Where the values of variables come from. An error says why there is none. */
typedef struct bl_variables {
    bool (*get)(const void *context, const char *name, double *value, bl_error *error);
    const void *context;
} bl_variables;

/* The value of a variable: a number, or a size such as 2G. */
bool bl_parse_quantity(const char *text, double *value, bl_error *error);

typedef struct bl_expression {
    bl_formula *formula;
    bl_names variables;
} bl_expression;

/* Fills an expression that is all zeros. It must be freed even if this fails. */
bool bl_expression_compile(bl_expression *expression, const char *text, bl_error *error);
void bl_expression_free(bl_expression *expression);

/* The value is finite. One thread at a time. */
bool bl_expression_evaluate(const bl_expression *expression, bl_variables variables, double *value,
                            bl_error *error);

#endif
