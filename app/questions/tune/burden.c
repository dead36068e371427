#include "app/questions/tune/burden.h"

#include <math.h>
#include <string.h>

#include "app/measure/groups.h"
#include "app/measure/score.h"

/* A mean wait that grows by less than both is not worth a row. */
static const double LEAST_FRACTION = 0.01, LEAST_SECONDS = 1;

typedef struct division {
    const bl_schedule *schedule;
    size_t ends[BL_BLOCKS_MAX]; /* of the blocks' jobs */
} division;

static void add_group(const division *by_block, const bl_groups *groups, size_t group, cJSON *list)
{
    double waits[BL_BLOCKS_MAX] = {0}, counts[BL_BLOCKS_MAX] = {0}, jobs = 0, longest = 0;
    for (size_t m = groups->starts[group], b = 0; m < groups->starts[group + 1]; m++) {
        const bl_outcome *outcome = &by_block->schedule->outcomes[groups->members[m]];
        while (groups->members[m] >= by_block->ends[b])
            b++;
        if (!bl_outcome_ran(outcome))
            continue;
        waits[b] += bl_wait_of(by_block->schedule, groups->members[m]);
        counts[b]++;
        jobs++;
        longest = fmax(longest, bl_wait_of(by_block->schedule, groups->members[m]));
    }
    if (jobs == 0)
        return;
    cJSON *row = bl_json_add_object(list, NULL);
    bl_label room;
    bl_jackknife wait = bl_jackknife_of_mean(waits, counts);
    bl_json_add_text(row, "name", bl_group_name(groups, group, &room));
    bl_json_add_number(row, "jobs", jobs);
    bl_json_add_number(row, "longest", longest);
    bl_jackknife_to_json(&wait, row, "wait");
}

bool bl_measure_burdens(const bl_blocks *blocks, const bl_subject *subject,
                        const bl_schedule *schedule, cJSON *burdens, bl_error *error)
{
    const bl_setup *setup = &subject->setup;
    division by_block = {.schedule = schedule};
    for (size_t b = 0; b < blocks->count; b++) {
        bl_range range = bl_block_jobs(blocks, subject, b);
        by_block.ends[b] = range.first + range.count;
    }
    const bl_grouping ways[] = {bl_names_count(&setup->names->accounts) > 2 ? BL_BY_ACCOUNT
                                                                            : BL_BY_USER,
                                BL_BY_QUEUE, BL_BY_SIZE};
    bool ok = true;
    for (size_t w = 0; ok && w < BL_COUNT(ways); w++) {
        bl_groups groups;
        ok = bl_groups_init(&groups, ways[w], setup->jobs, subject->measured, setup->names, error);
        cJSON *list = bl_json_add_array(burdens, bl_grouping_names[ways[w]]);
        for (size_t g = 0; ok && g < groups.count; g++)
            add_group(&by_block, &groups, g, list);
        bl_groups_free(&groups);
    }
    return ok;
}

typedef struct loser {
    const cJSON *before, *after;
    double lost; /* seconds, over all its jobs */
} loser;

static int most_lost_first(const void *left, const void *right)
{
    const loser *a = left, *b = right;
    int order = BL_COMPARE(b->lost, a->lost);
    return order ? order : strcmp(bl_json_text(a->after, "name"), bl_json_text(b->after, "name"));
}

static void add_loser(const char *by, const loser *group, cJSON *list)
{
    bl_jackknife before = bl_jackknife_from_json(bl_json_at(group->before, "wait")),
                 after = bl_jackknife_from_json(bl_json_at(group->after, "wait"));
    cJSON *row = bl_json_add_object(list, NULL);
    bl_json_add_text(row, "by", by);
    bl_json_add_text(row, "name", bl_json_text(group->after, "name"));
    bl_json_add_number(row, "jobs", bl_json_number(group->after, "jobs"));
    bl_json_add_number(row, "mean_wait_before", before.value);
    bl_json_add_number(row, "mean_wait_after", after.value);
    bl_json_add_number(row, "longest_wait_before", bl_json_number(group->before, "longest"));
    bl_json_add_number(row, "longest_wait_after", bl_json_number(group->after, "longest"));
    bl_json_add_flag(row, "is_beyond_noise", bl_gain_of(&before, &after, true).high < 0);
}

/* Both lists are in one order, but either may lack a group whose jobs were all rejected. */
static const cJSON *find_namesake(const cJSON *group, const cJSON *from)
{
    while (from && strcmp(bl_json_text(from, "name"), bl_json_text(group, "name")) != 0)
        from = from->next;
    return from;
}

static bool list_of_one_way(const cJSON *before, const cJSON *after, cJSON *list, bl_error *error)
{
    BL_VEC(loser) losers = {0};
    const cJSON *next = before ? before->child : NULL;
    bool ok = true;
    for (const cJSON *group = after->child; ok && group; group = group->next) {
        const cJSON *earlier = find_namesake(group, next);
        next = earlier ? earlier->next : next;
        double was = bl_json_number(earlier, "wait.value"),
               more = bl_json_number(group, "wait.value") - was;
        if (more > fmax(LEAST_FRACTION * was, LEAST_SECONDS))
            ok = bl_vec_push(
                &losers, ((loser){earlier, group, more * bl_json_number(group, "jobs")}), error);
    }
    bl_sort(losers.items, losers.count, sizeof *losers.items, most_lost_first);
    for (size_t i = 0; i < losers.count; i++)
        add_loser(after->string, &losers.items[i], list);
    free(losers.items);
    return ok;
}

bool bl_list_losers(const cJSON *before, const cJSON *after, cJSON *list, bl_error *error)
{
    const cJSON *groups;
    cJSON_ArrayForEach (groups, after)
        if (cJSON_GetArraySize(groups) > 1 &&
            !list_of_one_way(bl_json_at(before, groups->string), groups, list, error))
            return false;
    return true;
}
