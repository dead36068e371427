/* Jobs counted by classes of size and time. */
#include <math.h>

#include "app/questions/plots/tables.h"
#include "base/units.h"

enum {
    SIZE_CLASSES = 7,
    MOST_CLASSES = 10
};

/* A class holds the times up to and including its `most`. */
typedef struct time_class {
    bl_time most;
    const char *label;
} time_class;

static const time_class COARSE[] = {
    {BL_MINUTE - 1, "<1m"}, {10 * BL_MINUTE, "1-10m"}, {BL_HOUR, "10m-1h"},
    {4 * BL_HOUR, "1-4h"},  {16 * BL_HOUR, "4-16h"},   {INT64_MAX, ">16h"},
};

static const time_class FINE[MOST_CLASSES] = {
    {BL_MINUTE - 1, "<1m"}, {10 * BL_MINUTE, "1-10m"}, {30 * BL_MINUTE, "10-30m"},
    {BL_HOUR, "30m-1h"},    {2 * BL_HOUR, "1-2h"},     {4 * BL_HOUR, "2-4h"},
    {8 * BL_HOUR, "4-8h"},  {16 * BL_HOUR, "8-16h"},   {2 * BL_DAY, "16h-2d"},
    {INT64_MAX, ">2d"},
};

static size_t class_of_time(const time_class *classes, bl_time time)
{
    size_t index = 0;
    while (time > classes[index].most)
        index++;
    return index;
}

/* Class c holds up to 2^(c x bits) cores, with `bits` as small as covers the widest job. */
static size_t size_bits(const bl_job *jobs, bl_range range)
{
    size_t bits = 1;
    for (size_t i = range.first; i < range.first + range.count; i++)
        while (jobs[i].cores > INT64_C(1) << bits * (SIZE_CLASSES - 1))
            bits++;
    return bits;
}

static size_t class_of_size(size_t bits, int32_t cores)
{
    size_t index = 0;
    while (cores > INT64_C(1) << index * bits)
        index++;
    return index;
}

static bl_label size_label(size_t bits, size_t index)
{
    long long most = 1LL << index * bits, least = (most >> bits) + 1;
    return least == most ? bl_labelf("%lld", most) : bl_labelf("%lld-%lld", least, most);
}

/* Classes first .. end - 1; all zeros is none. */
typedef struct used_classes {
    size_t first, end;
} used_classes;

typedef struct grid {
    double jobs[MOST_CLASSES][MOST_CLASSES], sum[MOST_CLASSES][MOST_CLASSES];
    used_classes rows, columns;
} grid;

static void use_class(used_classes *used, size_t index)
{
    used->first = used->end ? BL_MIN(used->first, index) : index;
    used->end = BL_MAX(used->end, index + 1);
}

static void count_job(grid *self, size_t row, size_t column, double amount)
{
    use_class(&self->rows, row);
    use_class(&self->columns, column);
    self->jobs[row][column]++;
    self->sum[row][column] += amount;
}

void bl_plot_heat(cJSON *tables, const bl_plotted *run)
{
    size_t bits = size_bits(run->jobs, run->measured);
    grid cells = {0};
    for (size_t i = run->measured.first; i < run->measured.first + run->measured.count; i++) {
        const bl_outcome *outcome = &run->schedule->outcomes[i];
        if (bl_outcome_ran(outcome))
            count_job(&cells, class_of_size(bits, run->jobs[i].cores),
                      class_of_time(COARSE, run->jobs[i].runtime),
                      bl_seconds(bl_schedule_wait(run->schedule, i)));
    }
    for (size_t size = cells.rows.first; size < cells.rows.end; size++) {
        for (size_t time = cells.columns.first; time < cells.columns.end; time++) {
            double jobs = cells.jobs[size][time];
            cJSON *row = bl_plot_row(tables, "heat");
            bl_json_add_text(row, "policy", run->policy);
            bl_json_add_text(row, "size", size_label(bits, size).text);
            bl_json_add_text(row, "runtime", COARSE[time].label);
            bl_json_add_number(row, "wait", jobs > 0 ? cells.sum[size][time] / jobs : (double)NAN);
            bl_json_add_number(row, "jobs", jobs);
        }
    }
}

void bl_plot_estimates(cJSON *tables, const bl_job *jobs, bl_range measured)
{
    grid cells = {0};
    for (size_t i = measured.first; i < measured.first + measured.count; i++)
        if (!(jobs[i].flags & BL_JOB_NEVER_RAN))
            count_job(&cells, class_of_time(FINE, jobs[i].limit),
                      class_of_time(FINE, jobs[i].runtime), 0);
    /* The axes are alike, so that exact requests lie on the diagonal. */
    size_t first = BL_MIN(cells.rows.first, cells.columns.first);
    size_t end = BL_MAX(cells.rows.end, cells.columns.end);
    for (size_t requested = first; requested < end; requested++) {
        for (size_t time = first; time < end; time++) {
            double count = cells.jobs[requested][time];
            cJSON *row = bl_plot_row(tables, "estimates");
            bl_json_add_text(row, "requested", FINE[requested].label);
            bl_json_add_text(row, "runtime", FINE[time].label);
            bl_json_add_number(row, "jobs", count > 0 ? count : (double)NAN);
        }
    }
}

static void add_size(cJSON *tables, bl_label size, const char *series, double fraction)
{
    cJSON *row = bl_plot_row(tables, "sizes");
    bl_json_add_text(row, "size", size.text);
    bl_json_add_text(row, "series", series);
    bl_json_add_number(row, "share", fraction);
}

void bl_plot_sizes(cJSON *tables, const bl_job *jobs, bl_range measured)
{
    size_t bits = size_bits(jobs, measured);
    grid cells = {0};
    double total = 0;
    for (size_t i = measured.first; i < measured.first + measured.count; i++) {
        double hours =
            jobs[i].flags & BL_JOB_NEVER_RAN ? 0 : bl_hours(jobs[i].runtime) * jobs[i].cores;
        count_job(&cells, class_of_size(bits, jobs[i].cores), 0, hours);
        total += hours;
    }
    for (size_t size = cells.rows.first; size < cells.rows.end; size++) {
        bl_label label = size_label(bits, size);
        add_size(tables, label, "jobs", cells.jobs[size][0] / (double)measured.count);
        add_size(tables, label, "CPU-hours", cells.sum[size][0] / total);
    }
}
