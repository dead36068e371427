#include "app/questions/tune/blocks.h"

#include <math.h>
#include <string.h>

#include "app/measure/groups.h"
#include "app/measure/measure.h"
#include "app/measure/period.h"

enum {
    TURNAROUNDS_IN_A_BLOCK = 4,
    JOBS_IN_A_BLOCK = 20 /* on average, at least */
};

bl_range bl_block_jobs(const bl_blocks *blocks, const bl_subject *subject, size_t block)
{
    bl_period period = bl_arrival_period(subject);
    bl_time length = (period.until - period.from) / (bl_time)blocks->count + 1,
            from = period.from + (bl_time)block * length;
    bl_range all = subject->measured;
    if (all.count == 0)
        return all;
    const bl_job *jobs = subject->setup.jobs + all.first;
    size_t first = bl_count_before(jobs, all.count, from);
    return (bl_range){all.first + first, bl_count_before(jobs, all.count, from + length) - first};
}

static bool has_jobs_on_both_sides(const bl_blocks *blocks, const bl_subject *subject)
{
    size_t used[] = {[BL_CHOOSING] = 0, [BL_HELD_OUT] = 0};
    for (size_t b = 0; b < blocks->count; b++)
        used[bl_side_of(blocks, b)] += bl_block_jobs(blocks, subject, b).count > 0;
    return BL_MIN(used[BL_CHOOSING], used[BL_HELD_OUT]) >= BL_FEWEST_BLOCKS;
}

bl_blocks bl_choose_blocks(const bl_subject *present, double turnaround)
{
    static const size_t layouts[][2] = {{BL_BLOCKS_MAX, 3}, {16, 2}, {12, 1}, {8, 1}, {6, 1}};
    bl_period period = bl_arrival_period(present);
    bl_time span = period.until - period.from;
    for (size_t i = 0; i < BL_COUNT(layouts); i++) {
        bl_blocks blocks = {layouts[i][0], layouts[i][1], span / (bl_time)layouts[i][0]};
        if (bl_seconds(blocks.length) >= TURNAROUNDS_IN_A_BLOCK * turnaround &&
            present->measured.count >= JOBS_IN_A_BLOCK * blocks.count &&
            has_jobs_on_both_sides(&blocks, present))
            return blocks;
    }
    return (bl_blocks){1, 1, span};
}

/* The machine's energy is more than that of its jobs. */
static bool is_of_jobs(const bl_target *objective)
{
    bl_part_id part = objective->entry->part;
    return bl_parts[part].is_per_group && (part != BL_PART_CONSUMPTION || *objective->group);
}

bool bl_is_mean_of_blocks(const bl_target *objective)
{
    const char *last = strrchr(objective->metric, '.');
    return !is_of_jobs(objective) || (last && strcmp(last, ".max") == 0);
}

/* One side's jobs of the objective's group: block b has jobs[starts[b]] up to jobs[starts[b + 1]],
 * and none if it is of the other side. */
typedef struct side_jobs {
    bl_target objective; /* without its group */
    const bl_blocks *blocks;
    const bl_subject *subject;
    const bl_schedule *schedule;
    uint32_t *jobs;
    size_t starts[BL_BLOCKS_MAX + 1];
} side_jobs;

static bool list_jobs(side_jobs *self, const bl_target *objective, bl_side side, bl_error *error)
{
    const bl_setup *setup = &self->subject->setup;
    size_t group = *objective->group ? bl_target_group(objective, &setup->names->queues) : 0,
           count = 0;
    self->jobs = bl_alloc(self->subject->measured.count, sizeof *self->jobs, error);
    for (size_t b = 0; self->jobs && b < self->blocks->count; b++) {
        bl_range range = bl_block_jobs(self->blocks, self->subject, b);
        for (size_t i = range.first; bl_side_of(self->blocks, b) == side && range.count-- > 0; i++)
            if (!*objective->group || bl_group_of(&setup->jobs[i], objective->by) == group)
                self->jobs[count++] = (uint32_t)i;
        self->starts[b + 1] = count;
    }
    return self->jobs != NULL;
}

/* Of these jobs or, for a metric that no group has, of the time in which they arrived. */
static bool measure(const side_jobs *self, const uint32_t *jobs, size_t count, double *value,
                    bl_error *error)
{
    const char *const *wanted = BL_CHOICES(self->objective.metric);
    bl_subject part = *self->subject;
    if (!is_of_jobs(&self->objective))
        part.measured = (bl_range){jobs[0], count};
    cJSON *metrics = cJSON_CreateObject();
    bool ok = is_of_jobs(&self->objective)
                  ? bl_measure_some(&part, self->schedule, jobs, count, wanted, metrics, error)
                  : bl_measure(&part, self->schedule, wanted, metrics, error);
    *value = bl_target_value(&self->objective, metrics);
    cJSON_Delete(metrics);
    return ok;
}

static bool measure_together(const side_jobs *self, bool leaves_out, bl_jackknife *measured,
                             bl_error *error)
{
    size_t all = self->starts[self->blocks->count];
    uint32_t *rest = bl_alloc(leaves_out ? all : 0, sizeof *rest, error);
    bool ok = rest && measure(self, self->jobs, all, &measured->value, error);
    for (size_t b = 0; ok && leaves_out && b < self->blocks->count; b++) {
        size_t from = self->starts[b], until = self->starts[b + 1];
        if (from == until)
            continue;
        memcpy(rest, self->jobs, from * sizeof *rest);
        memcpy(rest + from, self->jobs + until, (all - until) * sizeof *rest);
        ok = measure(self, rest, all - (until - from), &measured->without[b], error);
    }
    free(rest);
    return ok;
}

static bool measure_apart(const side_jobs *self, bl_jackknife *measured, bl_error *error)
{
    double sums[BL_BLOCKS_MAX] = {0}, counts[BL_BLOCKS_MAX] = {0};
    for (size_t b = 0; b < self->blocks->count; b++) {
        size_t count = self->starts[b + 1] - self->starts[b];
        double value = (double)NAN;
        if (count > 0 && !measure(self, self->jobs + self->starts[b], count, &value, error))
            return false;
        counts[b] = !isnan(value);
        sums[b] = isnan(value) ? 0 : value;
    }
    *measured = bl_jackknife_of_mean(sums, counts);
    return true;
}

bool bl_measure_side(const bl_blocks *blocks, bl_side side, bool leaves_out,
                     const bl_target *objective, const bl_subject *subject,
                     const bl_schedule *schedule, bl_jackknife *measured, bl_error *error)
{
    side_jobs self = {*objective, blocks, subject, .schedule = schedule};
    *self.objective.group = '\0';
    *measured = bl_empty_jackknife();
    bool ok =
        list_jobs(&self, objective, side, error) &&
        (bl_is_mean_of_blocks(objective) ? measure_apart(&self, measured, error)
                                         : measure_together(&self, leaves_out, measured, error));
    free(self.jobs);
    return ok;
}
