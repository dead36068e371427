/* sacct --json. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"
#include "sim/machine.h"
#include "workloads/formats/json_jobs.h"
#include "workloads/formats/sacct/rows.h"

/* A row with room for the values that JSON has as numbers. */
typedef struct spelled_row {
    bl_sacct_row row;
    bl_label numbers[BL_SACCT_UNUSED];
    char *tres[2], *range; /* owned, and may be NULL */
} spelled_row;

/* A bare number, or one wrapped as {"set":…,"infinite":…,"number":…}. NaN if it is not set. */
static double number_at(const cJSON *tree, const char *path)
{
    const cJSON *item = bl_json_at(tree, path);
    if (cJSON_IsTrue(bl_json_at(item, "infinite")) || cJSON_IsFalse(bl_json_at(item, "set")))
        return NAN;
    return cJSON_GetNumberValue(cJSON_IsObject(item) ? bl_json_at(item, "number") : item);
}

static void spell(spelled_row *out, bl_sacct_field field, double value, const char *suffix)
{
    if (value >= 0) {
        out->numbers[field] = bl_labelf("%.0f%s", value, suffix);
        out->row.cells[field] = out->numbers[field].text;
    }
}

static double tres_count(const cJSON *list, const char *type, const char *name)
{
    double total = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, list)
        if (strcmp(bl_json_text(item, "type"), type) == 0 &&
            strcmp(bl_json_text(item, "name"), name) == 0)
            total += fmax(number_at(item, "count"), 0);
    return total;
}

/* What has no place among the first few items, such as a licence, follows them as TYPE/NAME=COUNT.
 */
static bool spell_tres(spelled_row *out, bl_sacct_field field, const cJSON *list, bl_error *error)
{
    char *text = bl_format(error, "cpu=%.0f,mem=%.0f,node=%.0f,gres/gpu=%.0f",
                           tres_count(list, "cpu", ""), tres_count(list, "mem", ""),
                           tres_count(list, "node", ""), tres_count(list, "gres", "gpu"));
    size_t others = 0;
    for (const cJSON *item = list ? list->child : NULL; text && item && others < BL_EXTRAS_MAX;
         item = item->next) {
        const char *type = bl_json_text(item, "type"), *name = bl_json_text(item, "name");
        bool is_gpu = strcmp(type, "gres") == 0 && strcmp(name, "gpu") == 0;
        if ((!*name && strcmp(type, "billing") != 0) || is_gpu || strpbrk(type, ",=") ||
            strpbrk(name, ",="))
            continue;
        char *longer = bl_format(error, "%s,%.20s%s%.120s=%.0f", text, type, *name ? "/" : "", name,
                                 fmax(number_at(item, "count"), 0));
        free(text);
        text = longer;
        others++;
    }
    out->row.cells[field] = out->tres[field == BL_SACCT_REQ_TRES] = text;
    return text != NULL;
}

static bool spell_id(spelled_row *out, const cJSON *job, bl_error *error)
{
    double array = number_at(job, "array.job_id"), task = number_at(job, "array.task_id");
    double leader = number_at(job, "het.job_id"), offset = number_at(job, "het.job_offset");
    if (array > 0 && !(task >= 0) && *bl_json_text(job, "array.task")) {
        out->range = bl_format(error, "%.0f_[%s]", array, bl_json_text(job, "array.task"));
        out->row.cells[BL_SACCT_ID] = out->range;
        return out->range != NULL;
    }
    if (array > 0)
        spell(out, BL_SACCT_ARRAY_ID, array, "");
    if (array > 0 && task >= 0)
        spell(out, BL_SACCT_ID, array, bl_labelf("_%.0f", task).text);
    else if (leader > 0 && offset >= 0)
        spell(out, BL_SACCT_ID, leader, bl_labelf("+%.0f", offset).text);
    else
        spell(out, BL_SACCT_ID, number_at(job, "job_id"), "");
    return true;
}

/* The state comes first in its list, and flags follow. As in sacct's table, these take its place.
 */
static const char *state_of(const cJSON *job)
{
    const cJSON *state = bl_json_at(job, "state.current"), *flag;
    cJSON_ArrayForEach (flag, state)
        if (cJSON_IsString(flag) &&
            bl_is_one_of(flag->valuestring, BL_CHOICES("REQUEUED", "RESIZING")))
            return flag->valuestring;
    const char *word = cJSON_GetStringValue(cJSON_IsArray(state) ? state->child : state);
    return word ? word : "";
}

static bool spell_job(spelled_row *out, const cJSON *job, bl_error *error)
{
    static const struct {
        bl_sacct_field field;
        const char *path, *suffix; /* text has no suffix */
    } places[] = {
        {BL_SACCT_CLUSTER, "cluster", NULL},
        {BL_SACCT_USER, "user", NULL},
        {BL_SACCT_ACCOUNT, "account", NULL},
        {BL_SACCT_PARTITION, "partition", NULL},
        {BL_SACCT_QOS, "qos", NULL},
        {BL_SACCT_NAME, "name", NULL},
        {BL_SACCT_CONSTRAINTS, "constraints", NULL},
        {BL_SACCT_NODE_LIST, "nodes", NULL},
        {BL_SACCT_RESERVATION, "reservation.name", NULL},
        {BL_SACCT_SUBMIT_LINE, "submit_line", NULL},
        {BL_SACCT_THROTTLE, "array.limits.max.running.tasks", ""},
        {BL_SACCT_SUBMIT, "time.submission", ""},
        {BL_SACCT_ELIGIBLE, "time.eligible", ""},
        {BL_SACCT_START, "time.start", ""},
        {BL_SACCT_END, "time.end", ""},
        {BL_SACCT_ELAPSED_RAW, "time.elapsed", ""},
        {BL_SACCT_SUSPENDED, "time.suspended", ""},
        {BL_SACCT_LIMIT_RAW, "time.limit", ""},
        {BL_SACCT_TOTAL_CPU, "time.total.seconds", ""},
        {BL_SACCT_NODES, "allocation_nodes", ""},
        {BL_SACCT_REQ_CPUS, "required.CPUs", ""},
        {BL_SACCT_REQ_MEM, "required.memory_per_node", "Mn"},
        {BL_SACCT_REQ_MEM, "required.memory_per_cpu", "Mc"},
    };

    bl_sacct_row_clear(&out->row);
    out->row.cells[BL_SACCT_START] = "None";
    for (size_t i = 0; i < BL_COUNT(places); i++) {
        if (!places[i].suffix) {
            out->row.cells[places[i].field] = bl_json_text(job, places[i].path);
            continue;
        }
        double value = number_at(job, places[i].path);
        if (value < UINT32_MAX - 1) /* the two highest are Slurm's "unset" and "infinite" */
            spell(out, places[i].field, value, places[i].suffix);
    }
    if (cJSON_IsTrue(bl_json_at(job, "time.limit.infinite")) ||
        number_at(job, "time.limit") == UINT32_MAX)
        out->row.cells[BL_SACCT_LIMIT_RAW] = "UNLIMITED";
    for (size_t n = 0; bl_extra_type(n); n++)
        out->row.cells[BL_SACCT_FIRST_NEED + n] = bl_json_text(job, bl_extra_type(n)->name);
    out->row.cells[BL_SACCT_STATE] = state_of(job);
    const cJSON *flag;
    cJSON_ArrayForEach (flag, bl_json_at(job, "flags"))
        if (cJSON_IsString(flag) && strstr(flag->valuestring, "BACKFILL"))
            out->row.cells[BL_SACCT_FLAGS] = flag->valuestring;
    spell(out, BL_SACCT_ENERGY_RAW, tres_count(bl_json_at(job, "tres.allocated"), "energy", ""),
          "");
    return spell_id(out, job, error) &&
           spell_tres(out, BL_SACCT_ALLOC_TRES, bl_json_at(job, "tres.allocated"), error) &&
           spell_tres(out, BL_SACCT_REQ_TRES, bl_json_at(job, "tres.requested"), error);
}

static bool add_steps(bl_sacct_log *log, const cJSON *job, const char *id, bl_error *error)
{
    bl_label step_id = bl_labelf("%s.0", id);
    const cJSON *step;
    cJSON_ArrayForEach (step, bl_json_at(job, "steps")) {
        spelled_row out;
        bl_sacct_row_clear(&out.row);
        out.row.cells[BL_SACCT_ID] = step_id.text;
        /* What a step took in is filed under "requested"; its memory is in bytes. */
        spell(&out, BL_SACCT_MAX_RSS, tres_count(bl_json_at(step, "tres.requested.max"), "mem", ""),
              "");
        spell(&out, BL_SACCT_MEAN_RSS,
              tres_count(bl_json_at(step, "tres.requested.average"), "mem", ""), "");
        spell(&out, BL_SACCT_TASKS, number_at(step, "tasks.count"), "");
        spell(&out, BL_SACCT_TOTAL_CPU, number_at(step, "time.total.seconds"), "");
        if (!bl_sacct_add_row(log, &out.row, error))
            return false;
    }
    return true;
}

static bool add_job(void *context, const char *name, const cJSON *job, bl_error *error)
{
    (void)name;
    bl_sacct_log *log = context;
    if (!bl_json_at(job, "time.submission")) {
        bl_error_set(error,
                     "the job has no time.submission, so this is not what sacct --json writes");
        return bl_sacct_ask_for_export(log->builder, error);
    }
    spelled_row out = {0};
    bool ok = spell_job(&out, job, error) && bl_sacct_add_row(log, &out.row, error) &&
              add_steps(log, job, out.row.cells[BL_SACCT_ID], error);
    free(out.tres[0]);
    free(out.tres[1]);
    free(out.range);
    return ok;
}

static bool read_json(bl_builder *builder, bl_error *error)
{
    bl_sacct_log log = {.builder = builder};
    bl_json_jobs jobs = {
        .key = "jobs", .add = add_job, .blame = bl_sacct_ask_for_export, .context = &log};
    bool ok = bl_json_jobs_read(builder, &jobs, error);
    bl_sacct_log_free(&log);
    return ok;
}

static bool recognise_json(const char *start)
{
    return start[strspn(start, " \t\r\n")] == '{' &&
           (strstr(start, "\"allocation_nodes\"") || strstr(start, "\"data_parser") ||
            strstr(start, "\"openapi"));
}

const bl_reader bl_sacct_json_reader = {
    .component = {.name = "sacct-json", .summary = "Slurm's sacct --json"},
    .counts_threads = true,
    .recognise = recognise_json,
    .read = read_json,
};
