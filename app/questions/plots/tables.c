#include "app/questions/plots/tables.h"

#include <stdio.h>

#include "base/units.h"

cJSON *bl_plot_row(cJSON *tables, const char *table)
{
    cJSON *rows = bl_json_at(tables, table);
    return bl_json_add_object(rows ? rows : bl_json_add_array(tables, table), NULL);
}

void bl_plot_describe(cJSON *row, const bl_job *job, const bl_job_names *names, bl_time ran)
{
    char text[256];
    (void)snprintf(text, sizeof text, "job %.60s%s%.60s, %s, ran %s",
                   bl_names_text(&names->ids, job->id), job->user ? ", user " : "",
                   bl_names_text(&names->users, job->user), bl_human_tally(job->cores, "core").text,
                   bl_human_duration(bl_seconds(ran)).text);
    bl_json_add_text(row, "job", text);
}
