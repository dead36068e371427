/* Arithmetic that users write, compiled once by muparser. */
#ifndef BL_BASE_FORMULA_H
#define BL_BASE_FORMULA_H

#include <stddef.h>

#include "base/error.h"

#define BL_FORMULA_LENGTH_MAX 2000
#define BL_FORMULA_VARIABLES_MAX 64

typedef struct bl_formula bl_formula;

/* Compiles a text that may hold + - * / ^, comparisons, && ||, `c ? a : b`, and functions such as
 * min, max, sqrt and log (natural). `variables` ends with NULL. The caller destroys the formula,
 * which keeps neither argument. On failure it is NULL, and the error gives the position, counting
 * from 1. */
bl_formula *bl_formula_compile(const char *text, const char *const *variables, bl_error *error);
void bl_formula_destroy(bl_formula *formula);

/* Whether the text mentions the variable at that position of `variables`. */
bool bl_formula_uses(const bl_formula *formula, size_t variable);

/* `values` are in the order of `variables`. The result may be infinite or NaN. Only one thread at a
 * time may evaluate a formula. */
double bl_formula_evaluate(bl_formula *formula, const double *values);

#endif
