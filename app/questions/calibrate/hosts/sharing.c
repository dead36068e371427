#include "app/questions/calibrate/hosts/sharing.h"

/* So many chances to share must have been passed up. */
#define CHANCES 10

typedef struct habits {
    size_t chances;
    bool has_shared;
    const bl_past_placement *last_to_end; /* of its small jobs so far */
} habits;

typedef struct tenant {
    bl_time end;
    uint32_t partition;
} tenant;

/* Any two such jobs fit on one host. */
static bool is_small(const bl_past_placement *one, const bl_resources *size)
{
    const bl_job *job = one->job;
    int64_t count = one->count;
    return !(job->flags & BL_JOB_EXCLUSIVE) && job->cores <= count * (size->cores / 2) &&
           job->gpus <= count * (size->gpus / 2) &&
           (!size->memory || job->memory / count <= size->memory / 2);
}

/* A job that waited for one of its own user's may have been held by a cap. */
static void count_chance(habits *partition, const bl_past_placement *one)
{
    const bl_past_placement *other = partition->last_to_end;
    partition->chances +=
        other && (one->start < other->end ||
                  (one->job->eligible < other->end && one->job->user != other->job->user));
    if (!other || one->end > other->end)
        partition->last_to_end = one;
}

bool *bl_find_exclusive_partitions(const bl_marks *marks, const bl_host *hosts, bl_error *error)
{
    const bl_placements *all = marks->placements;
    habits *partitions = bl_alloc(marks->partition_count, sizeof *partitions, error);
    tenant *tenants = partitions ? bl_alloc(all->host_count, sizeof *tenants, error) : NULL;
    bool *is_exclusive = tenants ? bl_alloc(marks->partition_count, sizeof(bool), error) : NULL;
    for (size_t i = 0; is_exclusive && i < all->jobs.count; i++) {
        const bl_past_placement *one = &all->jobs.items[i];
        uint32_t own = marks->of_queue[one->job->queue];
        for (uint32_t n = 0; n < one->count; n++) {
            tenant *last = &tenants[bl_placement_host(all, one, n)];
            if (last->end > one->start)
                partitions[own].has_shared = partitions[last->partition].has_shared = true;
            if (last->end < one->end)
                *last = (tenant){one->end, own};
        }
        if (one->count && is_small(one, &hosts[bl_placement_host(all, one, 0)].size))
            count_chance(&partitions[own], one);
    }
    for (uint32_t p = 0; is_exclusive && p < marks->partition_count; p++)
        is_exclusive[p] = !partitions[p].has_shared && partitions[p].chances >= CHANCES;
    free(partitions);
    free(tenants);
    return is_exclusive;
}
