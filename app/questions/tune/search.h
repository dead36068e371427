/* The search itself. A space that has no more points than there are runs is tried in full. Any
 * other is searched by evolution, with a surrogate to sift its children, and for comparison by as
 * many runs of random points.
 *
 * On a long log, each generation goes through one round of successive halving (Jamieson and
 * Talwalkar, 2016): all of it is replayed on a slice, and only the best on the whole.
 *
 * A large search is made of legs, which start afresh and know nothing of each other. That guards
 * against a search that gets stuck, and lets each leg be made by a process of its own. */
#ifndef BL_APP_QUESTIONS_TUNE_SEARCH_H
#define BL_APP_QUESTIONS_TUNE_SEARCH_H

#include "app/questions/shard.h"
#include "app/questions/tune/replayer.h"

/* All zeros is an empty one. */
typedef struct bl_search {
    size_t budget;
    bl_slices slices;
    bool is_exhaustive;
    BL_VEC(bl_tuning_point) all; /* if it is: the points that can be afforded */

    /* These two have the present and all that was replayed whole, the best first. */
    bl_candidates found, at_random;
    size_t runs; /* the points that were tried for `found`, on a slice or whole */
} bl_search;

/* Decides how to search, with no replay. It must be freed even if this fails. */
bool bl_search_plan(bl_search *search, const bl_replayer *replayer, size_t runs,
                    const bl_experiment *present, bl_error *error);
void bl_search_free(bl_search *search);

/* How many shards it has work for, and about how many replays it will make. */
size_t bl_search_parts(const bl_search *search);
size_t bl_search_replays(const bl_search *search);

bool bl_search_run(bl_search *search, bl_replayer *replayer, bl_shard shard, bl_error *error);

#endif
