#include "app/prepare/energy/grid.h"

#include <math.h>

#include "base/units.h"
#include "sim/power/draw.h"

/* Of a file's rows; NAN for a number, which the user wrote beside the option's own unit. */
static double mean_of_file(const bl_lined_up *grid)
{
    const bl_series *series = &grid->series;
    double sum = 0;
    for (size_t i = 0; i < series->steps.count; i++)
        sum += series->steps.items[i].value;
    return grid->is_from_file && series->steps.count > 0 ? sum / (double)series->steps.count
                                                         : (double)NAN;
}

/* Markets publish prices for a MWh, and some grids give carbon in tonnes for one. */
static bool note_odd_units(double price, double carbon, bl_notes *notes, bl_error *error)
{
    const double dearest_kwh = 10, cleanest_kwh = 2;
    return (!(price > dearest_kwh) ||
            bl_note(notes, error,
                    "The series of --electricity-price is read as about %s for a kWh. If its "
                    "prices are for a MWh, write FILE:scale=0.001.",
                    bl_human_amount(price).text)) &&
           (!(carbon > 0 && carbon < cleanest_kwh) ||
            bl_note(notes, error,
                    "The series of --carbon is read as about %s grams for a kWh. If it has "
                    "kilograms, or tonnes for a MWh, write FILE:scale=1000.",
                    bl_human_amount(carbon).text));
}

bool bl_read_grid(bl_lined_up *price, bl_lined_up *carbon, const bl_options *options,
                  const bl_machine *machine, const bl_job_set *jobs, bl_notes *notes,
                  bl_error *error)
{
    bl_series_request of_price = {"electricity-price", options->electricity_price,
                                  options->timezone, .may_be_negative = true},
                      of_carbon = {"carbon", options->carbon, options->timezone,
                                   .may_be_negative = true};
    return bl_line_up(price, of_price, jobs, notes, error) &&
           bl_line_up(carbon, of_carbon, jobs, notes, error) &&
           note_odd_units(mean_of_file(price), mean_of_file(carbon), notes, error) &&
           (!(of_price.text || of_carbon.text) || bl_machine_has_power(machine) ||
            bl_note(
                notes, error,
                "There is no energy, cost or carbon, as the machine does not say what its nodes "
                "draw; give them a `power`, as in --machine-set nodes.NAME.power.idle=200."));
}
