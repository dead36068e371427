/* Accounting logs of PBS Pro, OpenPBS and Torque: `STAMP;TYPE;ID;key=value ...`. An end record
 * holds all that is known of a job, so it does not matter which files hold its other records. Only
 * jobs that were deleted while they waited need those; see pbs_queue.h. */
#include <math.h>
#include <string.h>

#include "base/units.h"
#include "workloads/formats/pbs_queue.h"
#include "workloads/formats/pbs_resources.h"
#include "workloads/reader.h"

#define DAMAGED "damaged", "not a well-formed accounting record"
#define OTHER_EVENT "other_event", "not a job's end, but its queueing, its start or the like"

enum {
    USER,
    GROUP,
    ACCOUNT,
    PROJECT,
    JOB_NAME,
    QUEUE,
    CREATED,
    QUEUED,
    ELIGIBLE,
    START,
    END,
    HOSTS,
    HELD_CORES,
    LIMIT,
    SELECT,
    NODES,
    NCPUS,
    PROCS,
    NGPUS,
    MEMORY,
    CORE_MEMORY,
    PLACE,
    USED_TIME,
    USED_CPU,
    USED_MEMORY,
    KEY_COUNT
};

static const char *const keys[KEY_COUNT] = {"user",
                                            "group",
                                            "account",
                                            "project",
                                            "jobname",
                                            "queue",
                                            "ctime",
                                            "qtime",
                                            "etime",
                                            "start",
                                            "end",
                                            "exec_host",
                                            "total_execution_slots",
                                            "Resource_List.walltime",
                                            "Resource_List.select",
                                            "Resource_List.nodes",
                                            "Resource_List.ncpus",
                                            "Resource_List.procs",
                                            "Resource_List.ngpus",
                                            "Resource_List.mem",
                                            "Resource_List.pmem",
                                            "Resource_List.place",
                                            "resources_used.walltime",
                                            "resources_used.cput",
                                            "resources_used.mem"};

typedef struct entry {
    char *values[KEY_COUNT]; /* never NULL */
    bool damaged;
    bl_label array;
} entry;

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

static void split_pairs(char *text, entry *self)
{
    char *nothing = text + strlen(text);
    for (size_t key = 0; key < KEY_COUNT; key++)
        self->values[key] = nothing;
    while (*(text += strspn(text, " "))) {
        if (!starts_pair(text)) {
            text += strcspn(text, " ");
            continue;
        }
        const char *name = strsep(&text, "=");
        char *value = cut_value(&text);
        for (size_t key = 0; key < KEY_COUNT; key++)
            if (*name == *keys[key] && strcmp(name, keys[key]) == 0)
                self->values[key] = value;
    }
}

/* The _of functions give 0 for an absent value, and mark the entry if one is malformed. */

static int64_t count_of(entry *self, int key, bool (*parse)(const char *, int64_t *, bl_error *))
{
    bl_error ignored;
    int64_t value = 0;
    self->damaged |= *self->values[key] && !parse(self->values[key], &value, &ignored);
    return value;
}

/* Unix seconds read as a duration too. */
static bl_time time_of(entry *self, int key)
{
    return count_of(self, key, bl_parse_duration);
}

static double number_of(entry *self, int key)
{
    return (double)count_of(self, key, bl_parse_integer);
}

static double size_of(entry *self, int key)
{
    double bytes = 0;
    self->damaged |= *self->values[key] && !bl_pbs_size(self->values[key], &bytes);
    return bytes;
}

/* A wide job's CPU time may be past the limit of a duration. */
static float cpu_seconds_of(const entry *self)
{
    double seconds = 0, part;
    for (const char *at = self->values[USED_CPU]; (at = bl_scan_real(at, &part)); at++) {
        seconds = seconds * 60 + part;
        if (*at != ':')
            return *at ? -1 : (float)seconds;
    }
    return -1;
}

static int64_t first_given(const double *choices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (choices[i] > 0)
            return llround(fmin(choices[i], 2 * (double)BL_SIZE_MAX));
    return 0;
}

#define FIRST_GIVEN(...) first_given((double[]){__VA_ARGS__}, BL_COUNT(((double[]){__VA_ARGS__})))

static bool read_resources(entry *self, bl_record *record, bl_error *error)
{
    bl_pbs_totals asked = {0}, held = {0};
    bool is_pro = *self->values[SELECT];
    self->damaged |= !bl_pbs_read_chunks(self->values[is_pro ? SELECT : NODES], &asked);
    if (!bl_pbs_read_hosts(self->values[HOSTS], &held, error))
        return false;
    /* Torque's ncpus can be 1 whatever the job holds. */
    double ncpus = number_of(self, NCPUS), procs = number_of(self, PROCS);
    record->cores =
        is_pro ? FIRST_GIVEN(ncpus, asked.cores, held.cores)
               : FIRST_GIVEN(number_of(self, HELD_CORES), held.cores, procs, asked.cores, ncpus);
    record->nodes = procs > 0 ? 0 : BL_MIN(FIRST_GIVEN(held.nodes, asked.nodes), record->cores);
    record->gpus = FIRST_GIVEN(number_of(self, NGPUS), asked.gpus);
    record->memory = FIRST_GIVEN(size_of(self, MEMORY), asked.memory,
                                 size_of(self, CORE_MEMORY) * (double)record->cores);
    record->used.cpu_seconds = cpu_seconds_of(self);
    if (*self->values[USED_MEMORY])
        record->used.peak_memory = (float)size_of(self, USED_MEMORY);
    if (strstr(self->values[PLACE], "excl"))
        record->flags |= BL_JOB_EXCLUSIVE;
    return true;
}

static void read_times(entry *self, bl_time start, bl_record *record)
{
    bl_time created = time_of(self, CREATED), queued = time_of(self, QUEUED);
    bl_time end = time_of(self, END);
    record->limit = time_of(self, LIMIT);
    record->runtime = end > 0 ? end - start : time_of(self, USED_TIME);
    if (created == 0 && queued == 0)
        return;
    record->submit = created > 0 ? created : queued;
    record->eligible = BL_MAX(record->submit, time_of(self, ELIGIBLE));
    record->wait = start - record->eligible;
}

static const char *account_of(const entry *self)
{
    const char *project = self->values[PROJECT];
    if (*self->values[ACCOUNT])
        return self->values[ACCOUNT];
    return *project && strcmp(project, "_pbs_project_default") != 0 ? project : self->values[GROUP];
}

/* The 77 of 77[3].server, or of old Torque's 77-3.server; "" for a job that is in no array. */
static bl_label array_of(const char *id)
{
    size_t digits = strspn(id, "0123456789");
    bool is_task =
        (id[digits] == '[' || id[digits] == '-') && id[digits + 1] >= '0' && id[digits + 1] <= '9';
    return is_task ? bl_labelf("%.*s", (int)digits, id) : (bl_label){""};
}

/* The record points into `self` and `message`. */
static bool read_entry(const char *id, char *message, entry *self, bl_record *record,
                       bl_error *error)
{
    *self = (entry){.array = array_of(id)};
    split_pairs(message, self);
    *record = BL_BLANK_RECORD;
    record->id = id;
    record->array = self->array.text;
    record->user = self->values[USER];
    record->account = account_of(self);
    record->queue = self->values[QUEUE];
    record->app = self->values[JOB_NAME];
    read_times(self, time_of(self, START), record);
    return read_resources(self, record, error);
}

/* A job that is held has an etime of 0, and is not in the queue. */
static bool cancel_unless_held(entry *self, bl_record *record, bl_time when)
{
    return (!*self->values[ELIGIBLE] || time_of(self, ELIGIBLE) > 0) &&
           bl_record_cancel(record, when);
}

static bool read_attempt(bl_builder *builder, const char *id, char *message, bool requeued,
                         bl_error *error)
{
    entry self;
    bl_record record;
    if (!read_entry(id, message, &self, &record, error))
        return false;
    bl_time start = time_of(&self, START);
    if (self.damaged)
        return bl_builder_drop(builder, DAMAGED, error);
    if (requeued) {
        /* Dated just after its start, which no submit time is, so as not to be taken for an
         * earlier sighting of the last attempt. */
        record.submit = record.eligible = start > 0 ? start + 1 : BL_NOT_RECORDED;
        record.wait = BL_NOT_RECORDED;
        record.drop_reason = "requeued";
        record.drop_meaning = "an attempt after which the job was queued again";
    } else if (start == 0 && !(builder->options->replay_cancelled &&
                               cancel_unless_held(&self, &record, time_of(&self, END)))) {
        return bl_builder_drop(builder, "never_started", "it ended without having run", error);
    }
    return bl_builder_add(builder, &record, error);
}

/* The first deletion of each job is counted here, either as that job or as one more event. */
static bool add_deleted(bl_builder *builder, const char *id, const bl_pbs_history *job,
                        bl_error *error)
{
    entry self;
    bl_record record;
    builder->line = job->line;
    if (!job->request || strstr(id, "[]"))
        return bl_builder_drop(builder, OTHER_EVENT, error);
    if (!read_entry(id, job->request, &self, &record, error))
        return false;
    if (self.damaged || record.cores > BL_CORES_MAX)
        return bl_builder_drop(builder, DAMAGED, error);
    if (record.submit < 0)
        return bl_builder_drop(
            builder, "no_request_record",
            "deleted while it waited, but its Q record has no request, as in Torque", error);
    /* Stamps are on the server's clocks, whose zone may not be known, so only their difference is
     * used. */
    bl_time when = BL_MAX(time_of(&self, QUEUED), record.submit) + job->deleted - job->queued;
    return cancel_unless_held(&self, &record, when) ? bl_builder_add(builder, &record, error)
                                                    : bl_builder_drop(builder, OTHER_EVENT, error);
}

static bool add_all_deleted(bl_builder *builder, bl_error *error)
{
    const bl_pbs_queue *queue = builder->kept;
    for (bl_name id = 1; id <= queue->jobs.count; id++) {
        const bl_pbs_history *job = &queue->jobs.items[id - 1];
        if (job->line && !add_deleted(builder, bl_names_text(&queue->ids, id), job, error))
            return false;
    }
    return true;
}

static void forget_queue(void *queue)
{
    bl_pbs_queue_free(queue);
    free(queue);
}

/* `line` starts with a stamp such as 03/02/2025 12:10:00, whose month is first. */
static bool follow(bl_builder *builder, const char *line, bl_pbs_event event,
                   bool *is_first_deletion, bl_error *error)
{
    bl_instant stamp;
    if (!bl_parse_date(bl_labelf("%.4s/%.5s %.8s", line + 6, line, line + 11).text, builder->zone,
                       &stamp, error))
        return true;
    event.stamp = stamp.earlier;
    event.line = bl_text_line_number(builder->text);
    return bl_pbs_queue_follow(builder->kept, &event, is_first_deletion, error);
}

static bool starts_record(const char *line)
{
    for (const char *form = "00/00/0000 00:00:00"; *form; form++, line++)
        if (*form == '0' ? *line < '0' || *line > '9' : *line != *form)
            return false;
    line += strspn(line, ".0123456789");
    return line[0] == ';' && line[1] && line[2] == ';';
}

static bool read_line(bl_builder *builder, char *line, bl_error *error)
{
    line += strspn(line, " \t");
    if (!*line)
        return true;
    if (!starts_record(line))
        return bl_builder_drop(builder, DAMAGED, error);
    char *type = strchr(line, ';') + 1, *message = type + 2;
    const char *id = strsep(&message, ";");
    bool is_counted_later = false;
    if (builder->kept &&
        !follow(builder, line, (bl_pbs_event){*type, id, .message = message ? message : ""},
                &is_counted_later, error))
        return false;
    if (*type != 'E' && *type != 'R')
        return is_counted_later || bl_builder_drop(builder, OTHER_EVENT, error);
    if (!message)
        return bl_builder_drop(builder, DAMAGED, error);
    if (strstr(id, "[]"))
        return bl_builder_drop(builder, "array_parent",
                               "an array whose tasks have their own records", error);
    return read_attempt(builder, id, message, *type == 'R', error);
}

static bool read_log(bl_builder *builder, bl_error *error)
{
    builder->is_in_order_of_ends = true;
    char *line;
    size_t length;
    builder->may_repeat = true;
    if (builder->options->replay_cancelled && !builder->kept &&
        !(builder->kept = bl_alloc(1, sizeof(bl_pbs_queue), error)))
        return false;
    while (bl_text_read_line(builder->text, &line, &length, error)) {
        if (!line)
            return true;
        if (!read_line(builder, line, error))
            return false;
    }
    return false;
}

static bool recognise(const char *start)
{
    for (; *(start += strspn(start, " \t\r\n")); start += strcspn(start, "\r\n"))
        if (starts_record(start))
            return true;
    return false;
}

const bl_reader bl_pbs_reader = {
    .component = {.name = "pbs", .summary = "An accounting log of PBS Pro, OpenPBS or Torque"},
    .recognise = recognise,
    .read = read_log,
    .finish = add_all_deleted,
    .forget = forget_queue,
};
