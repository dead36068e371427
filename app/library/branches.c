/* The library's branches: stepping through one, playing it out, and reading it. */
#include "batchlab/branch.h"

#include "app/library/plain_locale.h"
#include "app/library/stepper.h"
#include "policies/policies.h"
#include "sim/branch.h"

struct batchlab_branch {
    bl_stepper stepper;
    bool runs_as_planned;
    bl_branch *run;
    /* A policy must see its jobs arrive, so it plays a branch of the branch. */
    bl_spec player;
    bl_branch *ending;
    batchlab_forecast *rows;
};

batchlab_branch *batchlab_branch_open(const bl_view *view, batchlab_run_times run_times,
                                      bl_error *error)
{
    if (run_times != BATCHLAB_AS_REQUESTED && run_times != BATCHLAB_AS_PLANNED) {
        bl_error_set(error,
                     "a branch's run times are BATCHLAB_AS_REQUESTED or BATCHLAB_AS_PLANNED");
        return NULL;
    }
    batchlab_branch *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    bl_stepper *stepper = &self->stepper;
    bl_stepper_init(stepper, BL_HEEDS_LIMITS, true);
    self->runs_as_planned = run_times == BATCHLAB_AS_PLANNED;
    if ((stepper->stand_in.text = bl_strdup("of a branch", error)) &&
        (self->run = bl_branch_create(view, &stepper->stand_in, self->runs_as_planned, error)) &&
        (self->rows = bl_alloc(self->run->count, sizeof *self->rows, error))) {
        stepper->step.view = self->run->engine;
        stepper->step.now = bl_view_now(view);
        return self;
    }
    batchlab_branch_free(self);
    return NULL;
}

void batchlab_branch_free(batchlab_branch *branch)
{
    if (!branch)
        return;
    bl_branch_destroy(branch->ending);
    bl_branch_destroy(branch->run);
    bl_spec_free(&branch->player);
    bl_stepper_free(&branch->stepper);
    free(branch->stepper.stand_in.text);
    free(branch->rows);
    free(branch);
}

bl_view *batchlab_branch_view(batchlab_branch *branch)
{
    return branch->run->engine;
}

const bl_request *batchlab_branch_request(const batchlab_branch *branch, const bl_request *original)
{
    size_t job = bl_branch_find(branch->run, original->index);
    return job < branch->run->count && !branch->ending ? bl_branch_request(branch->run, job) : NULL;
}

const batchlab_step *batchlab_branch_step(batchlab_branch *branch, bl_error *error)
{
    return bl_stepper_step(&branch->stepper, error);
}

static bool choose_player(batchlab_branch *self, const char *policy, bl_error *error)
{
    uint32_t traits;
    bl_spec_free(&self->player);
    if (!bl_spec_parse(&self->player, &bl_policy_catalog, policy, error) ||
        !bl_policy_traits(&self->player, &traits, error))
        return false;
    return !(traits & BL_USES_ACCOUNTS) ||
           bl_fail(error,
                   "policy %s goes by what each account has used, which a branch does not know; "
                   "choose another to play it out",
                   policy);
}

bool batchlab_branch_play(batchlab_branch *branch, const char *policy, bl_error *error)
{
    const bl_view *view = branch->run->engine;
    if (branch->stepper.step.is_over)
        return bl_fail(error, "the branch is over; open another");
    if (bl_view_suspended(view))
        return bl_fail(error, "the branch has a suspended job, which no other policy would resume; "
                              "resume it first, or step through the branch");
    locale_t hosts = bl_plain_locale_enter();
    bl_branch *ending =
        choose_player(branch, policy, error)
            ? bl_branch_create(view, &branch->player, branch->runs_as_planned, error)
            : NULL;
    bool ok = ending && bl_engine_play(ending->engine, error);
    bl_plain_locale_leave(hosts);
    if (ok)
        branch->ending = ending;
    else
        bl_branch_destroy(ending);
    branch->stepper.step.is_over = ok;
    return ok;
}

const batchlab_forecast *batchlab_branch_job(batchlab_branch *branch, size_t index)
{
    const bl_branch *run = branch->run, *ending = branch->ending;
    if (index >= run->count)
        return NULL;
    batchlab_forecast *row = &branch->rows[index];
    row->size = sizeof *row;
    row->index = run->twigs[index].index;
    size_t played = ending ? bl_branch_find(ending, (uint32_t)index) : 0;
    if (ending && played < ending->count) {
        run = ending;
        index = played;
    }
    const bl_outcome *outcome = bl_branch_outcome(run, index);
    bool has_ended = outcome->fate == BL_FINISHED || outcome->fate == BL_TIMED_OUT;
    row->arrival = outcome->arrival;
    row->start = bl_branch_start(run, index);
    row->end = has_ended ? outcome->end : BL_NEVER;
    return row;
}
