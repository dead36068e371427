/* The `slurm` policy skips passes that can change nothing, and cuts passes short. Here it is set
 * against itself with neither shortcut. */
#include "policies/slurm/state.h"
#include "tests/support/scene.h"

extern const bl_policy bl_policy_slurm;

static bool schedule_every_tick(void *state, bl_view *view, bl_error *error)
{
    bl_slurm *slurm = state;
    bl_slurm_expect_change(slurm, bl_view_now(view));
    bool ok = bl_policy_slurm.schedule(state, view, error);
    if (slurm->queue.entries.count > 0)
        bl_view_wake(view, slurm->now - slurm->now % BL_SECOND + BL_SECOND);
    return ok;
}

static void make_scene(scene *test, uint64_t seed)
{
    scene_random(test, seed, 120);
    if (seed % 5)
        scene_make_cluster(test, seed);
    if (seed % 3 == 0)
        scene_add_surprises(test, seed);
    if (seed % 7 < 2)
        scene_add_extras(test, seed);
    if (seed % 11 < 3)
        scene_add_cancellations(test, seed);
    if (seed % 13 < 2)
        scene_add_limits(test, seed);
    test->queues[0].preemptible = test->queues[1].preemptible = true;
    test->queues[0].preempt_grace = (int64_t)(seed % 3) * 2 * BL_SECOND;
}

static const char *policy_for(uint64_t seed)
{
    static const char *const policies[] = {
        "slurm:bf_interval=2,bf_resolution=1,sched_interval=5",
        "slurm:bf_interval=1,bf_resolution=7,sched_interval=-1,version=22.05,lag=1s",
        "slurm:bf_interval=3,bf_resolution=2,bf_window=1,bf_max_job_test=6,default_queue_depth=2",
        "slurm:bf_interval=2,bf_licenses=yes,bf_running_job_reserve=yes,bf_max_job_user=2",
        "slurm:bf_interval=2,defer=yes,bf_max_job_start=1,bf_min_age_reserve=9,MaxJobsPerUser=2",
        "slurm:bf_interval=2,PriorityWeightAge=99,PriorityMaxAge=3,PriorityWeightJobSize=40,"
        "PriorityWeightFairshare=30,PriorityCalcPeriod=1,bf_window_linear=2,bf_resolution=3",
        "slurm:bf_interval=3,PreemptType=preempt/partition_prio,requeue_delay=4,lag=1s",
        "slurm:bf_interval=2,PreemptType=preempt/partition_prio,PreemptMode=CANCEL,"
        "PreemptExemptTime=3s,sched_interval=7,KillWait=2,MessageTimeout=1",
        "slurm:bf_interval=2,PreemptType=preempt/partition_prio,PreemptMode='SUSPEND,GANG'",
    };
    return policies[seed / 2 % BL_COUNT(policies)];
}

TEST(slurms_shortcuts_change_no_schedule)
{
    bl_policy plodder = bl_policy_slurm;
    plodder.schedule = schedule_every_tick;
    const bl_component *const components[] = {&plodder.component, NULL};
    for (uint64_t seed = 0; seed < 260; seed++) {
        scene quick, slow;
        make_scene(&quick, seed);
        make_scene(&slow, seed);
        quick.setup.checked = false;
        CHECK_OK(scene_run(&quick, policy_for(seed)));
        CHECK_OK(scene_run_from(&slow, &(bl_catalog){.kind = "policy", .components = components},
                                policy_for(seed)));
        for (size_t job = 0; job < quick.schedule.count; job++)
            CHECK_INT(quick.schedule.outcomes[job].start, slow.schedule.outcomes[job].start);
        scene_free(&quick);
        scene_free(&slow);
    }
}
