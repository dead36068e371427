#include "workloads/formats/sacct/cells.h"

#include <string.h>

void bl_sacct_row_clear(bl_sacct_row *row)
{
    for (size_t i = 0; i < BL_COUNT(row->cells); i++)
        row->cells[i] = "";
}

const char *bl_sacct_row_id(const bl_sacct_row *row)
{
    return row->cells[*row->cells[BL_SACCT_ID] ? BL_SACCT_ID : BL_SACCT_RAW_ID];
}

/* sacct writes no duration but TotalCPU with a fraction. A spreadsheet's is of a day, or is what is
 * left of a thousands separator. */
static bool check_whole_time(bl_builder *builder, const char *text, bl_error *error)
{
    const char *mark = text + strspn(text, "0123456789");
    if ((*mark != '.' && *mark != ',') || !mark[1 + strspn(mark + 1, "0")] ||
        mark[1 + strspn(mark + 1, "0123456789E-")])
        return true;
    bl_error_set(error,
                 "'%.60s' is not a whole number, so a spreadsheet seems to have changed it; use "
                 "the original file",
                 text);
    return bl_builder_refuse(builder);
}

/* Most cells are words, 2025-03-02..., 01:00:00, or whole numbers that are no serial dates. */
static bool is_plainly_sound(const char *text)
{
    size_t digits = 0;
    while (text[digits] >= '0' && text[digits] <= '9')
        digits++;
    char next = text[digits];
    return digits == 0 || next == ':' || (next == '-' && digits == strlen("2025")) ||
           (!next && digits != strlen("45717"));
}

bool bl_sacct_check_numbers(bl_builder *builder, const bl_sacct_row *row, bl_error *error)
{
    /* 812.100 is a step, unless it has a user. */
    const char *id = bl_sacct_row_id(row);
    if ((*row->cells[BL_SACCT_USER] || strchr(id, '.') == NULL ||
         strchr(id, '.') != strrchr(id, '.')) &&
        !bl_builder_check_count(builder, id, error))
        return bl_sacct_blame_field(BL_SACCT_ID, error);
    for (bl_sacct_field field = BL_SACCT_SUBMIT; field < BL_SACCT_TOTAL_CPU; field++) {
        const char *text = row->cells[field];
        if (!*text || is_plainly_sound(text))
            continue;
        bool is_time = field > BL_SACCT_END && field <= BL_SACCT_LIMIT_RAW;
        if (!(field <= BL_SACCT_END ? bl_builder_check_stamp(builder, text, error)
                                    : bl_builder_check_count(builder, text, error)) ||
            (is_time && !check_whole_time(builder, text, error)))
            return bl_sacct_blame_field(field, error);
    }
    return true;
}

bool bl_sacct_row_duration(const bl_sacct_row *row, bl_sacct_field field, bl_time unit,
                           bl_time *duration, bl_error *error)
{
    return !*row->cells[field] || bl_sacct_duration(row->cells[field], unit, duration, error) ||
           bl_sacct_blame_field(field, error);
}

bool bl_sacct_row_amount(const bl_sacct_row *row, bl_sacct_field field, int64_t *amount,
                         bl_error *error)
{
    return *amount > 0 || !*row->cells[field] ||
           bl_sacct_amount(row->cells[field], 1, amount, error) ||
           bl_sacct_blame_field(field, error);
}
