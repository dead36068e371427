#include "policies/planner/trials.h"

#include <string.h>

#include "base/memory.h"
#include "batchlab/site.h"
#include "sim/shortcuts.h"

typedef struct bl_trial_job trial_job;

/* A pool scans from the present faster than it finds where else to begin. */
static bool has_lower_bound(const bl_view *view, const bl_request *job)
{
    return bl_view_nodes(view) > 0 && bl_view_is_monotone(view, job);
}

bl_time bl_search_from(const bl_view *view, const bl_request *job, bl_time time)
{
    return has_lower_bound(view, job) ? time : 0;
}

/* To the plan. Priority counts under pairing. */
static bool are_equal(const bl_request *a, const bl_request *b)
{
    return a->planned == b->planned && a->priority == b->priority &&
           memcmp(&a->shape, &b->shape, sizeof a->shape) == 0;
}

void bl_trials_open(bl_trials *self, bl_view *view)
{
    self->view = view;
    self->plan = bl_view_plan(view);
    self->job_count = self->unequal_count = self->turn_count = 0;
}

/* Makes one family of the newest job's and all that it competes with. */
static void unite_families(bl_trials *self)
{
    trial_job *jobs = self->jobs, *newest = &jobs[self->job_count - 1];
    for (const trial_job *other = jobs; other < newest; other++) {
        if (other->family == newest->family || !(other->reach & newest->reach))
            continue;
        uint8_t kept = BL_MIN(other->family, newest->family),
                dissolved = BL_MAX(other->family, newest->family);
        for (trial_job *job = jobs + dissolved; job <= newest; job++)
            if (job->family == dissolved)
                job->family = kept;
    }
}

bl_time bl_trials_add(bl_trials *self, const bl_request *request)
{
    uint8_t number = (uint8_t)self->job_count++;
    trial_job *job = &self->jobs[number];
    for (const trial_job *other = self->jobs; other < job; other++)
        if (are_equal(other->request, request)) {
            *job = *other;
            return job->earliest;
        }
    *job = (trial_job){.request = request,
                       .reach = bl_view_reach(self->view, request),
                       .has_lower_bound = has_lower_bound(self->view, request),
                       .earliest = bl_plan_earliest(self->plan, request, BL_NEVER),
                       .like = number,
                       .family = number};
    self->unequal_count++;
    unite_families(self);
    return job->earliest;
}

void bl_trials_begin(bl_trials *self)
{
    if (self->turn_count == 0 || self->turn_count + self->job_count > BL_TRIAL_TURNS_MAX) {
        self->turn_count = self->job_count;
        memset(self->turns, 0, self->turn_count * sizeof(bl_turn));
    }
    for (size_t i = 0; i < self->job_count; i++) {
        self->last[i] = self->entered[i] = (uint16_t)i;
        self->jobs[i].not_before = self->jobs[i].earliest;
    }
}

static bl_time reserve(const bl_trials *self, const trial_job *job, bl_time not_before)
{
    bl_slot slot;
    bl_plan_reserve_from(self->plan, job->request, job->has_lower_bound ? not_before : 0, &slot);
    return slot.start;
}

/* Puts a turn in the plan, with those before it that are not there yet. */
static void enter(bl_trials *self, size_t family, uint16_t number)
{
    if (number == self->entered[family])
        return;
    const bl_turn *turn = &self->turns[number];
    enter(self, family, turn->parent);
    reserve(self, &self->jobs[turn->job], turn->start);
    self->entered[family] = number;
}

static uint16_t take_new_turn(bl_trials *self, const trial_job *job, bool is_last)
{
    uint16_t parent = self->last[job->family], number = (uint16_t)self->turn_count++;
    bl_turn *turn = &self->turns[number];
    *turn = (bl_turn){job->earliest, parent, 0, self->turns[parent].child, job->like};
    self->turns[parent].child = number;
    if (parent == job->family)
        return number;
    enter(self, job->family, parent);
    if (is_last) {
        turn->start = bl_plan_earliest_from(self->plan, job->request,
                                            job->has_lower_bound ? job->not_before : 0);
    } else {
        turn->start = reserve(self, job, job->not_before);
        self->entered[job->family] = number;
    }
    return number;
}

bl_time bl_trials_next(bl_trials *self, size_t number, bool is_last)
{
    trial_job *job = &self->jobs[self->jobs[number].like];
    uint16_t turn = self->turns[self->last[job->family]].child;
    while (turn && self->turns[turn].job != job->like)
        turn = self->turns[turn].sibling;
    if (!turn)
        turn = take_new_turn(self, job, is_last);
    self->last[job->family] = turn;
    return job->not_before = self->turns[turn].start;
}
