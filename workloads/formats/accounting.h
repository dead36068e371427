/* What the readers of accounting files share. Such a file has a record on each line, whose numbers
 * a program wrote. */
#ifndef BL_WORKLOADS_FORMATS_ACCOUNTING_H
#define BL_WORKLOADS_FORMATS_ACCOUNTING_H

#include "base/json.h"
#include "base/units.h"
#include "workloads/reader.h"

/* The arguments of bl_builder_drop for reasons that several formats have. */
#define BL_OTHER_EVENT "other_event", "not a job's end, but its queueing, its start or the like"
#define BL_NEVER_STARTED "never_started", "it ended without having run"

/* Reads the fields of one record. The first failure stays in `error`, so a reader may take all its
 * fields and then look at `failed` once. */
typedef struct bl_fields {
    bl_builder *builder;
    bl_error *error;
    bool failed;
} bl_fields;

/* Each gives 0 for an empty text and after any failure. `name` is the field's, for the error. */
int64_t bl_field_count(bl_fields *fields, const char *name, const char *text);
double bl_field_real(bl_fields *fields, const char *name, const char *text);
bl_time bl_field_duration(bl_fields *fields, const char *name, const char *text);
/* Unix seconds, or milliseconds or microseconds if there are too many digits for seconds. */
bl_time bl_field_stamp(bl_fields *fields, const char *name, const char *text);

/* Fails the record, for a text that is not `expected`, such as "a size". */
void bl_field_reject(bl_fields *fields, const char *name, const char *text, const char *expected);

/* A JSON string or number as a field's text, which may lie in `room`; "" for anything else. */
const char *bl_field_of_json(const cJSON *item, bl_label *room);

/* An amount as a record holds it. One past every limit stays so, and does not overflow. */
int64_t bl_whole_amount(double amount);

typedef struct bl_line_format {
    /* Whether a record starts here. The text may run on past the end of the line. */
    bool (*starts_record)(const char *text);
    /* May change the text. A failure is that of the one row, and need not name the line. */
    bool (*read_record)(bl_builder *builder, char *text, bl_error *error);
    const char *expected;         /* how a record looks, for the error about a line that is none */
    bl_row_fault unsplit, unread; /* what such a line, and a record that fails, count as */
} bl_line_format;

/* A record may follow the `FILE:` or `FILE:LINE:` that grep puts before it. Blank lines and those
 * that start with # are passed over. */
bool bl_accounting_recognise(const char *start, const bl_line_format *format);
bool bl_accounting_read(bl_builder *builder, const bl_line_format *format, bl_error *error);

#endif
