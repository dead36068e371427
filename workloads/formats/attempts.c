#include "workloads/formats/attempts.h"

#include <string.h>

#include "workloads/formats/accounting.h"

static const struct {
    bl_attempt_remark remark;
    const char *reason, *meaning;
} remarks[] = {
    {BL_WAS_SUSPENDED, "suspended", "time spent suspended is left out"},
    {BL_WAS_RERUN, "rerun", "a later attempt, which arrives as the one before it ends"},
    {BL_HAS_UNSEEN_ATTEMPT, "unseen_attempt",
     "its wait includes an earlier attempt that the log does not show"},
    {BL_WAS_CHECKPOINTED, "checkpointed", "the time up to a checkpoint, replayed as a job"},
    {BL_IS_RELEASED_PART, "released_part", "nodes that a job gave back early, replayed as a job"},
    {BL_WAS_RESIZED, "resized", "it changed size as it ran; one size stands for all that time"},
    {BL_HAD_DEPENDENCY, "dependency_wait", "its wait includes any for the jobs that it follows"},
    {BL_HAS_UNREAD_RESOURCES, "unread_resources",
     "it asks for GPUs or memory in a way that gives no total, which is left out"},
};

static bool add_unstarted(bl_builder *builder, const bl_logged_attempt *attempt, bl_error *error)
{
    bl_record record = attempt->record;
    return builder->options->replay_cancelled && !attempt->is_held &&
                   bl_record_cancel(&record, attempt->end)
               ? bl_builder_add(builder, &record, error)
               : bl_builder_drop(builder, BL_NEVER_STARTED, error);
}

bool bl_attempt_add(bl_builder *builder, const bl_logged_attempt *attempt, bl_error *error)
{
    bl_record record = attempt->record;
    if (attempt->start == 0)
        return record.drop_reason
                   ? bl_builder_drop(builder, record.drop_reason, record.drop_meaning, error)
                   : add_unstarted(builder, attempt, error);
    if (record.submit >= 0)
        record.wait = attempt->start - BL_MAX(record.submit, record.eligible);
    size_t jobs = builder->workload->jobs.count;
    bool ok = bl_builder_add(builder, &record, error);
    for (size_t i = 0; ok && builder->workload->jobs.count > jobs && i < BL_COUNT(remarks); i++)
        ok = !(attempt->remarks & remarks[i].remark) ||
             bl_builder_adjust(builder, remarks[i].reason, remarks[i].meaning, error);
    return ok;
}

static const char **text_of(bl_record *record, size_t n)
{
    const char **texts[BL_ATTEMPT_TEXTS] = {&record->user, &record->account, &record->queue,
                                            &record->app,  &record->array,   &record->hosts};
    return texts[n];
}

bool bl_attempts_hold_copy(bl_attempts *attempts, bl_held_attempt copy, bl_error *error)
{
    copy.place = attempts->held.count;
    return bl_vec_push(&attempts->held, copy, error);
}

bool bl_attempts_hold(bl_attempts *attempts, bl_builder *builder, const bl_logged_attempt *attempt,
                      bl_error *error)
{
    if (!bl_builder_check_limits(builder, &attempt->record, attempts->held.count, error))
        return false;
    if (attempt->start == 0)
        return bl_attempt_add(builder, attempt, error);
    bl_held_attempt held = {.attempt = *attempt, .line = bl_text_line_number(builder->text)};
    bool ok = bl_names_intern_given(&attempts->ids, attempt->record.id, &held.id, error);
    for (size_t n = 0; ok && n < BL_ATTEMPT_TEXTS; n++)
        ok = bl_names_intern_given(&attempts->texts, *text_of(&held.attempt.record, n),
                                   &held.texts[n], error);
    builder->held_rows++;
    return ok && bl_attempts_hold_copy(attempts, held, error);
}

static int in_order_of_each_job(const void *left, const void *right)
{
    const bl_held_attempt *a = left, *b = right;
    const int orders[] = {
        BL_COMPARE(a->id, b->id),
        BL_COMPARE(a->attempt.record.submit, b->attempt.record.submit),
        BL_COMPARE(a->attempt.start, b->attempt.start),
        BL_COMPARE(a->attempt.part, b->attempt.part),
        BL_COMPARE(a->attempt.end, b->attempt.end),
    };
    for (size_t i = 0; i < BL_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return BL_COMPARE(a->place, b->place);
}

/* `requeued` is when the job's attempt before this one ended; 0 if there is none. */
static bool add_held(const bl_attempts *attempts, const bl_held_attempt *held, bl_time requeued,
                     bl_builder *builder, bl_error *error)
{
    bl_logged_attempt attempt = held->attempt;
    bl_record *record = &attempt.record;
    for (size_t n = 0; n < BL_ATTEMPT_TEXTS; n++)
        *text_of(record, n) = bl_names_text(&attempts->texts, held->texts[n]);
    if (requeued > 0 && record->submit >= 0) {
        record->submit = BL_MIN(requeued, attempt.start);
        attempt.remarks = (attempt.remarks | BL_WAS_RERUN) & ~(unsigned)BL_HAS_UNSEEN_ATTEMPT;
    }
    record->id = bl_names_text(&attempts->ids, held->id);
    if (attempt.part == 0)
        return bl_attempt_add(builder, &attempt, error);
    char *id = bl_format(error, "%s+%u", record->id, attempt.part);
    record->id = id;
    bool ok = id && bl_attempt_add(builder, &attempt, error);
    free(id);
    return ok;
}

/* Ids wrap around, so the submit time must agree too. */
static bool is_same_job(const bl_held_attempt *a, const bl_held_attempt *b)
{
    return a && a->id && a->id == b->id && a->attempt.record.submit == b->attempt.record.submit;
}

bool bl_attempts_add_all(bl_attempts *attempts, bl_builder *builder, bl_error *error)
{
    bl_sort(attempts->held.items, attempts->held.count, sizeof(bl_held_attempt),
            in_order_of_each_job);
    const bl_held_attempt *previous = NULL;
    bl_time requeued = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < attempts->held.count; i++) {
        const bl_held_attempt *held = &attempts->held.items[i];
        builder->line = held->line;
        if (held->attempt.part == 0) {
            bool follows = is_same_job(previous, held);
            if (follows && previous->attempt.start == held->attempt.start) {
                ok = bl_builder_drop(builder, BL_DUPLICATE, error);
                continue;
            }
            requeued = follows ? previous->attempt.end : 0;
            previous = held;
        }
        ok = add_held(attempts, held, requeued, builder, error);
    }
    return ok;
}

void bl_attempts_free(bl_attempts *attempts)
{
    bl_names_free(&attempts->ids);
    bl_names_free(&attempts->texts);
    free(attempts->held.items);
}
