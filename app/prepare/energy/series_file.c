#include "app/prepare/energy/series_file.h"

#include <math.h>
#include <string.h>

#include "base/csv.h"
#include "base/date.h"
#include "base/units.h"

#define ROWS_MAX 5000000
#define VALUE_MAX 1e12

/* Long downloads have the odd row with a faulty time. More than one in so many are no slips. */
#define ROWS_FOR_REPEAT 1000

/* Seconds from here on, which is in 2001, are Unix times. */
#define FIRST_UNIX_TIME (INT64_C(1000000000) * BL_SECOND)

static const char *const time_names[] = {"time", "date", "datetime", "timestamp", "start", NULL};

typedef struct reader {
    bl_series_file *file;
    const bl_series_option *option;
    bl_series_reading reading;
    bl_csv *csv;
    size_t time, value;    /* columns */
    bl_error about_repeat; /* the first */
} reader;

static bool starts_with_data(const char *start)
{
    start += strspn(start, "\r\n \"");
    return *start >= '0' && *start <= '9';
}

/* The header is the first row that names a time, or else the first row, unless that is data. */
static bl_csv *open_table(bl_text *text, bl_error *error)
{
    for (const char *const *name = time_names; *name; name++) {
        const char *const required[] = {*name, NULL};
        if (bl_csv_recognise(bl_text_peek(text), required))
            return bl_csv_open(text, required, error);
    }
    return starts_with_data(bl_text_peek(text))
               ? bl_csv_open_headless(text, "time,value", error)
               : bl_csv_open(text, (const char *const[]){NULL}, error);
}

static bool refuse_columns(const reader *self, bl_error *error)
{
    const char *wanted = self->option->column;
    size_t count = bl_csv_column_count(self->csv);
    if (count < 2) {
        bl_error_set(error, "a series needs a column of times and one of values");
        return bl_csv_blame(self->csv, BL_CSV_ABSENT, error);
    }
    if (wanted)
        bl_error_set(error, "there is no column of values '%.60s'", wanted);
    else
        bl_error_set(error, "there are several columns beside the time");
    bl_error_append(error, "; write FILE:column=NAME with one of");
    for (size_t column = 0, listed = 0; column < count && listed < 8; column++)
        if (column != self->time)
            bl_error_append(error, "%s '%.30s'", listed++ ? "," : "",
                            bl_csv_column_name(self->csv, column));
    return bl_csv_blame(self->csv, BL_CSV_ABSENT, error);
}

static bool find_columns(reader *self, bl_error *error)
{
    self->time = BL_CSV_ABSENT;
    for (const char *const *name = time_names; *name && self->time == BL_CSV_ABSENT; name++)
        self->time = bl_csv_column(self->csv, *name);
    if (self->time == BL_CSV_ABSENT)
        self->time = 0;
    const char *named = self->option->column;
    self->value = !named && bl_csv_column_count(self->csv) == 2
                      ? 1 - self->time
                      : bl_csv_column(self->csv, named ? named : "value");
    if (!named && self->value == BL_CSV_ABSENT)
        self->value = bl_csv_column(self->csv, self->reading.usual_column);
    return (self->value != BL_CSV_ABSENT && self->value != self->time) ||
           refuse_columns(self, error);
}

/* 8:00 or 08:00:30, which as durations would be taken for minutes and seconds. */
static bool read_time_of_day(const char *text, bl_time *time, bl_error *error)
{
    bl_instant instant;
    if (!bl_parse_date(bl_labelf("1970-01-01 %s", text).text, NULL, &instant, error))
        return bl_fail(error, "'%.60s' is not a time of day from 00:00 to 23:59", text);
    *time = instant.earlier;
    return true;
}

static bool read_time(const reader *self, bl_time *time, bl_series_clock *clock, bl_error *error)
{
    const char *text = bl_csv_text(self->csv, self->time);
    if (bl_date_form_of(text) != BL_NOT_A_DATE) {
        bl_instant instant;
        if (!bl_parse_date(text, self->reading.zone, &instant, error))
            return bl_csv_blame(self->csv, self->time, error);
        *clock = BL_IN_UNIX_TIME;
        *time = self->file->rows ? bl_instant_after(instant, self->file->last_row + 1)
                                 : instant.earlier;
        return true;
    }
    size_t hours = strspn(text, "0123456789");
    if (hours > 0 && text[hours] == ':') {
        *clock = BL_IN_TIME_OF_DAY;
        return read_time_of_day(text, time, error) || bl_csv_blame(self->csv, self->time, error);
    }
    if (!bl_csv_duration(self->csv, self->time, time, error)) {
        bl_error_set(error,
                     "'%.60s' is not a time; write a date such as 2025-03-01T12:00, a time of day, "
                     "or seconds on the log's clock",
                     text);
        return bl_csv_blame(self->csv, self->time, error);
    }
    /* A series may begin at 0 and go on into a log's Unix times, so its first row decides. */
    *clock = self->file->rows && self->file->clock == BL_IN_LOG_TIME ? BL_IN_LOG_TIME
             : *time >= FIRST_UNIX_TIME                              ? BL_IN_UNIX_TIME
                                                                     : BL_IN_LOG_TIME;
    return true;
}

static bool read_value(const reader *self, double *value, bl_error *error)
{
    bool has_unit = self->option->is_power && strpbrk(bl_csv_text(self->csv, self->value), "Ww");
    if (has_unit && !bl_parse_watts(bl_csv_text(self->csv, self->value), value, error))
        return bl_csv_blame(self->csv, self->value, error);
    if (!has_unit && !bl_csv_real(self->csv, self->value, value, error))
        return false;
    *value *= self->option->scale;
    if (*value >= self->reading.least && fabs(*value) <= VALUE_MAX)
        return true;
    bl_error_set(error, "%g is out of range; give %g to %g", *value,
                 fmax(self->reading.least, -VALUE_MAX), VALUE_MAX);
    return bl_csv_blame(self->csv, self->value, error);
}

static bool check_order(const reader *self, bl_time time, bl_series_clock clock, bl_error *error)
{
    const bl_series_file *file = self->file;
    const char *text = bl_csv_text(self->csv, self->time);
    if (clock != file->clock)
        return bl_fail(error, "'%.60s' is another kind of time than the first row's; keep to one",
                       text);
    if (time > file->last_row)
        return file->rows < ROWS_MAX ||
               bl_fail(error, "there are too many rows; the limit is %d", ROWS_MAX);
    bl_error_set(error, "'%.60s' is not after the row before; give each time once, earliest first",
                 text);
    if (bl_date_form_of(text) == BL_LOCAL_DATE && file->last_row - time <= BL_HOUR)
        bl_error_append(error, ". If clocks changed then, name the file's own zone, as in "
                               "FILE:timezone=Europe/Berlin or FILE:timezone=UTC");
    return false;
}

static bool read_row(reader *self, bl_error *error)
{
    bl_series_file *file = self->file;
    bl_time time;
    bl_series_clock clock;
    double value;
    if (!read_time(self, &time, &clock, error) || !read_value(self, &value, error))
        return false;
    if (file->rows && !check_order(self, time, clock, error)) {
        bl_csv_locate(self->csv, self->time, error);
        if (time != file->last_row)
            return false;
        if (value != bl_series_at(&file->series, time) && file->repeats++ == 0) {
            file->repeat_line = bl_csv_line(self->csv);
            self->about_repeat = *error;
        }
        return bl_series_append(&file->series, time, value, error);
    }
    file->last_step = file->rows++ ? time - file->last_row : 0;
    file->last_row = time;
    file->clock = clock;
    if (file->last_step > file->longest_step) {
        file->longest_step = file->last_step;
        file->longest_step_line = bl_csv_line(self->csv);
    }
    return bl_series_append(&file->series, time, value, error);
}

static bool check_rows(const reader *self, bl_error *error)
{
    if (self->file->repeats * ROWS_FOR_REPEAT > self->file->rows) {
        *error = self->about_repeat;
        return false;
    }
    return self->file->rows > 0 ||
           bl_fail(error, "%s: there is no row; give a time and a value in each",
                   self->option->path);
}

static bool read_rows(reader *self, bl_error *error)
{
    bool found;
    while (bl_csv_next(self->csv, &found, error)) {
        if (!found)
            return check_rows(self, error);
        if (!read_row(self, error))
            break;
    }
    return false;
}

bool bl_read_series_file(bl_series_file *file, const bl_series_option *option,
                         bl_series_reading reading, bl_error *error)
{
    *file = (bl_series_file){0};
    reader self = {.file = file, .option = option, .reading = reading};
    bl_text *text = bl_text_open(option->path, error);
    self.csv = text ? open_table(text, error) : NULL;
    bool ok = self.csv && find_columns(&self, error) && read_rows(&self, error);
    bl_csv_close(self.csv);
    bl_text_close(text);
    return ok;
}
