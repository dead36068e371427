/* The machine's power over time, its cap, and the rates at which it is paid for. */
#include <math.h>

#include "app/questions/plots/tables.h"
#include "models/energy/power_trace.h"

/* Enough to show the days of a month. */
enum {
    POWER_BINS = 360
};

static bl_time edge_of(bl_period period, size_t bin)
{
    return period.from + llround((double)(period.until - period.from) * (double)bin / POWER_BINS);
}

/* Gives `column` the series' mean in each bin, times `scale`. */
static void plot_series(cJSON *tables, const char *table, const char *name, const char *column,
                        const bl_series *series, double scale, bl_period period)
{
    for (size_t bin = 0; bin < POWER_BINS; bin++) {
        bl_time from = edge_of(period, bin), until = edge_of(period, bin + 1);
        if (from == until)
            continue;
        cJSON *row = bl_plot_row(tables, table);
        if (name)
            bl_json_add_text(row, "series", name);
        bl_json_add_number(row, "time", bl_seconds(from + until - 2 * period.from) / 2);
        bl_json_add_number(
            row, column, bl_series_integral(series, from, until) / (double)(until - from) * scale);
    }
}

bool bl_plot_power(cJSON *tables, const bl_subject *subject, const bl_plotted *runs, size_t count,
                   bl_error *error)
{
    bl_period period = bl_plot_whole_period(runs, count);
    bool ok = true, has_any = false;
    for (const bl_plotted *run = runs; ok && run < runs + count; run++) {
        if (!bl_has_power_trace(run->machine, run->schedule))
            continue;
        bl_series watts;
        ok = bl_trace_power(&watts, run->machine, run->schedule, error);
        if (ok)
            plot_series(tables, "power", run->policy, "kw", &watts, 1e-3, period);
        bl_series_free(&watts);
        has_any = true;
    }
    if (has_any && subject->setup.power_cap)
        plot_series(tables, "power", "the power cap", "kw", &subject->setup.power_cap->watts, 1e-3,
                    period);
    if (has_any && bl_series_varies(&subject->price.series))
        plot_series(tables, "price", NULL, "price", &subject->price.series, 1, period);
    if (has_any && bl_series_varies(&subject->carbon.series))
        plot_series(tables, "carbon", NULL, "carbon", &subject->carbon.series, 1, period);
    return ok;
}
