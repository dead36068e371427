#include "app/questions/calibrate/hosts/marks.h"

#include <ctype.h>
#include <string.h>

#define TABLE_MAX 20000000

/* A feature is confined to the hosts that it was seen on if they had so many such jobs each. */
#define JOBS_TO_CONFINE 10

/* A machine's queues and features match in any case. `known` has those from `first` on. */
static bool find_mark(bl_marks *self, bl_names *known, size_t first, const char *text,
                      size_t length, uint32_t *mark, bl_error *error)
{
    char *name = bl_format(error, "%.*s", (int)length, text);
    if (!name)
        return false;
    for (size_t i = 0; i < length; i++)
        name[i] = (char)tolower((unsigned char)name[i]);
    bl_name number = 0;
    bool ok = bl_names_intern(known, name, length, &number, error);
    *mark = (uint32_t)first + number - 1;
    memcpy(name, text, length);
    if (ok && *mark == self->list.count &&
        (ok = bl_vec_push(&self->list, (bl_host_mark){.name = name}, error)))
        return true;
    free(name);
    return ok;
}

static bool list_partitions(bl_marks *self, const bl_names *queues, bl_error *error)
{
    bl_names known = {0};
    bool ok = (self->of_queue = bl_alloc(bl_names_count(queues), sizeof(uint32_t), error)) &&
              bl_vec_push(&self->list, (bl_host_mark){0}, error);
    for (bl_name q = 1; ok && q < bl_names_count(queues); q++) {
        const char *text = bl_names_text(queues, q);
        ok = find_mark(self, &known, 1, text, strlen(text), &self->of_queue[q], error);
    }
    self->partition_count = (uint32_t)self->list.count;
    bl_names_free(&known);
    return ok;
}

/* The log does not show which side of a|b a host met, so it gets both. */
static bool list_features(bl_marks *self, const bl_names *constraints, bl_error *error)
{
    static const char signs[] = "&|,[]()* ";
    bl_names known = {0};
    bool ok = (self->feature_ends = bl_alloc(bl_names_count(constraints), sizeof(size_t), error));
    for (bl_name c = 1; ok && c < bl_names_count(constraints); c++) {
        for (const char *at = bl_names_text(constraints, c); ok && *at;) {
            size_t length = strcspn(at, signs);
            uint32_t mark;
            ok = length == 0 ||
                 (find_mark(self, &known, self->partition_count, at, length, &mark, error) &&
                  bl_vec_push(&self->features, mark, error));
            at += length ? length : *at == '*' ? 1 + strspn(at + 1, "0123456789") : 1;
        }
        self->feature_ends[c] = self->features.count;
    }
    bl_names_free(&known);
    return ok;
}

/* The job's partition and then its features, for n from 0; false past the last. */
static bool mark_of(const bl_marks *self, const bl_job *job, size_t n, uint32_t *mark)
{
    size_t place = (job->features ? self->feature_ends[job->features - 1] : 0) + n;
    if (place > self->feature_ends[job->features])
        return false;
    *mark = n == 0 ? self->of_queue[job->queue] : self->features.items[place - 1];
    return true;
}

/* A mark that no placed job has could be anywhere, as could a job with no queue. */
static void fill_table(bl_marks *self)
{
    const bl_placements *all = self->placements;
    for (size_t i = 0; i < all->jobs.count; i++) {
        const bl_past_placement *one = &all->jobs.items[i];
        uint32_t mark;
        for (size_t m = 0; one->count && mark_of(self, one->job, m, &mark); m++) {
            self->list.items[mark].jobs++;
            for (uint32_t n = 0; n < one->count; n++)
                bl_marks_on(self, bl_placement_host(all, one, n))[mark].jobs++;
        }
    }
    for (uint32_t h = 0; h < all->host_count; h++)
        for (size_t m = 0; m < self->list.count; m++) {
            bl_marking *marking = &bl_marks_on(self, h)[m];
            marking->holds = marking->jobs > 0 || m == 0 || self->list.items[m].jobs == 0;
        }
}

bool bl_marks_init(bl_marks *self, const bl_placements *all, bl_error *error)
{
    *self = (bl_marks){.placements = all};
    if (!list_partitions(self, &all->log->names.queues, error) ||
        !list_features(self, &all->log->names.features, error))
        return false;
    size_t cells = all->host_count * self->list.count;
    if (cells > TABLE_MAX)
        return true;
    if ((self->table = bl_alloc(cells, sizeof *self->table, error)))
        fill_table(self);
    return self->table != NULL;
}

void bl_marks_free(bl_marks *self)
{
    for (size_t m = 0; m < self->list.count; m++)
        free(self->list.items[m].name);
    free(self->list.items);
    free(self->of_queue);
    free(self->features.items);
    free(self->feature_ends);
    free(self->table);
    *self = (bl_marks){0};
}

bool bl_marks_admit(const bl_marks *self, uint32_t host, const bl_job *job)
{
    uint32_t mark;
    for (size_t n = 0; mark_of(self, job, n, &mark); n++)
        if (!bl_marks_on(self, host)[mark].holds)
            return false;
    return true;
}

void bl_marks_grant(bl_marks *self, uint32_t host, const bl_job *job)
{
    uint32_t mark;
    for (size_t n = 0; mark_of(self, job, n, &mark); n++)
        bl_marks_on(self, host)[mark].holds = true;
}

typedef struct spread {
    size_t hosts, seen_on, jobs;
} spread;

bool bl_marks_widen(bl_marks *self, const bl_host *hosts, double fraction, bl_error *error)
{
    uint32_t count = self->placements->host_count;
    spread *by_kind = bl_alloc(count, sizeof *by_kind, error);
    if (!by_kind)
        return false;
    for (size_t m = 0; m < self->list.count; m++) {
        memset(by_kind, 0, count * sizeof *by_kind);
        for (uint32_t h = 0; h < count; h++) {
            spread *kind = &by_kind[hosts[h].kind];
            kind->hosts++;
            kind->seen_on += bl_marks_on(self, h)[m].jobs > 0;
            kind->jobs += bl_marks_on(self, h)[m].jobs;
        }
        for (uint32_t h = 0; h < count; h++) {
            const spread *kind = &by_kind[hosts[h].kind];
            bl_marks_on(self, h)[m].holds |=
                (double)kind->seen_on > fraction * (double)kind->hosts ||
                (m >= self->partition_count && kind->jobs < JOBS_TO_CONFINE * kind->seen_on);
        }
    }
    free(by_kind);
    return true;
}
