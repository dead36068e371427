/* One value of --limit, such as per=user,jobs=8,memory=64G,queue=long, as it can be understood
 * before there is a log or a machine. app/prepare/limits.h takes it from there. */
#ifndef BL_APP_SCENARIO_LIMIT_RULE_H
#define BL_APP_SCENARIO_LIMIT_RULE_H

#include "sim/resource.h"

typedef struct bl_limit_cap {
    const char *key, *value;      /* as written: "licenses.matlab" and "2" */
    const bl_resource_type *type; /* NULL for a cap on the number of jobs */
    int64_t most;
    double fraction; /* if positive, `most` is yet to be set to this much of the machine's total */
} bl_limit_cap;

typedef struct bl_limit_rule {
    bl_per per;
    const char *per_name;
    const char *queue, *user; /* NULL for all */
    const char *from, *until; /* as for --from and --until; NULL where there is no edge */
    bool spares_lone_job, spares_unnamed;
    BL_VEC(bl_limit_cap) caps; /* at least one, and no two with one key */
    char *pieces;              /* holds the texts */
} bl_limit_rule;

/* Where a key is given twice, the later value holds. The rule must be freed even if this fails. */
bool bl_limit_rule_parse(bl_limit_rule *rule, const char *text, bl_error *error);
void bl_limit_rule_free(bl_limit_rule *rule);

#endif
