/* A queue whose passes visit only the jobs that could start.
 *
 * It keeps the waiting jobs in groups (job_groups.h). A pass asks each group for its foremost job
 * that might fit (job_search.h), and tries those candidates in queue order. When one fails, every
 * job of its group that asks for as much time and memory would fail too, and is skipped. */
#include "base/assert.h"
#include "batchlab/site.h"
#include "policies/backfill/job_search.h"
#include "sim/shortcuts.h"

typedef struct indexed_queue {
    bl_wait_queue base;
    bl_view *view;
    bl_ranking ranking; /* its score is NULL unless the queue is ranked */
    bl_leads leads;     /* its lead is NULL unless the queue is led */
    int64_t led_period; /* the one for which the groups have their leads */
    bool by_priority;
    bl_job_groups groups;
    bl_job_group *head; /* the group that goes first; NULL if not known */
    bl_heap_entry
        leader;          /* if ranked, the first job's rank instead; its item is the job, or NULL */
    uint64_t loosenings; /* the view's, when either was found */

    /* Of the backfilling under way. */
    bl_heap fronts; /* in a led queue, of the groups that may yet give a head */
    bl_heap candidates;
    bl_heap_entry foremost; /* of those that searches have found since a job was last tried */
} indexed_queue;

static const bl_ranking *ranking_of(const indexed_queue *self)
{
    return self->ranking.score ? &self->ranking : NULL;
}

/* Jobs that ask for memory are divided by their planned time, with a division for each doubling.
 * Backfilling tends to leave short jobs that need much memory and long ones that need little; in
 * one group, every corner of theirs would fit although none of them does.
 *
 * For a job that is not monotone, a failure says nothing of other amounts of memory. A ranked queue
 * must do just as one that tries every job, so there it says nothing of any other job. */
static inline int64_t division_of(const indexed_queue *self, const bl_request *job)
{
    if (job->shape.memory == 0 && !ranking_of(self))
        return 0;
    if (!bl_view_is_monotone(self->view, job))
        return ranking_of(self) ? -1 - (int64_t)job->order : -job->shape.memory;
    return job->shape.memory > 0 ? __builtin_clzll((uint64_t)job->planned) : 0;
}

static inline bl_group_key key_of(const indexed_queue *self, const bl_request *job)
{
    return (bl_group_key){.cores = job->shape.cores,
                          .gpus = job->shape.gpus,
                          .nodes = job->shape.nodes,
                          .kind = job->shape.kind,
                          .limit_class = job->limit_class,
                          .priority = self->by_priority ? job->priority : 0,
                          .division = division_of(self, job),
                          .tier =
                              self->leads.lead ? self->leads.tier(self->leads.context, job) : 0};
}

/* In a queue that is not ranked. */
static bl_heap_entry rank(bl_job_group *of, size_t place)
{
    return (bl_heap_entry){bl_group_rank_key(of, of->jobs.capacity + place),
                           of->jobs.places[place].order, of};
}

static bool goes_first(bl_job_group *a, bl_job_group *b)
{
    bl_heap_entry first_of_a = rank(a, a->jobs.first), first_of_b = rank(b, b->jobs.first);
    return bl_heap_before(&first_of_a, &first_of_b);
}

static bool is_held(const bl_job_group *group, bl_view *view)
{
    return group->key.limit_class && bl_view_holds_class(view, group->key.limit_class);
}

/* The key that a job is given in its group's index. */
static int64_t first_key(const indexed_queue *self, const bl_request *job)
{
    return ranking_of(self) && !self->ranking.ages
               ? bl_heap_falling_key(self->ranking.score(self->view, job))
               : 0;
}

static bl_job_group *join_group(indexed_queue *self, const bl_request *job, int64_t job_key,
                                bl_error *error)
{
    bl_group_key key = key_of(self, job);
    bl_job_group *joined = bl_job_groups_add(&self->groups, &key, job, job_key, error);
    if (!joined || !bl_vec_reserve(&self->candidates, self->groups.used, error))
        return NULL;
    return joined;
}

static bool indexed_add(bl_wait_queue *queue, const bl_request *job, bl_error *error)
{
    indexed_queue *self = (indexed_queue *)queue;
    int64_t job_key = first_key(self, job);
    bl_job_group *joined = join_group(self, job, job_key, error);
    if (!joined)
        return false;
    if (self->head && goes_first(joined, self->head))
        self->head = joined;
    if (self->leader.item && job_key < self->leader.key)
        self->leader = (bl_heap_entry){job_key, job->order, (void *)job};
    return true;
}

static void remove_job(indexed_queue *self, bl_job_group *from, size_t place)
{
    if (from == self->head && place == from->jobs.first)
        self->head = NULL;
    if (from->jobs.places[place].job == self->leader.item)
        self->leader.item = NULL;
    if (self->leads.started && from->jobs.places[place].job->start != BL_NEVER)
        self->leads.started(self->leads.context, from->jobs.places[place].job);
    bl_job_groups_remove(&self->groups, from, place);
}

/* The job's group, in which it becomes the candidate. */
static bl_job_group *single_out(const indexed_queue *self, const bl_request *job)
{
    bl_group_key key = key_of(self, job);
    bl_job_group *group = bl_job_groups_find(&self->groups, &key);
    group->candidate = bl_job_index_locate(&group->jobs, job);
    BL_ASSERT(group->candidate != SIZE_MAX);
    return group;
}

static void indexed_remove(bl_wait_queue *queue, const bl_request *job)
{
    indexed_queue *self = (indexed_queue *)queue;
    bl_job_group *group = single_out(self, job);
    remove_job(self, group, group->candidate);
}

static int32_t indexed_narrowest(const bl_wait_queue *queue)
{
    const bl_job_groups *groups = &((const indexed_queue *)queue)->groups;
    return groups->used > 0 ? groups->all.items[0]->key.cores : INT32_MAX;
}

static const bl_request *indexed_head(bl_wait_queue *queue, bl_view *view)
{
    indexed_queue *self = (indexed_queue *)queue;
    if (!self->head || self->loosenings != bl_view_loosenings(view) || is_held(self->head, view)) {
        self->loosenings = bl_view_loosenings(view);
        self->head = NULL;
        for (size_t i = 0; i < self->groups.used; i++) {
            bl_job_group *next = self->groups.all.items[i];
            if ((!self->head || goes_first(next, self->head)) && !is_held(next, view))
                self->head = next;
        }
    }
    return self->head ? bl_group_first_job(self->head) : NULL;
}

static void indexed_remove_head(bl_wait_queue *queue)
{
    indexed_queue *self = (indexed_queue *)queue;
    remove_job(self, self->head, self->head->jobs.first);
}

/* Where no score rises and no job falls due, a job stays first for as long as its own score holds.
 */
static bool keeps_lead(const indexed_queue *self, bl_view *view)
{
    const bl_request *job = self->leader.item;
    return job && !self->ranking.ages && self->ranking.max_wait == BL_NEVER &&
           self->loosenings == bl_view_loosenings(view) && !bl_is_held(view, job) &&
           first_key(self, job) == self->leader.key;
}

static const bl_request *ranked_head(bl_wait_queue *queue, bl_view *view)
{
    indexed_queue *self = (indexed_queue *)queue;
    if (keeps_lead(self, view))
        return self->leader.item;
    bl_job_search search = {.view = view, .ranking = &self->ranking};
    bl_heap_entry best = BL_NO_RANK;
    for (size_t i = 0; i < self->groups.used; i++)
        if (!is_held(self->groups.all.items[i], view))
            bl_job_search_in(&search, self->groups.all.items[i], &best);
    const bl_job_group *group = best.item;
    const bl_request *job = group ? group->jobs.places[group->candidate].job : NULL;
    self->leader = (bl_heap_entry){best.key, best.tie, (void *)job};
    self->loosenings = bl_view_loosenings(view);
    return job;
}

static void ranked_remove_head(bl_wait_queue *queue)
{
    indexed_remove(queue, ((indexed_queue *)queue)->leader.item);
}

static void apply_handicap(const indexed_queue *self, bl_job_group *group)
{
    const bl_leads *leads = &self->leads;
    group->lead =
        group->full_lead - (leads->handicap ? leads->handicap(leads->context, group->key.tier) : 0);
}

static bool led_add(bl_wait_queue *queue, const bl_request *job, bl_error *error)
{
    indexed_queue *self = (indexed_queue *)queue;
    bl_job_group *joined = join_group(self, job, 0, error);
    if (joined && joined->jobs.count == 1) {
        joined->has_lead = true;
        joined->full_lead = self->leads.lead(self->leads.context, job);
        apply_handicap(self, joined);
    }
    return joined && bl_vec_reserve(&self->fronts, self->groups.used, error);
}

static bool led_sort(bl_wait_queue *queue, bl_view *view, bl_error *error)
{
    (void)error;
    indexed_queue *self = (indexed_queue *)queue;
    int64_t period = self->leads.handicap ? bl_view_now(view) / self->leads.period : 0;
    self->fronts.count = 0;
    for (size_t i = 0; i < self->groups.used; i++) {
        bl_job_group *group = self->groups.all.items[i];
        group->front = group->jobs.first;
        if (period != self->led_period)
            apply_handicap(self, group);
        bl_heap_insert(&self->fronts, rank(group, group->front));
    }
    self->led_period = period;
    return true;
}

/* No limit loosens during a pass, so a group that is held is done with. */
static const bl_request *led_head(bl_wait_queue *queue, bl_view *view)
{
    bl_heap *fronts = &((indexed_queue *)queue)->fronts;
    while (fronts->count > 0 && is_held(fronts->items[0].item, view))
        bl_heap_pop(fronts);
    const bl_job_group *group = fronts->count > 0 ? fronts->items[0].item : NULL;
    return group ? group->jobs.places[group->front].job : NULL;
}

static void led_pass_head(bl_wait_queue *queue)
{
    bl_heap *fronts = &((indexed_queue *)queue)->fronts;
    bl_job_group *group = bl_heap_pop(fronts).item;
    do
        group->front++;
    while (group->front < group->jobs.end && !group->jobs.places[group->front].job);
    if (group->front < group->jobs.end)
        bl_heap_insert(fronts, rank(group, group->front));
}

static void led_remove_head(bl_wait_queue *queue)
{
    indexed_queue *self = (indexed_queue *)queue;
    bl_job_group *group = self->fronts.items[0].item;
    size_t place = group->front;
    led_pass_head(queue);
    remove_job(self, group, place);
}

/* For a group whose candidate is yet to be found. */
static const size_t UNKNOWN = SIZE_MAX;

/* A start usually leaves no room for the candidates behind it, so a search does not go beyond the
 * foremost one. The group then waits in the heap with a bound, and is searched if its turn comes.
 */
static bl_heap_entry search_ahead(indexed_queue *self, bl_job_group *from,
                                  const bl_job_search *search)
{
    from->candidate = UNKNOWN;
    bl_heap_entry bound = bl_job_search_in(search, from, &self->foremost);
    return from->candidate == UNKNOWN ? bound : self->foremost;
}

static inline void offer_candidate(indexed_queue *self, bl_job_group *from, const bl_room *room,
                                   const bl_job_search *search)
{
    from->longest = BL_MIN(from->longest, bl_room_longest(room, from->key.cores));
    bl_time shortest = bl_job_index_least(&from->jobs, BL_LEAST_PLANNED, 1);
    if (shortest > from->longest || is_held(from, self->view))
        return;
    bl_heap_entry best;
    if (search->ranking || bl_group_is_mixed(from)) {
        best = search_ahead(self, from, search);
    } else { /* the commonest case needs no search */
        from->candidate =
            bl_job_index_find(&from->jobs, search->shortest_first ? shortest : from->longest);
        best = rank(from, from->candidate);
        best.key = search->shortest_first ? shortest : best.key;
    }
    if (best.item)
        bl_heap_insert(&self->candidates, best);
}

static void indexed_start_all_that_fit(bl_wait_queue *queue, bl_view *view, bool shortest_first)
{
    indexed_queue *self = (indexed_queue *)queue;
    bl_job_search search = {view, ranking_of(self), shortest_first, .must_fit = true};
    bl_room room = bl_view_room(view);
    self->foremost = BL_NO_RANK;
    bl_job_group **groups = self->groups.all.items;
    for (size_t i = 0; i < self->groups.used && groups[i]->key.cores <= room.cores; i++) {
        groups[i]->longest = BL_NEVER;
        offer_candidate(self, groups[i], &room, &search);
    }
    bl_heap_entry tried;
    while (self->candidates.count > 0) {
        bl_heap_entry next = bl_heap_pop(&self->candidates);
        bl_job_group *from = next.item;
        if (from->candidate != UNKNOWN)
            self->foremost = BL_NO_RANK;
        if (is_held(from, view))
            continue;
        if (from->candidate == UNKNOWN) {
            offer_candidate(self, from, &room, &search);
            continue;
        }
        tried = next;
        search.behind = &tried;
        const bl_request *job = from->jobs.places[from->candidate].job;
        bool started = bl_room_admits(&room, job) && bl_view_try_start(view, job);
        if (started)
            remove_job(self, from, from->candidate);
        else if (!bl_group_is_mixed(from))
            from->longest = job->planned - 1;
        bool has_more = from->jobs.count > 0;
        if (started && (has_more || self->candidates.count > 0))
            room = bl_view_room(view);
        if (has_more)
            offer_candidate(self, from, &room, &search);
    }
}

static void indexed_destroy(bl_wait_queue *queue)
{
    indexed_queue *self = (indexed_queue *)queue;
    bl_job_groups_free(&self->groups);
    free(self->fronts.items);
    free(self->candidates.items);
    free(self);
}

/* Those that decide whether a job fits. A pool knows nothing of memory. */
static unsigned fit_measures(const bl_view *view)
{
    return 1U << BL_LEAST_PLANNED | (unsigned)(bl_view_nodes(view) > 0) << BL_LEAST_MEMORY;
}

bl_wait_queue *bl_indexed_queue(bl_view *view, bool by_priority, bl_error *error)
{
    static const bl_wait_queue_type type = {
        .add = indexed_add,
        .remove = indexed_remove,
        .narrowest = indexed_narrowest,
        .head = indexed_head,
        .remove_head = indexed_remove_head,
        .start_all_that_fit = indexed_start_all_that_fit,
        .destroy = indexed_destroy,
    };
    indexed_queue start = {.base = {&type, .is_in_arrival_order = !by_priority},
                           .view = view,
                           .by_priority = by_priority,
                           .groups.measures = fit_measures(view)};
    return bl_duplicate(&start, 1, sizeof start, error);
}

bl_wait_queue *bl_ranked_queue(bl_view *view, const bl_ranking *ranking, bl_error *error)
{
    static const bl_wait_queue_type type = {
        .add = indexed_add,
        .remove = indexed_remove,
        .narrowest = indexed_narrowest,
        .head = ranked_head,
        .remove_head = ranked_remove_head,
        .start_all_that_fit = indexed_start_all_that_fit,
        .destroy = indexed_destroy,
    };
    bool reads_arrivals = ranking->ages || ranking->max_wait != BL_NEVER;
    indexed_queue start = {.base.type = &type,
                           .view = view,
                           .ranking = *ranking,
                           .groups.measures = fit_measures(view) | 1U << BL_LEAST_KEY |
                                              (unsigned)reads_arrivals << BL_LEAST_ARRIVAL};
    return bl_duplicate(&start, 1, sizeof start, error);
}

bl_wait_queue *bl_led_queue(bl_view *view, const bl_leads *leads, bl_error *error)
{
    static const bl_wait_queue_type type = {
        .add = led_add,
        .remove = indexed_remove,
        .narrowest = indexed_narrowest,
        .sort = led_sort,
        .head = led_head,
        .remove_head = led_remove_head,
        .pass_head = led_pass_head,
        .start_all_that_fit = indexed_start_all_that_fit,
        .destroy = indexed_destroy,
    };
    indexed_queue start = {.base.type = &type,
                           .view = view,
                           .leads = *leads,
                           .by_priority = true,
                           .groups.measures = fit_measures(view) | 1U << BL_LEAST_ARRIVAL};
    return bl_duplicate(&start, 1, sizeof start, error);
}

void bl_ranked_queue_set_aside(bl_wait_queue *queue, const bl_request *job, bool aside)
{
    indexed_queue *self = (indexed_queue *)queue;
    bl_job_group *group = single_out(self, job);
    if (!aside || job == self->leader.item)
        self->leader.item = NULL;
    bl_job_index_set_key(&group->jobs, group->candidate,
                         aside ? BL_SET_ASIDE : first_key(self, job));
}

bool bl_ranked_queue_may_start(const bl_wait_queue *queue)
{
    const indexed_queue *self = (const indexed_queue *)queue;
    bl_room room = bl_view_room(self->view);
    bl_job_group **groups = self->groups.all.items;
    for (size_t i = 0; i < self->groups.used && groups[i]->key.cores <= room.cores; i++) {
        bl_time shortest = bl_job_index_least(&groups[i]->jobs, BL_LEAST_PLANNED, 1);
        if (shortest > bl_room_longest(&room, groups[i]->key.cores) ||
            is_held(groups[i], self->view))
            continue;
        if (!bl_view_is_monotone(self->view, bl_group_first_job(groups[i])) ||
            bl_corner_fits(self->view, groups[i], 1))
            return true;
    }
    return false;
}
