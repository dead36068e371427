/* Each way of misusing the plan or the view ends the run with a message that names the call. */
#include "tests/support/scene.h"

/* What a policy has to hand at 20 s: one job has ended, one is running and one waits. */
typedef struct hand {
    bl_view *view;
    bl_plan *plan;
    bl_request gone, changed;
    const bl_request *running, *waiting, *fresh;
    bl_slot slot; /* the waiting job's */
} hand;

// clang-format off
#define MISUSES(X) \
    X(released_twice, "bl_plan_release", "no such reservation", \
      bl_plan_release(h->plan, h->waiting, &h->slot); bl_plan_release(h->plan, h->waiting, &h->slot)) \
    X(released_for_another, "bl_plan_release", "no such reservation", \
      bl_plan_release(h->plan, h->running, &h->slot)) \
    X(released_changed, "bl_plan_release", "no such reservation", \
      h->slot.end++; bl_plan_release(h->plan, h->waiting, &h->slot)) \
    X(released_null, "bl_plan_release", "NULL slot", bl_plan_release(h->plan, h->waiting, NULL)) \
    X(released_after_restore, "bl_plan_release", "no such reservation", \
      bl_plan_save(h->plan); bl_plan_reserve(h->plan, h->waiting, BL_NEVER, &h->slot); \
      bl_plan_restore(h->plan); bl_plan_release(h->plan, h->waiting, &h->slot)) \
    X(improved_after_release, "bl_plan_improve", "no such reservation", \
      bl_plan_release(h->plan, h->waiting, &h->slot); bl_plan_improve(h->plan, h->waiting, &h->slot)) \
    X(improved_too_many, "bl_plan_improve_many", "no such reservation", \
      bl_plan_improve_many(h->plan, h->waiting, &h->slot, 2)) \
    X(restored_unsaved, "bl_plan_restore", "no saved plan", bl_plan_restore(h->plan)) \
    X(restored_after_release, "bl_plan_restore", "no saved plan", \
      bl_plan_save(h->plan); bl_plan_release(h->plan, h->waiting, &h->slot); bl_plan_restore(h->plan)) \
    X(restored_after_start, "bl_plan_restore", "no saved plan", \
      bl_plan_save(h->plan); bl_view_start(h->view, h->fresh); bl_plan_restore(h->plan)) \
    X(asked_null, "bl_plan_earliest", "job is NULL", bl_plan_earliest(h->plan, NULL, BL_NEVER)) \
    X(negative_cores, "bl_plan_reserve", "no job could have", \
      h->changed.shape.cores = -1; bl_plan_reserve(h->plan, &h->changed, BL_NEVER, &h->slot)) \
    X(no_time, "bl_plan_earliest", "no job could have", \
      h->changed.planned = 0; bl_plan_earliest(h->plan, &h->changed, BL_NEVER)) \
    X(no_resolution, "bl_plan_fence", "resolution", \
      bl_plan_fence(h->plan, h->waiting, BL_NEVER, 0, &h->slot)) \
    X(excluded_unknown, "bl_plan_exclude", "no such queue", bl_plan_exclude(h->plan, 99)) \
    X(left_excluded, "bl_plan_exclude", "still excluded", bl_plan_exclude(h->plan, 0)) \
    X(next_of_gone, "bl_view_next", "job 1 is not waiting or running", bl_view_next(&h->gone)) \
    X(value_of_gone, "bl_view_value", "job 1 is not", bl_view_value(h->view, &h->gone, 0)) \
    X(holder_of_gone, "bl_view_holder", "job 1 is not", bl_view_holder(h->view, &h->gone)) \
    X(promised_gone, "bl_view_promise", "job 1 is not", bl_view_promise(h->view, &h->gone, 0)) \
    X(started_gone, "bl_view_try_start", "job 1 is not", bl_view_try_start(h->view, &h->gone)) \
    X(started_null, "bl_view_start", "job is NULL", bl_view_start(h->view, NULL)) \
    X(started_running, "bl_view_try_start", "twice", bl_view_try_start(h->view, h->running)) \
    X(preempted_waiting, "bl_view_preempt", "not running", bl_view_preempt(h->view, h->waiting)) \
    X(preempted_at_once, "bl_view_preempt", "instant of its start", \
      bl_view_start(h->view, h->fresh); bl_view_preempt(h->view, h->fresh)) \
    X(suspended_waiting, "bl_view_suspend", "not running", bl_view_suspend(h->view, h->waiting)) \
    X(resumed_running, "bl_view_try_resume", "not suspended", bl_view_try_resume(h->view, h->running)) \
    X(victim_twice, "bl_view_start_by_preempting", "listed twice", \
      bl_view_start_by_preempting(h->view, h->waiting, (const bl_request *[]){h->running, h->running}, 2)) \
    X(victim_waiting, "bl_view_start_by_preempting", "not running", \
      bl_view_start_by_preempting(h->view, h->waiting, &h->fresh, 1)) \
    X(unknown_queue, "bl_view_queue", "no such queue", bl_view_queue(h->view, 99)) \
    X(unknown_resource, "bl_view_capacity", "no such resource", bl_view_capacity(h->view, 0, 99)) \
    X(unknown_amount, "bl_view_amount", "no such resource", bl_view_amount(h->view, h->fresh, 99)) \
    X(late_limit, "bl_view_add_limit", "only be added in `create`", bl_view_add_limit(h->view, NULL))

#define DEFINE(name, call, complaint, ...) static void name(hand *h) { __VA_ARGS__; }
#define LIST(name, call, complaint, ...) {name, "(in " call ")", complaint},

MISUSES(DEFINE)

static const struct misuse {
    void (*commit)(hand *);
    const char *call, *complaint;
} misuses[] = {MISUSES(LIST)}, *chosen;

// clang-format on

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    (void)state, (void)error;
    static hand h;
    if (bl_view_now(view) == 0) {
        h.gone = *bl_view_waiting(view);
        bl_view_start(view, bl_view_waiting(view));
        bl_view_start(view, bl_view_waiting(view));
    } else if (bl_view_now(view) == 20 * BL_SECOND) {
        h.view = view;
        h.plan = bl_view_plan(view);
        h.running = bl_view_running(view);
        h.waiting = bl_view_waiting(view);
        h.fresh = bl_view_next(h.waiting);
        h.changed = *h.waiting;
        bl_plan_reserve(h.plan, h.waiting, BL_NEVER, &h.slot);
        chosen->commit(&h);
    }
    return true;
}

TEST(misuse_ends_the_run_and_names_the_call)
{
    static const bl_policy careless = {.component.name = "careless", .schedule = schedule};
    for (int nodes = 0; nodes <= 2; nodes += 2) {
        scene test;
        scene_init(&test, 4);
        bl_node_group group = {.count = nodes, .each.cores = 2};
        CHECK_OK(!nodes || (bl_vec_push(&test.machine.groups, group, &test_error) &&
                            bl_machine_finish(&test.machine, &test_error)));
        scene_add(&test, 0, 10, 1, 10);
        scene_add(&test, 0, 100, 2, 100);
        scene_add(&test, 20, 200, 4, 200);
        scene_add(&test, 20, 10, 1, 10);
        for (chosen = misuses; chosen < misuses + BL_COUNT(misuses); chosen++) {
            CHECK_FAILS(scene_run_custom(&test, &careless), chosen->call);
            CHECK_THAT(strstr(test_error.message, "policy careless, at time 20 s: ") &&
                           strstr(test_error.message, chosen->complaint),
                       "%s", test_error.message);
        }
        scene_free(&test);
    }
}
