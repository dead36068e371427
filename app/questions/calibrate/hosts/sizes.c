/* A log gives only the totals of a job on several hosts. Slurm may well put 32 cores on two as 31
 * and 1, so even shares would add up to more than a host has. So cores, and GPUs likewise, go by
 * what is sure:
 *
 * 1. A host has the most that was in use there at once, with one core for each such job. Even
 *    shares count only in a log whose jobs divide evenly, and only if they reach a plain ceiling.
 * 2. A job's hosts have its total between them. The smallest are raised until they do.
 * 3. A host that has seldom been at that size was probably never filled, and takes the next size up
 *    that its family is known to have. */
#include "app/questions/calibrate/hosts/sizes.h"

#include <string.h>

#include "base/divide.h"

/* So many starts that end at one level, and none above it, show a ceiling. */
#define FILLS 10

#define MOST_JOBS 0.95

/* More than any host has of anything, and little enough to add up. */
#define SHARE_MAX (INT64_C(1) << 45)

typedef struct ceiling {
    int64_t level;
    size_t hits;
} ceiling;

typedef struct gauge {
    int64_t sure, even; /* in use now */
    size_t jobs;
    ceiling sure_top, even_top;
    int64_t cores, cores_at_top; /* by even shares: now, and the most at `even_top` */
} gauge;

typedef struct sizing {
    const bl_placements *all;
    bl_host *hosts;
    const bl_past_placement **by_end, **widest_first; /* of the jobs that are placed */
    uint32_t resource;
    gauge *gauges; /* by host */
} sizing;

static int64_t total_of(const bl_past_placement *one, uint32_t resource)
{
    return bl_resources_get(&(bl_resources){one->job->cores, one->job->gpus, one->job->memory},
                            resource);
}

static void reach(ceiling *top, int64_t level)
{
    if (level > top->level)
        *top = (ceiling){level, 0};
    top->hits += level == top->level;
}

static void occupy(const sizing *self, const bl_past_placement *one, int sign)
{
    int64_t share = BL_MIN(total_of(one, self->resource) / one->count, SHARE_MAX),
            sure = one->count == 1 ? share : self->resource == BL_CORES;
    for (uint32_t n = 0; n < one->count; n++) {
        gauge *host = &self->gauges[bl_placement_host(self->all, one, n)];
        host->sure += sign * sure;
        host->even += sign * share;
        host->cores += sign * (one->job->cores / (int64_t)one->count);
        host->jobs = sign > 0 ? host->jobs + 1 : host->jobs - 1;
        if (sign < 0 || share == 0)
            continue;
        if (one->count == 1 || host->sure > host->sure_top.level)
            reach(&host->sure_top, host->sure);
        /* A lone job's share says nothing of a host that is smaller than its other ones. */
        if (host->jobs == 1 && self->resource != BL_MEMORY)
            continue;
        if (host->even >= host->even_top.level)
            host->cores_at_top = host->even > host->even_top.level
                                     ? host->cores
                                     : BL_MAX(host->cores, host->cores_at_top);
        reach(&host->even_top, host->even);
    }
}

static void sweep(sizing *self, uint32_t resource)
{
    const bl_placements *all = self->all;
    self->resource = resource;
    memset(self->gauges, 0, all->host_count * sizeof *self->gauges);
    for (size_t i = 0, gone = 0; i < all->jobs.count; i++) {
        const bl_past_placement *one = &all->jobs.items[i];
        while (one->count && self->by_end[gone]->end <= one->start)
            occupy(self, self->by_end[gone++], -1);
        if (one->count)
            occupy(self, one, 1);
    }
}

static bool divide_evenly(const sizing *self)
{
    size_t spread = 0, even = 0;
    for (size_t i = 0; i < self->all->placed; i++) {
        const bl_past_placement *one = self->by_end[i];
        int64_t total = total_of(one, self->resource);
        spread += one->count > 1 && total > 0;
        even += one->count > 1 && total > 0 && total % one->count == 0;
    }
    return (double)even >= MOST_JOBS * (double)spread;
}

static ceiling *top_of(const sizing *self, const bl_past_placement *one, uint32_t n)
{
    return &self->gauges[bl_placement_host(self->all, one, n)].sure_top;
}

/* What the job's hosts would have between them if none had less than `least`. */
static int64_t room_for(const sizing *self, const bl_past_placement *one, int64_t least)
{
    int64_t room = 0;
    for (uint32_t n = 0; n < one->count; n++)
        room += BL_MAX(top_of(self, one, n)->level, least);
    return room;
}

static void make_room(const sizing *self, const bl_past_placement *one)
{
    int64_t total = total_of(one, self->resource), room = room_for(self, one, 0), least = 0;
    if (total == 0 || room > total)
        return;
    for (int64_t enough = bl_divide_up(total, one->count); room < total && least < enough;) {
        int64_t middle = (least + enough) / 2;
        if (room_for(self, one, middle) >= total)
            enough = middle;
        else
            least = middle + 1;
    }
    /* Only a job that takes all of equal hosts is a sign that they are full. */
    for (uint32_t n = 0; n < one->count; n++) {
        ceiling *top = top_of(self, one, n);
        if (top->level < least)
            *top = (ceiling){least, 0};
        top->hits += top->level * one->count == total;
    }
}

typedef struct ranked_host {
    uint32_t family, host;
    ceiling top;
} ranked_host;

/* Within a family the largest come first, and among equals the best known. */
static int compare_ranks(const void *left, const void *right)
{
    const ranked_host *a = left, *b = right;
    return a->family != b->family         ? BL_COMPARE(a->family, b->family)
           : a->top.level != b->top.level ? BL_COMPARE(b->top.level, a->top.level)
                                          : BL_COMPARE(b->top.hits, a->top.hits);
}

/* A host that shows none of the resource is given none. */
static bool adopt_sizes(const sizing *self, bl_error *error)
{
    uint32_t count = self->all->host_count;
    ranked_host *ranks = bl_alloc(count, sizeof *ranks, error);
    if (!ranks)
        return false;
    for (uint32_t h = 0; h < count; h++)
        ranks[h] = (ranked_host){self->hosts[h].family, h, self->gauges[h].sure_top};
    bl_sort(ranks, count, sizeof *ranks, compare_ranks);
    int64_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ceiling *top = &ranks[i].top;
        if (i == 0 || ranks[i].family != ranks[i - 1].family || top->hits >= FILLS || !top->level)
            size = top->level;
        bl_resources *own = &self->hosts[ranks[i].host].size;
        *(self->resource == BL_CORES ? &own->cores : &own->gpus) =
            (int32_t)BL_MIN(size, BL_CORES_MAX);
    }
    free(ranks);
    return true;
}

static int larger_share_first(const void *left, const void *right, void *resource)
{
    const bl_past_placement *a = *(const bl_past_placement *const *)left,
                            *b = *(const bl_past_placement *const *)right;
    int order = BL_COMPARE(total_of(b, *(uint32_t *)resource) * a->count,
                           total_of(a, *(uint32_t *)resource) * b->count);
    return order ? order : BL_COMPARE(a, b);
}

static bool count_devices(sizing *self, uint32_t resource, bl_error *error)
{
    sweep(self, resource);
    bool trusts_shares = divide_evenly(self);
    for (gauge *host = self->gauges; host < self->gauges + self->all->host_count; host++)
        if (trusts_shares && host->even_top.hits >= FILLS &&
            host->even_top.level > host->sure_top.level)
            host->sure_top = host->even_top;
    /* Large hosts must be known before a job that has both large and small ones is looked at. */
    qsort_r((void *)self->widest_first, self->all->placed, sizeof(bl_past_placement *),
            larger_share_first, &resource);
    for (size_t i = 0; i < self->all->placed; i++)
        if (self->widest_first[i]->count > 1)
            make_room(self, self->widest_first[i]);
    return adopt_sizes(self, error);
}

/* Each kind of host gets the most that any had in use. That is no limit unless jobs state their
 * memory, and some kind had cores to spare at its most. */
static void count_memory(sizing *self)
{
    size_t stated = 0;
    for (size_t i = 0; i < self->all->placed; i++)
        stated += self->by_end[i]->job->memory > 0;
    if ((double)stated < MOST_JOBS * (double)self->all->placed)
        return;
    sweep(self, BL_MEMORY);
    uint32_t count = self->all->host_count;
    for (uint32_t h = 0; h < count; h++) {
        gauge *own = &self->gauges[h], *kind = &self->gauges[self->hosts[h].kind];
        if (own->even_top.level > kind->even_top.level ||
            (own->even_top.level == kind->even_top.level && own->cores_at_top > kind->cores_at_top))
            *kind = *own;
    }
    bool is_limit = false;
    for (uint32_t h = 0; h < count; h++)
        is_limit |= self->hosts[h].kind == h && self->gauges[h].even_top.level > 0 &&
                    self->gauges[h].cores_at_top < self->hosts[h].size.cores;
    for (uint32_t h = 0; is_limit && h < count; h++)
        self->hosts[h].size.memory =
            bl_whole_gibibytes(self->gauges[self->hosts[h].kind].even_top.level);
}

/* Gives the first host that came with this key. */
typedef struct directory {
    bl_names keys;
    BL_VEC(uint32_t) firsts;
} directory;

static bool find_first(directory *in, const void *key, size_t size, uint32_t host, uint32_t *first,
                       bl_error *error)
{
    bl_name name;
    if (!bl_names_intern(&in->keys, key, size, &name, error) ||
        (name > in->firsts.count && !bl_vec_push(&in->firsts, host, error)))
        return false;
    *first = in->firsts.items[name - 1];
    return true;
}

static void free_directory(directory *self)
{
    bl_names_free(&self->keys);
    free(self->firsts.items);
}

bool bl_sort_hosts_into_kinds(bl_host *hosts, uint32_t count, bl_error *error)
{
    directory kinds = {0};
    bool ok = true;
    for (uint32_t h = 0; ok && h < count; h++) {
        const bl_resources *size = &hosts[h].size;
        const int64_t key[] = {hosts[h].family, size->cores, size->gpus, size->memory};
        ok = find_first(&kinds, key, sizeof key, h, &hosts[h].kind, error);
    }
    free_directory(&kinds);
    return ok;
}

static uint32_t head_of_family(bl_host *hosts, uint32_t h)
{
    while (hosts[h].family != h)
        h = hosts[h].family = hosts[hosts[h].family].family;
    return h;
}

static bool join_family(const sizing *self, directory *seen, uint32_t host, bl_name queue,
                        bl_error *error)
{
    struct {
        bl_name queue;
        char stem[124];
    } key = {.queue = queue};

    size_t length = 0;
    for (const char *at = bl_names_text(&self->all->names, host + 1); *at; at++)
        if ((*at < '0' || *at > '9') && length < sizeof key.stem)
            key.stem[length++] = *at;
    uint32_t first;
    if (!find_first(seen, &key, sizeof key.queue + length, host, &first, error))
        return false;
    uint32_t head = head_of_family(self->hosts, first);
    self->hosts[head_of_family(self->hosts, host)].family = head;
    return true;
}

static bool find_families(const sizing *self, bl_error *error)
{
    const bl_placements *all = self->all;
    directory seen = {0};
    bl_name *last_queue = bl_alloc(all->host_count, sizeof *last_queue, error); /* plus 1 */
    bool ok = last_queue != NULL;
    for (uint32_t h = 0; h < all->host_count; h++)
        self->hosts[h].family = h;
    for (size_t i = 0; ok && i < all->jobs.count; i++) {
        const bl_past_placement *one = &all->jobs.items[i];
        for (uint32_t n = 0; ok && n < one->count; n++) {
            uint32_t host = bl_placement_host(all, one, n);
            ok = last_queue[host] == one->job->queue + 1 ||
                 join_family(self, &seen, host, one->job->queue, error);
            last_queue[host] = one->job->queue + 1;
        }
    }
    for (uint32_t h = 0; h < all->host_count; h++)
        self->hosts[h].family = head_of_family(self->hosts, h);
    free(last_queue);
    free_directory(&seen);
    return ok;
}

static int earlier_end_first(const void *left, const void *right)
{
    return BL_COMPARE((*(const bl_past_placement *const *)left)->end,
                      (*(const bl_past_placement *const *)right)->end);
}

bl_host *bl_size_hosts(const bl_placements *all, bl_error *error)
{
    sizing self = {.all = all};
    bool ok = (self.hosts = bl_alloc(all->host_count, sizeof *self.hosts, error)) &&
              (self.gauges = bl_alloc(all->host_count, sizeof *self.gauges, error)) &&
              (self.by_end = bl_alloc(2 * all->placed, sizeof(bl_past_placement *), error));
    if (ok) {
        self.widest_first = self.by_end + all->placed;
        for (size_t i = 0, n = 0; i < all->jobs.count; i++)
            if (all->jobs.items[i].count) {
                self.by_end[n] = self.widest_first[n] = &all->jobs.items[i];
                n++;
            }
        bl_sort((void *)self.by_end, all->placed, sizeof(bl_past_placement *), earlier_end_first);
    }
    ok = ok && find_families(&self, error) && count_devices(&self, BL_CORES, error) &&
         count_devices(&self, BL_GPUS, error) &&
         bl_sort_hosts_into_kinds(self.hosts, all->host_count, error);
    if (ok)
        count_memory(&self);
    else
        free(self.hosts);
    free(self.gauges);
    free((void *)self.by_end);
    return ok ? self.hosts : NULL;
}
