/* Tables for gsl_ran_discrete. GSL's own gsl_ran_discrete_preproc makes the same ones, but crashes
 * when memory runs out. */
#ifndef BL_BASE_WEIGHTS_H
#define BL_BASE_WEIGHTS_H

#include <gsl/gsl_randist.h>

#include "base/error.h"

/* No weight may be negative, and one must be positive. The caller frees the table with
 * gsl_ran_discrete_free. NULL means that memory ran out. */
gsl_ran_discrete_t *bl_weights_table(size_t count, const double *weights, bl_error *error);

#endif
