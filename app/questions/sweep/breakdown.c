#include "app/questions/sweep/breakdown.h"

typedef struct waits {
    size_t jobs;
    bl_time total;
} waits;

/* They depend on no machine or estimate, so that every cell of a study has the same classes. */
static const char *const classes[] = {
    "1-8 cores, up to 1h",
    "1-8 cores, over 1h",
    "9-128 cores, up to 1h",
    "9-128 cores, over 1h",
    "over 128 cores, up to 1h",
    "over 128 cores, over 1h",
    "GPU, up to 1h",
    "GPU, over 1h",
};

static size_t class_of(const bl_job *job)
{
    size_t width = job->gpus > 0 ? 3 : (size_t)(job->cores > 8) + (job->cores > 128);
    return 2 * width + (job->runtime > BL_HOUR);
}

static void add_mean(cJSON *parent, const char *name, waits of)
{
    if (of.jobs == 0)
        return;
    cJSON *pair = bl_json_add_array(parent, name);
    bl_json_add_number(pair, NULL, (double)of.jobs);
    bl_json_add_number(pair, NULL, bl_seconds(of.total) / (double)of.jobs);
}

bool bl_add_breakdown(const bl_subject *subject, const bl_schedule *schedule, cJSON *result,
                      bl_error *error)
{
    const bl_names *names = &subject->log->names.accounts;
    waits by_class[BL_COUNT(classes)] = {{0}},
          *by_account = bl_alloc(bl_names_count(names), sizeof *by_account, error);
    if (!by_account)
        return false;
    for (size_t i = subject->measured.first; i < subject->measured.first + subject->measured.count;
         i++) {
        const bl_job *job = bl_subject_logged(subject, &subject->setup.jobs[i]);
        const bl_outcome *outcome = &schedule->outcomes[i];
        waits *both[] = {&by_class[class_of(job)], &by_account[job->account]};
        for (size_t k = 0; k < BL_COUNT(both) && bl_outcome_ran(outcome); k++) {
            both[k]->jobs++;
            both[k]->total = BL_MIN(both[k]->total + bl_schedule_wait(schedule, i), 2 * BL_NEVER);
        }
    }
    cJSON *breakdown = bl_json_add_object(result, "breakdown"),
          *part = bl_json_add_object(breakdown, "class");
    for (size_t c = 0; c < BL_COUNT(classes); c++)
        add_mean(part, classes[c], by_class[c]);
    part = bl_json_add_object(breakdown, "account");
    for (bl_name account = 1; account < bl_names_count(names); account++)
        add_mean(part, bl_names_text(names, account), by_account[account]);
    free(by_account);
    return bl_json_check(result, error);
}
