/* Which job held which cores during a short period. */
#include "app/measure/core_ids.h"
#include "app/questions/plots/tables.h"

enum {
    MOST_BOXES = 900,
    DEFAULT_STARTS = 300
};

static const bl_time DEFAULT_LENGTH = 2 * BL_DAY, SHORTEST_LENGTH = BL_MINUTE;

typedef struct box {
    uint32_t job;
    bl_period period;
    bl_id_range cores;
} box;

typedef BL_VEC(box) boxes;

static size_t count_starts(const bl_schedule *schedule, bl_period period)
{
    size_t count = 0;
    for (const bl_outcome *job = schedule->outcomes; job < schedule->outcomes + schedule->count;
         job++)
        count += bl_outcome_ran(job) && job->start >= period.from && job->start < period.until;
    return count;
}

static bl_period period_of_length(const bl_plotted *run, bl_period given, bl_time middle,
                                  bl_time length)
{
    if (given.from == BL_NEVER && given.until != BL_NEVER)
        return (bl_period){BL_MAX(given.until - length, run->origin), given.until};
    bl_time from = given.from != BL_NEVER ? given.from : BL_MAX(middle - length / 2, run->origin);
    return (bl_period){from, from + length};
}

/* Shrinks the default period, around the longest queue, until few enough jobs start in it. */
static bl_period choose_period(const bl_plotted *runs, size_t count, bl_period given)
{
    if (given.from != BL_NEVER && given.until != BL_NEVER)
        return given;
    bl_time middle = bl_plot_busiest(runs), length = DEFAULT_LENGTH;
    bl_period period = period_of_length(runs, given, middle, length);
    while (length > SHORTEST_LENGTH && count_starts(runs->schedule, period) > DEFAULT_STARTS) {
        length = length * 3 / 4 / BL_SECOND * BL_SECOND;
        period = period_of_length(runs, given, middle, length);
    }
    bl_time last_end = bl_plot_whole_period(runs, count).until;
    if (given.until == BL_NEVER && last_end > period.from)
        period.until = BL_MIN(period.until, last_end);
    return period;
}

/* Fills `part` with the run's stints that touch the period, each cut to it. Cores are numbered for
 * these alone, which keeps the chart's boxes whole and its cost small. */
static bool take_excerpt(bl_schedule *part, const bl_plotted *run, bl_period period,
                         bl_error *error)
{
    for (size_t i = 0; i < bl_schedule_stint_count(run->schedule); i++) {
        bl_stint stint = bl_schedule_stint(run->schedule, i);
        stint.start = BL_MAX(stint.start, period.from);
        stint.end = BL_MIN(stint.end, period.until);
        if (stint.start < stint.end && !bl_vec_push(&part->interrupted, stint, error))
            return false;
    }
    return true;
}

static bool number_cores(const bl_schedule *part, const bl_plotted *run, boxes *all,
                         bl_error *error)
{
    bl_core_ids ids;
    bool ok = bl_core_ids_init(&ids, run->machine, part, error);
    for (size_t i = 0; ok && i < bl_schedule_stint_count(part); i++) {
        bl_stint stint = bl_schedule_stint(part, i);
        for (size_t r = 0; ok && r < ids.of_stint[i].count; r++) {
            box next = {
                stint.job, {stint.start, stint.end}, ids.ranges.items[ids.of_stint[i].first + r]};
            ok = bl_vec_push(all, next, error);
        }
    }
    bl_core_ids_free(&ids);
    return ok;
}

static double area(const box *self)
{
    return (double)(self->period.until - self->period.from) * (self->cores.end - self->cores.first);
}

static int largest_first(const void *left, const void *right)
{
    const box *a = left, *b = right;
    if (area(a) != area(b))
        return BL_COMPARE(area(b), area(a));
    return a->period.from != b->period.from ? BL_COMPARE(a->period.from, b->period.from)
                                            : BL_COMPARE(a->cores.first, b->cores.first);
}

static void add_box(cJSON *tables, const bl_plotted *run, const box *self, bl_time from)
{
    cJSON *row = bl_plot_row(tables, "gantt");
    bl_json_add_text(row, "policy", run->policy);
    bl_plot_describe(row, &run->jobs[self->job], run->names);
    bl_json_add_number(row, "start", bl_seconds(self->period.from - from));
    bl_json_add_number(row, "end", bl_seconds(self->period.until - from));
    bl_json_add_number(row, "first_core", self->cores.first);
    bl_json_add_number(row, "end_core", self->cores.end);
    bl_json_add_number(row, "wait", bl_seconds(bl_schedule_wait(run->schedule, self->job)));
}

static bool add_run(cJSON *tables, const bl_plotted *run, bl_period period, size_t *omitted,
                    bl_error *error)
{
    bl_schedule part = {.parcels = run->schedule->parcels};
    boxes all = {0};
    bool ok = take_excerpt(&part, run, period, error) && number_cores(&part, run, &all, error);
    bl_sort(all.items, all.count, sizeof *all.items, largest_first);
    size_t kept = BL_MIN(all.count, MOST_BOXES);
    for (size_t i = 0; i < kept; i++)
        add_box(tables, run, &all.items[i], period.from);
    *omitted += all.count - kept;
    free(all.items);
    free(part.interrupted.items);
    return ok;
}

bool bl_plot_gantt(cJSON *tables, const bl_plotted *runs, size_t count, bl_period given,
                   bl_error *error)
{
    bl_period period = choose_period(runs, count, given);
    size_t omitted = 0;
    for (size_t i = 0; i < count; i++)
        if (!add_run(tables, &runs[i], period, &omitted, error))
            return false;
    if (!bl_json_at(tables, "gantt"))
        return (given.from == BL_NEVER && given.until == BL_NEVER) ||
               bl_fail(error, "no job runs in the Gantt chart's window; give a start and a later "
                              "end within the replayed jobs");
    cJSON *window = bl_json_add_object(tables, "gantt_window");
    bl_json_add_number(window, "from", bl_seconds(period.from - runs->origin));
    bl_json_add_number(window, "length", bl_seconds(period.until - period.from));
    bl_json_add_number(window, "omitted", (double)omitted);
    return true;
}
