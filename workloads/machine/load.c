#include "workloads/machine/load.h"

#include <string.h>
#include <sys/stat.h>

#include "base/json.h"
#include "base/preset.h"
#include "sim/threads.h"
#include "workloads/machine/fields.h"
#include "workloads/needs.h"

#define ENTRIES_MAX BL_NODE_GROUPS_MAX

/* What is being read: an entry of "nodes", one of "queues", or with neither the machine itself. */
typedef struct entry {
    bl_machine *machine;
    bl_node_group *group;
    bl_queue *queue;
} entry;

static char *join_names(const cJSON *list, bl_error *error)
{
    size_t size = 1;
    const cJSON *item;
    cJSON_ArrayForEach (item, list) {
        if (!cJSON_IsString(item)) {
            bl_error_set(error, "give a list of names in double quotes");
            return NULL;
        }
        size += strlen(item->valuestring) + 1;
    }
    char *text = bl_alloc(size, 1, error), *end = text;
    for (item = list->child; text && item; item = item->next)
        end = stpcpy(stpcpy(end, item->valuestring), item->next ? "," : "");
    return text;
}

static bool read_value(const entry *self, const char *key, const cJSON *value, bl_error *error)
{
    bool is_features = self->group && strcmp(key, "features") == 0;
    bool is_list = cJSON_IsArray(value) &&
                   (is_features || strcmp(key, "nodes") == 0 || strcmp(key, "aliases") == 0);
    if (is_list && is_features && !value->child)
        return true;
    char *text = is_list ? join_names(value, error) : bl_json_scalar_text(value, error);
    if (!text)
        return bl_fail_in(error, "%.60s", key);
    bool ok = self->group   ? bl_node_group_set(self->machine, self->group, key, text, error)
              : self->queue ? bl_queue_set(self->machine, self->queue, key, text, error)
                            : bl_extra_set(self->machine, NULL, key, text, error);
    free(text);
    return ok;
}

static bool read_member(const entry *self, const cJSON *member, bl_error *error)
{
    if (strcmp(member->string, "description") == 0)
        return true;
    bool is_power = self->group && strcmp(member->string, "power") == 0;
    if (is_power && !cJSON_IsObject(member))
        return bl_fail(error, "power: give watts as {\"idle\": 200, \"per_core\": 4}");
    bool has_parts = is_power || bl_extra_type_of_key(member->string, BL_ON_NODES) ||
                     bl_extra_type_of_key(member->string, BL_MACHINE_WIDE);
    if (!has_parts || !cJSON_IsObject(member))
        return read_value(self, member->string, member, error);
    bool ok = true;
    for (const cJSON *part = member->child; ok && part; part = part->next) {
        char *key = bl_format(error, "%s.%s", member->string, part->string);
        ok = key &&
             (cJSON_GetObjectItem(member, part->string) == part ||
              bl_fail(error, "%.100s is given twice, as names match in any case; keep one", key)) &&
             read_value(self, key, part, error);
        free(key);
    }
    return ok;
}

/* The name is read first, because other keys refer to it. */
static bool read_entry(const entry *self, const cJSON *object, const char *const *required,
                       bl_error *error)
{
    if (!cJSON_IsObject(object))
        return bl_fail(error, "give a JSON object here, in { }");
    const cJSON *name = bl_json_at(object, "name");
    if (name && !read_member(self, name, error))
        return false;
    for (const cJSON *member = object->child; member; member = member->next)
        if (member != name && !read_member(self, member, error))
            return false;
    for (; *required; required++)
        if (!bl_json_at(object, *required))
            return bl_fail(error, "the key \"%s\" is missing", *required);
    return true;
}

static bool read_group(bl_machine *machine, const cJSON *object, bl_error *error)
{
    if (!bl_vec_push(&machine->groups, (bl_node_group){0}, error))
        return false;
    entry self = {machine, .group = &machine->groups.items[machine->groups.count - 1]};
    return read_entry(&self, object, BL_CHOICES("name", "count", "cores"), error);
}

static bool read_queue(bl_machine *machine, const cJSON *object, bl_error *error)
{
    const bl_queue *earlier = bl_machine_queue(machine, machine->default_queue);
    const char *earlier_name = earlier ? earlier->name : NULL;
    if (!bl_vec_push(&machine->queues, ((bl_queue){.charge_rate = 1, .job_factor = 1}), error))
        return false;
    entry self = {machine, .queue = &machine->queues.items[machine->queues.count - 1]};
    return read_entry(&self, object, BL_CHOICES("name"), error) &&
           (!earlier_name || strcmp(earlier_name, machine->default_queue) == 0 ||
            bl_fail(error, "default: %.60s is the default queue already", earlier_name));
}

static bool read_list(bl_machine *machine, const cJSON *list,
                      bool (*read_one)(bl_machine *, const cJSON *, bl_error *), bl_error *error)
{
    if (!cJSON_IsArray(list))
        return bl_fail(error, "%s: give a list here, in [ ]", list->string);
    if (cJSON_GetArraySize(list) > ENTRIES_MAX)
        return bl_fail(error, "%s: the limit is %d entries", list->string, ENTRIES_MAX);
    size_t index = 0;
    for (const cJSON *item = list->child; item; item = item->next, index++) {
        if (read_one(machine, item, error))
            continue;
        const char *name = bl_json_text(item, "name");
        return *name ? bl_fail_in(error, "%s.%.60s", list->string, name)
                     : bl_fail_in(error, "%s, entry %zu", list->string, index + 1);
    }
    return true;
}

static bool read_machine_extras(bl_machine *machine, const cJSON *tree, bl_error *error)
{
    for (const cJSON *member = tree->child; member; member = member->next)
        if (bl_extra_type_of_key(member->string, BL_MACHINE_WIDE) &&
            !read_member(&(entry){.machine = machine}, member, error))
            return false;
    return true;
}

typedef struct settings {
    const char *sharing, *charging;
    int64_t threads_per_core;
} settings;

static bool read_settings(bl_machine *machine, const cJSON *tree, const char *const *others,
                          bl_error *error)
{
    static const bl_param params[] = {
        {BL_PARAM(settings, sharing, "sharing", TEXT, "shared", NULL)},
        {BL_PARAM(settings, charging, "charging", TEXT, NULL, NULL)},
        {BL_PARAM(settings, threads_per_core, "threads_per_core", INTEGER, "1", NULL), .min = 1,
         .max = BL_THREADS_MAX},
        {0},
    };
    settings given = {0};
    if (!bl_json_configure(tree, params, others, &given, error))
        return false;
    machine->threads_per_core = (int32_t)given.threads_per_core;
    return bl_sharing_set(machine, given.sharing, error) &&
           (!given.charging || (machine->charging = bl_strdup(given.charging, error)));
}

static bool read_machine(bl_machine *machine, const cJSON *tree, bl_error *error)
{
    const cJSON *nodes = bl_json_at(tree, "nodes"), *queues = bl_json_at(tree, "queues");
    const char *others[4 + BL_EXTRA_TYPES_MAX + 1] = {"format", "description", "nodes", "queues"};
    for (size_t n = 0, count = 4; bl_extra_type(n); n++)
        if (bl_extra_type(n)->scope == BL_MACHINE_WIDE)
            others[count++] = bl_extra_type(n)->name;
    return read_settings(machine, tree, others, error) &&
           read_machine_extras(machine, tree, error) &&
           (nodes ? read_list(machine, nodes, read_group, error)
                  : bl_fail(error, "the key \"nodes\" is missing")) &&
           (!queues || read_list(machine, queues, read_queue, error)) &&
           bl_machine_validate(machine, error);
}

static cJSON *read_source(const char *source, bl_error *error)
{
    struct stat status;
    if (strpbrk(source, "./") || (stat(source, &status) == 0 && !S_ISDIR(status.st_mode)))
        return bl_json_read(source, error);
    const char *text = bl_preset_text(BL_MACHINE_PRESETS, source, "machine", error);
    return text ? bl_json_parse(text, source, error) : NULL;
}

bool bl_machine_load(bl_machine *machine, const char *source, bl_error *error)
{
    *machine = (bl_machine){0};
    cJSON *tree = read_source(source, error);
    bool ok = tree && (read_machine(machine, tree, error) || bl_fail_in(error, "%s", source));
    cJSON_Delete(tree);
    if (!ok)
        bl_machine_free(machine);
    return ok;
}
