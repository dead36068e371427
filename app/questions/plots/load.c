/* Resources in use and jobs waiting, over time. */
#include <math.h>

#include "app/measure/stints.h"
#include "app/questions/plots/tables.h"

enum {
    TIMELINE_BINS = 120,
    SEARCH_BINS = 2000,
    MOST_RESOURCES = 12 /* that get a chart, besides the cores */
};

/* The mean of a step function in equal bins. A step adds its part of one bin to `means`, and leaves
 * its height in `steps` for the bins after it, so its cost does not depend on how many those are.
 * settle() then adds up the steps. */
typedef struct binned {
    bl_period period;
    size_t count;
    double means[SEARCH_BINS + 1], steps[SEARCH_BINS + 2];
} binned;

static double bin_width(const binned *self)
{
    return (double)(self->period.until - self->period.from) / (double)self->count;
}

static double bin_middle(const binned *self, size_t bin)
{
    return ((double)bin + 0.5) * bin_width(self);
}

static void add_step(binned *self, bl_time time, double height)
{
    double at = (double)(time - self->period.from) / bin_width(self);
    at = BL_MAX(0, BL_MIN(at, (double)self->count));
    size_t bin = (size_t)at;
    self->means[bin] += height * ((double)bin + 1 - at);
    self->steps[bin + 1] += height;
}

static void add_level(binned *self, bl_time from, bl_time until, double height)
{
    if (from < until) {
        add_step(self, from, height);
        add_step(self, until, -height);
    }
}

static void settle(binned *self)
{
    double level = 0;
    for (size_t bin = 0; bin < self->count; bin++) {
        level += self->steps[bin];
        self->means[bin] = BL_MAX(0, self->means[bin] + level);
    }
}

static void bin_use(binned *use, const bl_plotted *run, uint32_t resource)
{
    for (size_t i = 0; i < bl_schedule_stint_count(run->schedule); i++) {
        bl_stint stint = bl_schedule_stint(run->schedule, i);
        add_level(use, stint.start, stint.end,
                  (double)bl_stint_amount(run->machine, &stint, resource));
    }
    settle(use);
}

/* A job is in the queue from its arrival until its last attempt starts or it is cancelled, except
 * during its earlier attempts. A suspended job is not in the queue. */
static void bin_queue(binned *queue, const bl_schedule *schedule)
{
    for (size_t i = 0; i < schedule->count; i++)
        if (schedule->outcomes[i].fate != BL_REJECTED)
            add_level(queue, schedule->outcomes[i].arrival, schedule->outcomes[i].start, 1);
    for (size_t i = 0; i < schedule->interrupted.count; i++) {
        bl_stint stint = schedule->interrupted.items[i], before = stint;
        if (!bl_stint_is_of_last_attempt(schedule, &stint))
            add_level(queue, bl_step_back_in_attempt(schedule, &before) ? before.end : stint.start,
                      stint.end, -1);
    }
    settle(queue);
}

bl_period bl_plot_whole_period(const bl_plotted *runs, size_t count)
{
    bl_period period = {runs[0].origin, runs[0].origin};
    for (const bl_plotted *run = runs; run < runs + count; run++)
        for (size_t i = 0; i < run->schedule->count; i++)
            if (run->schedule->outcomes[i].fate != BL_REJECTED)
                period.until = BL_MAX(period.until, run->schedule->outcomes[i].end);
    return period;
}

void bl_plot_timeline(cJSON *tables, const bl_plotted *runs, size_t count)
{
    bl_period period = bl_plot_whole_period(runs, count);
    for (const bl_plotted *run = runs; period.from < period.until && run < runs + count; run++) {
        binned cores = {.period = period, .count = TIMELINE_BINS}, queue = cores;
        bin_use(&cores, run, BL_CORES);
        bin_queue(&queue, run->schedule);
        double size = run->machine->cores > 0 ? run->machine->cores : (double)NAN;
        for (size_t bin = 0; bin < TIMELINE_BINS; bin++) {
            cJSON *row = bl_plot_row(tables, "timeline");
            bl_json_add_text(row, "policy", run->policy);
            bl_json_add_number(row, "time", bin_middle(&cores, bin) / (double)BL_SECOND);
            bl_json_add_number(row, "utilization", cores.means[bin] / size);
            bl_json_add_number(row, "cores", cores.means[bin]);
            bl_json_add_number(row, "queue", queue.means[bin]);
        }
    }
}

static bool is_in_use(const bl_plotted *run, const bl_stint *stint, uint32_t resource)
{
    return bl_stint_length(stint) > 0 && bl_stint_amount(run->machine, stint, resource) > 0 &&
           bl_machine_resource(run->machine, resource).total > 0;
}

/* Marks the resources that the machine has and some stint holds. */
static void find_used(const bl_plotted *run, bool *is_used)
{
    for (size_t i = 0; i < bl_schedule_stint_count(run->schedule); i++) {
        bl_stint stint = bl_schedule_stint(run->schedule, i);
        for (uint32_t r = BL_CORES + 1; r < BL_FIRST_EXTRA + stint.extras.count; r++) {
            uint32_t held =
                r < BL_FIRST_EXTRA ? r : stint.extras.items[r - BL_FIRST_EXTRA].resource;
            if (held < bl_machine_resource_count(run->machine) && !is_used[held])
                is_used[held] = is_in_use(run, &stint, held);
        }
    }
}

static void plot_use(cJSON *tables, const bl_plotted *run, uint32_t resource, bl_period period)
{
    binned use = {.period = period, .count = TIMELINE_BINS};
    bin_use(&use, run, resource);
    bl_resource_noun noun = bl_machine_resource_noun(run->machine, resource);
    double total = bl_machine_resource(run->machine, resource).total;
    for (size_t bin = 0; bin < TIMELINE_BINS; bin++) {
        cJSON *row = bl_plot_row(tables, "resources");
        bl_json_add_text(row, "resource", noun.text);
        bl_json_add_text(row, "policy", run->policy);
        bl_json_add_number(row, "time", bin_middle(&use, bin) / (double)BL_SECOND);
        bl_json_add_number(row, "utilization", use.means[bin] / total);
    }
}

bool bl_plot_resources(cJSON *tables, const bl_plotted *runs, size_t count, bl_error *error)
{
    bl_period period = bl_plot_whole_period(runs, count);
    uint32_t resources = bl_machine_resource_count(runs->machine);
    bool *is_used = bl_alloc(resources, sizeof *is_used, error);
    if (!is_used)
        return false;
    for (const bl_plotted *run = runs; run < runs + count; run++)
        find_used(run, is_used);
    int used = 0;
    for (uint32_t resource = BL_CORES + 1; resource < resources; resource++)
        if (is_used[resource] && used++ < MOST_RESOURCES)
            for (const bl_plotted *run = runs; run < runs + count; run++)
                plot_use(tables, run, resource, period);
    if (used > MOST_RESOURCES)
        bl_json_add_number(tables, "resources_omitted", used - MOST_RESOURCES);
    free(is_used);
    return true;
}

bl_time bl_plot_busiest(const bl_plotted *run)
{
    binned queue = {.period = bl_plot_whole_period(run, 1), .count = SEARCH_BINS};
    if (queue.period.from == queue.period.until)
        return run->origin;
    bin_queue(&queue, run->schedule);
    size_t busiest = 0;
    for (size_t bin = 1; bin < queue.count; bin++)
        if (queue.means[bin] > queue.means[busiest])
            busiest = bin;
    return run->origin + llround(bin_middle(&queue, busiest));
}
