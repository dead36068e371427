#include "app/measure/attempts.h"

#include <math.h>

#include "app/measure/stints.h"

bl_attempt bl_attempt_ending(const bl_setup *setup, const bl_schedule *schedule, size_t last)
{
    const bl_checkpoints *rule = &setup->checkpoints;
    bl_stint stint = bl_schedule_stint(schedule, last);
    bool was_cut = stint.fate == BL_FAILED || stint.fate == BL_PREEMPTED;
    double reached = stint.from + stint.work;
    bl_attempt attempt = {0};
    do
        attempt.time += (double)bl_stint_length(&stint);
    while (bl_step_back_in_attempt(schedule, &stint));

    bl_time from = (bl_time)stint.from, restart = from > 0 ? rule->restart : 0;
    bl_time course = bl_job_runtime(&setup->jobs[stint.job], setup->grace);
    bl_time until = BL_MIN((bl_time)reached, course - 1);
    bl_time next = bl_head_start(rule, from, until);
    bool is_given_up = was_cut && last < schedule->count;
    if (is_given_up || (was_cut && next == from)) {
        attempt.lost = attempt.time + (is_given_up ? (double)bl_work_by(rule, from + restart) : 0);
        return attempt;
    }
    if (!rule->every || attempt.time == 0 || reached <= (double)from)
        return attempt;
    double slowdown = attempt.time / (reached - (double)from);
    attempt.checkpoints =
        BL_MAX(bl_checkpoints_by(rule, until) - bl_checkpoints_by(rule, from + restart), 0);
    attempt.overhead =
        fmin(attempt.time, slowdown * (double)(restart + attempt.checkpoints * rule->cost));
    attempt.lost = was_cut ? slowdown * (reached - (double)(next + rule->restart)) : 0;
    return attempt;
}

static double nodes_held(const bl_setup *setup, const bl_schedule *schedule, const bl_stint *stint)
{
    if (!schedule->placements)
        return (double)NAN;
    if (bl_job_is_exclusive_in(setup, &setup->jobs[stint->job], stint->queue))
        return stint->placed.nodes;
    double nodes = 0;
    bl_parcels parcels = bl_schedule_parcels(schedule, stint->placed);
    BL_EACH_PARCEL (parcel, parcels) {
        bl_resources each = bl_machine_group_of(setup->machine, parcel->node)->each;
        double most = 0;
        for (uint32_t r = 0; r < BL_FIRST_EXTRA; r++)
            if (bl_resources_get(&each, r) > 0)
                most = fmax(most, (double)bl_resources_get(&parcel->amount, r) /
                                      (double)bl_resources_get(&each, r));
        nodes += parcel->count * most;
    }
    return nodes;
}

void bl_add_loss(bl_loss *loss, const bl_setup *setup, const bl_schedule *schedule, size_t last)
{
    bl_stint stint = bl_schedule_stint(schedule, last);
    double hours = bl_attempt_ending(setup, schedule, last).lost / (double)BL_HOUR;
    loss->jobs++;
    loss->core_hours += stint.amount.cores * hours;
    loss->node_hours += nodes_held(setup, schedule, &stint) * hours;
}

bl_loss bl_crash_loss(const bl_setup *setup, const bl_schedule *schedule, const bl_crash *crash)
{
    bl_loss loss = {.node_hours = schedule->placements ? 0 : (double)NAN};
    for (size_t i = 0; i < crash->casualty_count; i++)
        bl_add_loss(&loss, setup, schedule, schedule->casualties.items[crash->first_casualty + i]);
    return loss;
}
