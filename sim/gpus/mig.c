#include "sim/gpus/mig.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* Reads a number of up to four digits and then `unit`, or stays where it is and gives 0. */
static int32_t read_part(const char **at, const char *unit)
{
    size_t digits = strspn(*at, "0123456789");
    if (digits == 0 || digits > 4 || strncasecmp(*at + digits, unit, strlen(unit)) != 0)
        return 0;
    int32_t number = (int32_t)strtol(*at, NULL, 10);
    *at += digits + strlen(unit);
    return number;
}

/* An A30's profiles are its own. Those of an RTX are also an H100's, so it must be named. */
static int32_t units_of_gpu(const char *type, const char *profile, const bl_mig_slice *slice)
{
    for (const char *at = type; at < profile; at++)
        if (strncasecmp(at, "rtx", strlen("rtx")) == 0)
            return 4;
    return slice->gb == 6 * slice->units ? 4 : 7;
}

static bool read_profile(const char *type, const char *profile, bl_mig_slice *slice)
{
    const char *at = profile;
    int32_t part = read_part(&at, "c.");
    slice->units = read_part(&at, "g.");
    slice->gb = read_part(&at, "gb");
    slice->own_units = part ? part : slice->units;
    slice->gpu_units = units_of_gpu(type, profile, slice);
    bool exists = slice->gpu_units == 4 ? slice->units <= 4 && slice->units != 3
                                        : slice->units <= 4 || slice->units == 7;
    return slice->units > 0 && slice->gb > 0 && part <= slice->units && exists;
}

bool bl_slice_parse(const char *type, bl_mig_slice *slice)
{
    for (const char *at = type; *at && *at != ',' && *at != ':'; at++)
        if (isdigit((unsigned char)*at) && (at == type || !isdigit((unsigned char)at[-1])) &&
            read_profile(type, at, slice))
            return true;
    return false;
}

double bl_gpu_fraction(const char *type)
{
    bl_mig_slice slice;
    return bl_slice_parse(type, &slice) ? bl_slice_fraction(&slice) : 1;
}

/* Those of the plain profile with so many units. */
static int32_t slots_of(const bl_mig_slice *slice)
{
    return slice->units == 3 || slice->units == 7 ? slice->units + 1 : slice->units;
}

/* How many slices there are of each number of units. */
typedef struct tally {
    int32_t of[8], doubles; /* `doubles` are 1g with two slots, and are not in `of` */
} tally;

/* A 3g is best put in a GPU's upper half, since that has room for less else. A half that is left
 * is two pairs of slots, of which the GPU's last takes one 1g at most. */
static bool fits(const tally *slices, int32_t gpus)
{
    gpus -= slices->of[7];
    int32_t upper = BL_MAX(gpus - slices->of[3], 0);
    int32_t lower = gpus - slices->of[4] - BL_MAX(slices->of[3] - gpus, 0);
    int32_t pairs = 2 * lower + upper - slices->of[2] - BL_MAX(slices->doubles - upper, 0);
    int32_t last_pairs = BL_MAX(upper - slices->doubles, 0);
    return gpus >= 0 && lower >= 0 && pairs >= 0 && 2 * pairs + last_pairs >= slices->of[1];
}

/* Profiles round their memory, as in 1g.18gb and 2g.35gb. */
static bool is_about(double gb, double expected)
{
    return fabs(gb - expected) <= 0.12 * expected;
}

bool bl_gpus_to_cut(const bl_slice_count *slices, size_t count, int32_t *gpus, bl_error *error)
{
    *gpus = 0;
    if (count == 0)
        return true;
    const bl_mig_slice *leanest = &slices[0].slice;
    for (size_t i = 1; i < count; i++)
        if (slices[i].slice.gb * slots_of(leanest) < leanest->gb * slots_of(&slices[i].slice))
            leanest = &slices[i].slice;
    double slot = (double)leanest->gb / slots_of(leanest);
    tally all = {0};
    int32_t units = 0;
    for (size_t i = 0; i < count; i++) {
        const bl_mig_slice *slice = &slices[i].slice;
        bool is_double =
            slice->gpu_units == 7 && slice->units == 1 && is_about(slice->gb, 2 * slot);
        if (slice->gpu_units != leanest->gpu_units ||
            !(is_double || is_about(slice->gb, slots_of(slice) * slot)))
            return bl_fail(error, "no model of GPU has both %dg.%dgb and %dg.%dgb", leanest->units,
                           leanest->gb, slice->units, slice->gb);
        int32_t parts = slice->units / slice->own_units;
        int32_t whole_slices = (slices[i].count + parts - 1) / parts;
        *(is_double ? &all.doubles : &all.of[slice->units]) += whole_slices;
        units += whole_slices * slice->units;
    }
    *gpus = (units + leanest->gpu_units - 1) / leanest->gpu_units;
    while (leanest->gpu_units == 7 && !fits(&all, *gpus))
        ++*gpus;
    return true;
}
