#include "workloads/machine/slurm/remarks.h"

#include <stdio.h>
#include <string.h>

bool bl_slurm_ignore(bl_slurm_remarks *remarks, const char *key, const char *value, bl_error *error)
{
    char setting[128];
    snprintf(setting, sizeof setting, "%.60s%s%.60s", key, value ? "=" : "", value ? value : "");
    return bl_names_intern(&remarks->ignored, setting, strlen(setting), &(bl_name){0}, error);
}

void bl_slurm_remarks_free(bl_slurm_remarks *remarks)
{
    bl_names_free(&remarks->ignored);
    bl_notes_free(&remarks->notes);
}
