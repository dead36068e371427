#include "sim/columns.h"

#include <ctype.h>
#include <string.h>

/* The next character of a name that counts, or 0 at its end. */
static int next_letter(const char **name)
{
    *name += strspn(*name, " \t_");
    return **name ? tolower((unsigned char)*(*name)++) : 0;
}

bool bl_column_names_match(const char *a, const char *b)
{
    for (int letter; (letter = next_letter(&a)) == next_letter(&b);)
        if (!letter)
            return true;
    return false;
}

static size_t width_of(const bl_extras *extras)
{
    return bl_names_count(&extras->columns) - 1;
}

bl_name bl_extras_find(const bl_extras *extras, const char *name)
{
    for (bl_name column = 1; column <= width_of(extras); column++)
        if (bl_column_names_match(bl_names_text(&extras->columns, column), name))
            return column;
    return 0;
}

bool bl_extras_add_column(bl_extras *extras, const char *name, bl_name *column, bl_error *error)
{
    *column = bl_extras_find(extras, name);
    if (*column)
        return true;
    size_t width = width_of(extras), rows = width ? extras->cells.count / width : 0;
    if (!bl_vec_extend(&extras->cells, rows * (width + 1), error))
        return false;
    bl_name *cells = extras->cells.items;
    for (size_t row = rows; row-- > 0;) {
        memmove(cells + row * (width + 1), cells + row * width, width * sizeof *cells);
        cells[row * (width + 1) + width] = 0;
    }
    return bl_names_append(&extras->columns, name, strlen(name), column, error);
}

bool bl_extras_set(bl_extras *extras, bl_name job, bl_name column, const char *text,
                   bl_error *error)
{
    size_t width = width_of(extras);
    return bl_vec_extend(&extras->cells, job * width, error) &&
           bl_names_intern(&extras->texts, text, strlen(text),
                           &extras->cells.items[(job - 1) * width + column - 1], error);
}

const char *bl_extras_text(const bl_extras *extras, bl_name job, bl_name column)
{
    size_t width = width_of(extras);
    if (!job || !column || job * width > extras->cells.count)
        return "";
    return bl_names_text(&extras->texts, extras->cells.items[(job - 1) * width + column - 1]);
}
