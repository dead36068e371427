#include "workloads/formats/accounting.h"

#include <math.h>
#include <string.h>

/* As seconds this is in the year 5138, and as milliseconds in 1973. */
#define TOO_LATE_FOR_SECONDS 1e11

/* Takes the outcome of reading a field, and is that outcome. */
static bool accept(bl_fields *fields, const char *name, bool is_read)
{
    fields->failed = !is_read;
    return is_read || bl_fail_in(fields->error, "%s", name);
}

void bl_field_reject(bl_fields *fields, const char *name, const char *text, const char *expected)
{
    if (!fields->failed)
        accept(fields, name,
               bl_builder_check_count(fields->builder, text, fields->error) &&
                   bl_fail(fields->error, "'%.60s' is not %s", text, expected));
}

int64_t bl_field_count(bl_fields *fields, const char *name, const char *text)
{
    int64_t count = 0;
    if (*text && !fields->failed)
        accept(fields, name,
               bl_builder_check_count(fields->builder, text, fields->error) &&
                   bl_parse_integer(text, &count, fields->error));
    return count;
}

double bl_field_real(bl_fields *fields, const char *name, const char *text)
{
    double value;
    if (!*text || fields->failed)
        return 0;
    const char *end = bl_scan_real(text, &value);
    if (end && !*end)
        return value;
    bl_field_reject(fields, name, text, "a number");
    return 0;
}

bl_time bl_field_duration(bl_fields *fields, const char *name, const char *text)
{
    bl_time duration = 0;
    if (*text && !fields->failed)
        accept(fields, name,
               bl_builder_check_count(fields->builder, text, fields->error) &&
                   bl_parse_duration(text, &duration, fields->error));
    return duration;
}

bl_time bl_field_stamp(bl_fields *fields, const char *name, const char *text)
{
    if (!*text || fields->failed ||
        !accept(fields, name, bl_builder_check_stamp(fields->builder, text, fields->error)))
        return 0;
    double seconds = bl_field_real(fields, name, text);
    for (int finer = 0; finer < 2 && seconds >= TOO_LATE_FOR_SECONDS; finer++)
        seconds /= 1000;
    if (seconds >= 0 && seconds <= bl_seconds(BL_TIME_MAX))
        return llround(seconds * (double)BL_SECOND);
    bl_field_reject(fields, name, text, "a Unix time from 1970 to 2285");
    return 0;
}

const char *bl_field_of_json(const cJSON *item, bl_label *room)
{
    double number = cJSON_GetNumberValue(item);
    if (isnan(number))
        return cJSON_IsString(item) ? cJSON_GetStringValue(item) : "";
    /* An exponent would look like a spreadsheet's rounding. */
    *room = number == floor(number) ? bl_labelf("%.0f", number) : bl_exact_real(number);
    return room->text;
}

int64_t bl_whole_amount(double amount)
{
    return amount > 0 ? llround(fmin(amount, 2 * (double)BL_SIZE_MAX)) : 0;
}

/* How far into the line its record starts; negative if it has none. */
static ptrdiff_t find_record(const char *line, const bl_line_format *format)
{
    const char *text = line + strspn(line, " \t");
    for (int prefixes = 0; !format->starts_record(text); prefixes++) {
        text += strcspn(text, ":\r\n");
        if (prefixes == 2 || *text++ != ':')
            return -1;
    }
    return text - line;
}

bool bl_accounting_recognise(const char *start, const bl_line_format *format)
{
    for (; *(start += strspn(start, " \t\r\n")); start += strcspn(start, "\r\n"))
        if (*start != '#' && find_record(start, format) >= 0)
            return true;
    return false;
}

static bool read_line(bl_builder *builder, const bl_line_format *format, char *line,
                      bl_error *error)
{
    line += strspn(line, " \t");
    if (!*line || *line == '#')
        return true;
    ptrdiff_t record = find_record(line, format);
    if (record < 0)
        bl_error_set(error, "'%.40s' is not a record; one %s", line, format->expected);
    else if (format->read_record(builder, line + record, error))
        return true;
    return bl_text_blame(builder->text, error) ||
           bl_builder_skip(builder, record < 0 ? format->unsplit : format->unread, error);
}

bool bl_accounting_read(bl_builder *builder, const bl_line_format *format, bl_error *error)
{
    builder->is_in_order_of_ends = builder->may_repeat = true;
    char *line;
    size_t length;
    while (bl_text_read_line(builder->text, &line, &length, error)) {
        if (!line)
            return true;
        if (!read_line(builder, format, line, error))
            return false;
    }
    return false;
}
