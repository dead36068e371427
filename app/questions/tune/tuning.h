/* `tune`: the best settings or purchase for one metric, under targets that must hold.
 *
 *     axis, space     what may vary, and the scenario of each point
 *     goal            the objective and the targets, and the rank of a candidate
 *     blocks, gain    which time chooses and which is held out, and the interval of a gain
 *     replayer        from candidates to their figures, through the evaluator
 *     search          all points, or generations from `evolution`, sifted by a `surrogate`
 *                     and screened on `slices`
 *     ablation        puts back the changes that did not matter
 *     orders, burden, front    the best fixed order, who pays, and the best mix for each budget
 *     findings, verdict        the decision, as JSON and in words
 *
 * Targets are promises, so they are judged on the whole log. The objective is judged only on the
 * blocks that choose until the winner is settled, and its gain is then taken from the others. */
#ifndef BL_APP_QUESTIONS_TUNE_TUNING_H
#define BL_APP_QUESTIONS_TUNE_TUNING_H

#include "app/questions/tune/search.h"

typedef struct bl_tuning_question {
    bl_goal goal;
    bl_space space; /* if it has no axes, it gets the usual ones of the site's scheduler */
    int64_t runs;
    const char *folder; /* keeps the replays, for a later process; may be NULL */
} bl_tuning_question;

/* All zeros is an empty one. It must not be moved. */
typedef struct bl_tuning {
    bl_comparison present;
    bl_replayer replayer;
    bl_search search;
    bl_notes notes;
} bl_tuning;

/* Replays the present, which is a scenario with one policy, and plans the search. It borrows all
 * that it is given, settles the question, and must be freed even if this fails. */
bool bl_tuning_init(bl_tuning *tuning, bl_tuning_question *question, const bl_scenario *scenario,
                    const bl_workload *log, bl_error *error);
void bl_tuning_free(bl_tuning *tuning);

/* Only makes one shard's replays, for the folder. `progress` may be NULL. */
bool bl_tune_shard(bl_tuning *tuning, bl_shard shard, const bl_progress *progress, bl_error *error);

/* Makes the whole search, and returns its result or NULL. `answer` must start empty, and gets the
 * answer's scenario if there is one. */
cJSON *bl_tune(bl_tuning *tuning, const bl_progress *progress, bl_scenario *answer,
               bl_error *error);

#endif
