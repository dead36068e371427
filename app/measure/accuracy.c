#include "app/measure/accuracy.h"

#include "base/radix.h"

enum {
    COMMONEST = 6
};

typedef struct request_count {
    bl_time limit; /* first, as the key to sort by */
    size_t jobs;
} request_count;

/* Ties go to the shorter request. */
static int commonest_first(const void *a, const void *b)
{
    const request_count *left = a, *right = b;
    int order = BL_COMPARE(right->jobs, left->jobs);
    return order ? order : BL_COMPARE(left->limit, right->limit);
}

static bool add_commonest(cJSON *list, const bl_job *jobs, size_t count, bl_error *error)
{
    request_count *requests = bl_alloc(count, sizeof *requests, error);
    if (!requests)
        return false;
    for (size_t i = 0; i < count; i++)
        requests[i] = (request_count){jobs[i].limit, 1};
    if (!bl_sort_by_key(requests, count, sizeof *requests, error)) {
        free(requests);
        return false;
    }
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (distinct > 0 && requests[distinct - 1].limit == requests[i].limit)
            requests[distinct - 1].jobs++;
        else
            requests[distinct++] = requests[i];
    }
    bl_sort(requests, distinct, sizeof *requests, commonest_first);
    for (size_t i = 0; i < distinct && i < COMMONEST; i++) {
        cJSON *entry = bl_json_add_object(list, NULL);
        bl_json_add_number(entry, "limit", bl_seconds(requests[i].limit));
        bl_json_add_number(entry, "share", (double)requests[i].jobs / (double)count);
    }
    free(requests);
    return true;
}

bool bl_add_estimate_accuracy(cJSON *parent, const bl_job *jobs, size_t count, bl_error *error)
{
    double used = 0, under_tenth = 0, hit_limit = 0, ran = 0;
    for (size_t i = 0; i < count; i++) {
        if (jobs[i].flags & BL_JOB_NEVER_RAN)
            continue;
        ran++;
        used += (double)bl_job_runtime(&jobs[i], 0) / (double)jobs[i].limit;
        under_tenth += 10 * jobs[i].runtime < jobs[i].limit;
        hit_limit += jobs[i].runtime >= jobs[i].limit;
    }
    cJSON *object = bl_json_add_object(parent, "estimates");
    bl_json_add_number(object, "accuracy", used / ran);
    bl_json_add_number(object, "under_tenth", under_tenth / ran);
    bl_json_add_number(object, "hit_limit", hit_limit / ran);
    return add_commonest(bl_json_add_array(object, "commonest"), jobs, count, error);
}
