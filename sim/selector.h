/* The interface of node selectors, which choose among the nodes that could take a job. A selector
 * decides where a job goes, for starts and reservations alike; the policy decides when. */
#ifndef BL_SIM_SELECTOR_H
#define BL_SIM_SELECTOR_H

#include "batchlab/request.h"
#include "sim/machine.h"

typedef struct bl_selector {
    const void *model; /* shared by all runs */
    /* `offers` are the nodes that could take a piece of the job, by rising number, each with what
     * it has free for the job's whole planned time. Put them in the order in which they are to be
     * filled. Called from many threads. */
    void (*order)(const void *model, const bl_machine *machine, const bl_request *job,
                  bl_allotment *offers, size_t count);
} bl_selector;

#endif
