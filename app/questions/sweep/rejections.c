#include "app/questions/sweep/rejections.h"

#include <math.h>
#include <string.h>

#include "app/measure/metrics.h"
#include "app/questions/sweep/captions.h"
#include "base/hash.h"

void bl_add_rejected_set(const bl_schedule *schedule, cJSON *result)
{
    uint32_t set = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        const bl_job *job = &schedule->jobs[i];
        if (schedule->outcomes[i].fate != BL_REJECTED || job->flags & BL_JOB_NEVER_RAN)
            continue;
        /* The text has no byte order. */
        bl_label link = bl_labelf("%u %u %u", set, job->origin, job->copy);
        set = bl_hash(link.text, strlen(link.text));
    }
    bl_json_add_number(result, "rejected_set", set);
}

double bl_rejected_set_of(const cJSON *result)
{
    double set = bl_json_number(result, "rejected_set");
    return isnan(set) ? bl_metric_value(bl_json_at(result, "runs")->child, BL_METRIC_REJECTED)
                      : set;
}

static size_t reference_of(const bl_study *study, size_t cell)
{
    size_t baseline = bl_study_baseline(study, cell);
    return baseline == BL_NO_CELL ? 0 : baseline;
}

static bool is_comparable(const bl_study *study, const double *sets, size_t cell)
{
    size_t count = study->replications, reference = reference_of(study, cell);
    for (size_t r = 0; r < count; r++)
        if (islessgreater(sets[cell * count + r], sets[reference * count + r]))
            return false;
    return true;
}

bool bl_flag_incomparable(const bl_study *study, const double *sets, cJSON *cells, bl_notes *notes,
                          bl_error *error)
{
    size_t cell = 0, count = 0, first = 0;
    for (cJSON *object = cells ? cells->child : NULL; object; object = object->next, cell++) {
        bool same = is_comparable(study, sets, cell);
        bl_json_add_flag(object, "is_comparable", same);
        if (!same && count++ == 0)
            first = cell;
    }
    if (count == 0)
        return true;
    char *one = bl_name_cell(study, first, error),
         *other = bl_name_cell(study, reference_of(study, first), error);
    bool ok = one && other &&
              bl_note(notes, error,
                      "The runs with %s and with %s rejected different jobs, so they are not "
                      "comparable: their waits are not over the same jobs.%s",
                      one, other,
                      count > 1 ? bl_labelf(" That holds for %s.",
                                            bl_human_tally((double)count - 1, "more scenario").text)
                                      .text
                                : "");
    free(one);
    free(other);
    return ok;
}
