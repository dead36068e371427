/* Slices are the parts of a long log on which candidates are screened, so that only the promising
 * ones cost a whole replay. Each is one turn of the blocks that choose. */
#ifndef BL_APP_QUESTIONS_TUNE_SLICES_H
#define BL_APP_QUESTIONS_TUNE_SLICES_H

#include "app/questions/tune/blocks.h"
#include "app/questions/tune/space.h"

/* As values of the options of these names. */
typedef struct bl_slice {
    bl_time from, until, warmup;
} bl_slice;

typedef struct bl_slices {
    bl_slice items[BL_BLOCKS_MAX];
    size_t count;
} bl_slices;

/* There are none if the log is short, or if a window of it would not have the jobs that the whole
 * has at that time, as under --load or --resample. */
bl_slices bl_choose_slices(const bl_blocks *blocks, const bl_space *space,
                           const bl_experiment *present);

bool bl_slice_apply(const bl_slice *slice, bl_scenario *scenario, bl_error *error);

#endif
