/* The plainest rival of a search: EASY backfilling in the best of the well-known queue orders. */
#ifndef BL_APP_QUESTIONS_TUNE_ORDERS_H
#define BL_APP_QUESTIONS_TUNE_ORDERS_H

#include "app/questions/tune/replayer.h"

#define BL_ORDERS_MAX 24

typedef struct bl_orders {
    bl_label policies[BL_ORDERS_MAX];
    bl_candidate candidates[BL_ORDERS_MAX]; /* the best first; they point into `policies` */
    size_t count;
} bl_orders;

/* Replays them on the present machine, and ranks them as the search ranks its own. */
bool bl_try_orders(bl_orders *orders, bl_replayer *replayer, bl_error *error);

#endif
