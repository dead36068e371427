/* How a search keeps from fooling itself. The measured time is cut into equal blocks, which take
 * turns to choose the winner and to be held out:
 *
 *     C C C h h h C C C h h h C C C h h h C C C h h h
 *
 * A job belongs to the block in which it arrived. Turns are a few blocks long, since neighbouring
 * blocks share a queue and a burst of work, and so would tell of each other. */
#ifndef BL_APP_QUESTIONS_TUNE_BLOCKS_H
#define BL_APP_QUESTIONS_TUNE_BLOCKS_H

#include "app/measure/subject.h"
#include "app/questions/target.h"
#include "app/questions/tune/gain.h"

typedef struct bl_blocks {
    size_t count; /* 1 if the log is too short, and then nothing is held out */
    size_t turn;
    bl_time length;
} bl_blocks;

typedef enum bl_side {
    BL_CHOOSING,
    BL_HELD_OUT
} bl_side;

static inline bl_side bl_side_of(const bl_blocks *blocks, size_t block)
{
    return block / blocks->turn % 2 ? BL_HELD_OUT : BL_CHOOSING;
}

/* `turnaround` is the present mean, in seconds. Blocks must be long beside it to be independent. */
bl_blocks bl_choose_blocks(const bl_subject *present, double turnaround);

/* The jobs of a block, which may have none. */
bl_range bl_block_jobs(const bl_blocks *blocks, const bl_subject *subject, size_t block);

/* The objective on one side's blocks. Where a group of jobs can have the metric, it is that of all
 * their jobs together. Of a maximum, which one job would decide, and of any other metric, it is the
 * mean of the blocks' own. Only if `leaves_out` is each block left out in turn. */
bool bl_measure_side(const bl_blocks *blocks, bl_side side, bool leaves_out,
                     const bl_target *objective, const bl_subject *subject,
                     const bl_schedule *schedule, bl_jackknife *measured, bl_error *error);

bool bl_is_mean_of_blocks(const bl_target *objective);

#endif
