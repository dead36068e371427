#include "sim/slurm_release.h"

#include <stdlib.h>

int bl_slurm_release(const char *version)
{
    if (!version)
        return 0;
    char *rest;
    long year = strtol(version, &rest, 10), month = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
    return year >= 14 && year <= 99 && month >= 1 && month <= 12 ? (int)(100 * year + month) : 0;
}
