#include "workloads/formats/pbs/job.h"

#include <string.h>

#include "workloads/formats/accounting.h"
#include "workloads/formats/pbs/resources.h"

/* Both servers stop a job's walltime while it is suspended, but Torque writes no record of that.
 * A shorter difference from end - start is taken for hooks and staging, which hold the nodes. */
#define SHORTEST_UNRECORDED_SUSPENSION (10 * BL_MINUTE)

/* OpenPBS's SIZEOF_WORD, and the sizeof(int) of Torque's MOM. */
enum {
    PRO_WORD = 8,
    TORQUE_WORD = 4
};

const char *const bl_pbs_keys[BL_PBS_KEY_COUNT] = {
    [BL_PBS_USER] = "user",
    [BL_PBS_GROUP] = "group",
    [BL_PBS_ACCOUNT] = "account",
    [BL_PBS_PROJECT] = "project",
    [BL_PBS_NAME] = "jobname",
    [BL_PBS_QUEUE] = "queue",
    [BL_PBS_CREATED] = "ctime",
    [BL_PBS_QUEUED] = "qtime",
    [BL_PBS_ELIGIBLE] = "etime",
    [BL_PBS_START] = "start",
    [BL_PBS_END] = "end",
    [BL_PBS_RUN_COUNT] = "run_count",
    [BL_PBS_HOSTS] = "exec_host",
    [BL_PBS_VNODES] = "exec_vnode",
    [BL_PBS_HELD_CORES] = "total_execution_slots",
    [BL_PBS_HELD_GPUS] = "exec_gpus",
    [BL_PBS_LIMIT] = "Resource_List.walltime",
    [BL_PBS_SELECT] = "Resource_List.select",
    [BL_PBS_NODES] = "Resource_List.nodes",
    [BL_PBS_NCPUS] = "Resource_List.ncpus",
    [BL_PBS_PROCS] = "Resource_List.procs",
    [BL_PBS_NGPUS] = "Resource_List.ngpus",
    [BL_PBS_GPUS] = "Resource_List.gpus",
    [BL_PBS_GRES] = "Resource_List.gres",
    [BL_PBS_MEMORY] = "Resource_List.mem",
    [BL_PBS_CORE_MEMORY] = "Resource_List.pmem",
    [BL_PBS_PLACE] = "Resource_List.place",
    [BL_PBS_USED_TIME] = "resources_used.walltime",
    [BL_PBS_USED_CPU] = "resources_used.cput",
    [BL_PBS_USED_MEMORY] = "resources_used.mem",
};

static bool starts_pair(const char *text)
{
    size_t length = strcspn(text, "= ");
    return length > 0 && text[length] == '=';
}

/* Ends the value at *at, and moves past it. Torque quotes nothing and PBS not always, so a value
 * with no closing quote runs up to the next key. */
static char *cut_value(char **at)
{
    char *value = *at, *end = NULL;
    if (*value == '"' || *value == '\'')
        end = strchr(value + 1, *value);
    if (end && (end[1] == ' ' || !end[1])) {
        value++;
    } else {
        end = value + strcspn(value, " ");
        for (char *word; *(word = end + strspn(end, " ")) && !starts_pair(word);)
            end = word + strcspn(word, " ");
    }
    *at = end + (*end != '\0');
    *end = '\0';
    return value;
}

bl_pbs_job bl_pbs_split(char *message)
{
    bl_pbs_job job = {0};
    for (size_t key = 0; key < BL_PBS_KEY_COUNT; key++)
        job.values[key] = "";
    while (*(message += strspn(message, " "))) {
        if (!starts_pair(message)) {
            message += strcspn(message, " ");
            continue;
        }
        const char *name = strsep(&message, "="), *value = cut_value(&message);
        for (size_t key = 0; key < BL_PBS_KEY_COUNT; key++)
            if (*name == *bl_pbs_keys[key] && strcmp(name, bl_pbs_keys[key]) == 0)
                job.values[key] = value;
    }
    return job;
}

typedef struct reading {
    bl_fields fields;
    const char *const *values;
    int word;
} reading;

/* The _of functions give 0 for an absent value, and fail the fields if one is malformed. */

static bl_time stamp_of(reading *self, bl_pbs_key key)
{
    return bl_field_stamp(&self->fields, bl_pbs_keys[key], self->values[key]);
}

static bl_time duration_of(reading *self, bl_pbs_key key)
{
    return bl_field_duration(&self->fields, bl_pbs_keys[key], self->values[key]);
}

static double count_of(reading *self, bl_pbs_key key)
{
    return (double)bl_field_count(&self->fields, bl_pbs_keys[key], self->values[key]);
}

static double size_of(reading *self, bl_pbs_key key)
{
    double bytes = 0;
    if (*self->values[key] && !bl_pbs_size(self->values[key], self->word, &bytes))
        bl_field_reject(&self->fields, bl_pbs_keys[key], self->values[key], "a size such as 4gb");
    return bytes;
}

static bl_pbs_totals totals_of(reading *self, bl_pbs_key key,
                               bool (*read)(const char *, int, bl_pbs_totals *))
{
    bl_pbs_totals totals = {0};
    if (!read(self->values[key], self->word, &totals))
        bl_field_reject(&self->fields, bl_pbs_keys[key], self->values[key],
                        "a list of resources and amounts");
    return totals;
}

/* A wide job's CPU time may be past the limit of a duration. */
static float cpu_seconds_of(const reading *self)
{
    double seconds = 0, part;
    for (const char *at = self->values[BL_PBS_USED_CPU]; (at = bl_scan_real(at, &part)); at++) {
        seconds = seconds * 60 + part;
        if (*at != ':')
            return *at ? -1 : (float)bl_whole_amount(seconds);
    }
    return -1;
}

static int64_t first_given(const double *choices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (choices[i] > 0)
            return bl_whole_amount(choices[i]);
    return 0;
}

#define FIRST_GIVEN(...) first_given((double[]){__VA_ARGS__}, BL_COUNT(((double[]){__VA_ARGS__})))

static bool read_resources(reading *self, bl_logged_attempt *attempt, bl_error *error)
{
    const char *const *values = self->values;
    bl_record *record = &attempt->record;
    bool selects = *values[BL_PBS_SELECT];
    bl_pbs_totals asked =
        totals_of(self, selects ? BL_PBS_SELECT : BL_PBS_NODES, bl_pbs_read_chunks);
    bl_pbs_totals vnodes = totals_of(self, BL_PBS_VNODES, bl_pbs_read_vnodes);
    bl_pbs_totals hosts = {0}, devices = {0}; /* exec_gpus lists GPUs as exec_host lists cores */
    if (!bl_pbs_read_hosts(values[BL_PBS_HOSTS], &hosts, error) ||
        !bl_pbs_read_hosts(values[BL_PBS_HELD_GPUS], &devices, error))
        return false;
    /* Torque's ncpus can be 1 whatever the job holds. */
    double ncpus = count_of(self, BL_PBS_NCPUS), procs = count_of(self, BL_PBS_PROCS);
    record->cores = selects ? FIRST_GIVEN(ncpus, vnodes.cores, asked.cores, hosts.cores)
                            : FIRST_GIVEN(count_of(self, BL_PBS_HELD_CORES), hosts.cores,
                                          vnodes.cores, procs, asked.cores, ncpus);
    record->nodes = procs > 0 ? 0 : BL_MIN(FIRST_GIVEN(hosts.nodes, asked.nodes), record->cores);
    record->gpus = FIRST_GIVEN(count_of(self, BL_PBS_NGPUS), vnodes.gpus, devices.cores, asked.gpus,
                               count_of(self, BL_PBS_GPUS));
    record->memory = FIRST_GIVEN(size_of(self, BL_PBS_MEMORY), vnodes.memory, asked.memory,
                                 size_of(self, BL_PBS_CORE_MEMORY) * (double)record->cores);
    record->used.cpu_seconds = cpu_seconds_of(self);
    if (*values[BL_PBS_USED_MEMORY])
        record->used.peak_memory = (float)size_of(self, BL_PBS_USED_MEMORY);
    if (strstr(values[BL_PBS_PLACE], "excl") || strstr(values[BL_PBS_NODES], "#excl"))
        record->flags |= BL_JOB_EXCLUSIVE;
    /* Only the site's scheduler knows whether a gres counts for each task, node or job. */
    if (record->gpus == 0 && strcasestr(values[BL_PBS_GRES], "gpu"))
        attempt->remarks |= BL_HAS_UNREAD_RESOURCES;
    return true;
}

static void read_times(reading *self, bl_pbs_job *job)
{
    bl_logged_attempt *attempt = &job->attempt;
    bl_record *record = &attempt->record;
    bl_time created = stamp_of(self, BL_PBS_CREATED), eligible = stamp_of(self, BL_PBS_ELIGIBLE);
    job->queued = stamp_of(self, BL_PBS_QUEUED);
    if (created > 0 || job->queued > 0) {
        record->submit = created > 0 ? created : job->queued;
        record->eligible = BL_MAX(record->submit, eligible);
    }
    attempt->is_held = *job->values[BL_PBS_ELIGIBLE] && eligible == 0;
    attempt->start = stamp_of(self, BL_PBS_START);
    attempt->end = stamp_of(self, BL_PBS_END);
    job->used_time = duration_of(self, BL_PBS_USED_TIME);
    if (attempt->end == 0 && attempt->start > 0)
        attempt->end = attempt->start + job->used_time;
    record->limit = duration_of(self, BL_PBS_LIMIT);
    record->runtime = attempt->end - attempt->start;
    if (job->used_time > 0 && record->runtime - job->used_time >= SHORTEST_UNRECORDED_SUSPENSION) {
        record->runtime = job->used_time;
        attempt->remarks |= BL_WAS_SUSPENDED;
    }
    if (count_of(self, BL_PBS_RUN_COUNT) > 1)
        attempt->remarks |= BL_HAS_UNSEEN_ATTEMPT;
}

static const char *account_of(const char *const *values)
{
    const char *project = values[BL_PBS_PROJECT];
    if (*values[BL_PBS_ACCOUNT])
        return values[BL_PBS_ACCOUNT];
    return *project && strcmp(project, "_pbs_project_default") != 0 ? project
                                                                    : values[BL_PBS_GROUP];
}

/* The 77 of 77[3].server, or of old Torque's 77-3.server; "" for a job that is in no array. */
static bl_label array_of(const char *id)
{
    size_t digits = strspn(id, "0123456789");
    bool is_task =
        (id[digits] == '[' || id[digits] == '-') && id[digits + 1] >= '0' && id[digits + 1] <= '9';
    return is_task ? bl_labelf("%.*s", (int)digits, id) : (bl_label){""};
}

bool bl_pbs_read_job(bl_builder *builder, const char *id, bl_pbs_job *job, bl_error *error)
{
    const char *const *values = job->values;
    bool is_pro = job->is_pro || *values[BL_PBS_SELECT] || *values[BL_PBS_VNODES] ||
                  *values[BL_PBS_PROJECT] || *values[BL_PBS_RUN_COUNT];
    reading self = {{builder, error, false}, values, is_pro ? PRO_WORD : TORQUE_WORD};
    job->array = array_of(id);
    job->attempt = (bl_logged_attempt){.record = BL_BLANK_RECORD};
    bl_record *record = &job->attempt.record;
    record->id = id;
    record->array = job->array.text;
    record->user = values[BL_PBS_USER];
    record->account = account_of(values);
    record->queue = values[BL_PBS_QUEUE];
    record->app = values[BL_PBS_NAME];
    record->hosts = builder->options->keeps_hosts ? values[BL_PBS_HOSTS] : NULL;
    read_times(&self, job);
    return read_resources(&self, &job->attempt, error) && !self.fields.failed;
}

void bl_pbs_mark_requeued(bl_record *record)
{
    const char *words[] = {BL_PBS_REQUEUED};
    record->drop_reason = words[0];
    record->drop_meaning = words[1];
}
