#include "workloads/machine/slurm_conf.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/text.h"
#include "workloads/machine/slurm_partitions.h"
#include "workloads/needs.h"

bool bl_slurm_conf_recognise(const char *path, bool *is_conf, bl_error *error)
{
    struct stat status;
    *is_conf = false;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    bl_text *text = bl_text_open(path, error);
    if (!text)
        return !bl_error_is_memory(error);
    const char *start = bl_text_peek(text);
    start += strspn(start, " \t\r\n");
    *is_conf = (*start == '#' || isalpha((unsigned char)*start)) &&
               (strchr(start, '=') || strcasestr(start, "include"));
    bl_text_close(text);
    return true;
}

/* Lines that describe one thing, whose other keys are not settings of the cluster. */
static bool is_record(const bl_slurm_line *line)
{
    return bl_slurm_list_has("NodeName,NodeSet,PartitionName,FrontendName,DownNodes",
                             line->pairs.items[0].key);
}

/* The value is NULL if the file does not give the key. */
static bl_slurm_setting last_setting(const bl_slurm_conf *conf, const char *key)
{
    bl_slurm_setting last = {.key = key};
    for (size_t i = 0; i < conf->lines.count; i++) {
        const bl_slurm_line *line = &conf->lines.items[i];
        for (size_t p = 0; p < line->pairs.count && !is_record(line); p++)
            if (strcasecmp(line->pairs.items[p].key, key) == 0)
                last = (bl_slurm_setting){line->pairs.items[p].key, line->pairs.items[p].value,
                                          line->place};
    }
    return last;
}

const char *bl_slurm_conf_value(const bl_slurm_conf *conf, const char *key)
{
    return last_setting(conf, key).value;
}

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
        bl_slurm_setting setting = last_setting(conf, type->name);
        amounts.count = 0;
        if (type->scope != BL_MACHINE_WIDE || !setting.value ||
            strcmp(setting.value, "(null)") == 0)
            continue;
        ok = (bl_needs_read(&amounts, type, setting.value, error) &&
              stock_machine(machine, bl_needs_so_far(&amounts), error)) ||
             bl_fail_in(error, "%s: %s", setting.place, setting.key);
    }
    free(amounts.items);
    return ok;
}

static bool bears_on_scheduling(const char *key)
{
    static const char *const prefixes[] = {"Priority", "Preempt", "Scheduler", "FairShare",
                                           "Topology", "DefMem",  "MaxMem",    "DefCpu"};
    for (size_t i = 0; i < BL_COUNT(prefixes); i++)
        if (strncasecmp(key, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return bl_slurm_list_has("OverTimeLimit,CompleteWait,MaxJobCount,JobSubmitPlugins,"
                             "SuspendTime,DependencyParameters,ResvOverRun",
                             key);
}

static bool add_parameters(bl_slurm_conf *conf, char *list, const char *place, bl_error *error)
{
    while (list) {
        char *value = strsep(&list, ",");
        const char *key = strsep(&value, "=");
        bl_slurm_setting setting = {key, value ? value : "yes", place};
        if (*key && !bl_vec_push(&conf->settings, setting, error))
            return false;
    }
    return true;
}

static bool add_settings(bl_slurm_conf *conf, const bl_slurm_line *line, bl_error *error)
{
    if (strcasecmp(line->pairs.items[0].key, "DownNodes") == 0)
        return bl_slurm_ignore(&conf->ignored, "DownNodes", error);
    bool ok = true;
    for (size_t i = 0; ok && i < line->pairs.count && !is_record(line); i++) {
        const bl_slurm_pair *pair = &line->pairs.items[i];
        bl_slurm_setting setting = {pair->key, pair->value, line->place};
        if (strcasecmp(pair->key, "SchedulerParameters") == 0)
            ok = add_parameters(conf, pair->value, line->place, error);
        else if (*pair->value && bears_on_scheduling(pair->key) &&
                 strcasecmp(pair->key, "PreemptMode") != 0)
            ok = bl_vec_push(&conf->settings, setting, error);
    }
    return ok;
}

/* Sets how nodes are shared, and says whether their memory limits jobs. */
static bool read_selection(bl_slurm_conf *conf, bl_machine *machine, bool *with_memory,
                           bl_error *error)
{
    static const char *const unmodelled[] = {"CR_Socket", "CR_Socket_Memory", "CR_LLN",
                                             "CR_Pack_Nodes"};
    const char *type = bl_slurm_conf_value(conf, "SelectType");
    const char *parameters = bl_slurm_conf_value(conf, "SelectTypeParameters");
    bool is_linear = type && strcasecmp(type, "select/linear") == 0;
    machine->sharing = is_linear ? BL_EXCLUSIVE : BL_SHARED;
    *with_memory = parameters ? strcasestr(parameters, "Memory") != NULL : !is_linear;
    for (size_t i = 0; i < BL_COUNT(unmodelled); i++)
        if (bl_slurm_list_has(parameters, unmodelled[i]) &&
            !bl_slurm_ignore(&conf->ignored, unmodelled[i], error))
            return false;
    return !type || is_linear || bl_slurm_list_has("select/cons_tres,select/cons_res", type) ||
           bl_slurm_ignore(&conf->ignored, "SelectType", error);
}

bool bl_slurm_conf_read(bl_slurm_conf *conf, bl_machine *machine, const char *path, bl_error *error)
{
    bl_slurm_nodes nodes = {0};
    bl_slurm_partitions partitions = {.nodes = &nodes, .ignored = &conf->ignored};
    bool with_memory = false;
    bool ok = bl_slurm_lines_read(&conf->lines, path, error);
    for (size_t i = 0; ok && i < conf->lines.count; i++)
        ok = add_settings(conf, &conf->lines.items[i], error);
    ok = ok && read_selection(conf, machine, &with_memory, error) &&
         read_extras(conf, machine, error) && bl_slurm_nodes_read(&nodes, &conf->lines, error) &&
         (nodes.all.count > 0 ||
          bl_fail(error, "%s: no NodeName line describes a node; give the whole slurm.conf",
                  path)) &&
         bl_slurm_partitions_read(&partitions, &conf->lines,
                                  bl_slurm_conf_value(conf, "PreemptMode"), machine, error) &&
         bl_slurm_nodes_group(&nodes, with_memory, machine, error) &&
         bl_slurm_partitions_attach(&partitions, machine, error) &&
         (bl_machine_finish(machine, error) || bl_fail_in(error, "%s", path));
    bl_slurm_partitions_free(&partitions);
    bl_slurm_nodes_free(&nodes);
    return ok;
}

void bl_slurm_conf_free(bl_slurm_conf *conf)
{
    free(conf->settings.items);
    bl_names_free(&conf->ignored);
    bl_slurm_lines_free(&conf->lines);
    *conf = (bl_slurm_conf){0};
}
