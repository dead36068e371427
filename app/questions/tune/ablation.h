/* Which of a winner's changes matter. A search changes every setting that it may, most of them by
 * chance, so each is put back in turn, and stays back if little is lost. Only the blocks that
 * choose are looked at. */
#ifndef BL_APP_QUESTIONS_TUNE_ABLATION_H
#define BL_APP_QUESTIONS_TUNE_ABLATION_H

#include "app/questions/tune/replayer.h"

typedef enum bl_effect_kind {
    BL_UNCHANGED, /* the winner had the present value */
    BL_PUT_BACK,
    BL_NEEDED,   /* a target is missed without it */
    BL_MATTERED, /* the objective is worse without it, beyond noise */
    BL_UNCLEAR,  /* it is worse by too much to give up, but that may be chance */
} bl_effect_kind;

typedef struct bl_effect {
    bl_effect_kind kind;
    double whole; /* the objective with only this one put back; NaN for the first two kinds */
} bl_effect;

typedef struct bl_ablation {
    bl_candidate kept; /* the winner with what is left of its changes */
    bl_effect effects[BL_AXES_MAX];
} bl_ablation;

/* The winner meets the targets. */
bool bl_ablate(bl_ablation *ablation, bl_replayer *replayer, const bl_candidate *present,
               const bl_candidate *winner, bl_error *error);

#endif
