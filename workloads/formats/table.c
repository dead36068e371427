#include "workloads/formats/table.h"

#include <math.h>

bool bl_table_read(bl_builder *builder, bl_csv *csv, size_t id, bl_row_reader *read_row,
                   void *state, bl_error *error)
{
    bool found, ok;
    while ((ok = bl_csv_next(csv, &found, error)) && found) {
        builder->line = bl_csv_line(csv);
        if (!(bl_csv_is_total(csv, id)
                  ? bl_builder_drop(builder, "total_row", "a row of totals", error)
                  : read_row(state, error)))
            return false;
    }
    return ok;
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

bool bl_table_date(const bl_builder *builder, bl_csv *csv, size_t column, bl_instant *instant,
                   bl_error *error)
{
    return bl_parse_date(bl_csv_text(csv, column), builder->zone, instant, error) ||
           bl_csv_blame(csv, column, error);
}
