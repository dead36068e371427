/* What a scenario's jobs are worth to their users, and who overstates it. */
#ifndef BL_APP_PREPARE_VALUE_VALUATION_H
#define BL_APP_PREPARE_VALUE_VALUATION_H

#include "app/scenario/options.h"

typedef struct bl_valuation {
    bl_spec spec;
    bl_utility utility;
} bl_valuation;

/* `queues` are by the log's queue names. It must be freed even if this fails. */
bool bl_valuation_init(bl_valuation *valuation, const bl_options *options, const bl_workload *log,
                       const bl_queue *queues, bl_notes *notes, bl_error *error);
void bl_valuation_free(bl_valuation *valuation);

#endif
