#include "app/measure/subject.h"

#include "app/prepare/experiment.h"

bl_subject bl_subject_of(const bl_experiment *experiment)
{
    const bl_options *options = &experiment->options;
    bl_setup setup = bl_experiment_setup(experiment, NULL);
    return (bl_subject){
        .setup = setup,
        .log = experiment->log,
        .measured = experiment->measured,
        .by = (bl_grouping)options->by,
        .slowdown_bound = options->slowdown_bound,
        .billing = &experiment->billing,
        .slowed = bl_slowed_terms_of(options),
        .price = experiment->price,
        .carbon = experiment->carbon,
        .purchase = experiment->site.purchase,
        .is_about_sharing = setup.interference || setup.opting || options->sharing ||
                            options->opt_out > 0 || options->cpu_job_cores > 0 ||
                            options->slowed_charging != BL_CHARGE_ELAPSED,
        .timezone = options->timezone,
        .arrival_scale = experiment->jobs.arrival_scale,
    };
}
