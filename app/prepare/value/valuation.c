#include "app/prepare/value/valuation.h"

#include "models/models.h"
#include "models/utility/exaggeration.h"

bool bl_valuation_init(bl_valuation *valuation, const bl_options *options, const bl_workload *log,
                       const bl_queue *queues, bl_notes *notes, bl_error *error)
{
    *valuation = (bl_valuation){.utility.log = log};
    if (!bl_spec_parse(&valuation->spec, &bl_utility_catalog, options->utility, error))
        return false;
    bl_utility_context context = {log, queues, (uint64_t)options->seed};
    bl_utility *utility = &valuation->utility;
    utility->model = (const bl_utility_model *)valuation->spec.component;
    utility->state = utility->model->create(valuation->spec.config, &context, notes, error);
    bl_exaggeration exaggeration;
    return utility->state &&
           (!options->exaggerate ||
            (bl_parse_exaggeration(options->exaggerate, &exaggeration, error) &&
             bl_choose_exaggerators(utility, exaggeration, (uint64_t)options->seed, error)));
}

void bl_valuation_free(bl_valuation *valuation)
{
    if (valuation->utility.state)
        valuation->utility.model->destroy(valuation->utility.state);
    free(valuation->utility.exaggerates);
    bl_spec_free(&valuation->spec);
    *valuation = (bl_valuation){0};
}
