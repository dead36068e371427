/* A forecast of a price or of carbon, in slots of equal length.
 *
 * What has been published is taken as it is. Any later slot is expected to be as usual, which is
 * the mean of that slot in the last few cycles, such as days; plus the amount by which the last
 * published value was unusual, which fades with time. */
#ifndef BL_POLICIES_OUTLOOK_H
#define BL_POLICIES_OUTLOOK_H

#include "sim/power/signals.h"

typedef struct bl_outlook_terms {
    bl_time step;    /* the length of a slot */
    bl_time cycle;   /* a multiple of that */
    int64_t history; /* in cycles */
} bl_outlook_terms;

typedef struct bl_outlook bl_outlook;

/* It can be asked about times up to `reach` from now. NULL if memory runs out. */
bl_outlook *bl_outlook_create(bl_view *view, bl_signal_kind kind, bl_outlook_terms terms,
                              bl_time reach, bl_error *error);
void bl_outlook_destroy(bl_outlook *outlook);

/* When the first slot after `time` begins. */
bl_time bl_outlook_next_slot(const bl_outlook *outlook, bl_time time);

/* The expected mean over `length` from `start`, which is not in the past. */
double bl_outlook_mean(bl_outlook *outlook, bl_time start, bl_time length);

#endif
