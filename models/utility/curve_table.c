#include "models/utility/curve_table.h"

#include "base/csv.h"
#include "base/units.h"
#include "sim/id_index.h"

/* Far below the point at which a sum over any log could overflow. */
static const double VALUE_MAX = 1e100;

typedef struct row {
    bl_point point;
    size_t job, line;
} row;

typedef struct reader {
    bl_csv *csv;
    size_t id, occurrence, turnaround, value; /* columns */
    bl_id_index index;
    BL_VEC(row) rows;
    size_t *latest; /* by job: one more than the position of its last row, or 0 */
} reader;

static bool read_job(reader *self, size_t *job, bl_error *error)
{
    const char *id = bl_csv_text(self->csv, self->id);
    size_t count;
    const bl_job_key *keys = bl_id_index_find(&self->index, id, &count);
    bool is_numbered = *bl_csv_text(self->csv, self->occurrence) != '\0';
    int64_t occurrence = 1;
    if (is_numbered && !bl_csv_integer(self->csv, self->occurrence, &occurrence, error))
        return false;
    if (count == 0) {
        bl_error_set(error,
                     "the log has no job '%.60s'; correct or remove the row (`batchlab inspect` "
                     "says which jobs cleaning drops)",
                     id);
    } else if (count > 1 && !is_numbered) {
        bl_error_set(error,
                     "%zu jobs of the log have the id '%.60s'; say which in a column 'occurrence', "
                     "where 1 is the first to arrive",
                     count, id);
    } else if (occurrence < 1 || (uint64_t)occurrence > count) {
        bl_error_set(error, "job '%.60s' has no occurrence %lld; give 1 to %zu", id,
                     (long long)occurrence, count);
    } else {
        *job = keys[occurrence - 1].position;
        return true;
    }
    return bl_csv_blame(self->csv, self->id, error);
}

static bool read_point(reader *self, bl_point *point, bl_error *error)
{
    if (!bl_csv_duration(self->csv, self->turnaround, &point->turnaround, error) ||
        !bl_csv_real(self->csv, self->value, &point->value, error))
        return false;
    if (point->value >= 0 && point->value <= VALUE_MAX)
        return true;
    bl_error_set(error, "%g is %s; give a value from 0 to %g", point->value,
                 point->value < 0 ? "negative" : "too large", VALUE_MAX);
    return bl_csv_blame(self->csv, self->value, error);
}

static bool check_order(const reader *self, const row *before, bl_point point, bl_error *error)
{
    if (point.turnaround < before->point.turnaround) {
        bl_error_set(error,
                     "the curve goes back in time from %s s on line %zu; list each job's points "
                     "in order of turnaround",
                     bl_exact_seconds(before->point.turnaround).text, before->line);
        return bl_csv_blame(self->csv, self->turnaround, error);
    }
    if (point.value > before->point.value) {
        bl_error_set(error, "the curve rises from %s on line %zu; value may only stay or fall",
                     bl_exact_real(before->point.value).text, before->line);
        return bl_csv_blame(self->csv, self->value, error);
    }
    return true;
}

static bool read_row(reader *self, bl_error *error)
{
    row next = {.line = bl_csv_line(self->csv)};
    if (!read_job(self, &next.job, error) || !read_point(self, &next.point, error))
        return false;
    size_t latest = self->latest[next.job];
    if (latest && !check_order(self, &self->rows.items[latest - 1], next.point, error))
        return false;
    self->latest[next.job] = self->rows.count + 1;
    return bl_vec_push(&self->rows, next, error);
}

static bool read_rows(reader *self, bl_error *error)
{
    self->id = bl_csv_column(self->csv, "job_id");
    self->occurrence = bl_csv_column(self->csv, "occurrence");
    self->turnaround = bl_csv_column(self->csv, "turnaround");
    self->value = bl_csv_column(self->csv, "value");
    bool ok = true, found;
    while (ok && (ok = bl_csv_next(self->csv, &found, error)) && found)
        ok = read_row(self, error);
    return ok;
}

/* A counting sort, which keeps the order of each job's rows. */
static bool gather(bl_curve_table *table, const reader *self, size_t jobs, bl_error *error)
{
    table->points = bl_alloc(self->rows.count, sizeof *table->points, error);
    table->starts = bl_alloc(jobs + 1, sizeof *table->starts, error);
    if (!table->points || !table->starts)
        return false;
    for (size_t i = 0; i < self->rows.count; i++)
        table->curve_count += table->starts[self->rows.items[i].job]++ == 0;
    for (size_t job = 1; job <= jobs; job++)
        table->starts[job] += table->starts[job - 1];
    for (size_t i = self->rows.count; i-- > 0;)
        table->points[--table->starts[self->rows.items[i].job]] = self->rows.items[i].point;
    return true;
}

bool bl_curve_table_read(bl_curve_table *table, const char *path, const bl_workload *log,
                         bl_error *error)
{
    *table = (bl_curve_table){0};
    reader self = {.csv =
                       bl_csv_open_file(path, BL_CHOICES("job_id", "turnaround", "value"), error)};
    if (!self.csv)
        return false;
    self.latest = bl_alloc(log->jobs.count, sizeof *self.latest, error);
    bool ok = self.latest && bl_id_index_init(&self.index, log, error) && read_rows(&self, error) &&
              gather(table, &self, log->jobs.count, error);
    bl_csv_close(self.csv);
    bl_id_index_free(&self.index);
    free(self.rows.items);
    free(self.latest);
    return ok;
}

void bl_curve_table_free(bl_curve_table *table)
{
    free(table->points);
    free(table->starts);
    *table = (bl_curve_table){0};
}
