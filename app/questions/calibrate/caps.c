#include "app/questions/calibrate/caps.h"

enum {
    HANDOVERS_LEAST = 10,
    HANDOVERS_PER_BREACH = 5, /* at the least: sites make exceptions, and logs have errors */
    QUEUES_TRIED = 6,
    USERS_TRIED = 12,
};

/* A cap must explain this much of all waiting, and dates must add as much again. */
static const double WAITING_LEAST = 0.005;

/* A start, as one cap would see it. If a job of 4 cores takes its group to 60 just after one of 16
 * has ended, `level` is 60 and `was` is 76. Any cap from 60 to 75 would have made it wait so. */
typedef struct mark {
    const bl_past_job *past;
    int64_t level, was; /* they are equal unless it waited for that end */
    bool is_alone;
} mark;

typedef struct group {
    int64_t total, freed;
    bl_time last_end;
    bool had_ended;
} group;

/* The change in a level's evidence from that of the level below. */
typedef struct edge {
    int64_t level;
    int handovers, breaches;
    double waiting;
} edge;

typedef struct reader {
    const bl_site_record *record;
    bl_found_caps *found;
    double least_waiting;
    bool tells_all; /* marks are of the whole log, and no longer decide anything */
    bool *had_room; /* by job: the machine could have taken it before the ends that it followed */
    bool *is_explained; /* by job: its start is a handover of a cap that has been found */
    BL_VEC(mark) marks; /* in order of arrival */
    edge *edges;
    BL_VEC(bl_cap) candidates;
} reader;

static void note_room(reader *self)
{
    const bl_site_record *record = self->record;
    int64_t used = 0;
    for (size_t s = 0, e = 0; s < record->count; s++) {
        const bl_past_job *past = record->by_start[s];
        for (; record->by_end[e]->end < past->start - BL_NOTICE; e++)
            used -= record->by_end[e]->job->cores;
        used += past->job->cores;
        self->had_room[past - record->jobs] =
            used <= record->cores && past->start - past->arrival > BL_NOTICE;
    }
}

static int earlier_arrival(const void *left, const void *right)
{
    return BL_COMPARE(((const mark *)left)->past, ((const mark *)right)->past);
}

static void count_end(group *of, const bl_past_job *past, int64_t weight)
{
    of->freed = weight + (of->had_ended && of->last_end == past->end ? of->freed : 0);
    of->total -= weight;
    of->last_end = past->end;
    of->had_ended = true;
}

/* Lists the starts of the seen blocks that the cap covers. */
static bool list_marks(reader *self, const bl_cap *cap, bl_error *error)
{
    const bl_site_record *record = self->record;
    group *groups =
        bl_alloc(bl_names_count(bl_record_names(record, cap->per)), sizeof *groups, error);
    if (!groups)
        return false;
    self->marks.count = 0;
    for (size_t s = 0, e = 0; s < record->count; s++) {
        const bl_past_job *past = record->by_start[s];
        int64_t weight = bl_cap_weight(cap, past->job), freed;
        if (weight == 0)
            continue;
        for (; record->by_end[e]->end <= past->start; e++)
            if ((freed = bl_cap_weight(cap, record->by_end[e]->job)))
                count_end(&groups[bl_job_group_by(cap->per, record->by_end[e]->job)],
                          record->by_end[e], freed);
        group *of = &groups[bl_job_group_by(cap->per, past->job)];
        size_t index = (size_t)(past - record->jobs);
        bool follows = of->had_ended && past->start - of->last_end <= BL_NOTICE &&
                       self->had_room[index] && (self->tells_all || !self->is_explained[index]);
        of->total += weight;
        if (self->tells_all || bl_past_job_is_seen(past))
            self->marks.items[self->marks.count++] =
                (mark){past, of->total, of->total + (follows ? of->freed : 0), of->total == weight};
    }
    free(groups);
    return true;
}

static int lower_level(const void *left, const void *right)
{
    return BL_COMPARE(((const edge *)left)->level, ((const edge *)right)->level);
}

static bool is_handover_at(const mark *start, int64_t level)
{
    return start->level <= level && level < start->was;
}

static double waited(const mark *start)
{
    return bl_seconds(start->past->start - start->past->arrival);
}

/* The cap at the level that these marks support best; it has no handovers if they support none. A
 * job that runs alone may be over any cap. */
static bl_cap best_level(reader *self, bl_cap cap, const mark *marks, size_t count)
{
    size_t edges = 0;
    int64_t handovers = 0, breaches = 0, best = 0;
    double waiting = 0;
    for (const mark *start = marks; start < marks + count; start++) {
        bool is_handover = start->was > start->level;
        breaches += !start->is_alone;
        self->edges[edges++] =
            (edge){start->level, is_handover, -!start->is_alone, is_handover * waited(start)};
        if (is_handover)
            self->edges[edges++] = (edge){start->was, -1, 0, -waited(start)};
    }
    bl_sort(self->edges, edges, sizeof(edge), lower_level);
    cap.handovers = 0;
    cap.waiting = 0;
    for (const edge *at = self->edges; at < self->edges + edges; at++) {
        handovers += at->handovers;
        breaches += at->breaches;
        waiting += at->waiting;
        int64_t support = handovers - HANDOVERS_PER_BREACH * breaches;
        if ((at + 1 < self->edges + edges && at[1].level == at->level) || support <= best ||
            support < HANDOVERS_LEAST ||
            (cap.resource == BL_CORES && at->level >= self->record->cores))
            continue;
        best = support;
        cap.most = at->level;
        cap.handovers = (size_t)handovers;
        cap.breaches = (size_t)breaches;
        cap.waiting = waiting;
    }
    return cap;
}

/* A ceiling of all users that was never broken is worth a replay even if it explains little. */
static double waiting_wanted(const reader *self, const bl_cap *cap)
{
    bool is_sharp = !cap->user && cap->resource == BL_JOB_COUNT && cap->breaches == 0 &&
                    cap->handovers >= 2 * (size_t)HANDOVERS_LEAST;
    return is_sharp ? 1 : self->least_waiting;
}

static bool offer(reader *self, bl_cap cap, bl_error *error)
{
    return cap.waiting < waiting_wanted(self, &cap) || bl_vec_push(&self->candidates, cap, error);
}

/* Offers one cap for the whole period or, if a date explains much more, one on either side of it.
 */
static bool try_scope(reader *self, bl_cap scope, bl_error *error)
{
    enum {
        DATES_TRIED = 6
    };

    if (!list_marks(self, &scope, error))
        return false;
    const bl_site_record *record = self->record;
    const mark *marks = self->marks.items;
    size_t count = self->marks.count, handovers = 0;
    for (size_t i = 0; i < count; i++)
        handovers += marks[i].was > marks[i].level;
    if (handovers < HANDOVERS_LEAST)
        return true;
    bl_cap whole = best_level(self, scope, marks, count), early = whole, late = scope;
    double best = 1.5 * whole.waiting + self->least_waiting;
    bl_sort(self->marks.items, count, sizeof(mark), earlier_arrival);
    for (size_t d = 1, split = 0; record->block && !scope.user && d < DATES_TRIED; d++) {
        bl_time date = record->first + (record->last - record->first) / DATES_TRIED * (bl_time)d;
        date -= date % BL_SECOND;
        while (split < count && marks[split].past->arrival < date)
            split++;
        bl_cap before = best_level(self, scope, marks, split),
               after = best_level(self, scope, marks + split, count - split);
        if (before.waiting + after.waiting <= best)
            continue;
        best = before.waiting + after.waiting;
        before.until = after.from = date;
        early = before;
        late = after;
    }
    return offer(self, early, error) && offer(self, late, error);
}

/* The queues or users whose jobs waited most beside free processors. */
static bool most_delayed(const reader *self, bl_per per, bl_name *chosen, size_t *count,
                         bl_error *error)
{
    const bl_site_record *record = self->record;
    double *waiting = bl_alloc(record->count, sizeof *waiting, error);
    for (size_t i = 0; waiting && i < record->count; i++)
        waiting[i] = self->had_room[i] ? bl_seconds(record->jobs[i].job->wait) : 0;
    bool ok = waiting &&
              bl_record_heaviest(record, per, waiting, self->least_waiting, chosen, count, error);
    free(waiting);
    return ok;
}

/* What was given stands, even if the log shows another level. */
static bool is_known(const bl_site_record *record, const bl_cap *scope)
{
    const bl_limits *limits = &record->experiment->limits;
    for (const bl_limit *limit = limits->items; limit && limit < limits->items + limits->count;
         limit++)
        if (limit->per == scope->per && limit->queue == scope->queue &&
            limit->resource == scope->resource && !limit->user && !limit->is_dated)
            return true;
    return false;
}

static bool try_resources(reader *self, bl_cap scope, bl_error *error)
{
    static const uint32_t resources[] = {BL_JOB_COUNT, BL_CORES, BL_GPUS};
    bool ok = true;
    for (size_t r = 0; ok && r < BL_COUNT(resources); r++) {
        scope.resource = resources[r];
        ok = (!scope.user && is_known(self->record, &scope)) || try_scope(self, scope, error);
    }
    return ok;
}

/* They explain waiting as well as those that are found. */
static void add_known(bl_found_caps *caps, const bl_limits *limits)
{
    for (size_t i = 0; i < limits->count && caps->count < BL_CAPS_MAX / 2; i++) {
        const bl_limit *limit = &limits->items[i];
        if (limit->per <= BL_PER_ARRAY &&
            (limit->resource == BL_JOB_COUNT || limit->resource == BL_CORES ||
             limit->resource == BL_GPUS))
            caps->items[caps->count++] =
                (bl_cap){limit->per,
                         limit->queue,
                         limit->user,
                         limit->resource,
                         limit->most,
                         .from = limit->is_dated ? limit->from : -BL_NEVER,
                         .until = limit->is_dated ? limit->until : BL_NEVER};
    }
    caps->known = caps->count;
}

static bool list_candidates(reader *self, bl_error *error)
{
    static const bl_per pers[] = {BL_PER_USER, BL_PER_QUEUE, BL_PER_ACCOUNT, BL_PER_ARRAY};
    bl_name queues[QUEUES_TRIED + 1] = {BL_ANY_QUEUE}, users[USERS_TRIED];
    size_t queue_count = bl_names_count(&self->record->names->queues) > 2 ? QUEUES_TRIED : 0,
           user_count = USERS_TRIED;
    bool ok = most_delayed(self, BL_PER_QUEUE, queues + 1, &queue_count, error) &&
              most_delayed(self, BL_PER_USER, users, &user_count, error);
    for (size_t p = 0; p < BL_COUNT(pers); p++)
        for (size_t q = pers[p] == BL_PER_QUEUE; ok && q <= queue_count; q++) {
            bl_cap scope = {
                .per = pers[p], .queue = queues[q], .from = -BL_NEVER, .until = BL_NEVER};
            ok = bl_names_count(bl_record_names(self->record, scope.per)) == 1 ||
                 try_resources(self, scope, error);
        }
    for (size_t u = 0; ok && u < user_count; u++)
        ok = try_resources(self,
                           (bl_cap){BL_PER_USER, BL_ANY_QUEUE, users[u], BL_JOB_COUNT,
                                    .from = -BL_NEVER, .until = BL_NEVER},
                           error);
    return ok;
}

/* Takes the candidate, unless the caps before it account for most of its handovers. */
static bool consider(reader *self, bl_cap cap, bl_error *error)
{
    if (!list_marks(self, &cap, error))
        return false;
    double waiting = 0;
    for (const mark *start = self->marks.items; start < self->marks.items + self->marks.count;
         start++)
        waiting += is_handover_at(start, cap.most) ? waited(start) : 0;
    if (waiting < waiting_wanted(self, &cap) || waiting < cap.waiting / 4)
        return true;
    const bl_site_record *record = self->record;
    for (const mark *start = self->marks.items; start < self->marks.items + self->marks.count;
         start++)
        self->is_explained[start->past - record->jobs] |= is_handover_at(start, cap.most);
    const bl_job_set *all = &record->experiment->jobs;
    for (size_t i = 0; i < all->count; i++) {
        cap.has_loners |= bl_cap_weight(&cap, &all->items[i]) > cap.most;
        cap.has_unnamed |=
            cap.per <= BL_PER_ACCOUNT && !cap.user && !bl_job_group_by(cap.per, &all->items[i]);
    }
    self->found->items[self->found->count++] = cap;
    return true;
}

/* The evidence that a reader sees is of the whole log. */
static bool recount(reader *self, bl_cap *cap, bl_error *error)
{
    self->tells_all = true;
    if (!list_marks(self, cap, error))
        return false;
    cap->handovers = cap->breaches = 0;
    for (const mark *start = self->marks.items; start < self->marks.items + self->marks.count;
         start++) {
        cap->handovers += is_handover_at(start, cap->most);
        cap->breaches += start->level > cap->most && !start->is_alone;
    }
    return true;
}

/* Of two that explain about as much, the one that was tried first is the more general. */
static size_t strongest(const reader *self)
{
    size_t best = 0;
    for (size_t i = 1; i < self->candidates.count; i++)
        best = self->candidates.items[i].waiting > 1.1 * self->candidates.items[best].waiting
                   ? i
                   : best;
    return best;
}

bool bl_find_caps(bl_found_caps *caps, const bl_site_record *record, bl_error *error)
{
    reader self = {.record = record,
                   .found = caps,
                   .least_waiting = 1 + WAITING_LEAST * record->waiting,
                   .had_room = bl_alloc(record->count, 2 * sizeof(bool), error),
                   .edges = bl_alloc(record->count, 2 * sizeof(edge), error)};
    caps->count = 0;
    add_known(caps, &record->experiment->limits);
    bool ok = self.had_room && self.edges && bl_vec_reserve(&self.marks, record->count, error);
    if (ok) {
        self.is_explained = self.had_room + record->count;
        note_room(&self);
    }
    ok = ok && list_candidates(&self, error);
    for (size_t left = self.candidates.count; ok && left > 0 && caps->count < BL_CAPS_MAX; left--) {
        bl_cap *next = &self.candidates.items[strongest(&self)];
        ok = consider(&self, *next, error);
        next->waiting = 0;
    }
    for (size_t i = caps->known; ok && i < caps->count; i++)
        ok = recount(&self, &caps->items[i], error);
    free(self.had_room);
    free(self.edges);
    free(self.marks.items);
    free(self.candidates.items);
    return ok;
}
