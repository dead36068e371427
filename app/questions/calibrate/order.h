/* The rules that leave no clear mark in a log, and so are left to the search: the queue's order,
 * backfilling, and how much of the machine is usable. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_ORDER_H
#define BL_APP_QUESTIONS_CALIBRATE_ORDER_H

#include "app/questions/calibrate/record.h"
#include "app/questions/calibrate/rules.h"

bool bl_add_usable_rule(bl_rulebook *rules, bl_error *error);
bool bl_add_order_rules(bl_rulebook *rules, const bl_site_record *record, bl_error *error);

#endif
