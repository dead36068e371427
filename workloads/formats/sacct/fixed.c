#include "workloads/formats/sacct/fixed.h"

#include <string.h>

/* The first column is `extra` wider than its dashes. */
static bool cut_by_ruler(const bl_sacct_layout *layout, const char *ruler, char *line,
                         ptrdiff_t extra, bl_sacct_piece *cells)
{
    const char *dashes = ruler;
    for (size_t i = 0; i < layout->count; i++) {
        dashes += strspn(dashes, " ");
        ptrdiff_t start = i > 0 ? dashes - ruler + extra : 0;
        dashes += strspn(dashes, "-");
        ptrdiff_t end = dashes - ruler + extra;
        if (end <= start || line[end] != ' ')
            return false;
        cells[i] = (bl_sacct_piece){line + start, line + end};
    }
    return true;
}

static bool cut_at_blanks(const bl_sacct_layout *layout, char *at, bl_sacct_piece *cells)
{
    size_t count = 0;
    for (; *(at += strspn(at, " ")) && count < layout->count; at = cells[count++].end)
        cells[count] = (bl_sacct_piece){at, strchrnul(at, ' ')};
    return count == layout->count && !*at;
}

static bool all_fit(const bl_sacct_layout *layout, const bl_sacct_piece *cells)
{
    for (size_t i = 0; i < layout->count; i++) {
        bl_sacct_piece cell = bl_sacct_trim(cells[i]);
        if (!bl_sacct_fits(layout->columns[i].shape, cell.start, (size_t)(cell.end - cell.start)))
            return false;
    }
    return true;
}

/* Exports with other widths get joined under one header. Such a row can still be cut if it has a
 * word for each column, or if only its first column differs. */
bool bl_sacct_cut_fixed(const bl_sacct_layout *layout, const char *ruler, char *line, size_t length,
                        bl_sacct_pieces *cells, bl_error *error)
{
    if (!bl_vec_reserve(cells, layout->count, error))
        return false;
    cells->count = layout->count;
    ptrdiff_t extra = (ptrdiff_t)length - (ptrdiff_t)strlen(ruler);
    return cut_by_ruler(layout, ruler, line, 0, cells->items) ||
           (cut_at_blanks(layout, line, cells->items) && all_fit(layout, cells->items)) ||
           (cut_by_ruler(layout, ruler, line, extra, cells->items) &&
            all_fit(layout, cells->items)) ||
           bl_fail(error, "the row does not line up with the dashes under the header");
}

static bool is_name(bl_sacct_field field)
{
    return field >= BL_SACCT_USER && field <= BL_SACCT_QOS;
}

static bool is_value(bl_sacct_field field, bl_sacct_piece cell)
{
    if (field == BL_SACCT_ID) /* a step or a range is known by its start */
        return strcspn(cell.start, ".[") >= (size_t)(cell.end - cell.start);
    return (field >= BL_SACCT_SUBMIT && field <= BL_SACCT_TOTAL_CPU) ||
           field == BL_SACCT_CONSTRAINTS;
}

bool bl_sacct_check_cuts(const bl_sacct_layout *layout, const bl_sacct_pieces *cells,
                         bool *has_cut_name, bl_error *error)
{
    *has_cut_name = false;
    for (size_t i = 0; i < layout->count; i++) {
        const bl_sacct_column *column = &layout->columns[i];
        bl_sacct_piece cell = cells->items[i];
        if (cell.end[-1] != '+')
            continue;
        *has_cut_name |= is_name(column->field);
        if (column->field == BL_SACCT_LIMIT && *cell.start == 'P') /* Partition_Limit */
            cells->items[i].start = cell.end;
        else if (is_value(column->field, cell))
            return bl_fail(error, "%s: sacct cut '%.*s' to fit its column", column->name,
                           (int)(cell.end - cell.start), cell.start);
    }
    return true;
}
