/* How much of the machine each user, account or array has had of late: the mean of the cores that
 * it held, in which the past fades with a half-life. As at real sites, the figure is brought up to
 * date once in a period. */
#ifndef BL_POLICIES_RECENT_USE_H
#define BL_POLICIES_RECENT_USE_H

#include "base/memory.h"
#include "batchlab/time.h"

typedef struct bl_consumer {
    int64_t cores; /* held now */
    double mean;   /* as of `since` */
    bl_time since;
    double published; /* the mean at the beginning of the period that `since` is in */
} bl_consumer;

/* Set the first two and leave the rest zero. Free `consumers.items` afterwards. */
typedef struct bl_recent_use {
    bl_time half_life, period;
    BL_VEC(bl_consumer) consumers;
} bl_recent_use;

/* The other two need this to have been called for the consumer, which is a small number. */
bool bl_recent_use_admit(bl_recent_use *use, uint32_t consumer, bl_error *error);

/* The consumer takes some cores, or gives them back if `cores` is negative. */
void bl_recent_use_count(bl_recent_use *use, uint32_t consumer, int64_t cores, bl_time now);

/* In cores, as of the beginning of the present period. */
double bl_recent_use_of(const bl_recent_use *use, uint32_t consumer, bl_time now);

#endif
