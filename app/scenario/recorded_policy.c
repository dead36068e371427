#include "app/scenario/recorded_policy.h"

#include <string.h>
#include <strings.h>

static const bl_component recorded = {
    BL_RECORDED, .summary = "not simulated: each job starts when the log says that it did"};

static const bl_component *const members[] = {&recorded, NULL};

const bl_catalog bl_recorded_catalog = {"policy", members};

bool bl_is_recorded(const char *policy)
{
    return bl_policy_is(policy, BL_RECORDED);
}

bool bl_policy_is(const char *policy, const char *name)
{
    size_t length = strcspn(policy, ":");
    return length == strlen(name) && strncasecmp(policy, name, length) == 0;
}
