#include "workloads/accounts/qos_rows.h"

#include <string.h>
#include <strings.h>

#include "workloads/machine/slurm/lines.h"

#define QOS_MAX 4096
#define FACTOR_MAX 1e6

typedef struct row {
    bl_qos_rows *rows;
    bl_qos *qos;
    bl_quota_owner owner;
} row;

static bool set_flag(const row *self, const char *flag, bl_error *error)
{
    bl_qos *qos = self->qos;

    const struct {
        const char *names;
        bool *field;
    } known[] = {
        {"DenyOnLimit", &qos->denies_on_limit},
        {"NoDecay", &qos->never_decays},
        {"NoReserve", &qos->never_reserves},
        {"OverPartQOS", &qos->overrides_queue},
        {"PartitionMaxNodes", &qos->lifts_max_nodes},
        {"PartitionMinNodes", &qos->lifts_min_nodes},
        {"PartitionTimeLimit", &qos->lifts_time_limit},
        {"Relative", &qos->is_relative},
        {"RequiresReservation", &qos->needs_reservation},
        {"UsageFactorSafe", &qos->scales_request},
    };

    for (size_t i = 0; i < BL_COUNT(known); i++)
        if (strcasecmp(flag, known[i].names) == 0)
            return *known[i].field = true;
    /* These only describe the record. */
    return bl_slurm_list_has("PartQOS,Deleted,None,NotSet", flag) ||
           bl_note_unmodelled(&self->owner, flag, error);
}

static bool set_preempt_mode(const row *self, const char *word, bl_error *error)
{
    static const char *const modes[] = {[BL_PREEMPT_CANCEL] = "cancel",
                                        [BL_PREEMPT_REQUEUE] = "requeue",
                                        [BL_PREEMPT_SUSPEND] = "suspend"};
    for (bl_preempt_mode mode = BL_PREEMPT_CANCEL; mode <= BL_PREEMPT_SUSPEND; mode++)
        if (strcasecmp(word, modes[mode]) == 0) {
            self->qos->preempt_mode = mode;
            return true;
        }
    self->qos->preempts_within |= strcasecmp(word, "within") == 0;
    /* The database has one value for `cluster` and `off`, and Slurm takes it as the former. */
    return bl_slurm_list_has("within,cluster,off,gang", word) ||
           (bl_slurm_list_has("priority,checkpoint", word)
                ? bl_note_unmodelled(&self->owner, bl_labelf("PreemptMode=%s", word).text, error)
                : bl_fail(error, "'%.60s' is not cluster, cancel, requeue or suspend", word));
}

static bool add_victim(const row *self, const char *name, bl_error *error)
{
    bl_qos_rows *rows = self->rows;
    bl_qos_link link = {.preemptor = (uint32_t)(self->qos - rows->list->items)};
    return bl_names_intern(&rows->victims, name, strlen(name), &link.victim, error) &&
           (bl_names_count(&rows->victims) <= QOS_MAX + 1 ||
            bl_fail(error, "the limit is %d QOSs", QOS_MAX)) &&
           bl_vec_push(&rows->links, link, error);
}

static bool for_each_word(const row *self, char *list,
                          bool (*take)(const row *, const char *, bl_error *), bl_error *error)
{
    bool ok = bl_export_is_whole(list, error);
    for (const char *word; ok && (word = strsep(&list, ", "));)
        ok = !*word || take(self, word, error);
    return ok;
}

static bool set_count(const char *text, uint32_t *field, bl_error *error)
{
    int64_t count = 0;
    bool ok = bl_slurm_count(text, UINT32_MAX, &count, error);
    *field = (uint32_t)count;
    return ok;
}

static bool set_factor(const char *text, double *factor, bl_error *error)
{
    return bl_parse_real(text, factor, error) &&
           ((*factor >= 0 && *factor <= FACTOR_MAX) ||
            bl_fail(error, "%.60s is not between 0 and %.0f", text, FACTOR_MAX));
}

static bool set_field(const row *self, const bl_export_field *field, bl_error *error)
{
    bl_qos *qos = self->qos;
    const char *key = field->key;
    if (bl_export_is_unset(field->text))
        return true;
    if (strcasecmp(key, "Priority") == 0)
        return set_count(field->text, &qos->priority, error);
    if (bl_slurm_list_has("MinPrioThres,MinPrioThresh,MinPrioThreshold", key))
        return set_count(field->text, &qos->reserve_threshold, error);
    if (strcasecmp(key, "GraceTime") == 0)
        return bl_export_duration(field->text, BL_SECOND, &qos->preempt_grace, error);
    if (strcasecmp(key, "PreemptExemptTime") == 0)
        return bl_export_duration(field->text, BL_SECOND, &qos->preempt_exempt, error);
    if (strcasecmp(key, "Preempt") == 0)
        return for_each_word(self, field->text, add_victim, error);
    if (strcasecmp(key, "PreemptMode") == 0)
        return for_each_word(self, field->text, set_preempt_mode, error);
    if (strcasecmp(key, "Flags") == 0)
        return for_each_word(self, field->text, set_flag, error);
    if (strcasecmp(key, "UsageFactor") == 0)
        return set_factor(field->text, &qos->usage_factor, error);
    if (strcasecmp(key, "LimitFactor") == 0)
        return set_factor(field->text, &qos->limit_factor, error);
    if (bl_slurm_list_has("UsageThres,UsageThreshold", key))
        return bl_note_unmodelled(&self->owner, "UsageThreshold", error);
    return bl_read_quota_field(&self->owner, field, error);
}

bool bl_qos_rows_add(bl_qos_rows *rows, const bl_export_record *record, bl_error *error)
{
    bl_qos_list *list = rows->list;
    const bl_export_field *name = bl_export_find(record, record->is_dumped ? "QOS" : "Name");
    if (!name || !*name->text)
        return bl_fail(error, "the QOS has no name");
    if (bl_qos_find(list, name->text) != BL_NO_QOS)
        return bl_fail(error, "the QOS %.60s is defined twice; keep one", name->text);
    if (list->count == QOS_MAX)
        return bl_fail(error, "the limit is %d QOSs", QOS_MAX);
    if (!bl_export_is_whole(name->text, error) || !bl_vec_push(list, bl_plain_qos, error))
        return false;
    bl_qos *qos = &list->items[list->count - 1];
    if (!(qos->name = bl_strdup(name->text, error)))
        return false;
    row self = {rows, qos, {rows->quotas, rows->notes, true, "the QOS ", qos->name}};
    qos->quotas.first = rows->quotas->all.count;
    for (size_t i = 0; i < record->count; i++)
        if (!set_field(&self, &record->fields[i], error))
            return bl_fail_in(error, "%.60s", record->fields[i].key);
    qos->quotas.count = rows->quotas->all.count - qos->quotas.first;
    return true;
}

bool bl_qos_rows_link(const bl_qos_rows *rows, bl_error *error)
{
    uint32_t *position = bl_alloc(bl_names_count(&rows->victims), sizeof *position, error);
    bool ok = position != NULL;
    for (bl_name victim = 1; ok && victim < bl_names_count(&rows->victims); victim++) {
        const char *name = bl_names_text(&rows->victims, victim);
        position[victim] = bl_qos_find(rows->list, name);
        ok = position[victim] != BL_NO_QOS ||
             bl_note(rows->notes, error,
                     "A QOS may preempt %.60s, which is not defined, so its jobs are never "
                     "preempted.",
                     name);
    }
    for (size_t i = 0; ok && i < rows->links.count; i++) {
        bl_qos_link link = rows->links.items[i];
        ok = position[link.victim] == BL_NO_QOS ||
             bl_vec_push(&rows->list->items[link.preemptor].preempts, position[link.victim], error);
    }
    free(position);
    return ok;
}

void bl_qos_rows_free(bl_qos_rows *rows)
{
    free(rows->links.items);
    bl_names_free(&rows->victims);
}
