#include "app/scenario/recorded_policy.h"

#include <string.h>
#include <strings.h>

static const bl_component recorded = {
    BL_RECORDED, .summary = "not simulated: each job starts when the log says that it did"};

static const bl_component *const members[] = {&recorded, NULL};

const bl_catalog bl_recorded_catalog = {"policy", members, .takes_labels = true};

bool bl_is_recorded(const char *policy)
{
    size_t length = strcspn(policy, ":");
    return length == strlen(BL_RECORDED) && strncasecmp(policy, BL_RECORDED, length) == 0;
}
