#include "workloads/formats/table.h"

#include <math.h>

bool bl_table_check_count(bl_builder *builder, const bl_csv *csv, size_t column, bl_error *error)
{
    return bl_builder_check_count(builder, bl_csv_text(csv, column), error) ||
           bl_csv_blame(csv, column, error);
}

bool bl_table_check_stamp(bl_builder *builder, const bl_csv *csv, size_t column, bl_error *error)
{
    return bl_builder_check_stamp(builder, bl_csv_text(csv, column), error) ||
           bl_csv_blame(csv, column, error);
}

bool bl_table_read(bl_builder *builder, bl_csv *csv, size_t id, bl_row_reader *read_row,
                   void *state, bl_error *error)
{
    for (bool ok = true; ok;) {
        bool found, is_split = bl_csv_next(csv, &found, error);
        if (is_split && !found)
            return true;
        builder->line = bl_csv_line(csv);
        if (!is_split)
            ok = bl_csv_can_go_on(csv) && bl_builder_skip(builder, BL_BAD_ROW, error);
        else if (bl_csv_is_total(csv, id))
            ok = bl_builder_drop(builder, "total_row", "a row of totals", error);
        else
            ok = read_row(state, error) ||
                 (bl_table_check_count(builder, csv, bl_csv_unread_number(csv), error) &&
                  bl_builder_skip(builder, BL_BAD_VALUE, error));
    }
    return false;
}

bool bl_table_scaled(bl_csv *csv, size_t column, double unit, int64_t largest, int64_t *value,
                     bl_error *error)
{
    double number;
    if (!bl_csv_real(csv, column, &number, error))
        return false;
    if (fabs(number * unit) > (double)largest) {
        bl_error_set(error, "'%.60s' is too large; is it in another unit?",
                     bl_csv_text(csv, column));
        return bl_csv_blame(csv, column, error);
    }
    *value = llround(number * unit);
    return true;
}

bool bl_table_date(bl_builder *builder, bl_csv *csv, size_t column, bl_instant *instant,
                   bl_error *error)
{
    return bl_table_check_stamp(builder, csv, column, error) &&
           (bl_parse_date(bl_csv_text(csv, column), builder->zone, instant, error) ||
            bl_csv_blame(csv, column, error));
}
