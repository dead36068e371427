#include "app/questions/plots/tables.h"

#include <string.h>

#include "base/utf8.h"

enum {
    LONGEST_NAME = 60 /* bytes */
};

cJSON *bl_plot_row(cJSON *tables, const char *table)
{
    cJSON *rows = bl_json_at(tables, table);
    return bl_json_add_object(rows ? rows : bl_json_add_array(tables, table), NULL);
}

static bl_title shortened(const char *name)
{
    int length = (int)bl_utf8_start(name, strnlen(name, LONGEST_NAME));
    return bl_titlef("%.*s%s", length, name, name[length] ? "…" : "");
}

bl_title bl_plot_job_title(const bl_job *job, const bl_job_names *names, bl_time ran)
{
    return bl_titlef(
        "job %s%s%s, %s, ran %s", shortened(bl_names_text(&names->ids, job->id)).text,
        job->user ? ", user " : "", shortened(bl_names_text(&names->users, job->user)).text,
        bl_human_tally(job->cores, "core").text, bl_human_duration(bl_seconds(ran)).text);
}
