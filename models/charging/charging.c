#include "models/charging/charging.h"

#include <math.h>

#include "base/asset.h"
#include "sim/gpus/gpu_fractions.h"

bl_label bl_charge_label(double charge)
{
    if (!(charge < 1e15))
        return bl_human_amount(charge);
    double cents = round(charge * 100);
    if (charge < 10 && fabs(charge * 100 - cents) >= 0.005)
        return bl_labelf(charge < 1 ? "%.3g" : "%.4g", charge);
    return bl_labelf("%s.%02.0f", bl_human_count(floor(cents / 100)).text, fmod(cents, 100));
}

size_t bl_count_billed(const bl_workload *log, bl_job_test *test, const void *context,
                       const bl_job **first)
{
    const bl_jobs *lists[] = {&log->jobs, &log->unreplayed};
    size_t count = 0;
    for (size_t list = 0; list < BL_COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            const bl_job *job = &lists[list]->items[i];
            if (!(job->flags & BL_JOB_NEVER_RAN) && test(context, job) && count++ == 0 && first)
                *first = job;
        }
    }
    return count;
}

double bl_gpus_billed(const bl_workload *log, const bl_job *job, bl_placing where)
{
    return job->gpus *
           (where.gpu_fraction > 0 ? where.gpu_fraction : bl_logged_gpu_fraction(log, job));
}

bool bl_note_no_memory(size_t jobs, bl_notes *notes, bl_error *error)
{
    return jobs == 0 || bl_note(notes, error,
                                "The log gives no memory request for %s, so the charge counts none "
                                "and may be too low.",
                                bl_human_tally((double)jobs, "job").text);
}

cJSON *bl_charging_read(const char *path, const char *preset, bl_error *error)
{
    return path ? bl_json_read(path, error) : bl_json_parse(bl_asset(preset), preset, error);
}

bool bl_charging_read_list(const cJSON *object, const char *key,
                           bool (*read)(void *context, const cJSON *entry, bl_error *error),
                           void *context, bl_error *error)
{
    enum {
        ENTRIES_MAX = 10000
    };

    const cJSON *list = bl_json_at(object, key);
    if (!list || !cJSON_IsArray(list) || !list->child || cJSON_GetArraySize(list) > ENTRIES_MAX)
        return bl_fail(error, "%s: give a list in [ ] of 1 to %d objects", key, ENTRIES_MAX);
    size_t position = 0;
    for (const cJSON *entry = list->child; entry; entry = entry->next, position++) {
        if (read(context, entry, error))
            continue;
        const char *name = bl_json_text(entry, "name");
        return *name ? bl_fail_in(error, "%s.%.60s", key, name)
                     : bl_fail_in(error, "%s[%zu]", key, position);
    }
    return true;
}
