/* The price of one job, with its arithmetic and what would cost less. */
#ifndef BL_APP_QUESTIONS_QUOTE_H
#define BL_APP_QUESTIONS_QUOTE_H

#include "app/scenario/scenario.h"

typedef struct bl_quote_request {
    const char *queue, *gpu_type; /* either may be NULL */
    int64_t cores, memory, gpus, nodes;
    bl_time walltime; /* as used */
} bl_quote_request;

cJSON *bl_quote(const bl_scenario *scenario, const bl_quote_request *request, bl_error *error);

#endif
