/* Which job held which cores during a short period. */
#include "app/measure/core_ids.h"
#include "app/questions/plots/tables.h"

enum {
    LARGEST_BOXES = 900,
    DEFAULT_STARTS = 300
};

static const bl_time DEFAULT_LENGTH = 2 * BL_DAY, SHORTEST_LENGTH = BL_MINUTE;

typedef struct box {
    uint32_t job;
    bl_period period, uncut; /* within the window, and the whole stint's */
    bl_id_range cores;
} box;

typedef BL_VEC(box) boxes;

/* The stints that touch a period, each cut to it. Cores are numbered for these alone, which keeps
 * the chart's boxes whole and its cost small. */
typedef struct excerpt {
    bl_schedule part;
    BL_VEC(bl_period) uncut; /* by stint */
} excerpt;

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

static bool take_excerpt(excerpt *self, const bl_plotted *run, bl_period period, bl_error *error)
{
    for (size_t i = 0; i < bl_schedule_stint_count(run->schedule); i++) {
        bl_stint stint = bl_schedule_stint(run->schedule, i);
        bl_period uncut = {stint.start, stint.end};
        stint.start = BL_MAX(stint.start, period.from);
        stint.end = BL_MIN(stint.end, period.until);
        if (stint.start < stint.end && !(bl_vec_push(&self->part.interrupted, stint, error) &&
                                         bl_vec_push(&self->uncut, uncut, error)))
            return false;
    }
    return true;
}

static bool number_cores(const excerpt *self, const bl_plotted *run, boxes *all, bl_error *error)
{
    const bl_schedule *part = &self->part;
    bl_core_ids ids;
    bool ok = bl_core_ids_init(&ids, run->machine, part, error);
    for (size_t i = 0; ok && i < self->uncut.count; i++) {
        bl_stint stint = bl_schedule_stint(part, i);
        for (size_t r = 0; ok && r < ids.of_stint[i].count; r++) {
            box next = {stint.job,
                        {stint.start, stint.end},
                        self->uncut.items[i],
                        ids.ranges.items[ids.of_stint[i].first + r]};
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
    bl_title job =
        bl_plot_job_title(&run->jobs[self->job], run->names, self->uncut.until - self->uncut.from);
    if (self->uncut.until < run->schedule->outcomes[self->job].end)
        bl_title_append(&job, ", ", "then was interrupted");
    bl_json_add_text(row, "job", job.text);
    bl_json_add_number(row, "start", bl_seconds(self->period.from - from));
    bl_json_add_number(row, "end", bl_seconds(self->period.until - from));
    bl_json_add_number(row, "first_core", self->cores.first);
    bl_json_add_number(row, "end_core", self->cores.end);
    bl_json_add_number(row, "wait", bl_seconds(bl_schedule_wait(run->schedule, self->job)));
    bl_json_add_text(row, "id", bl_names_text(&run->names->ids, run->jobs[self->job].id));
    bl_json_add_number(row, "started", bl_seconds(self->uncut.from - from));
    bl_json_add_number(row, "ended", bl_seconds(self->uncut.until - from));
}

/* Beyond the largest boxes, a job that starts in the window gets one. So a short window around its
 * start shows any job, however many larger ones run beside it. */
static bool add_boxes(cJSON *tables, cJSON *tally, const bl_plotted *run, const boxes *all,
                      bl_period period, bl_error *error)
{
    enum {
        ABSENT,
        OMITTED,
        DRAWN
    };

    uint8_t *states = bl_alloc(run->schedule->count, sizeof *states, error);
    if (!states)
        return false;
    size_t drawn = 0, omitted_jobs = 0;
    for (size_t i = 0; i < all->count; i++) {
        const box *next = &all->items[i];
        uint8_t *state = &states[next->job];
        omitted_jobs -= *state == OMITTED;
        if (drawn < LARGEST_BOXES || (drawn < LARGEST_BOXES + DEFAULT_STARTS && *state != DRAWN &&
                                      next->uncut.from >= period.from)) {
            add_box(tables, run, next, period.from);
            drawn++;
            *state = DRAWN;
        } else if (*state == ABSENT) {
            *state = OMITTED;
        }
        omitted_jobs += *state == OMITTED;
    }
    free(states);
    bl_json_add_text(tally, "policy", run->policy);
    bl_json_add_number(tally, "boxes", (double)drawn);
    bl_json_add_number(tally, "omitted_boxes", (double)(all->count - drawn));
    bl_json_add_number(tally, "omitted_jobs", (double)omitted_jobs);
    return true;
}

static bool add_run(cJSON *tables, cJSON *tally, const bl_plotted *run, bl_period period,
                    bl_error *error)
{
    excerpt stints = {.part.parcels = run->schedule->parcels};
    boxes all = {0};
    bool ok = take_excerpt(&stints, run, period, error) && number_cores(&stints, run, &all, error);
    bl_sort(all.items, all.count, sizeof *all.items, largest_first);
    ok = ok && add_boxes(tables, tally, run, &all, period, error);
    free(all.items);
    free(stints.part.interrupted.items);
    free(stints.uncut.items);
    return ok;
}

bool bl_plot_gantt(cJSON *tables, const bl_plotted *runs, size_t count, bl_period given,
                   bl_error *error)
{
    bl_period period = choose_period(runs, count, given);
    cJSON *window = bl_json_add_object(tables, "gantt_window");
    bl_json_add_number(window, "from", bl_seconds(period.from - runs->origin));
    bl_json_add_number(window, "length", bl_seconds(period.until - period.from));
    cJSON *tallies = bl_json_add_array(window, "policies");
    for (size_t i = 0; i < count; i++)
        if (!add_run(tables, bl_json_add_object(tallies, NULL), &runs[i], period, error))
            return false;
    return bl_json_check(tables, error) &&
           (bl_json_at(tables, "gantt") || (given.from == BL_NEVER && given.until == BL_NEVER) ||
            bl_fail(error, "no job runs in the Gantt chart's window; give a start and a later "
                           "end within the replayed jobs"));
}
