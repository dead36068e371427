#include "workloads/machine/slurm/conf.h"

#include <string.h>
#include <strings.h>

#include "sim/slurm_release.h"
#include "workloads/machine/fields.h"
#include "workloads/machine/slurm/gres.h"
#include "workloads/machine/slurm/groups.h"
#include "workloads/machine/slurm/power_saving.h"
#include "workloads/machine/slurm/shown.h"
#include "workloads/machine/slurm/topology.h"
#include "workloads/machine/slurm/values.h"
#include "workloads/needs.h"

/* The amounts of a name that is listed twice add up. */
static bool stock_machine(bl_machine *machine, const char *amounts, bl_error *error)
{
    for (bl_need need; bl_needs_next(&amounts, &need);) {
        uint32_t row;
        bool is_known = bl_machine_find_resource(machine, need.name, &row);
        int64_t earlier = is_known ? (int64_t)bl_machine_resource(machine, row).total : 0;
        if (!bl_machine_stock(machine, NULL, need.type, need.member, earlier + need.amount, error))
            return false;
    }
    return true;
}

/* Each machine-wide extra is read from the key with its name, as in Licenses=matlab:2,ansys. */
static bool read_extras(const bl_slurm_conf *conf, bl_machine *machine, bl_error *error)
{
    bl_needs_text amounts = {0};
    const bl_resource_type *type;
    bool ok = true;
    for (size_t n = 0; ok && (type = bl_extra_type(n)); n++) {
        const bl_slurm_setting *setting = bl_slurm_setting_find(&conf->settings, type->name);
        amounts.count = 0;
        if (type->scope != BL_MACHINE_WIDE || !setting || strcmp(setting->value, "(null)") == 0)
            continue;
        ok = (bl_needs_read(&amounts, type, setting->value, error) &&
              stock_machine(machine, bl_chars_text(&amounts), error)) ||
             bl_fail_in(error, "%s: %s", setting->place, setting->key);
    }
    free(amounts.items);
    return ok;
}

static bl_slurm_consumables read_selection(const bl_slurm_conf *conf, bl_machine *machine)
{
    const char *type = bl_slurm_setting_value(&conf->settings, "SelectType");
    const char *parameters = bl_slurm_setting_value(&conf->settings, "SelectTypeParameters");
    int release = bl_slurm_release(conf->version);
    bool is_linear = type ? bl_slurm_list_has("select/linear,linear", type)
                          : release && release <= BL_SLURM_LAST_BASIC_RELEASE;
    machine->sharing = is_linear ? BL_EXCLUSIVE : BL_SHARED;
    return (bl_slurm_consumables){
        .sockets = parameters && strcasestr(parameters, "CR_Socket"),
        .memory = parameters ? strcasestr(parameters, "Memory") != NULL : !is_linear,
    };
}

/* With this, cons_tres lets any number of jobs have one CPU. */
static bool note_unconsumed_cpus(bl_slurm_conf *conf, const bl_machine *machine, bl_error *error)
{
    const char *parameters = bl_slurm_setting_value(&conf->settings, "SelectTypeParameters");
    return machine->sharing == BL_EXCLUSIVE || !bl_slurm_list_has(parameters, "CR_Memory") ||
           bl_slurm_ignore(&conf->remarks, "that CR_Memory does not consume CPUs", NULL, error);
}

static bool build_machine(bl_slurm_conf *conf, const bl_slurm_lines *lines, const char *path,
                          bl_machine *machine, bl_error *error)
{
    bl_slurm_remarks *remarks = &conf->remarks;
    bl_slurm_nodes nodes = {0};
    bl_slurm_partitions partitions = {.nodes = &nodes, .remarks = remarks};
    bl_slurm_consumables consumed = read_selection(conf, machine);
    bool ok = read_extras(conf, machine, error) && note_unconsumed_cpus(conf, machine, error) &&
              bl_slurm_nodes_read(&nodes, lines, remarks, error) &&
              (nodes.all.count > 0 ||
               bl_fail(error,
                       "%s: no NodeName line describes a node; give the whole slurm.conf, or the "
                       "output of `scontrol show node` too",
                       path)) &&
              (nodes.present > 0 || bl_fail(error, "%s: every node is down or FUTURE", path)) &&
              bl_slurm_partitions_read(&partitions, lines, &conf->settings, machine, error) &&
              bl_slurm_make_groups(&nodes, &consumed, machine, remarks, error) &&
              bl_slurm_partitions_attach(&partitions, machine, error) &&
              bl_slurm_power_saving_read(&partitions, &conf->settings, machine, error) &&
              (bl_machine_finish(machine, error) || bl_fail_in(error, "%s", path));
    bl_slurm_partitions_free(&partitions);
    bl_slurm_nodes_free(&nodes);
    return ok;
}

static const char *shown_value(const bl_slurm_conf *conf, const char *key)
{
    const bl_slurm_line *line = bl_slurm_lines_find(&conf->shown, key);
    return line ? line->pairs.items[0].value : NULL;
}

static bool shows_machine(const bl_slurm_conf *conf)
{
    return shown_value(conf, "NodeName") && shown_value(conf, "PartitionName");
}

/* Such nodes join a running cluster, and are in no file. */
static bool shows_dynamic_nodes(const bl_slurm_conf *conf)
{
    for (size_t i = 0; i < conf->shown.count; i++) {
        const char *state = bl_slurm_line_value(&conf->shown.items[i], "State");
        if (state && strstr(state, "DYNAMIC"))
            return true;
    }
    return false;
}

/* Leaves `lines` empty if what scontrol showed must stand in for the slurm.conf. */
static bool read_files(bl_slurm_conf *conf, const bl_slurm_paths *paths, bl_error *error)
{
    for (size_t i = 0; i < paths->shown.count; i++)
        if (!bl_slurm_shown_read(&conf->shown, paths->shown.items[i], error))
            return false;
    conf->version = shown_value(conf, "SLURM_VERSION");
    bool lacks_include;
    if (!paths->conf || bl_slurm_lines_read(&conf->lines, paths->conf, &lacks_include, error))
        return true;
    if (!lacks_include || paths->is_what_if || !conf->version || !shows_machine(conf))
        return false;
    bl_slurm_lines_free(&conf->lines);
    return bl_note(&conf->remarks.notes, error,
                   "%s includes a file that is missing, so what scontrol showed is used instead.",
                   paths->conf);
}

static bool has_file(const bl_slurm_conf *conf, const bl_slurm_paths *paths)
{
    return conf->lines.count > 0 || paths->shown.count == 0;
}

/* The first node or partition that scontrol showed and the machine lacks, or has with another time
 * limit; NULL if there is none. */
static const bl_slurm_line *find_difference(const bl_slurm_conf *conf, const bl_machine *machine)
{
    for (size_t i = 0; i < conf->shown.count; i++) {
        const bl_slurm_line *line = &conf->shown.items[i];
        const char *name = line->pairs.items[0].value, *max = bl_slurm_line_value(line, "MaxTime");
        if (bl_slurm_line_is(line, "NodeName") && !bl_names_find(&machine->hosts, name))
            return line;
        if (!bl_slurm_line_is(line, "PartitionName"))
            continue;
        const bl_queue *queue = bl_machine_queue(machine, name);
        bl_time limit;
        if (!queue || (max && bl_slurm_minutes(max, &limit, &(bl_error){0}) &&
                       limit != (queue->max_walltime ? queue->max_walltime : BL_NEVER)))
            return line;
    }
    return NULL;
}

/* HASH_VAL is Slurm's own comparison of the file with what its controller has read. */
static bool note_differences(bl_slurm_conf *conf, const bl_machine *machine, const char *path,
                             bl_error *error)
{
    const bl_slurm_line *line = find_difference(conf, machine);
    const char *hash = shown_value(conf, "HASH_VAL");
    if (!line && hash && strcmp(hash, "Different") == 0)
        line = bl_slurm_lines_find(&conf->shown, "HASH_VAL");
    return !line || bl_note(&conf->remarks.notes, error,
                            "%s is used, but the controller ran with other settings (see %s). To "
                            "use those, take that file out of the folder.",
                            path, line->place);
}

static bool note_missing_exports(bl_slurm_conf *conf, bl_error *error)
{
    bl_notes *notes = &conf->remarks.notes;
    return (conf->version ||
            bl_note(notes, error,
                    "There is no output of `scontrol show config`, so the newest Slurm's default "
                    "settings are assumed.")) &&
           (shown_value(conf, "PartitionName") ||
            bl_note(notes, error,
                    "There is no output of `scontrol show partition`, so every job may use every "
                    "node."));
}

static bool note_nodes_shown_down(bl_slurm_conf *conf, bl_error *error)
{
    bl_examples down = {0};
    for (size_t i = 0; i < conf->shown.count; i++) {
        const bl_slurm_line *line = &conf->shown.items[i];
        const char *state = bl_slurm_line_value(line, "State");
        if (bl_slurm_line_is(line, "NodeName") && state &&
            (strncmp(state, "DOWN", strlen("DOWN")) == 0 || strstr(state, "DRAIN")))
            bl_examples_add(&down, line->pairs.items[0].value);
    }
    return !down.count ||
           bl_note(&conf->remarks.notes, error,
                   "scontrol showed %s down or drained (%s), but not since when. Such nodes run "
                   "jobs here, except as the output of `sacctmgr show event` says.",
                   bl_human_tally((double)down.count, "node").text, down.text);
}

/* These defaults decide most of a schedule, and a slurm.conf does not say which release reads it.
 */
static bool note_unknown_release(bl_slurm_conf *conf, bl_error *error)
{
    const bl_slurm_settings *settings = &conf->settings;
    bool has_weights = false;
    for (size_t i = 0; i < settings->all.count; i++)
        has_weights |= strcasestr(settings->all.items[i].key, "PriorityWeight") != NULL;
    bool lacks_select = !bl_slurm_setting_find(settings, "SelectType"),
         lacks_priority = has_weights && !bl_slurm_setting_find(settings, "PriorityType");
    return conf->version || !(lacks_select || lacks_priority) ||
           bl_note(&conf->remarks.notes, error,
                   "The slurm.conf has no %s, whose default changed after Slurm 23.02. The newest "
                   "is taken, unless the policy names a release, as in slurm:version=22.05.",
                   lacks_select ? "SelectType" : "PriorityType");
}

static bool note_doubts(bl_slurm_conf *conf, const bl_machine *machine, const bl_slurm_paths *paths,
                        bl_error *error)
{
    return (has_file(conf, paths)
                ? note_unknown_release(conf, error) &&
                      (paths->is_what_if || note_differences(conf, machine, paths->conf, error))
                : note_missing_exports(conf, error)) &&
           (paths->has_events || note_nodes_shown_down(conf, error)) &&
           (!shown_value(conf, "ReservationName") ||
            bl_note(&conf->remarks.notes, error,
                    "Reservations count only in a file of their own, given as --outages or in the "
                    "folder of --site."));
}

static bool read_network(bl_slurm_conf *conf, const char *path, bl_machine *machine,
                         bl_error *error)
{
    const char *plugin = bl_slurm_setting_value(&conf->settings, "TopologyPlugin");
    if (!plugin || !bl_slurm_list_has("topology/tree,tree", plugin))
        return true;
    return path ? bl_slurm_topology_read(path, machine, &conf->remarks, error)
                : bl_note(&conf->remarks.notes, error,
                          "The site has topology/tree, but its topology.conf is missing, so nodes "
                          "are chosen without regard to the network.");
}

bool bl_slurm_conf_read(bl_slurm_conf *conf, bl_machine *machine, const bl_slurm_paths *paths,
                        bl_error *error)
{
    if (!read_files(conf, paths, error))
        return false;
    const bl_slurm_lines *settings = has_file(conf, paths) ? &conf->lines : &conf->shown;
    bool is_of_file =
        has_file(conf, paths) &&
        (paths->is_what_if || !shows_machine(conf) ||
         (bl_slurm_lines_find(&conf->lines, "NodeName") && !shows_dynamic_nodes(conf)));
    return bl_slurm_settings_read(&conf->settings, settings, error) &&
           build_machine(conf, is_of_file ? &conf->lines : &conf->shown,
                         is_of_file ? paths->conf : paths->shown.items[0], machine, error) &&
           note_doubts(conf, machine, paths, error) &&
           read_network(conf, paths->topology, machine, error) &&
           (!paths->gres || bl_slurm_gres_conf_read(paths->gres, &conf->remarks, error));
}

void bl_slurm_conf_free(bl_slurm_conf *conf)
{
    bl_slurm_settings_free(&conf->settings);
    bl_slurm_remarks_free(&conf->remarks);
    bl_slurm_lines_free(&conf->lines);
    bl_slurm_lines_free(&conf->shown);
    *conf = (bl_slurm_conf){0};
}
