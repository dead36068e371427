/* Making a branch: first a setup that holds only the trunk's live jobs, then an engine for it, and
 * then each job in the stage that it had reached. */
#include "sim/branch.h"

#include "sim/engine/capping.h"
#include "sim/engine/lifecycle.h"
#include "sim/engine/queuing.h"
#include "sim/engine/starting.h"
#include "sim/engine/stopping.h"
#include "sim/engine/submission.h"

typedef struct bl_twig twig;

static int by_index(const void *left, const void *right)
{
    return BL_COMPARE(((const twig *)left)->index, ((const twig *)right)->index);
}

static size_t list_stage(const bl_view *trunk, bl_stage stage, twig *twigs)
{
    size_t count = 0;
    for (const bl_live_job *job = trunk->live.in[stage].first; job; job = job->next)
        twigs[count++] = (twig){.index = job->request.index, .original = job};
    return count;
}

/* Jobs that were preempted in this pass are in no list, but are known to return after it. */
static size_t list_returning(const bl_view *trunk, twig *twigs)
{
    const bl_events *events = &trunk->events;
    size_t count = 0;
    for (size_t i = 0; events->pending[BL_EVENT_ARRIVAL] > 0 && i < events->heap.count; i++) {
        bl_event event = bl_events_at(events, i);
        if (event.type == BL_EVENT_ARRIVAL && event.time == trunk->now &&
            trunk->schedule.outcomes[event.rank].fate == BL_PREEMPTED)
            twigs[count++] = (twig){.index = (uint32_t)event.rank};
    }
    return count;
}

static bool list_jobs(bl_branch *self, const bl_view *trunk, bl_setup *setup, bl_error *error)
{
    size_t most = trunk->events.heap.count;
    for (bl_stage stage = BL_CLEARING; stage <= BL_PAUSED; stage++)
        most += trunk->live.in[stage].count;
    if (!(self->twigs = bl_alloc(most, sizeof(twig), error)))
        return false;
    self->count = list_returning(trunk, self->twigs);
    for (bl_stage stage = BL_WAITING; stage <= BL_PAUSED; stage++)
        self->count += list_stage(trunk, stage, self->twigs + self->count);
    bl_sort(self->twigs, self->count, sizeof(twig), by_index);
    setup->job_count = self->count + list_stage(trunk, BL_CLEARING, self->twigs + self->count);
    return true;
}

/* Without any time for which its nodes have yet to boot. */
static bl_time planned_of(const bl_live_job *job)
{
    return job->awaits_nodes ? job->planned_when_granted : job->request.planned;
}

/* The job without all that the log knew only afterwards. */
static bl_job as_known(const bl_view *trunk, const twig *of, bool runs_as_planned)
{
    const unsigned hindsight = BL_JOB_OUT_OF_MEMORY | BL_JOB_UNDER_WAY | BL_JOB_BACKFILLED |
                               BL_JOB_IMPATIENT | BL_JOB_NEVER_RAN | BL_JOB_UNFINISHED;
    bl_job job = trunk->setup.jobs[of->index];
    job.runtime = job.limit;
    job.wait = -1;
    job.patience = 0;
    job.used = BL_USAGE_UNKNOWN;
    if (trunk->power) /* A cap is planned with it. */
        job.used.watts = trunk->setup.jobs[of->index].used.watts;
    job.flags &= (uint16_t)~hindsight;
    if (bl_schedule_opted_out(&trunk->schedule, of->index))
        job.flags |= BL_JOB_EXCLUSIVE;
    if (trunk->setup.feedback)
        job.submit = trunk->schedule.outcomes[of->index].arrival;
    const bl_live_job *live = of->original;
    if (live && live->stage != BL_CLEARING) {
        bl_time planned = planned_of(live) + (live->stage == BL_WAITING ? 0 : live->ran);
        job.runtime = runs_as_planned ? planned : BL_MAX(planned, job.limit);
    }
    return job;
}

static bool copy_jobs(bl_branch *self, const bl_view *trunk, bool runs_as_planned, bl_setup *setup,
                      bl_error *error)
{
    setup->jobs = self->jobs = bl_alloc(setup->job_count, sizeof(bl_job), error);
    for (size_t i = 0; self->jobs && i < setup->job_count; i++)
        self->jobs[i] = as_known(trunk, &self->twigs[i], runs_as_planned);
    return self->jobs != NULL;
}

/* A reservation that is over stays, since it still says where its jobs may run. */
static bool copy_known_outages(bl_branch *self, const bl_view *trunk, bl_error *error)
{
    const bl_machine *machine = trunk->setup.machine;
    for (size_t i = 0; i < machine->outages.count; i++) {
        bl_outage outage = machine->outages.items[i];
        bool is_known = outage.onset == BL_ANNOUNCED || outage.start <= trunk->now;
        outage.onset = BL_ANNOUNCED;
        if (is_known && (outage.end > trunk->now || bl_outage_is_reservation(&outage)) &&
            !bl_vec_push(&self->machine.outages, outage, error))
            return false;
    }
    const bl_time *down_until = trunk->failures.down_until;
    for (int32_t node = 0; down_until && node < machine->nodes; node++) {
        bl_outage repair = {trunk->now, down_until[node], .first = node, .count = 1};
        if (repair.end > trunk->now && !bl_vec_push(&self->machine.outages, repair, error))
            return false;
    }
    return true;
}

static bool copy_known_cap(bl_branch *self, const bl_view *trunk, bl_setup *setup, bl_error *error)
{
    const bl_power_cap *cap = setup->power_cap;
    if (!cap || (cap->notice == BL_NEVER && !cap->whole))
        return true;
    setup->power_cap = &self->power_cap;
    return bl_power_cap_as_known(&self->power_cap, cap, trunk->now, error);
}

static bool copy_accounts(bl_branch *self, bl_setup *setup, bl_error *error)
{
    const bl_accounts *all = setup->accounts;
    if (!all)
        return true;
    bl_accounts *own = &self->accounts;
    *own = *all;
    own->association_of = bl_alloc(setup->job_count, sizeof(uint32_t), error);
    own->billing = bl_alloc(setup->job_count, sizeof(float), error);
    own->qos_of = all->qos_of ? bl_alloc(setup->job_count, sizeof(uint32_t), error) : NULL;
    setup->accounts = own;
    if (!own->association_of || !own->billing || (all->qos_of && !own->qos_of))
        return false;
    for (size_t i = 0; i < setup->job_count; i++) {
        own->association_of[i] = all->association_of[self->twigs[i].index];
        own->billing[i] = all->billing[self->twigs[i].index];
        if (all->qos_of)
            own->qos_of[i] = all->qos_of[self->twigs[i].index];
    }
    return true;
}

/* No job is slowed in a branch, but the plan still keeps apart those that would not get along,
 * by what the trunk has learnt so far. */
static bool copy_pairing(bl_branch *self, const bl_view *trunk, bl_setup *setup, bl_error *error)
{
    const bl_interference *all = setup->interference;
    if (!all)
        return true;
    if (all->stretches_limits)
        setup->grace = BL_NEVER; /* a job may be past its limit already */
    self->pairing = *all;
    self->pairing.profiles = &trunk->kinds.profiles; /* the engine copies them as it is created */
    self->pairing.apps = self->apps = bl_alloc(setup->job_count, sizeof(uint32_t), error);
    setup->interference = &self->pairing;
    for (size_t i = 0; self->apps && i < setup->job_count; i++)
        self->apps[i] = all->apps[self->twigs[i].index];
    return self->apps != NULL;
}

/* Judging one of the log's columns again would take a pass over the whole log. */
static bool copy_verdicts(bl_view *engine, const bl_view *trunk, bl_error *error)
{
    if (!trunk->column_verdicts || engine->column_verdicts)
        return true;
    engine->column_verdicts = bl_duplicate(trunk->column_verdicts, trunk->verdict_count, 1, error);
    engine->verdict_count = trunk->verdict_count;
    return engine->column_verdicts != NULL;
}

/* Only the tasks' parts are renumbered, as nothing scores a branch's workflows. */
static bool copy_workflows(bl_branch *self, bl_setup *setup, bl_error *error)
{
    const bl_workflows *all = setup->workflows;
    if (!all)
        return true;
    self->workflows = *all;
    self->workflows.parts = bl_alloc(setup->job_count, sizeof *all->parts, error);
    setup->workflows = &self->workflows;
    for (size_t i = 0; self->workflows.parts && i < setup->job_count; i++)
        self->workflows.parts[i] = all->parts[self->twigs[i].index];
    return self->workflows.parts != NULL;
}

static bool make_engine(bl_branch *self, const bl_view *trunk, const bl_spec *policy,
                        bool runs_as_planned, bl_error *error)
{
    bl_setup setup = trunk->setup;
    setup.is_branch = true;
    setup.begin = bl_engine_origin(trunk);
    setup.policy = policy;
    setup.guarded = !((const bl_policy *)policy->component)->schedule;
    setup.limits = &trunk->schedule.limits; /* the engine copies them as it is created */
    setup.machine = &self->machine;
    setup.embargoes = NULL;
    setup.predictor = NULL;
    setup.admission = NULL;
    setup.opting = NULL;
    setup.dependencies = NULL;
    setup.observer = NULL;
    setup.progress = NULL;
    setup.failures = (bl_failures){0};
    setup.checkpoints = (bl_checkpoints){0}; /* a scheduler sees only requests */
    setup.feedback = setup.checked = false;
    setup.stops_after = 0;
    self->machine = *trunk->setup.machine;
    self->machine.outages.items = NULL;
    self->machine.outages.count = self->machine.outages.capacity = 0;
    return list_jobs(self, trunk, &setup, error) &&
           copy_jobs(self, trunk, runs_as_planned, &setup, error) &&
           copy_known_outages(self, trunk, error) && copy_known_cap(self, trunk, &setup, error) &&
           copy_accounts(self, &setup, error) && copy_pairing(self, trunk, &setup, error) &&
           copy_workflows(self, &setup, error) &&
           (self->engine = bl_engine_create(&setup, error)) &&
           copy_verdicts(self->engine, trunk, error);
}

/* A spare job with the request of the original, but for the numbers that are each run's own. */
static bl_live_job *copy_request(bl_branch *self, twig *of)
{
    const bl_request *original = &of->original->request;
    bool is_over_limit;
    self->engine->next_order = original->order;
    of->live = bl_engine_prepare(self->engine, (uint32_t)(of - self->twigs), &is_over_limit);
    if (of->live) {
        of->live->request.planned = original->planned;
        of->live->request.arrival = original->arrival;
    }
    return of->live;
}

/* Gives the job the nodes that the original has or last had, from now until `end`. */
static bool occupy(bl_view *engine, const bl_view *trunk, const twig *of, bl_time end)
{
    bl_parcels parcels =
        trunk->schedule.placements ? bl_engine_parcels(trunk, of->original) : (bl_parcels){0};
    bl_request rest = of->live->request;
    rest.planned = end - engine->now;
    bl_terms terms = {.latest = engine->now, .pinned = &parcels, .is_forced = true};
    return engine->plan->type->reserve(engine->plan, &rest, &terms, &of->live->slot) ||
           bl_fail_memory(&engine->error);
}

static bool graft_clearing(bl_branch *self, const bl_view *trunk, twig *of)
{
    bl_view *engine = self->engine;
    bl_live_job *job = copy_request(self, of);
    if (!job || !occupy(engine, trunk, of, of->original->end))
        return false;
    bl_live_move(&engine->live, job, BL_LINGER);
    engine->done++;
    job->end = of->original->end;
    bl_event cleared = {job->end, BL_EVENT_REOPENING, job->request.order, job};
    return bl_events_add(&engine->events, cleared, &engine->error);
}

/* The job starts now, as far as the engine's books go, and is then given the original's past. */
static bool graft_started(bl_branch *self, const bl_view *trunk, twig *of)
{
    bl_view *engine = self->engine;
    const bl_live_job *original = of->original;
    bool is_paused = original->stage == BL_PAUSED;
    bl_time since = is_paused ? engine->now : original->request.start;
    bl_live_job *job = copy_request(self, of);
    if (!job || !occupy(engine, trunk, of, since + original->request.planned))
        return false;
    bl_engine_admit(engine, job);
    if (!bl_engine_start(engine, job) || (is_paused && !bl_engine_suspend(engine, job)))
        return false;
    job->request.start = original->request.start;
    job->granted = original->granted;
    job->began = original->began;
    job->ran = original->ran;
    job->planned_work = original->ran + planned_of(original);
    job->overruns = original->overruns;
    if (is_paused)
        return true;
    job->awaits_nodes = original->awaits_nodes;
    job->planned_when_granted = original->planned_when_granted;
    job->end = job->awaits_nodes ? original->end : since + job->due - job->ran;
    job->expected = BL_NEVER;
    BL_ASSERT(job->end > engine->now);
    const bl_policy *policy = engine->policy;
    return bl_live_expect_end(job, &engine->events, &engine->error) &&
           (!policy->inherit ||
            policy->inherit(engine->policy_state, engine, &job->request, &engine->error));
}

static bool graft_waiting(bl_branch *self, const bl_view *trunk, twig *of)
{
    (void)trunk;
    return copy_request(self, of) && bl_engine_enqueue(self->engine, of->live);
}

/* Takes the jobs of one stage in their order, so that the branch's list is the trunk's. */
static bool graft_stage(bl_branch *self, const bl_view *trunk, bl_stage stage,
                        bool (*graft)(bl_branch *, const bl_view *, twig *))
{
    size_t clearing = self->count;
    for (const bl_live_job *job = trunk->live.in[stage].first; job; job = job->next) {
        size_t at = stage == BL_CLEARING ? clearing++ : bl_branch_find(self, job->request.index);
        if (!graft(self, trunk, &self->twigs[at]))
            return false;
    }
    return true;
}

/* Suspended jobs take their nodes for a moment, so they go first. None of these wakes a node, as
 * the trunk's account of sleep has them already. */
static bool graft_holders(bl_branch *self, const bl_view *trunk)
{
    bl_view *engine = self->engine;
    bl_sleep *sleep = engine->sleep;
    engine->sleep = NULL;
    bool ok = graft_stage(self, trunk, BL_PAUSED, graft_started) &&
              graft_stage(self, trunk, BL_CLEARING, graft_clearing) &&
              graft_stage(self, trunk, BL_RUNNING, graft_started);
    engine->sleep = sleep;
    return ok && (!sleep || bl_sleep_copy(sleep, trunk->sleep, &engine->error));
}

static bool graft_all(bl_branch *self, const bl_view *trunk)
{
    bl_view *engine = self->engine;
    engine->now = trunk->now;
    engine->plan->type->advance(engine->plan, engine->now);
    while (bl_events_next_time(&engine->events) <= engine->now)
        bl_events_drop_first(&engine->events); /* the ends of reservations that are over */
    if (engine->power && !bl_capping_expect_change(engine))
        return false;
    for (uint32_t i = 0; i < self->count; i++) {
        bl_outcome *outcome = &engine->schedule.outcomes[i];
        outcome->arrival = trunk->schedule.outcomes[self->twigs[i].index].arrival;
        outcome->fate = self->twigs[i].original ? BL_UNDECIDED : BL_PREEMPTED;
        if (!self->twigs[i].original &&
            !bl_arrivals_defer(&engine->arrivals, i, engine->now, &engine->error))
            return false;
    }
    /* Waiting jobs go last, as a policy may plan for each as it arrives. */
    if (!graft_holders(self, trunk) || !graft_stage(self, trunk, BL_WAITING, graft_waiting))
        return false;
    engine->next_order = engine->orders_at_last_pass = trunk->next_order;
    engine->capacity_changed = trunk->capacity_changed;
    engine->limiter.has_tightened = trunk->limiter.has_tightened;
    if (!engine->policy->schedule)
        engine->hides_held = trunk->hides_held;
    engine->in_pass = true;
    return !engine->failed &&
           (!engine->plan->base->out_of_memory || bl_fail_memory(&engine->error));
}

static bool can_branch(const bl_view *trunk, bl_error *error)
{
    if (trunk->failed) {
        *error = trunk->error;
        return false;
    }
    if (trunk->hears_ends_late || trunk->schedule.has_free_layouts)
        return bl_fail(error, "a run under a site scheduler's model cannot be branched");
    return (trunk->in_pass && !trunk->is_choosing) ||
           bl_fail(error, "a run can only be branched while a decision is open, "
                          "as it is in a policy's `schedule`");
}

bl_branch *bl_branch_create(const bl_view *trunk, const bl_spec *policy, bool runs_as_planned,
                            bl_error *error)
{
    if (!can_branch(trunk, error))
        return NULL;
    bl_branch *self = bl_alloc(1, sizeof *self, error);
    if (self && make_engine(self, trunk, policy, runs_as_planned, error)) {
        if (graft_all(self, trunk))
            return self;
        *error = self->engine->error;
    }
    bl_branch_destroy(self);
    return NULL;
}

void bl_branch_destroy(bl_branch *self)
{
    if (!self)
        return;
    bl_engine_destroy(self->engine);
    free(self->twigs);
    free(self->jobs);
    free(self->machine.outages.items);
    free(self->accounts.association_of);
    free(self->accounts.billing);
    free(self->accounts.qos_of);
    bl_series_free(&self->power_cap.watts);
    free(self->apps);
    free(self->workflows.parts);
    free(self);
}

size_t bl_branch_find(const bl_branch *self, uint32_t index)
{
    const twig *found =
        bsearch(&(twig){.index = index}, self->twigs, self->count, sizeof(twig), by_index);
    return found ? (size_t)(found - self->twigs) : self->count;
}

static const bl_live_job *find_in(const bl_live_list *list, size_t index)
{
    const bl_live_job *job = list->last;
    while (job && job->request.index != index)
        job = job->previous;
    return job;
}

/* Only a job that was preempted has another live job than the one that it began with. */
static const bl_live_job *live_of(const bl_branch *self, size_t index)
{
    const bl_live_job *job = self->twigs[index].live;
    if (job && job->stage > BL_CLEARING && job->request.index == index)
        return job;
    bl_fate fate = self->engine->schedule.outcomes[index].fate;
    job = NULL;
    for (bl_stage stage = BL_WAITING;
         !job && stage <= BL_PAUSED && (fate == BL_PREEMPTED || fate == BL_SUSPENDED); stage++)
        job = find_in(&self->engine->live.in[stage], index);
    return job;
}

const bl_request *bl_branch_request(const bl_branch *self, size_t job)
{
    return (const bl_request *)live_of(self, job);
}

bl_time bl_branch_start(const bl_branch *self, size_t job)
{
    const bl_live_job *live = live_of(self, job);
    const bl_outcome *outcome = &self->engine->schedule.outcomes[job];
    if (live)
        return live->stage == BL_WAITING ? BL_NEVER : live->began;
    return outcome->fate == BL_PREEMPTED || outcome->fate == BL_REJECTED ? BL_NEVER
                                                                         : outcome->start;
}

const bl_outcome *bl_branch_outcome(const bl_branch *self, size_t job)
{
    return &self->engine->schedule.outcomes[job];
}
