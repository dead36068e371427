/* Jobs run only on nodes that are up and wait for no longer than those take, and no node is
 * switched off before its time. Each node is followed by itself, as the engine's rows are what is
 * in doubt. */
#include "sim/power/sleep.h"
#include "base/radix.h"
#include "base/units.h"
#include "sim/check/rules.h"

/* In the order in which they are applied at one instant. */
typedef enum happening {
    LEAVES,
    IS_GRANTED,
    SWITCHES,
    STARTS
} happening;

typedef struct step {
    bl_time time;
    happening what;
    size_t number; /* of a stint or a switching */
} step;

typedef BL_VEC(step) steps;

typedef struct node_history {
    int32_t jobs;
    bl_time left_at, off_at;
    bl_time up_at; /* BL_NEVER while it sleeps */
} node_history;

static bool list_steps(steps *all, const bl_schedule *schedule, bl_error *error)
{
    size_t stints = bl_schedule_stint_count(schedule);
    if (!bl_vec_reserve(all, 3 * stints + schedule->switchings.count, error))
        return false;
    for (happening what = LEAVES; what <= STARTS; what++) {
        for (size_t i = 0; what == SWITCHES && i < schedule->switchings.count; i++)
            all->items[all->count++] = (step){schedule->switchings.items[i].time, what, i};
        for (size_t i = 0; what != SWITCHES && i < stints; i++) {
            bl_stint stint = bl_schedule_stint(schedule, i);
            bl_time time = what == LEAVES   ? stint.end
                           : what == STARTS ? stint.start
                                            : stint.start - stint.boot;
            if (stint.end > stint.start)
                all->items[all->count++] = (step){time, what, i};
        }
    }
    return bl_sort_by_key(all->items, all->count, sizeof(step), error);
}

static bool switch_node(const bl_machine *machine, const bl_switching *switching, int32_t number,
                        node_history *node, bl_error *error)
{
    const bl_power *power = &bl_machine_group_of(machine, number)->power;
    bl_sleep_rule rule = bl_sleep_rule_of(machine, number);
    bl_time time = switching->time;
    bool is_allowed = switching->is_boot
                          ? node->up_at == BL_NEVER && time >= node->off_at
                          : node->jobs == 0 && !rule.is_exempt &&
                                time - BL_MAX(node->left_at, node->up_at) >= rule.idle;
    node->up_at = switching->is_boot ? time + power->boot_time : BL_NEVER;
    node->off_at = time + BL_MAX(power->shutdown_time, rule.least_away);
    return is_allowed ||
           bl_fail(error, "node %d %s at %s s, when it may not", number,
                   switching->is_boot ? "boots" : "is switched off", bl_exact_seconds(time).text);
}

static bool apply_stint(const bl_schedule *schedule, const bl_stint *stint, happening what,
                        node_history *nodes, bl_error *error)
{
    bl_time all_up = stint->start - stint->boot;
    bl_parcels parcels = bl_schedule_parcels(schedule, stint->placed);
    BL_EACH_NODE (number, parcel, parcels) {
        nodes[number].jobs += (what == IS_GRANTED) - (what == LEAVES);
        nodes[number].left_at = what == LEAVES ? stint->end : nodes[number].left_at;
        all_up = BL_MAX(all_up, nodes[number].up_at);
    }
    return what != STARTS || all_up == stint->start ||
           bl_fail(error, "it starts at %s s, which is not when its nodes are up",
                   bl_exact_seconds(stint->start).text);
}

bool bl_check_sleep(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    const bl_machine *machine = setup->machine;
    if (!machine->power_saving.is_on)
        return true;
    steps all = {0};
    node_history *nodes = bl_alloc((size_t)machine->nodes, sizeof *nodes, error);
    bool ok = nodes && list_steps(&all, schedule, error);
    for (size_t i = 0; ok && i < all.count; i++) {
        const step *next = &all.items[i];
        if (next->what == SWITCHES) {
            const bl_switching *switching = &schedule->switchings.items[next->number];
            for (int32_t n = switching->first; ok && n < switching->first + switching->count; n++)
                ok = switch_node(machine, switching, n, &nodes[n], error);
        } else {
            bl_stint stint = bl_schedule_stint(schedule, next->number);
            ok = apply_stint(schedule, &stint, next->what, nodes, error) ||
                 bl_check_blame(setup, stint.job, error);
        }
    }
    free(all.items);
    free(nodes);
    return ok;
}
