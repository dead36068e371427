#include "app/report/csv.h"

#include <string.h>

#include "base/csv_write.h"
#include "base/names.h"
#include "base/units.h"

static bool collect_columns(bl_names *columns, const cJSON *object, const char *prefix,
                            bl_error *error)
{
    bool ok = true;
    for (const cJSON *member = object->child; ok && member; member = member->next) {
        if (cJSON_IsArray(member))
            continue;
        char *path = bl_format(error, "%s%s%s", prefix, *prefix ? "." : "", member->string);
        bl_name column;
        ok = path && (cJSON_IsObject(member)
                          ? collect_columns(columns, member, path, error)
                          : bl_names_intern(columns, path, strlen(path), &column, error));
        free(path);
    }
    return ok;
}

static void print_cell(FILE *out, const cJSON *value)
{
    if (!value)
        return;
    if (cJSON_IsNumber(value))
        fputs(bl_exact_real(value->valuedouble).text, out);
    else if (cJSON_IsString(value))
        bl_csv_write_text(out, value->valuestring);
    else if (cJSON_IsBool(value))
        fputs(cJSON_IsTrue(value) ? "true" : "false", out);
}

/* A NULL row is the header. */
static void print_line(FILE *out, const bl_names *columns, const cJSON *row)
{
    for (bl_name column = 1; column < bl_names_count(columns); column++) {
        if (column > 1)
            fputc(',', out);
        if (row)
            print_cell(out, bl_json_at(row, bl_names_text(columns, column)));
        else
            bl_csv_write_text(out, bl_names_text(columns, column));
    }
    fputc('\n', out);
}

/* The rows from `first` up to, but not including, `end`. */
static bool print_rows(FILE *out, const cJSON *first, const cJSON *end, bl_error *error)
{
    bl_names columns = {0};
    bool ok = true;
    for (const cJSON *row = first; ok && row != end; row = row->next)
        ok = collect_columns(&columns, row, "", error);
    if (ok)
        print_line(out, &columns, NULL);
    for (const cJSON *row = first; ok && row != end; row = row->next)
        print_line(out, &columns, row);
    bl_names_free(&columns);
    return ok;
}

bool bl_print_csv(FILE *out, const cJSON *rows, bl_error *error)
{
    return bl_json_check(rows, error) && print_rows(out, rows->child, NULL, error);
}

bool bl_print_csv_row(FILE *out, const cJSON *row, bl_error *error)
{
    return bl_json_check(row, error) && print_rows(out, row, row->next, error);
}
