#include "app/questions/plots/tables.h"

#include <string.h>

enum {
    LONGEST_NAME = 60 /* bytes */
};

cJSON *bl_plot_row(cJSON *tables, const char *table)
{
    cJSON *rows = bl_json_at(tables, table);
    return bl_json_add_object(rows ? rows : bl_json_add_array(tables, table), NULL);
}

/* A cut never falls within a character of UTF-8, whose later bytes begin with the bits 10. */
static bl_title shortened(const char *name)
{
    int length = (int)strnlen(name, LONGEST_NAME);
    while (length > 0 && ((unsigned char)name[length] & 0xC0) == 0x80)
        length--;
    return bl_titlef("%.*s%s", length, name, name[length] ? "…" : "");
}

bl_title bl_plot_job_title(const bl_job *job, const bl_job_names *names, bl_time ran)
{
    return bl_titlef(
        "job %s%s%s, %s, ran %s", shortened(bl_names_text(&names->ids, job->id)).text,
        job->user ? ", user " : "", shortened(bl_names_text(&names->users, job->user)).text,
        bl_human_tally(job->cores, "core").text, bl_human_duration(bl_seconds(ran)).text);
}
