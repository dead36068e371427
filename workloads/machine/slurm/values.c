#include "workloads/machine/slurm/values.h"

#include <ctype.h>
#include <string.h>

#include "base/divide.h"
#include "base/units.h"
#include "workloads/machine/slurm/lines.h"

bool bl_slurm_is_unlimited(const char *text)
{
    return bl_slurm_list_has("UNLIMITED,INFINITE,-1", text);
}

bool bl_slurm_number(const char *text, int64_t most, int64_t unlimited, int64_t *number,
                     bl_error *error)
{
    *number = unlimited;
    if (bl_slurm_is_unlimited(text))
        return true;
    char *end;
    *number = strtoll(text, &end, 0);
    int64_t unit = tolower((unsigned char)*end) == 'k' ? BL_KIB : 1;
    if (end == text || end[unit > 1])
        return bl_slurm_count(text, most, number, error);
    if (*number < 0 || *number > most / unit)
        return bl_fail(error, "%.60s is not between 0 and %lld", text, (long long)most);
    *number *= unit;
    return true;
}

bool bl_slurm_minutes(const char *text, bl_time *time, bl_error *error)
{
    *time = BL_NEVER;
    if (bl_slurm_is_unlimited(text))
        return true;
    bool is_bare = *text && !text[strspn(text, "0123456789")];
    if (!bl_parse_duration(is_bare ? bl_labelf("%.40sm", text).text : text, time, error))
        return false;
    *time = bl_round_up(*time, BL_MINUTE);
    return true;
}

bool bl_slurm_flag(const char *text, bool *flag, bl_error *error)
{
    *flag = bl_slurm_list_has("YES,UP,TRUE,1", text);
    return *flag || bl_slurm_list_has("NO,DOWN,FALSE,0", text) ||
           bl_fail(error, "'%.60s' is neither YES nor NO", text);
}
