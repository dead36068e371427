/* Cumulative distributions of waits and slowdowns. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "app/measure/score.h"
#include "app/questions/plots/tables.h"

enum {
    WAIT_STEPS = 60,
    SLOWDOWN_STEPS = 40
};

/* Counts values by the first of some rising edges that they do not exceed. */
typedef struct histogram {
    double edges[WAIT_STEPS];
    size_t counts[WAIT_STEPS + 1];
    size_t edge_count, total;
} histogram;

static void count_value(histogram *self, double value)
{
    size_t bin = 0;
    for (size_t left = self->edge_count; left > 1; left -= left / 2)
        bin += self->edges[bin + left / 2 - 1] < value ? left / 2 : 0;
    self->counts[bin + (self->edges[bin] < value)]++;
    self->total++;
}

static void add_fractions(cJSON *tables, const char *table, const char *policy, const char *series,
                          const char *value_key, const histogram *self)
{
    size_t so_far = 0;
    for (size_t i = 0; self->total > 0 && i < self->edge_count; i++) {
        so_far += self->counts[i];
        cJSON *row = bl_plot_row(tables, table);
        bl_json_add_text(row, "policy", policy);
        if (series)
            bl_json_add_text(row, "series", series);
        bl_json_add_number(row, value_key, self->edges[i]);
        bl_json_add_number(row, "share", (double)so_far / (double)self->total);
    }
}

static double longest_wait(const bl_plotted *run)
{
    double longest = 1;
    for (size_t i = run->measured.first; i < run->measured.first + run->measured.count; i++)
        if (bl_outcome_ran(&run->schedule->outcomes[i]))
            longest = BL_MAX(longest, bl_seconds(bl_schedule_wait(run->schedule, i)));
    return longest;
}

/* The runs share their edges, so that they can be compared at each. A run's last is its own. */
void bl_plot_waits(cJSON *tables, const bl_plotted *runs, size_t count)
{
    double longest_of_all = 1;
    for (const bl_plotted *run = runs; run < runs + count; run++)
        longest_of_all = fmax(longest_of_all, longest_wait(run));
    for (const bl_plotted *run = runs; run < runs + count; run++) {
        double longest = longest_wait(run);
        histogram waits = {0};
        double edge = 0;
        while (edge < longest && waits.edge_count < WAIT_STEPS) {
            edge = fmin(pow(longest_of_all, (double)waits.edge_count / (WAIT_STEPS - 1)), longest);
            waits.edges[waits.edge_count++] = edge;
        }
        for (size_t i = run->measured.first; i < run->measured.first + run->measured.count; i++)
            if (bl_outcome_ran(&run->schedule->outcomes[i]))
                count_value(&waits, bl_seconds(bl_schedule_wait(run->schedule, i)));
        add_fractions(tables, "waits", run->policy, NULL, "wait", &waits);
    }
}

static histogram count_slowdowns(double *sample, size_t count)
{
    double least = gsl_stats_min(sample, 1, count);
    double most = gsl_stats_select(sample, 1, count, count - 1 - count / 1000);
    histogram slowdowns = {.edge_count = most > least ? SLOWDOWN_STEPS : 1};
    for (size_t i = 0; i < slowdowns.edge_count; i++)
        slowdowns.edges[i] = least + (most - least) * (double)i / (SLOWDOWN_STEPS - 1);
    slowdowns.edges[slowdowns.edge_count - 1] = most;
    for (size_t i = 0; i < count; i++)
        count_value(&slowdowns, sample[i]);
    return slowdowns;
}

static bool add_slowdowns(cJSON *tables, const bl_subject *subject, const bl_run *run, bool gpu,
                          double *sample, bl_error *error)
{
    bl_range measured = subject->measured;
    size_t count = 0;
    for (size_t i = measured.first; i < measured.first + measured.count; i++)
        if (bl_outcome_ran(&run->schedule.outcomes[i]) && (subject->setup.jobs[i].gpus > 0) == gpu)
            sample[count++] = bl_score_job_for(subject, &run->schedule, i, 0).slowdown;
    if (count == 0)
        return true;
    char *series = bl_format(error, "%s, %s jobs", bl_spec_name(&run->policy), gpu ? "GPU" : "CPU");
    if (!series)
        return false;
    histogram slowdowns = count_slowdowns(sample, count);
    add_fractions(tables, "slowdowns", bl_spec_name(&run->policy), series, "slowdown", &slowdowns);
    free(series);
    return true;
}

bool bl_plot_slowdowns(cJSON *tables, const bl_subject *subject, const bl_run *run, bl_error *error)
{
    if (!run->schedule.work)
        return true;
    double *sample = bl_alloc(subject->measured.count, sizeof *sample, error);
    bool ok = sample && add_slowdowns(tables, subject, run, true, sample, error) &&
              add_slowdowns(tables, subject, run, false, sample, error);
    free(sample);
    return ok;
}
