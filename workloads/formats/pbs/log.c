/* Accounting logs of PBS Pro, OpenPBS and Torque: `STAMP;TYPE;ID;key=value ...`. An end record
 * gives a job. course.h has the records that amend it, and queue.h those that show a job deleted
 * while it waited. */
#include <string.h>

#include "workloads/formats/accounting.h"
#include "workloads/formats/pbs/course.h"
#include "workloads/formats/pbs/job.h"
#include "workloads/formats/pbs/queue.h"

typedef struct pbs_log {
    bl_attempts attempts;
    bl_pbs_steps steps;
    bl_pbs_queue queue; /* only if cancelled jobs are replayed */
} pbs_log;

typedef struct entry {
    char type;
    const char *id;
    char *message;
    bl_time stamp; /* BL_NOT_RECORDED if it is no date */
} entry;

/* `line` starts with a stamp such as 03/02/2025 12:10:00, whose month is first. */
static bl_time stamp_of(const char *line, const bl_zone *zone)
{
    bl_error ignored;
    bl_instant stamp;
    bl_label date = bl_labelf("%.4s/%.5s %.8s", line + 6, line, line + 11);
    return bl_parse_date(date.text, zone, &stamp, &ignored) ? stamp.earlier : BL_NOT_RECORDED;
}

static bool add_step(bl_builder *builder, const entry *self, bl_pbs_step step, bl_error *error)
{
    pbs_log *log = builder->kept;
    step.stamp = self->stamp;
    step.line = bl_text_line_number(builder->text);
    step.place = log->steps.count;
    return bl_names_intern(&log->attempts.ids, self->id, strlen(self->id), &step.id, error) &&
           bl_vec_push(&log->steps, step, error);
}

static bool can_follow(const entry *self)
{
    return self->stamp != BL_NOT_RECORDED && *self->id;
}

static bool read_closing(bl_builder *builder, const entry *self, bl_error *error)
{
    pbs_log *log = builder->kept;
    if (strstr(self->id, "[]"))
        return bl_builder_drop(builder, BL_PBS_ARRAY_PARENT, error);
    bl_pbs_job job = bl_pbs_split(self->message);
    if (!bl_pbs_read_job(builder, self->id, &job, error))
        return false;
    if (self->type == 'R')
        bl_pbs_mark_requeued(&job.attempt.record);
    bl_pbs_step step = {
        .type = 'E', .attempt = log->attempts.held.count, .used_time = job.used_time};
    return bl_attempts_hold(&log->attempts, builder, &job.attempt, error) &&
           (job.attempt.start == 0 || !can_follow(self) || add_step(builder, self, step, error));
}

static bool read_step(bl_builder *builder, const entry *self, bl_error *error)
{
    bl_pbs_step step = {.type = self->type};
    if (self->type == 'S') {
        bl_fields fields = {builder, error, false};
        bl_pbs_job job = bl_pbs_split(self->message);
        step.start = bl_field_stamp(&fields, "start", job.values[BL_PBS_START]);
        if (fields.failed)
            return false;
    } else if (self->type == 's' || self->type == 'c') {
        bl_pbs_job job = bl_pbs_split(self->message);
        if (!bl_pbs_read_job(builder, self->id, &job, error))
            return false;
        const bl_record *now = &job.attempt.record;
        step.holding = (bl_pbs_holding){now->cores, now->gpus, now->nodes, now->memory};
    }
    builder->held_rows += bl_pbs_is_counted_later(step.type);
    return add_step(builder, self, step, error) &&
           (bl_pbs_is_counted_later(step.type) || bl_builder_drop(builder, BL_OTHER_EVENT, error));
}

static bool is_step(const entry *self)
{
    /* Torque says "Checkpointed and held" if the job stops. */
    bool runs_on = self->type == 'C' && strcmp(self->message, "Checkpointed") == 0;
    return can_follow(self) && strchr("STRCzrsc", self->type) && !runs_on;
}

static bool read_record(bl_builder *builder, char *line, bl_error *error)
{
    pbs_log *log = builder->kept;
    char *type = strchr(line, ';') + 1, *message = type + 2;
    entry self = {*type, strsep(&message, ";"), NULL, stamp_of(line, builder->zone)};
    if (!message && self.type == 'E')
        return bl_fail(error, "the record is cut short");
    self.message = message ? message : strchr(line, '\0');
    bool is_first_deletion = false;
    bl_pbs_event event = {self.type, self.id, self.message, self.stamp,
                          bl_text_line_number(builder->text)};
    if (builder->options->replay_cancelled && can_follow(&self) &&
        !bl_pbs_queue_follow(&log->queue, &event, &is_first_deletion, error))
        return false;
    if (self.type == 'E' || (self.type == 'R' && strchr(self.message, '=')))
        return read_closing(builder, &self, error);
    if (is_step(&self))
        return read_step(builder, &self, error);
    builder->held_rows += is_first_deletion;
    return is_first_deletion || bl_builder_drop(builder, BL_OTHER_EVENT, error);
}

/* The first deletion of each job is counted here, either as that job or as one more event. */
static bool add_deleted(bl_builder *builder, const char *id, const bl_pbs_history *history,
                        bl_error *error)
{
    builder->line = history->line;
    if (!history->request || strstr(id, "[]"))
        return bl_builder_drop(builder, BL_OTHER_EVENT, error);
    bl_pbs_job job = bl_pbs_split(history->request);
    bl_record *record = &job.attempt.record;
    if (!bl_pbs_read_job(builder, id, &job, error) ||
        !bl_builder_check_limits(builder, record, 0, error))
        return bl_fail_in(error, "the Q record of job %.60s", id) ||
               bl_builder_skip(builder, BL_DAMAGED_RECORD, error);
    if (record->submit < 0)
        return bl_builder_drop(
            builder, "no_request_record",
            "deleted while it waited, but its Q record has no request, as in Torque", error);
    /* Stamps are on the server's clocks, whose zone may not be known, so only their difference is
     * used. */
    bl_time when = BL_MAX(job.queued, record->submit) + history->deleted - history->queued;
    return !job.attempt.is_held && bl_record_cancel(record, when)
               ? bl_builder_add(builder, record, error)
               : bl_builder_drop(builder, BL_OTHER_EVENT, error);
}

static bool finish(bl_builder *builder, bl_error *error)
{
    pbs_log *log = builder->kept;
    bool ok = bl_pbs_amend(&log->steps, &log->attempts, builder, error) &&
              bl_attempts_add_all(&log->attempts, builder, error);
    for (bl_name id = 1; ok && id <= log->queue.jobs.count; id++) {
        const bl_pbs_history *history = &log->queue.jobs.items[id - 1];
        ok = !history->line ||
             add_deleted(builder, bl_names_text(&log->queue.ids, id), history, error);
    }
    return ok;
}

static void forget(void *kept)
{
    pbs_log *log = kept;
    bl_attempts_free(&log->attempts);
    bl_pbs_queue_free(&log->queue);
    free(log->steps.items);
    free(log);
}

static bool starts_record(const char *line)
{
    for (const char *form = "00/00/0000 00:00:00"; *form; form++, line++)
        if (*form == '0' ? *line < '0' || *line > '9' : *line != *form)
            return false;
    line += strspn(line, ".0123456789");
    return line[0] == ';' && line[1] && line[2] == ';';
}

static const bl_line_format format = {
    .starts_record = starts_record,
    .read_record = read_record,
    .expected = "starts like 03/25/2025 12:10:00;E;77.server;",
    .unsplit = BL_DAMAGED_RECORD,
    .unread = BL_DAMAGED_RECORD,
};

static bool read_log(bl_builder *builder, bl_error *error)
{
    if (!builder->kept)
        builder->kept = bl_alloc(1, sizeof(pbs_log), error);
    return builder->kept && bl_accounting_read(builder, &format, error);
}

static bool recognise(const char *start)
{
    return bl_accounting_recognise(start, &format);
}

const bl_reader bl_pbs_reader = {
    .component = {.name = "pbs", .summary = "An accounting log of PBS Pro, OpenPBS or Torque"},
    .recognise = recognise,
    .read = read_log,
    .finish = finish,
    .forget = forget,
};
