/* Resampling by user, after Zakay and Feitelson: each user's jobs are a stream, and streams are
 * recombined, moved only by whole weeks. docs/reference/workloads.md has the rules. */
#include <gsl/gsl_randist.h>

#include "base/radix.h"
#include "base/random.h"
#include "base/units.h"
#include "workloads/transforms/resampler.h"
#include "workloads/transforms/scale.h"

enum {
    FEWEST_WEEKS = 4,
    LONG_TERM_WEEKS = 12
};

enum job_class {
    CLASS_ALL,
    CLASS_GPU,
    CLASS_CPU
};

typedef struct users_config {
    double scale;
    int job_class;
    const char *queue;
    int64_t weeks;
} users_config;

/* One job of a stream, or of the result. */
typedef struct entry {
    bl_time time; /* since the sample's first job; first, as the key to sort by */
    uint32_t job;
    uint16_t copy;
    bool is_scaled;
} entry;

typedef struct stream {
    entry *entries;
    uint32_t count, copies;
} stream;

typedef struct mixer {
    const users_config *config;
    bl_job_sample *sample;
    int64_t source_weeks, weeks;
    stream *streams; /* by user */
    entry *entries;  /* behind the streams */
    BL_VEC(entry) picks;
} mixer;

static bool is_scaled(const users_config *config, bl_name queue, const bl_job *job)
{
    return (!config->queue || (queue && job->queue == queue)) &&
           (config->job_class == CLASS_ALL || (config->job_class == CLASS_GPU) == (job->gpus > 0));
}

/* A last, partial week is left out: it would leave a hole wherever it was moved. */
static bool split_by_user(mixer *self, size_t users, bl_error *error)
{
    const bl_job_sample *sample = self->sample;
    const bl_job *jobs = sample->jobs;
    size_t count = 0, active = 0, scaled = 0;
    for (bl_time end = jobs[0].eligible + self->source_weeks * BL_WEEK; jobs[count].eligible < end;)
        active += self->streams[jobs[count++].user].count++ == 0;
    if (active < 2)
        return bl_fail(error, "the jobs name fewer than two users; use --resample windows");
    if (!(self->entries = bl_alloc(count, sizeof(entry), error)))
        return false;
    for (size_t user = 0, first = 0; user < users; user++) {
        size_t length = self->streams[user].count;
        self->streams[user] = (stream){.entries = self->entries + first};
        first += length;
    }
    const char *name = self->config->queue;
    bl_name queue = name ? bl_names_find(&sample->names->queues, name) : 0;
    for (uint32_t i = 0; i < count; i++) {
        stream *own = &self->streams[jobs[i].user];
        entry job = {jobs[i].eligible - jobs[0].eligible, i, 0,
                     is_scaled(self->config, queue, &jobs[i])};
        own->entries[own->count++] = job;
        scaled += job.is_scaled;
    }
    if (scaled == 0)
        return bl_fail(error, "no job is of that class and queue; `batchlab inspect` lists queues");
    double expected = ((double)(count - scaled) + (double)scaled * self->config->scale) *
                      (double)self->weeks / (double)self->source_weeks;
    return expected <= BL_JOBS_MAX ||
           bl_fail(error, "that would make about %s, and the limit is %s; lower scale or weeks",
                   bl_human_tally(expected, "job").text, bl_human_count(BL_JOBS_MAX).text);
}

/* Which of a stream's jobs a copy has. */
typedef struct filter {
    bool scaled, others;
} filter;

static bool add_copy(mixer *self, stream *source, int64_t shift_weeks, filter keep, bl_error *error)
{
    if (!keep.scaled && !keep.others)
        return true;
    if (source->copies > UINT16_MAX || self->picks.count + source->count > BL_JOBS_MAX)
        return bl_fail(error, "that makes too many copies of the jobs; lower scale or weeks");
    if (!bl_vec_reserve(&self->picks, self->picks.count + source->count, error))
        return false;
    for (uint32_t i = 0; i < source->count; i++) {
        entry pick = source->entries[i];
        pick.time += shift_weeks * BL_WEEK;
        pick.copy = (uint16_t)source->copies;
        if (pick.time >= 0 && pick.time < self->weeks * BL_WEEK &&
            (pick.is_scaled ? keep.scaled : keep.others))
            self->picks.items[self->picks.count++] = pick;
    }
    source->copies++;
    return true;
}

/* A `scale` of 2.5 is made of three layers, each of which would add the log's own load. The last
 * keeps only half its users. The draws that choose them do not depend on `scale`, so a higher one
 * only adds jobs. */
static filter draw_filter(const mixer *self, gsl_rng *rng, unsigned layer)
{
    return (filter){gsl_rng_uniform(rng) < self->config->scale - layer, layer == 0};
}

static bool add_user(mixer *self, stream *source, gsl_rng *rng, unsigned layer, bl_error *error)
{
    bl_time first = source->entries[0].time, last = source->entries[source->count - 1].time;
    int64_t period = self->source_weeks;
    bool ok = true;
    if (last - first > LONG_TERM_WEEKS * BL_WEEK) {
        filter keep = draw_filter(self, rng, layer);
        int64_t shift = -(int64_t)gsl_rng_uniform_int(rng, (unsigned long)period);
        for (; ok && shift < self->weeks; shift += period)
            ok = add_copy(self, source, shift, keep, error);
        return ok;
    }
    /* A temporary user arrives once in a log's length on average, perhaps before the first week. */
    unsigned shifts = (unsigned)(self->weeks + last / BL_WEEK - first / BL_WEEK);
    for (unsigned n = gsl_ran_binomial(rng, 1 / (double)period, shifts); ok && n > 0; n--) {
        int64_t shift = (int64_t)gsl_rng_uniform_int(rng, shifts) - last / BL_WEEK;
        ok = add_copy(self, source, shift, draw_filter(self, rng, layer), error);
    }
    return ok;
}

static bool add_users(mixer *self, size_t users, uint64_t seed, bl_error *error)
{
    for (unsigned layer = 0; layer < self->config->scale; layer++) {
        for (size_t user = 0; user < users; user++) {
            bl_random random;
            gsl_rng *rng = bl_random_open(&random, seed, "resample", (uint64_t)layer << 32 | user);
            if (self->streams[user].count > 0 &&
                !add_user(self, &self->streams[user], rng, layer, error))
                return false;
        }
    }
    return self->picks.count > 0 || bl_fail(error, "no job was drawn; raise scale or weeks");
}

static bool copy_jobs(const mixer *self, bl_error *error)
{
    bl_job_sample *sample = self->sample;
    if (!bl_vec_reserve(&sample->drawn, self->picks.count, error))
        return false;
    for (size_t i = 0; i < self->picks.count; i++) {
        const entry *pick = &self->picks.items[i];
        bl_job *job = &sample->drawn.items[i];
        *job = sample->jobs[pick->job];
        bl_time shift = sample->jobs[0].eligible + pick->time - job->eligible;
        bl_job_move(job, BL_MAX(job->submit + shift, 0), job->eligible + shift);
        job->copy = pick->copy;
        job->wait = -1;
    }
    sample->jobs = sample->drawn.items;
    sample->count = sample->drawn.count = self->picks.count;
    return true;
}

static bool resample_users(const void *settings, bl_job_sample *sample, uint64_t seed,
                           bl_error *error)
{
    bl_time span = sample->jobs[sample->count - 1].eligible - sample->jobs[0].eligible;
    if (span < FEWEST_WEEKS * BL_WEEK)
        return bl_fail(error,
                       "users are moved by whole weeks, so the jobs must span %d weeks, not %s; "
                       "use --resample windows",
                       FEWEST_WEEKS, bl_human_duration(bl_seconds(span)).text);
    size_t users = bl_names_count(&sample->names->users);
    mixer self = {.config = settings, .sample = sample, .source_weeks = span / BL_WEEK};
    self.weeks = self.config->weeks ? self.config->weeks : self.source_weeks;
    self.streams = bl_alloc(users, sizeof *self.streams, error);
    bool ok = self.streams && split_by_user(&self, users, error) &&
              add_users(&self, users, seed, error) &&
              bl_sort_by_key(self.picks.items, self.picks.count, sizeof(entry), error) &&
              copy_jobs(&self, error);
    free(self.streams);
    free(self.entries);
    free(self.picks.items);
    return ok;
}

static const bl_param params[] = {
    {BL_PARAM(users_config, scale, "scale", REAL, "1", "multiply the number of users by this"),
     .min = 0.001, .max = 1000},
    {BL_PARAM(users_config, job_class, "class", CHOICE, "all", "scale only these jobs"),
     .choices = BL_CHOICES("all", "gpu", "cpu")},
    {BL_PARAM(users_config, queue, "queue", TEXT, NULL, "scale only this queue's jobs")},
    {BL_PARAM(users_config, weeks, "weeks", INTEGER, NULL,
              "the result's length (default: the log's whole weeks)"),
     .min = 1, .max = 10000},
    {0},
};

const bl_resampler bl_user_resampler = {
    .component = {"users", "the users' jobs, recombined at random by whole weeks", params,
                  sizeof(users_config), NULL},
    .copies_jobs = true,
    .apply = resample_users,
};
