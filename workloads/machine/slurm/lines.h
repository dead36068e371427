/* The syntax of a slurm.conf: comments, continued lines, Include and Key=Value pairs. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_LINES_H
#define BL_WORKLOADS_MACHINE_SLURM_LINES_H

#include <stdint.h>

#include "base/memory.h"

typedef struct bl_slurm_pair {
    const char *key;
    char *value;
} bl_slurm_pair;

typedef struct bl_slurm_line {
    char *place;                 /* FILE:LINE */
    char *text;                  /* cut into the strings of `pairs` */
    BL_VEC(bl_slurm_pair) pairs; /* at least one */
    bool is_shown;               /* it is a record that scontrol printed; see shown.h */
} bl_slurm_line;

typedef BL_VEC(bl_slurm_line) bl_slurm_lines;

/* Adds the lines of a file and of those that it includes. Free them even if this fails.
 * `lacks_include`, which may be NULL, says whether it failed for want of an included file. */
bool bl_slurm_lines_read(bl_slurm_lines *lines, const char *path, bool *lacks_include,
                         bl_error *error);
void bl_slurm_lines_free(bl_slurm_lines *lines);

/* The path of `name` in the folder of `file`. The caller frees it. */
char *bl_slurm_path_beside(const char *file, const char *name, bl_error *error);

/* Whether this is the line's first key. Keys match in any case. */
bool bl_slurm_line_is(const bl_slurm_line *line, const char *key);

/* The last value that the line gives the key, or NULL. */
const char *bl_slurm_line_value(const bl_slurm_line *line, const char *key);

/* The first line whose first key this is, or NULL. */
const bl_slurm_line *bl_slurm_lines_find(const bl_slurm_lines *lines, const char *key);

/* Calls `read` on each line whose first key is `key`, and blames the line if that fails. */
bool bl_slurm_lines_each(const bl_slurm_lines *lines, const char *key,
                         bool (*read)(void *, const bl_slurm_line *, bl_error *), void *context,
                         bl_error *error);

/* Whether `word` is in the comma list, whatever its case. A NULL list is empty. */
bool bl_slurm_list_has(const char *list, const char *word);

/* A whole number from 0 to `most`. */
bool bl_slurm_count(const char *text, int64_t most, int64_t *count, bl_error *error);

#endif
