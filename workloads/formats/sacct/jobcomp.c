/* Slurm's job completion file (JobCompType=jobcomp/filetxt): a line of Key=value for each job. */
#include <string.h>
#include <strings.h>

#include "workloads/formats/sacct/rows.h"

#define FIRST_KEY "JobId="

typedef struct key {
    const char *prefix;
    bl_sacct_field field;
    const char *until; /* for free text, which may hold blanks: the key that follows it */
} key;

static const key keys[] = {
    {FIRST_KEY, BL_SACCT_ID, NULL},
    {"UserId=", BL_SACCT_USER, NULL},
    {"Name=", BL_SACCT_NAME, " JobState="},
    {"JobState=", BL_SACCT_STATE, NULL},
    {"Partition=", BL_SACCT_PARTITION, NULL},
    {"TimeLimit=", BL_SACCT_LIMIT_RAW, NULL},
    {"StartTime=", BL_SACCT_START, NULL},
    {"EndTime=", BL_SACCT_END, NULL},
    {"NodeList=", BL_SACCT_NODE_LIST, NULL},
    {"NodeCnt=", BL_SACCT_NODES, NULL},
    {"ProcCnt=", BL_SACCT_CPUS, NULL},
    {"WorkDir=", BL_SACCT_UNUSED, " ReservationName="},
    {"Tres=", BL_SACCT_REQ_TRES, NULL},
    {"Account=", BL_SACCT_ACCOUNT, NULL},
    {"QOS=", BL_SACCT_QOS, NULL},
    {"Cluster=", BL_SACCT_CLUSTER, NULL},
    {"SubmitTime=", BL_SACCT_SUBMIT, NULL},
    {"EligibleTime=", BL_SACCT_ELIGIBLE, NULL},
    {"ArrayJobId=", BL_SACCT_ARRAY_ID, NULL},
};

static const key *find_key(const char *at)
{
    for (size_t i = 0; i < BL_COUNT(keys); i++)
        if (strncasecmp(at, keys[i].prefix, strlen(keys[i].prefix)) == 0)
            return &keys[i];
    return NULL;
}

static void split_line(char *at, bl_sacct_row *row)
{
    bl_sacct_row_clear(row);
    while (*at) {
        const key *found = find_key(at);
        char *end = found && found->until ? strcasestr(at, found->until) : NULL;
        end = end ? end : strchrnul(at, ' ');
        char *next = end + (*end != '\0');
        *end = '\0';
        if (found) {
            char *value = at + strlen(found->prefix);
            if (found->field == BL_SACCT_USER) /* name(uid) */
                *strchrnul(value, '(') = '\0';
            row->cells[found->field] = value;
        }
        at = next;
    }
}

static bool read_job(bl_sacct_log *log, char *line, bl_error *error)
{
    bl_sacct_row row;
    split_line(line, &row);
    if (*row.cells[BL_SACCT_ID] && *row.cells[BL_SACCT_SUBMIT])
        return bl_sacct_add_row(log, &row, error);
    bl_error_set(error, "the line has no %s, which a replay needs",
                 *row.cells[BL_SACCT_ID] ? "SubmitTime=" : FIRST_KEY);
    (void)bl_sacct_ask_for_export(log->builder, error);
    return bl_builder_skip(log->builder, BL_BAD_ROW, error);
}

static bool read_jobcomp(bl_builder *builder, bl_error *error)
{
    bl_sacct_log log = {.builder = builder};
    builder->is_in_order_of_ends = true;
    char *line;
    size_t length;
    bool ok;
    while ((ok = bl_text_read_line(builder->text, &line, &length, error)) && line) {
        builder->line = bl_text_line_number(builder->text);
        if (line[strspn(line, " \t")] && !(ok = read_job(&log, line, error)))
            break;
    }
    bl_sacct_log_free(&log);
    return ok;
}

static bool recognise_jobcomp(const char *start)
{
    start += strspn(start, " \t\r\n");
    return find_key(start) == &keys[0] && strcasestr(start, " ProcCnt=");
}

const bl_reader bl_jobcomp_reader = {
    .component = {.name = "jobcomp", .summary = "Slurm's job completion file (jobcomp/filetxt)"},
    .counts_threads = true,
    .recognise = recognise_jobcomp,
    .read = read_jobcomp,
};
