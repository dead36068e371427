/* What a finished search comes to: its winner beside the rivals, and whether to change anything. */
#ifndef BL_APP_QUESTIONS_TUNE_FINDINGS_H
#define BL_APP_QUESTIONS_TUNE_FINDINGS_H

#include "app/questions/tune/ablation.h"
#include "app/questions/tune/orders.h"
#include "app/questions/tune/search.h"

typedef enum bl_role {
    BL_ROLE_PRESENT,
    BL_ROLE_BEST, /* the winner after ablation, or else the nearest miss */
    BL_ROLE_ORDER,
    BL_ROLE_RANDOM, /* there is none if the space was tried in full */
    BL_ROLE_COUNT
} bl_role;

typedef enum bl_reason {
    /* To change. */
    BL_GAINS,         /* on the held-out blocks, beyond noise */
    BL_UNCONFIRMED,   /* it gains, but nothing could be held out */
    BL_MEETS_TARGETS, /* the present does not */
    /* To keep. */
    BL_WITHIN_NOISE,
    BL_TOO_SMALL,
    BL_ALREADY_BEST,
    BL_NOTHING_MATTERS,
    /* For no answer. */
    BL_OUT_OF_REACH,
} bl_reason;

/* It borrows the search and the replayer, needs no freeing, and must not be moved. */
typedef struct bl_findings {
    const bl_search *search;
    const bl_replayer *replayer;
    bl_orders orders;
    bl_ablation ablation;
    bool was_found_at_random; /* Random search is only a yardstick, but may find the winner. */

    bl_candidate contenders[BL_ROLE_COUNT];
    bl_close_look looks[BL_ROLE_COUNT];
    bl_gain gains[BL_ROLE_COUNT]; /* over the present */
    bool is_held_out;             /* otherwise the gains are those on the whole log */
    size_t contender_count;

    bl_reason reason;
    const bl_candidate *answer; /* the best, the present, or NULL */
} bl_findings;

bool bl_findings_init(bl_findings *findings, const bl_search *search, bl_replayer *replayer,
                      bl_error *error);

static inline bool bl_advises_change(const bl_findings *findings)
{
    return findings->reason < BL_WITHIN_NOISE;
}

/* In findings_json.c. Adds "answer", "tuning" and the notes to the present's result, and puts the
 * contenders' runs in the place of its own. */
bool bl_findings_to_json(const bl_findings *findings, const bl_experiment *present,
                         const bl_notes *notes, cJSON *result, bl_error *error);

#endif
