/* Writing a file so that it appears whole or not at all, even if the program is killed. */
#ifndef BL_BASE_OUTPUT_H
#define BL_BASE_OUTPUT_H

#include <stdio.h>

#include "base/draft.h"
#include "base/error.h"

/* All zeros is one that is not open. */
typedef struct bl_output {
    FILE *file;
    char *path;      /* with symbolic links followed */
    bl_draft *draft; /* NULL when writing straight to a device or pipe */
} bl_output;

/* "-" is standard output. A name that ends in .gz is compressed. The caller then commits or
 * discards it. If this fails, it is left not open. */
bool bl_output_open(bl_output *output, const char *path, bl_error *error);

/* Puts the file in place unless any write failed, and closes it either way. */
bool bl_output_commit(bl_output *output, bl_error *error);

/* Closes without a trace. Harmless if it is not open. */
void bl_output_discard(bl_output *output);

/* Makes a folder and those above it. One that exists already is no failure. */
bool bl_make_folders(const char *path, bl_error *error);

/* The case of letters is ignored. */
bool bl_has_suffix(const char *path, const char *suffix);

#endif
