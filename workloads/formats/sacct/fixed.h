/* sacct's output in columns of fixed width, which the dashes under the header give. */
#ifndef BL_WORKLOADS_FORMATS_SACCT_FIXED_H
#define BL_WORKLOADS_FORMATS_SACCT_FIXED_H

#include "workloads/formats/sacct/layout.h"

/* Gives a cell for each column. `line` must have been padded with blanks to be longer than the
 * `ruler`, and `length` is what it had before. Fails if the row cannot be cut. */
bool bl_sacct_cut_fixed(const bl_sacct_layout *layout, const char *ruler, char *line, size_t length,
                        bl_sacct_pieces *cells, bl_error *error);

/* sacct ends a value that is too long for its column in '+'. This fails if that has spoilt a
 * number, and says whether it has shortened a name. */
bool bl_sacct_check_cuts(const bl_sacct_layout *layout, const bl_sacct_pieces *cells,
                         bool *has_cut_name, bl_error *error);

#endif
