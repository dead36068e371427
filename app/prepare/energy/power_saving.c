#include "app/prepare/energy/power_saving.h"

#include "app/scenario/node_rules.h"
#include "sim/power/sleep.h"

static const bl_time USUAL_IDLE = 10 * BL_MINUTE;

static bool apply_option(bl_machine *machine, const char *text, bl_error *error)
{
    bl_power_saving *rules = &machine->power_saving;
    bl_power_saving_option given;
    if (!bl_parse_power_saving(text, &given, error))
        return false;
    if (given.idle < 0 && !rules->is_on)
        given.idle = USUAL_IDLE;
    rules->is_on = given.idle != BL_NEVER;
    rules->spares = (int32_t)given.keep;
    if (given.idle >= 0) {
        rules->usual.idle = given.idle;
        for (size_t host = 0; host < rules->of_host.count; host++)
            rules->of_host.items[host].idle = given.idle;
    }
    return !rules->is_on || !bl_machine_is_pool(machine) ||
           bl_fail(error, "--power-saving needs nodes; give --machine");
}

/* The names of the groups for which each kind of doubt holds. */
typedef struct doubts {
    bl_examples instant, drawing_nothing, too_slow;
} doubts;

static void survey_group(const bl_machine *machine, size_t position, doubts *found)
{
    const bl_node_group *group = &machine->groups.items[position];
    const bl_power *power = &group->power;
    bool sleeps = false, misses_deadline = false;
    int32_t distinct = machine->power_saving.of_host.count > 0 ? group->count : group->count > 0;
    for (int32_t node = group->first; node < group->first + distinct; node++) {
        bl_sleep_rule rule = bl_sleep_rule_of(machine, node);
        if (bl_sleep_idle_time(rule) == BL_NEVER)
            continue;
        sleeps = true;
        misses_deadline |= rule.boot_deadline > 0 && power->boot_time > rule.boot_deadline;
    }
    bl_label name = bl_group_address(machine, position);
    if (sleeps && power->boot_time == 0)
        bl_examples_add(&found->instant, name.text);
    if (sleeps && power->idle > 0 &&
        ((power->boot_time > 0 && power->boot == 0) ||
         (power->shutdown_time > 0 && power->shutdown == 0)))
        bl_examples_add(&found->drawing_nothing, name.text);
    if (misses_deadline)
        bl_examples_add(&found->too_slow, name.text);
}

static bool note_doubts(const bl_machine *machine, bl_notes *notes, bl_error *error)
{
    doubts found = {0};
    for (size_t g = 0; g < machine->groups.count; g++)
        survey_group(machine, g, &found);
    return (!found.instant.count ||
            bl_note(notes, error,
                    "Idle nodes are switched off, but no time is given for them to boot (%s), so "
                    "waits are too short; give it as in --machine-set "
                    "nodes.NAME.power.boot_time=3m.",
                    found.instant.text)) &&
           (!found.drawing_nothing.count ||
            bl_note(notes, error,
                    "Nodes draw nothing while they boot or shut down (%s), so the saving is too "
                    "high; give power.boot and power.shutdown in watts.",
                    found.drawing_nothing.text)) &&
           (!found.too_slow.count ||
            bl_note(
                notes, error,
                "Nodes take longer to boot than the site's ResumeTimeout allows (%s). They boot "
                "here, but Slurm would mark them down and requeue their jobs.",
                found.too_slow.text));
}

bool bl_give_power_saving(bl_machine *machine, const char *option, bl_notes *notes, bl_error *error)
{
    return (!option || apply_option(machine, option, error)) &&
           (!machine->power_saving.is_on || note_doubts(machine, notes, error));
}
