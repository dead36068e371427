/* What a job pays for when others may have slowed it. Bills, grants and the users who weigh up
 * sharing all go by these terms. */
#ifndef BL_MODELS_CHARGING_SLOWED_H
#define BL_MODELS_CHARGING_SLOWED_H

#include <stdbool.h>

typedef enum bl_slowed_charging {
    BL_CHARGE_ELAPSED,
    BL_CHARGE_SOLO,
    BL_CHARGE_DISCOUNTED,
    BL_CHARGE_REFUNDED
} bl_slowed_charging;

typedef struct bl_slowed_terms {
    bl_slowed_charging how;
    double discount; /* only under BL_CHARGE_DISCOUNTED */
} bl_slowed_terms;

static inline bool bl_pays_for_work(bl_slowed_terms terms)
{
    return terms.how == BL_CHARGE_SOLO || terms.how == BL_CHARGE_REFUNDED;
}

/* The time that is paid for, of an attempt that would have taken `work` alone. A refund takes the
 * solo time down by the speed that was lost, after POPPA (Breslow et al., SC13). */
static inline double bl_billed_time(bl_slowed_terms terms, double elapsed, double work)
{
    if (terms.how == BL_CHARGE_REFUNDED && elapsed > work)
        return work * work / elapsed;
    return bl_pays_for_work(terms) ? work : elapsed;
}

/* What the price of that time is multiplied by. */
static inline double bl_billed_factor(bl_slowed_terms terms, bool has_whole_nodes)
{
    return terms.how == BL_CHARGE_DISCOUNTED && !has_whole_nodes ? 1 - terms.discount : 1;
}

#endif
