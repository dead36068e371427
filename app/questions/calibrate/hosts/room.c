#include "app/questions/calibrate/hosts/room.h"

#include "base/divide.h"

typedef struct need {
    const bl_job *job;
    bl_resources each;
    int64_t hosts;
} need;

/* The job is made of pieces, as in sim/plan/cluster/split.h. */
static need need_of(const bl_job *job, int64_t hosts)
{
    int64_t pieces = BL_MIN(job->nodes  ? job->nodes
                            : job->gpus ? job->gpus
                                        : job->cores,
                            job->cores),
            each = bl_divide_up(pieces, job->nodes ? pieces : hosts);
    return (need){job,
                  {(int32_t)bl_divide_up(job->cores * each, pieces),
                   (int32_t)bl_divide_up(job->gpus * each, pieces),
                   bl_divide_up(job->memory, pieces) * each},
                  bl_divide_up(pieces, each)};
}

static bool is_large_enough(const bl_host *host, const need *wanted)
{
    return host->size.cores >= wanted->each.cores && host->size.gpus >= wanted->each.gpus &&
           (!host->size.memory || host->size.memory >= wanted->each.memory);
}

static bool will_do(const bl_marks *marks, const bl_host *hosts, uint32_t h, const need *wanted)
{
    return is_large_enough(&hosts[h], wanted) && bl_marks_admit(marks, h, wanted->job);
}

/* Whether it had to change the host. */
static bool adapt(bl_marks *marks, bl_host *hosts, uint32_t h, const need *wanted)
{
    bl_resources *size = &hosts[h].size;
    if (size->cores == 0 || will_do(marks, hosts, h, wanted))
        return false;
    size->cores = BL_MAX(size->cores, wanted->each.cores);
    size->gpus = BL_MAX(size->gpus, wanted->each.gpus);
    if (size->memory)
        size->memory = bl_whole_gibibytes(BL_MAX(size->memory, wanted->each.memory));
    bl_marks_grant(marks, h, wanted->job);
    return true;
}

/* It turns to the job's own hosts, then to those that it may use, and then to any. The result is
 * how many are still lacking. */
static int64_t provide(bl_marks *marks, bl_host *hosts, const bl_past_placement *one,
                       const need *wanted, size_t *changed)
{
    const bl_placements *all = marks->placements;
    int64_t lacking = wanted->hosts;
    for (uint32_t h = 0; h < all->host_count && lacking > 0; h++)
        lacking -= will_do(marks, hosts, h, wanted);
    *changed += lacking > 0;
    for (uint32_t n = 0; n < one->count && lacking > 0; n++)
        lacking -= adapt(marks, hosts, bl_placement_host(all, one, n), wanted);
    for (uint32_t h = 0; h < all->host_count && lacking > 0; h++)
        lacking -= bl_marks_admit(marks, h, one->job) && adapt(marks, hosts, h, wanted);
    for (uint32_t h = 0; h < all->host_count && lacking > 0; h++)
        lacking -= adapt(marks, hosts, h, wanted);
    return lacking;
}

static bool fits_where_it_ran(const bl_placements *all, const bl_host *hosts,
                              const bl_past_placement *one, const need *wanted)
{
    int64_t enough = 0;
    for (uint32_t n = 0; n < one->count; n++)
        enough += is_large_enough(&hosts[bl_placement_host(all, one, n)], wanted);
    return enough >= wanted->hosts;
}

bool bl_make_room_for_all(bl_marks *marks, bl_host *hosts, size_t *changed, const bl_job **misfit,
                          bl_error *error)
{
    const bl_placements *all = marks->placements;
    int32_t largest = 1;
    for (uint32_t h = 0; h < all->host_count; h++)
        largest = BL_MAX(largest, hosts[h].size.cores);
    bl_names met = {0};
    bool ok = true;
    *changed = 0;
    *misfit = NULL;
    for (size_t i = 0; ok && !*misfit && i < all->jobs.count; i++) {
        const bl_past_placement *one = &all->jobs.items[i];
        const bl_job *job = one->job;
        need wanted = need_of(job, one->count ? one->count : bl_divide_up(job->cores, largest));
        if (fits_where_it_ran(all, hosts, one, &wanted))
            continue;
        const int64_t key[] = {job->queue,        job->features,    wanted.hosts,
                               wanted.each.cores, wanted.each.gpus, wanted.each.memory};
        size_t known = bl_names_count(&met);
        bl_name shape;
        ok = bl_names_intern(&met, (const char *)key, sizeof key, &shape, error);
        if (ok && shape == known && provide(marks, hosts, one, &wanted, changed) > 0)
            *misfit = job;
    }
    bl_names_free(&met);
    return ok;
}
