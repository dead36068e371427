/* The reservations of many equal jobs on a pool, kept as one step function of the cores that they
 * hold. Booking them all anew then costs as much as the profile has steps, however many they are.
 *
 * Take 2,001 jobs of one core and 10 minutes, where one core is free from 0 and a second from 4.
 * One at a time they would start at 0, 4, 10, 14, 20, 24 and so on. The block knows only that they
 * hold
 *
 *     from     0    4    10,004    10,010
 *     cores    1    2         1         0
 *
 * and each job's start follows from that. The jobs must need nothing but cores. If memory runs out,
 * the plan says so as usual, and the run ends with the pass. */
#ifndef BL_SIM_PLAN_BLOCK_H
#define BL_SIM_PLAN_BLOCK_H

#include "batchlab/plan.h"

typedef struct bl_block bl_block;

bl_block *bl_block_create(bl_plan *plan, bl_error *error);
void bl_block_destroy(bl_block *block); /* leaves the plan as it is */

/* Takes over the reservations of `count` jobs that each have the slot. They must equal the block's
 * jobs, if it has any, and start no earlier. */
void bl_block_absorb(bl_block *block, const bl_request *job, const bl_slot *slot, size_t count);

/* Releases all, and gives each job in turn its earliest slot. */
void bl_block_rebook(bl_block *block);

/* Releases the reservation that is so far from the first, or all of them. */
void bl_block_release(bl_block *block, size_t position);
void bl_block_release_all(bl_block *block);

size_t bl_block_count(const bl_block *block);

/* For a block that has jobs. The last start may be too late between a release and a rebooking. */
bl_time bl_block_first_start(const bl_block *block);
bl_time bl_block_last_start(const bl_block *block);

/* How many different starts its jobs have, at the most, and how many make a block cheaper to rebook
 * than moving each start's jobs by themselves, as the plan is now. */
size_t bl_block_starts(const bl_block *block);
size_t bl_block_break_even(bl_plan *plan);

#endif
