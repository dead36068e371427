/* Laying out equal jobs takes one sweep over the profile. What is free at a time has room for some
 * number of them, its "lanes". The sweep starts a job whenever a lane is idle, without looking
 * ahead. Where lanes then fall away, it takes back the jobs that it started last: they cannot run
 * across that time, so they wait for the next idle lane after it.
 *
 * While the lanes stay the same and are all busy, each job is followed by another the moment it
 * ends. So whole rounds are skipped, by putting off the end of every job under way. */
#include "sim/plan/block.h"

#include "base/assert.h"
#include "base/memory.h"
#include "sim/plan/pool.h"

/* Lanes that are busy over [start, end), each with one job or several in a row. */
typedef struct wave {
    bl_time start, end;
    int64_t lanes;
} wave;

struct bl_block {
    bl_plan *plan;
    int32_t cores; /* of each job */
    bl_time duration;
    size_t count, starts;
    bl_time last_start;
    bl_profile held;

    /* Scratch. */
    BL_VEC(wave) waves; /* by rising start, and by rising end, with room for a sentinel */
    bl_profile room;
};

typedef struct sweep {
    bl_time duration;
    wave *oldest, *end; /* the waves under way */
    int64_t busy;       /* lanes, by those waves */
    int64_t left;       /* jobs to start */
} sweep;

static inline void start_jobs(sweep *self, bl_time time, int64_t idle_lanes)
{
    int64_t jobs = BL_MIN(idle_lanes, self->left);
    if (jobs > 0)
        *self->end++ = (wave){time, time + self->duration, jobs};
    self->busy += jobs;
    self->left -= jobs;
}

static inline void take_back(sweep *self, int64_t jobs)
{
    self->busy -= jobs;
    self->left += jobs;
    for (; jobs > 0 && self->end[-1].lanes <= jobs; self->end--)
        jobs -= self->end[-1].lanes;
    if (jobs > 0)
        self->end[-1].lanes -= jobs;
}

/* All the jobs that it adds end within `length`, so none of them is ever taken back. */
static void skip_rounds(sweep *self, bl_time length)
{
    int64_t rounds = BL_MIN(length / self->duration - 1, self->left / self->busy);
    for (wave *each = self->oldest; each < self->end; each++)
        each->end += rounds * self->duration;
    self->left -= rounds * self->busy;
}

static inline void sweep_over(sweep *self, bl_time from, bl_time until, int64_t lanes)
{
    while (self->oldest < self->end && self->oldest->end <= from)
        self->busy -= self->oldest++->lanes;
    if (self->busy > lanes)
        take_back(self, self->busy - lanes);
    else
        start_jobs(self, from, lanes - self->busy);
    if (self->busy > 0 && self->left >= self->busy && (until - from) / 2 >= self->duration)
        skip_rounds(self, until - from);
    while (self->left > 0 && self->oldest < self->end && self->oldest->end < until) {
        wave ended = *self->oldest++;
        self->busy -= ended.lanes;
        start_jobs(self, ended.end, ended.lanes);
    }
}

static inline int32_t lanes_in(int32_t free, int32_t cores)
{
    return free < cores ? 0 : free / cores;
}

/* Fills `waves` with so many jobs, each as early as `room` and those before it allow. */
static bool lay_out(bl_block *self, const bl_profile *room, size_t count)
{
    bl_error unused;
    if (!bl_vec_reserve(&self->waves, count + 1, &unused))
        return false;
    sweep jobs = {self->duration, self->waves.items, self->waves.items, .left = (int64_t)count};
    bl_time from = bl_profile_now(room);
    int32_t lanes = lanes_in(bl_profile_free_now(room), self->cores);
    for (size_t step = room->first + 1; step <= room->end && jobs.left + jobs.busy > 0; step++) {
        int32_t next = lanes_in(room->free[step], self->cores);
        if (next == lanes && step < room->end)
            continue;
        sweep_over(&jobs, from, room->times[step], lanes);
        from = room->times[step];
        lanes = next;
    }
    BL_ASSERT(jobs.left == 0);
    self->waves.count = (size_t)(jobs.end - self->waves.items);
    return true;
}

static bl_time last_start_of_waves(const bl_block *self)
{
    return self->waves.items[self->waves.count - 1].end - self->duration;
}

static bool hold_waves(bl_block *self)
{
    wave *starting = self->waves.items, *ending = starting, *end = starting + self->waves.count;
    bl_profile_writer writer = bl_profile_begin(&self->held, 2 * self->waves.count + 1);
    if (!writer.times)
        return false;
    *end = (wave){INT64_MAX, INT64_MAX, 0};
    bl_time busy_time = 0;
    int64_t lanes = 0;
    for (bl_time time = self->plan->base->now; time != INT64_MAX;
         time = BL_MIN(starting->start, ending->end)) {
        if (starting->start == time) {
            busy_time += starting->end - time;
            lanes += starting++->lanes;
        }
        if (ending->end == time)
            lanes -= ending++->lanes;
        bl_profile_append(&writer, time, (int32_t)lanes * self->cores);
    }
    bl_profile_finish(&self->held, writer.count);
    self->starts = (size_t)(busy_time / self->duration);
    self->last_start = last_start_of_waves(self);
    return true;
}

bl_block *bl_block_create(bl_plan *plan, bl_error *error)
{
    bl_block *self = bl_duplicate(&(bl_block){.plan = plan}, 1, sizeof *self, error);
    if (!self || bl_profile_init(&self->held, 0))
        return self;
    bl_block_destroy(self);
    (void)bl_fail_memory(error);
    return NULL;
}

void bl_block_destroy(bl_block *self)
{
    bl_profile_free(&self->held);
    bl_profile_free(&self->room);
    free(self->waves.items);
    free(self);
}

/* Brings `held` to the present, and returns whether there is any point in going on. */
static bool catch_up(bl_block *self)
{
    if (self->plan->base->out_of_memory)
        return false;
    bl_profile_advance(&self->held, self->plan->base->now);
    return true;
}

static void hold(bl_block *self, bl_time start, int32_t cores)
{
    bl_time end = start + self->duration;
    self->plan->base->out_of_memory =
        !(catch_up(self) && bl_profile_add(&self->held, start, end, cores) &&
          bl_profile_add(bl_pool_profile(self->plan), start, end, -cores));
}

void bl_block_absorb(bl_block *self, const bl_request *job, const bl_slot *slot, size_t count)
{
    BL_ASSERT(self->count == 0 ||
              (job->shape.cores == self->cores && job->planned == self->duration &&
               slot->start >= self->last_start));
    for (size_t i = 0; i < count; i++)
        bl_plan_release(self->plan, job, slot);
    self->starts = self->count > 0 ? self->starts + 1 : 1;
    self->count += count;
    self->cores = job->shape.cores;
    self->duration = job->planned;
    self->last_start = slot->start;
    hold(self, slot->start, (int32_t)count * self->cores);
}

void bl_block_rebook(bl_block *self)
{
    bl_profile *free = bl_pool_profile(self->plan);
    self->plan->base->out_of_memory =
        !(catch_up(self) && bl_profile_sum(&self->room, free, 1, &self->held) &&
          lay_out(self, &self->room, self->count) && hold_waves(self) &&
          bl_profile_sum(free, &self->room, -1, &self->held));
}

/* Laid out in just the cores that they hold, the jobs get the starts that they have. */
void bl_block_release(bl_block *self, size_t position)
{
    self->count--;
    if (position == 0)
        hold(self, bl_block_first_start(self), -self->cores);
    else if (catch_up(self) && lay_out(self, &self->held, position + 1))
        hold(self, last_start_of_waves(self), -self->cores);
    else
        self->plan->base->out_of_memory = true;
}

void bl_block_release_all(bl_block *self)
{
    bl_profile *free = bl_pool_profile(self->plan);
    self->count = 0;
    self->plan->base->out_of_memory =
        !(catch_up(self) && bl_profile_sum(&self->room, free, 1, &self->held) &&
          bl_profile_copy(free, &self->room));
    bl_profile_free(&self->held);
    self->plan->base->out_of_memory |= !bl_profile_init(&self->held, 0);
}

size_t bl_block_count(const bl_block *self)
{
    return self->count;
}

bl_time bl_block_first_start(const bl_block *self)
{
    return self->plan->base->out_of_memory
               ? BL_NEVER
               : bl_profile_earliest(&self->held, self->cores, 1, INT64_MIN, BL_NEVER);
}

bl_time bl_block_last_start(const bl_block *self)
{
    return self->last_start;
}

size_t bl_block_starts(const bl_block *self)
{
    return self->starts;
}

/* Rebooking goes over every step a few times, but in loops that are far tighter than a move. */
size_t bl_block_break_even(bl_plan *plan)
{
    return 8 + bl_profile_steps(bl_pool_profile(plan)) / 2;
}
