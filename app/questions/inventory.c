#include "app/questions/inventory.h"

#include <math.h>

#include "app/prepare/input.h"
#include "app/prepare/site/machine_charging.h"
#include "app/prepare/site/site.h"
#include "sim/power/sleep.h"

/* A machine writes "no limit" and "not described" as 0, and a result as null. */
static double unless_zero(double value)
{
    return value != 0 ? value : (double)NAN;
}

static bool is_placeholder(const bl_machine *machine, size_t g)
{
    return machine->groups.items[g].count == 0 && machine->groups.items[g].is_placeholder;
}

static void add_hosts(const bl_machine *machine, const bl_node_group *group, cJSON *object)
{
    int32_t named = BL_MIN(group->host_count, group->count);
    if (named == 0)
        return;
    bl_json_add_text(object, "first_host", bl_names_text(&machine->hosts, group->first_host));
    bl_json_add_text(object, "last_host",
                     bl_names_text(&machine->hosts, group->first_host + (bl_name)named - 1));
}

static void add_power(const bl_machine *machine, const bl_node_group *group, cJSON *object)
{
    double sleepers = 0;
    bl_time soonest = BL_NEVER;
    for (int32_t i = 0; machine->power_saving.is_on && i < group->count; i++) {
        bl_time idle = bl_sleep_idle_time(bl_sleep_rule_of(machine, group->first + i));
        sleepers += idle != BL_NEVER;
        soonest = BL_MIN(soonest, idle);
    }
    bl_json_add_number(object, "idle_watts", unless_zero(group->power.idle));
    bl_json_add_number(object, "may_sleep", unless_zero(sleepers));
    bl_json_add_number(object, "sleeps_after", sleepers > 0 ? bl_seconds(soonest) : (double)NAN);
    bl_json_add_number(object, "boot_time", unless_zero(bl_seconds(group->power.boot_time)));
}

static void add_group(const bl_machine *machine, size_t g, cJSON *object)
{
    const bl_node_group *group = &machine->groups.items[g];
    bl_json_add_text(object, "name", bl_group_address(machine, g).text);
    bl_json_add_number(object, "count", group->count);
    bl_json_add_number(object, "cores", group->each.cores);
    bl_json_add_number(object, "memory", unless_zero((double)group->each.memory));
    bl_json_add_number(object, "gpus", group->each.gpus);
    if (group->cut.slices > 0)
        bl_json_add_number(object, "physical_gpus", group->cut.gpus);
    bl_json_add_text(object, "features", group->features ? group->features : "");
    bl_json_add_text(object, "gpu_type", group->gpu_type ? group->gpu_type : "");
    bl_json_add_number(object, "weight", unless_zero(group->weight));
    add_hosts(machine, group, object);
    add_power(machine, group, object);
    for (size_t i = 0; i < group->extras.count; i++)
        bl_json_add_number(object,
                           bl_machine_resource(machine, group->extras.items[i].resource).name,
                           (double)group->extras.items[i].amount);
}

static void add_queue(const bl_machine *machine, const bl_queue *queue, cJSON *object)
{
    bl_json_add_text(object, "name", queue->name);
    bl_json_add_text(object, "aliases", queue->aliases ? queue->aliases : "");
    bl_json_add_number(object, "priority", queue->priority);
    bl_json_add_number(object, "max_walltime", unless_zero(bl_seconds(queue->max_walltime)));
    bl_json_add_number(object, "min_cores", unless_zero(queue->min_cores));
    bl_json_add_number(object, "max_cores", unless_zero(queue->max_cores));
    bl_json_add_number(object, "max_nodes", unless_zero(queue->max_nodes));
    bl_json_add_number(object, "charge_rate", queue->charge_rate);
    bl_json_add_flag(object, "exclusive", queue->exclusive);
    bl_json_add_flag(object, "preemptible", queue->preemptible);
    bl_json_add_text(object, "qos", queue->qos ? queue->qos : "");
    cJSON *groups = bl_json_add_array(object, "groups");
    double nodes = 0;
    for (size_t g = 0; g < machine->groups.count; g++)
        if (!is_placeholder(machine, g) && bl_machine_admits(machine, g, queue, "")) {
            bl_json_add_text(groups, NULL, bl_group_address(machine, g).text);
            nodes += machine->groups.items[g].count;
        }
    bl_json_add_number(object, "nodes", nodes);
}

static void add_machine(const bl_machine *machine, const char *charging, cJSON *object)
{
    static const char *const sharing[] = {
        [BL_SHARED] = "shared", [BL_EXCLUSIVE] = "exclusive", [BL_PAIRED] = "paired"};
    bl_json_add_number(object, "nodes", machine->nodes);
    bl_json_add_number(object, "cores", machine->cores);
    bl_json_add_number(object, "gpus", (double)machine->gpus);
    bl_json_add_number(object, "memory", unless_zero(machine->memory));
    bl_json_add_number(object, "threads_per_core", BL_MAX(machine->threads_per_core, 1));
    bl_json_add_text(object, "charging", charging);
    bl_json_add_text(object, "sharing", sharing[machine->sharing]);
    bl_json_add_text(object, "default_queue", machine->default_queue ? machine->default_queue : "");
    bl_json_add_number(object, "switches", (double)machine->switches.count);
    cJSON *extras = bl_json_add_object(object, "resources");
    for (size_t i = 0; i < machine->extras.count; i++)
        bl_json_add_number(extras, machine->extras.items[i].name,
                           bl_machine_resource(machine, BL_FIRST_EXTRA + (uint32_t)i).total);
    cJSON *groups = bl_json_add_array(object, "groups"),
          *queues = bl_json_add_array(object, "queues");
    for (size_t g = 0; g < machine->groups.count; g++)
        if (!is_placeholder(machine, g))
            add_group(machine, g, bl_json_add_object(groups, NULL));
    for (size_t q = 0; q < machine->queues.count; q++)
        add_queue(machine, &machine->queues.items[q], bl_json_add_object(queues, NULL));
}

cJSON *bl_inventory(const bl_scenario *scenario, bl_error *error)
{
    const bl_workload no_log = {0};
    bl_site site;
    bl_notes notes = {0};
    bl_scenario chosen = {0};
    cJSON *result = bl_result_create(scenario, BL_OPTIONS_MACHINE, NULL);
    bool ok = bl_site_init(&site, scenario, &no_log, error) &&
              bl_site_note_replay(&site, &no_log, &notes, error) &&
              bl_choose_charging(&chosen, scenario, &site, error);
    if (ok)
        add_machine(&site.machine, bl_scenario_options(&chosen).charging,
                    bl_json_add_object(result, "machine"));
    bl_result_add_notes(result, &notes);
    bl_notes_free(&notes);
    bl_scenario_free(&chosen);
    bl_site_free(&site);
    if (ok && bl_json_check(result, error))
        return result;
    cJSON_Delete(result);
    return NULL;
}
