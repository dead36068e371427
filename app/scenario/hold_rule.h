/* One --hold as its user wrote it, before there is a log to find its jobs in. */
#ifndef BL_APP_SCENARIO_HOLD_RULE_H
#define BL_APP_SCENARIO_HOLD_RULE_H

#include "base/memory.h"
#include "batchlab/time.h"

typedef struct bl_hold_rule {
    BL_VEC(bl_time) lengths; /* equally likely; there is at least one */
    double share;            /* of the jobs that it covers */

    /* Which jobs it covers. What is not given is NULL or 0. */
    const char *user, *account, *queue;
    int64_t min_cores, max_cores;
    bl_time over_time, max_time; /* of their requests; the first is itself too short */
    const char *from, *until;

    char *pieces; /* a copy of the rule, cut into the texts above */
} bl_hold_rule;

/* The rule must be freed even if this fails. */
bool bl_hold_rule_parse(bl_hold_rule *rule, const char *text, bl_error *error);
void bl_hold_rule_free(bl_hold_rule *rule);

#endif
