#include <errno.h>
#include <string.h>

#include "base/csv.h"
#include "base/suggest.h"
#include "models/interference/pairs.h"

typedef struct measurement {
    uint32_t app, neighbour;
    double slowdown;
} measurement;

typedef struct reader {
    bl_csv *csv;
    size_t app, neighbour, together, alone, pool; /* columns; `alone` is absent beside a ratio */
    const bl_apps *known;
    bl_apps *apps;
    bl_names pools;
    BL_VEC(measurement) rows;
} reader;

static bool open_table(reader *self, bl_text *text, bl_error *error)
{
    static const char *const ratios[] = {"app", "neighbour", "slowdown", NULL};
    static const char *const times[] = {"job", "corunner", "corun_median_s", "compact_median_s",
                                        NULL};
    errno = 0;
    const char *const *layout = bl_csv_recognise(bl_text_peek(text), times) ? times : ratios;
    if (!(self->csv = bl_csv_open(text, layout, error)))
        return bl_fail_preferring_memory(error);
    self->app = bl_csv_column(self->csv, layout[0]);
    self->neighbour = bl_csv_column(self->csv, layout[1]);
    self->together = bl_csv_column(self->csv, layout[2]);
    self->alone = layout[3] ? bl_csv_column(self->csv, layout[3]) : BL_CSV_ABSENT;
    self->pool = bl_csv_column(self->csv, "pool");
    return true;
}

static bool read_app(reader *self, size_t column, uint32_t *number, bl_error *error)
{
    const char *name = bl_csv_text(self->csv, column);
    uint32_t known = bl_apps_find(self->known, name);
    bl_app app = known == BL_NO_APP ? (bl_app){.cores = 1} : self->known->list.items[known];
    app.weight = 1;
    if (!bl_apps_put(self->apps, name, &app, error))
        return bl_csv_blame(self->csv, column, error);
    *number = bl_apps_find(self->apps, name);
    return true;
}

static bool read_row(reader *self, bl_error *error)
{
    measurement row;
    double together, alone = 1;
    if (!read_app(self, self->app, &row.app, error) ||
        !read_app(self, self->neighbour, &row.neighbour, error) ||
        !bl_csv_real(self->csv, self->together, &together, error) ||
        (self->alone != BL_CSV_ABSENT && !bl_csv_real(self->csv, self->alone, &alone, error)))
        return false;
    row.slowdown = alone > 0 ? together / alone : 0;
    if (row.slowdown >= 0.1 && row.slowdown <= 1000)
        return bl_vec_push(&self->rows, row, error);
    bl_error_set(error, "a slowdown is the time together over the time alone, such as 1.25, and "
                        "must be from 0.1 to 1000");
    return bl_csv_blame(self->csv, self->together, error);
}

static bool read_rows(reader *self, const char *pool, bl_error *error)
{
    for (bool found; bl_csv_next(self->csv, &found, error);) {
        if (!found)
            return true;
        const char *own = bl_csv_text(self->csv, self->pool);
        if (!bl_names_intern(&self->pools, own, strlen(own), &(bl_name){0}, error) ||
            ((!pool || strcmp(own, pool) == 0) && !read_row(self, error)))
            break;
    }
    return false;
}

static bool check_pool(const reader *self, const char *pool, bl_error *error)
{
    size_t pools = bl_names_count(&self->pools) - 1;
    if (self->rows.count > 0 && (pool || pools <= 1))
        return true;
    if (pools == 0)
        return bl_fail(error, pool ? "it names no pools; leave pool= out" : "it has no pairs");
    bl_suggestion suggestion = {.unknown = pool ? pool : ""};
    for (bl_name name = 1; name <= pools; name++)
        bl_suggestion_offer(&suggestion, bl_names_text(&self->pools, name));
    return pool ? bl_fail_unknown(&suggestion, "pool", error)
                : bl_fail(error, "it has %zu pools; choose one with pool=: %s", pools,
                          suggestion.offered);
}

static bool tabulate(const reader *self, bl_pairs *pairs, bl_error *error)
{
    size_t count = pairs->apps.list.count;
    double *samples = bl_alloc(count * count, sizeof *samples, error);
    double *means = pairs->slowdowns = bl_alloc(count * count, sizeof *means, error);
    bool ok = samples && means;
    for (size_t i = 0; ok && i < self->rows.count; i++) {
        const measurement *row = &self->rows.items[i];
        size_t cell = row->app * count + row->neighbour;
        samples[cell]++;
        means[cell] += (row->slowdown - means[cell]) / samples[cell];
    }
    free(samples);
    return ok;
}

bool bl_pairs_read(bl_pairs *pairs, const char *path, const char *pool, const bl_apps *known,
                   bl_error *error)
{
    *pairs = (bl_pairs){0};
    bl_text *text = bl_text_open(path, error);
    if (!text)
        return false;
    reader self = {.known = known, .apps = &pairs->apps};
    bool ok = open_table(&self, text, error) && read_rows(&self, pool, error) &&
              (check_pool(&self, pool, error) || bl_fail_in(error, "%s", bl_text_name(text))) &&
              tabulate(&self, pairs, error);
    free(self.rows.items);
    bl_names_free(&self.pools);
    bl_csv_close(self.csv);
    bl_text_close(text);
    return ok;
}

void bl_pairs_free(bl_pairs *pairs)
{
    bl_apps_free(&pairs->apps);
    free(pairs->slowdowns);
    *pairs = (bl_pairs){0};
}
