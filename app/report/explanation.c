/* The result of `explain`. */
#include <math.h>
#include <string.h>

#include "app/report/csv.h"
#include "app/report/heading.h"
#include "app/report/render.h"

enum {
    CULPRITS_WIDTH = 48
};

static void print_job(FILE *out, const cJSON *result)
{
    const cJSON *job = bl_json_at(result, "job");
    double memory = bl_json_number(job, "memory"), gpus = bl_json_number(job, "gpus"),
           recorded = bl_json_number(job, "recorded_wait");
    bl_print_paragraph(out, "Job %s asked for %s%s%s for %s.", bl_json_text(job, "id"),
                       bl_human_tally(bl_json_number(job, "cores"), "core").text,
                       gpus > 0 ? bl_labelf(", %s", bl_human_tally(gpus, "GPU").text).text : "",
                       memory > 0 ? bl_labelf(" and %s", bl_human_size(memory).text).text : "",
                       bl_human_duration(bl_json_number(job, "limit")).text);
    const char *where = bl_json_at(result, "scenario.hold") ? "" : " in the queue";
    if (*bl_json_text(job, "rejected_for"))
        bl_print_paragraph(out, "It never ran, as jobs are rejected for %s.",
                           bl_json_text(job, "rejected_for"));
    else if (isnan(bl_json_number(job, "wait")))
        bl_print_paragraph(out, "Under %s it was cancelled after %s%s.",
                           bl_json_text(result, "policy"),
                           bl_human_duration(bl_json_number(job, "cancelled_after")).text, where);
    else
        bl_print_paragraph(out, "Under %s it waited %s%s.", bl_json_text(result, "policy"),
                           bl_human_duration(bl_json_number(job, "wait")).text, where);
    if (!isnan(recorded))
        bl_print_paragraph(out, "The log recorded a wait of %s.", bl_human_duration(recorded).text);
}

/* The stretches, each with "by": its limit, or as many of its jobs as fit in `width`. */
static cJSON *flatten(const cJSON *stretches, size_t width)
{
    cJSON *rows = cJSON_Duplicate(stretches, true), *row;
    cJSON_ArrayForEach (row, rows) {
        char text[1024];
        snprintf(text, sizeof text, "%s", bl_json_text(row, "limit"));
        const cJSON *job;
        cJSON_ArrayForEach (job, bl_json_at(row, "jobs")) {
            size_t used = strlen(text);
            if (used == 0 || used + strlen(job->valuestring) < width)
                snprintf(text + used, sizeof text - used, "%s%s", used ? " " : "",
                         job->valuestring);
        }
        bl_json_add_text(row, "by", text);
    }
    return rows;
}

static void print_story(FILE *out, const cJSON *result)
{
    static const bl_column total_columns[] = {
        {"held by", .path = "meaning"},
        {"in all", "duration", .show = bl_human_duration},
        {"share", "share", .show = bl_human_percent},
        {0},
    };
    static const bl_column stretch_columns[] = {
        {"held by", .path = "meaning"},
        {"from", "since_submit", .show = bl_human_duration},
        {"for", "duration", .show = bl_human_duration},
        {"which jobs or rule", "by", NULL, .optional = true},
        {0},
    };
    double count = bl_json_number(result, "stretch_count");
    if (count == 0)
        return;
    fputc('\n', out);
    bl_print_table(out, total_columns, bl_json_at(result, "totals"));
    cJSON *rows = flatten(bl_json_at(result, "stretches"), CULPRITS_WIDTH);
    fputc('\n', out);
    bl_print_table(out, stretch_columns, rows);
    if (count > cJSON_GetArraySize(rows))
        bl_print_paragraph(out, "These are the longest %d of %s stretches; the totals cover all.",
                           cJSON_GetArraySize(rows), bl_human_count(count).text);
    cJSON_Delete(rows);
}

static void print_table(FILE *out, const cJSON *result)
{
    bl_print_heading(out, result);
    if (bl_json_at(result, "job")) {
        print_job(out, result);
        print_story(out, result);
    }
    if (bl_json_at(result, "change"))
        bl_what_if_renderer.table(out, result);
}

/* A row for each stretch, or the job's own if there is none. */
static bool print_csv(FILE *out, const cJSON *result, bl_error *error)
{
    if (bl_json_at(result, "change"))
        return bl_what_if_renderer.csv(out, result, error);
    if (bl_json_number(result, "stretch_count") == 0)
        return bl_print_csv_row(out, bl_json_at(result, "job"), error);
    cJSON *rows = flatten(bl_json_at(result, "stretches"), SIZE_MAX);
    bool ok = bl_json_check(rows, error) && bl_print_csv(out, rows, error);
    cJSON_Delete(rows);
    return ok;
}

const bl_renderer bl_explanation_renderer = {.table = print_table, .csv = print_csv};
