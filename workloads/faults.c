/* What becomes of a file with faults: bad rows are left out and counted, whereas a file that is
 * mostly bad, or whose numbers a spreadsheet has changed, is refused. */
#include "base/mangled.h"
#include "base/units.h"
#include "workloads/reader.h"

/* With this many bad rows, a file that is mostly bad so far is not read to its end. */
#define BAD_ROWS_PATIENCE 10000

static const struct {
    const char *reason, *meaning;
} fault_names[BL_ROW_FAULT_COUNT] = {
    [BL_BAD_ROW] = {"bad_row", "it cannot be split into the format's fields"},
    [BL_BAD_VALUE] = {"bad_value", "it has a value that cannot be read"},
    [BL_DAMAGED_RECORD] = {"damaged", "not a well-formed accounting record"},
};

static size_t count_bad(const bl_file_faults *faults)
{
    return faults->counts[BL_BAD_ROW] + faults->counts[BL_BAD_VALUE] +
           faults->counts[BL_DAMAGED_RECORD];
}

static bool check_mostly_good(const bl_builder *builder, bl_error *error)
{
    const bl_file_faults *faults = &builder->faults;
    size_t bad = count_bad(faults);
    size_t rows = builder->workload->records - builder->earlier_records + builder->held_rows -
                  builder->minor_rows;
    if (2 * bad <= rows)
        return true;
    size_t commonest = 0;
    for (size_t fault = 1; fault < BL_ROW_FAULT_COUNT; fault++)
        commonest = faults->counts[fault] >= faults->counts[commonest] ? fault : commonest;
    bl_error_set(error, "%s", faults->first[commonest].message);
    if (bad > 1)
        bl_error_append(error, "\nMost of the file cannot be read: %s of %s.",
                        bl_human_count((double)bad).text, bl_human_tally((double)rows, "row").text);
    return false;
}

bool bl_builder_skip(bl_builder *builder, bl_row_fault fault, bl_error *error)
{
    bl_file_faults *faults = &builder->faults;
    if (faults->is_fatal || bl_error_is_memory(error))
        return false;
    if (faults->counts[fault]++ == 0)
        faults->first[fault] = *error;
    if (!bl_builder_drop(builder, fault_names[fault].reason, fault_names[fault].meaning, error))
        return false;
    faults->is_fatal = count_bad(faults) >= BAD_ROWS_PATIENCE && !check_mostly_good(builder, error);
    return !faults->is_fatal;
}

bool bl_builder_check_count(bl_builder *builder, const char *text, bl_error *error)
{
    return bl_check_thousands_marks(text, error) || bl_builder_refuse(builder);
}

bool bl_builder_check_stamp(bl_builder *builder, const char *text, bl_error *error)
{
    if (bl_serial_evidence_of(text) != BL_NOT_SERIAL)
        bl_error_set(error,
                     "'%.60s' looks like a spreadsheet's serial date, a count of days; use the "
                     "original file, or save dates as 2025-03-02T09:15:07",
                     text);
    else if (bl_is_rounded_time(text))
        bl_error_set(error,
                     "'%.60s' may have been rounded by a spreadsheet; use the original file, or "
                     "save times with all their digits",
                     text);
    else if (bl_date_is_ambiguous(text))
        (void)bl_parse_date(text, NULL, &(bl_instant){0}, error);
    else
        return bl_builder_check_count(builder, text, error);
    return bl_builder_refuse(builder);
}

/* In a format that counts seconds from any origin they may well be seconds, so this is a note. */
static bool note_serial_submits(bl_builder *builder, bl_error *error)
{
    const bl_jobs *jobs = &builder->workload->jobs;
    bool are_serial = true;
    for (size_t i = builder->earlier_jobs; are_serial && i < jobs->count; i++)
        are_serial = bl_could_be_serial_date(bl_seconds(jobs->items[i].submit));
    return builder->knows_time_unit || jobs->count == builder->earlier_jobs || !are_serial ||
           bl_note(&builder->workload->notes, error,
                   "%s: the submit times are read as seconds, but look like a spreadsheet's day "
                   "numbers, or serial dates. If they are, save them as dates.",
                   bl_text_name(builder->text));
}

bool bl_builder_judge_file(bl_builder *builder, bl_error *error)
{
    const bl_file_faults *faults = &builder->faults;
    if (!check_mostly_good(builder, error))
        return false;
    for (size_t fault = 0; fault < BL_ROW_FAULT_COUNT; fault++) {
        size_t count = faults->counts[fault];
        if (count > 0 &&
            !bl_note(&builder->workload->notes, error, "%s could not be read and %s left out%s %s",
                     bl_human_tally((double)count, "row").text, count == 1 ? "is" : "are",
                     count == 1 ? ":" : ". The first is", faults->first[fault].message))
            return false;
    }
    return note_serial_submits(builder, error);
}
