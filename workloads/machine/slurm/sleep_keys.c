#include "workloads/machine/slurm/sleep_keys.h"

#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "workloads/machine/slurm/lines.h"
#include "workloads/machine/slurm/values.h"

bl_slurm_sleep_key bl_slurm_sleep_key_of(const char *key)
{
    static const char *const names[] = {"SuspendTime", "SuspendTimeout", "ResumeTimeout"};
    bl_slurm_sleep_key found = BL_SUSPEND_TIME;
    while (found < BL_SLEEP_KEYS && strcasecmp(key, names[found]) != 0)
        found++;
    return found;
}

bool bl_slurm_sleep_key_set(bl_slurm_sleep_keys *keys, bl_slurm_sleep_key key, const char *value,
                            bl_error *error)
{
    bl_label word = bl_labelf("%.*s", (int)strcspn(value, " "), value);
    int64_t seconds = -1;
    keys->gives[key] = *value && strcasecmp(word.text, "GLOBAL") != 0;
    if (keys->gives[key] && strcasecmp(word.text, "NONE") != 0 &&
        !bl_slurm_number(word.text, UINT32_MAX, -1, &seconds, error))
        return false;
    keys->time[key] = seconds < 0 ? BL_NEVER : seconds * BL_SECOND;
    return true;
}
