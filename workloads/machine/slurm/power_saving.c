/* The rules are those of slurmctld's power_save.c, as of release 24.05. */
#include "workloads/machine/slurm/power_saving.h"

#include <string.h>
#include <strings.h>

#include "workloads/machine/slurm/values.h"

typedef struct reader {
    const bl_slurm_partitions *partitions;
    const bl_slurm_settings *cluster;
    bl_machine *machine;
    bl_slurm_sleep_keys usual;
} reader;

static bool read_usual(reader *self, bl_error *error)
{
    self->usual.time[BL_SUSPEND_TIME] = BL_NEVER;
    self->usual.time[BL_SUSPEND_TIMEOUT] = 30 * BL_SECOND;
    self->usual.time[BL_RESUME_TIMEOUT] = 60 * BL_SECOND;
    for (size_t i = 0; i < self->cluster->all.count; i++) {
        const bl_slurm_setting *setting = &self->cluster->all.items[i];
        bl_slurm_sleep_key key = bl_slurm_sleep_key_of(setting->key);
        if (key < BL_SLEEP_KEYS && *setting->value &&
            !bl_slurm_sleep_key_set(&self->usual, key, setting->value, error))
            return bl_fail_in(error, "%s: %s", setting->place, setting->key);
    }
    return true;
}

static bool read_rate(const reader *self, const char *key, int64_t usual, int32_t *rate,
                      bl_error *error)
{
    const bl_slurm_setting *setting = bl_slurm_setting_find(self->cluster, key);
    const char *value = setting ? setting->value : NULL;
    if (value && !bl_slurm_number(bl_labelf("%.*s", (int)strcspn(value, " "), value).text,
                                  UINT16_MAX, 0, &usual, error))
        return bl_fail_in(error, "%s: %s", setting->place, key);
    *rate = (int32_t)usual;
    return true;
}

static bl_sleep_rule rule_from(const reader *self, const bl_slurm_sleep_keys *own)
{
    bl_time time[BL_SLEEP_KEYS];
    for (size_t key = 0; key < BL_SLEEP_KEYS; key++)
        time[key] = own->gives[key] ? own->time[key] : self->usual.time[key];
    /* A timeout that is INFINITE becomes 0, which is none. */
    return (bl_sleep_rule){.idle = time[BL_SUSPEND_TIME],
                           .least_away = time[BL_SUSPEND_TIMEOUT] % BL_NEVER,
                           .boot_deadline = time[BL_RESUME_TIMEOUT] % BL_NEVER};
}

static bl_sleep_rule *rule_of(const reader *self, uint32_t member)
{
    const char *host = self->partitions->nodes->all.items[member].host;
    return &self->machine->power_saving.of_host.items[bl_names_find(&self->machine->hosts, host)];
}

/* A node's own time comes first, then the longest that its partitions give, then the cluster's. */
static bool give_times(const reader *self, bl_error *error)
{
    const bl_slurm_nodes *nodes = self->partitions->nodes;
    bl_slurm_sleep_keys *longest = bl_alloc(nodes->present, sizeof *longest, error);
    for (size_t q = 0; longest && q < self->partitions->members.count; q++) {
        const bl_slurm_members *members = &self->partitions->members.items[q];
        const bl_slurm_sleep_keys *given = &self->partitions->sleep_keys.items[q];
        for (size_t key = 0; key < BL_SLEEP_KEYS; key++)
            for (size_t i = 0; given->gives[key] && i < members->count; i++) {
                bl_slurm_sleep_keys *keys = &longest[members->items[i]];
                keys->gives[key] = true;
                keys->time[key] = BL_MAX(keys->time[key], given->time[key]);
            }
    }
    for (uint32_t n = 0; longest && n < nodes->present; n++) {
        const bl_slurm_sleep_keys *own = &nodes->all.items[n].hardware.sleep_keys;
        bl_sleep_rule *rule = rule_of(self, n);
        *rule = rule_from(self, &longest[n]);
        rule->idle = own->gives[BL_SUSPEND_TIME] ? own->time[BL_SUSPEND_TIME] : rule->idle;
        self->machine->power_saving.is_on |= rule->idle != BL_NEVER;
    }
    free(longest);
    return longest != NULL;
}

static void exempt_partitions(const reader *self)
{
    const char *names = bl_slurm_setting_value(self->cluster, "SuspendExcParts");
    for (size_t q = 0; names && q < self->partitions->members.count; q++) {
        const bl_slurm_members *members = &self->partitions->members.items[q];
        bool is_named = bl_slurm_list_has(names, self->machine->queues.items[q].name);
        for (size_t i = 0; is_named && i < members->count; i++)
            rule_of(self, members->items[i])->is_exempt = true;
    }
}

/* The item is a list of hosts, perhaps with :COUNT after it. Slurm starts in spite of a bad one. */
static bool exempt_item(const reader *self, char *item, bl_error *error)
{
    bl_power_saving *rules = &self->machine->power_saving;
    bl_slurm_remarks *remarks = self->partitions->remarks;
    char *colon = strchr(item, ':');
    long kept = colon ? BL_MIN(strtol(colon + 1, NULL, 10), BL_NODES_MAX) : 0;
    if (colon)
        *colon = '\0';
    bl_slurm_members members = {0};
    bool ok =
        bl_slurm_nodes_select(self->partitions->nodes, item, &members, error) ||
        (!bl_error_is_memory(error) && bl_slurm_ignore(remarks, "SuspendExcNodes", item, error));
    ok = ok && (kept <= 0 || bl_vec_push(&rules->standbys, (int32_t)kept, error));
    for (size_t i = 0; ok && i < members.count; i++) {
        bl_sleep_rule *rule = rule_of(self, members.items[i]);
        if (kept <= 0)
            rule->is_exempt = true;
        else if (!rule->standby)
            rule->standby = (uint32_t)rules->standbys.count;
        else
            ok = bl_slurm_ignore(remarks, "a node's second count in SuspendExcNodes", NULL, error);
    }
    free(members.items);
    return ok;
}

static bool exempt_nodes(const reader *self, bl_error *error)
{
    const char *given = bl_slurm_setting_value(self->cluster, "SuspendExcNodes");
    if (!given || strcmp(given, "(null)") == 0)
        return true;
    char *list = bl_strdup(given, error);
    bool ok = list != NULL;
    for (char *item = list, *end = list; ok && *item; item = end) {
        for (int depth = 0; *end && (*end != ',' || depth > 0); end++)
            depth += (*end == '[') - (*end == ']');
        if (*end)
            *end++ = '\0';
        ok = exempt_item(self, item, error);
    }
    free(list);
    return ok;
}

static bool has_setting(const reader *self, const char *key)
{
    const char *value = bl_slurm_setting_value(self->cluster, key);
    return value && strcmp(value, "(null)") != 0;
}

static bool note_doubts(const reader *self, bl_error *error)
{
    bl_slurm_remarks *remarks = self->partitions->remarks;
    return (!has_setting(self, "SuspendExcStates") ||
            bl_slurm_ignore(remarks, "SuspendExcStates", NULL, error)) &&
           ((has_setting(self, "SuspendProgram") && has_setting(self, "ResumeProgram")) ||
            bl_note(&remarks->notes, error,
                    "SuspendTime is taken to be in force, although Slurm switches no node off "
                    "without a SuspendProgram and a ResumeProgram; --power-saving none keeps them "
                    "on."));
}

bool bl_slurm_power_saving_read(const bl_slurm_partitions *partitions,
                                const bl_slurm_settings *cluster, bl_machine *machine,
                                bl_error *error)
{
    reader self = {partitions, cluster, .machine = machine};
    bl_power_saving *rules = &machine->power_saving;
    size_t hosts = bl_names_count(&machine->hosts);
    if (!read_usual(&self, error) ||
        !read_rate(&self, "ResumeRate", 300, &rules->boots_per_minute, error) ||
        !read_rate(&self, "SuspendRate", 60, &rules->shutdowns_per_minute, error) ||
        !bl_vec_reserve(&rules->of_host, hosts, error))
        return false;
    rules->usual = rule_from(&self, &self.usual);
    while (rules->of_host.count < hosts)
        rules->of_host.items[rules->of_host.count++] = rules->usual;
    if (!give_times(&self, error))
        return false;
    exempt_partitions(&self);
    return exempt_nodes(&self, error) && (!rules->is_on || note_doubts(&self, error));
}
