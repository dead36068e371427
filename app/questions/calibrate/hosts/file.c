#include "app/questions/calibrate/hosts/file.h"

#include <glib.h>
#include <string.h>

#include "base/json.h"

#define LEAST_GROUP_BYTES 50

typedef struct group {
    uint32_t first_host, count;
    bl_label stem, name;
} group;

typedef struct writing {
    const bl_marks *marks;
    const bl_host *hosts;
    group *groups; /* with room for one for each host */
    size_t group_count;
    uint32_t *group_of; /* by host: its group's place in `groups` + 1, or 0 */
} writing;

static bool form_groups(writing *self, bl_error *error)
{
    const bl_marks *marks = self->marks;
    size_t size = sizeof(bl_resources) + marks->list.count;
    char *key = bl_alloc(size, 1, error);
    bl_names keys = {0};
    bool ok = key != NULL;
    for (uint32_t h = 0; ok && h < marks->placements->host_count; h++) {
        if (self->hosts[h].size.cores == 0)
            continue;
        memcpy(key, &self->hosts[h].size, sizeof(bl_resources));
        for (size_t m = 0; m < marks->list.count; m++)
            key[sizeof(bl_resources) + m] = (char)bl_marks_on(marks, h)[m].holds;
        bl_name number = 0;
        if (!(ok = bl_names_intern(&keys, key, size, &number, error)))
            break;
        if (number > self->group_count)
            self->groups[self->group_count++].first_host = h;
        self->groups[number - 1].count++;
        self->group_of[h] = number;
    }
    free(key);
    bl_names_free(&keys);
    return ok;
}

/* The partition that ran most jobs there, in letters that any option will take. */
static bl_label stem_of(const writing *self, size_t place)
{
    const bl_marks *marks = self->marks;
    const char *busiest = "nodes";
    size_t most = 0;
    for (uint32_t p = 1; p < marks->partition_count; p++) {
        size_t jobs = 0;
        for (uint32_t h = 0; h < marks->placements->host_count; h++)
            jobs += self->group_of[h] == place + 1 ? bl_marks_on(marks, h)[p].jobs : 0;
        busiest = jobs > most ? marks->list.items[p].name : busiest;
        most = BL_MAX(most, jobs);
    }
    bl_label stem = bl_labelf("%.32s", busiest);
    g_strcanon(stem.text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_", '_');
    return stem;
}

static bool is_taken(const writing *self, const bl_label *name)
{
    for (size_t g = 0; g < self->group_count; g++)
        if (g_ascii_strcasecmp(self->groups[g].name.text, name->text) == 0)
            return true;
    return false;
}

/* The largest group of a partition gets its plain name, and the next ones name-2, name-3... */
static void name_groups(writing *self)
{
    group *groups = self->groups;
    for (size_t named = 0; named < self->group_count; named++) {
        size_t next = 0;
        for (size_t g = 1; g < self->group_count; g++)
            if (*groups[next].name.text ||
                (!*groups[g].name.text && groups[g].count > groups[next].count))
                next = g;
        bl_label stem = stem_of(self, next), name = stem;
        int number = 1;
        for (size_t g = 0; g < self->group_count; g++)
            number += strcmp(groups[g].stem.text, stem.text) == 0;
        for (number = BL_MAX(number, 2); is_taken(self, &name); number++)
            name = bl_labelf("%s-%d", stem.text, number);
        groups[next].stem = stem;
        groups[next].name = name;
    }
}

/* Replays take the first nodes that will do, so jobs that need nothing scarce must meet the plain
 * ones first. */
static int plainer_first(const void *left, const void *right, void *hosts)
{
    const group *a = left, *b = right;
    const bl_resources *x = &((bl_host *)hosts)[a->first_host].size,
                       *y = &((bl_host *)hosts)[b->first_host].size;
    return x->gpus != y->gpus       ? BL_COMPARE(x->gpus, y->gpus)
           : x->memory != y->memory ? BL_COMPARE(x->memory, y->memory)
                                    : strverscmp(a->name.text, b->name.text);
}

static void add_group(const writing *self, const group *nodes, cJSON *object)
{
    const bl_marks *marks = self->marks;
    const bl_resources *size = &self->hosts[nodes->first_host].size;
    bl_json_add_text(object, "name", nodes->name.text);
    bl_json_add_number(object, "count", nodes->count);
    bl_json_add_number(object, "cores", size->cores);
    if (size->memory)
        bl_json_add_text(object, "memory",
                         bl_labelf("%lldGiB", (long long)(size->memory / BL_GIB)).text);
    if (size->gpus)
        bl_json_add_number(object, "gpus", size->gpus);
    cJSON *features = NULL;
    for (size_t m = marks->partition_count; m < marks->list.count; m++)
        if (bl_marks_on(marks, nodes->first_host)[m].holds) {
            features = features ? features : bl_json_add_array(object, "features");
            bl_json_add_text(features, NULL, marks->list.items[m].name);
        }
}

static void add_queue(const writing *self, uint32_t partition, bool is_exclusive, cJSON *object)
{
    const bl_host_mark *mark = &self->marks->list.items[partition];
    bl_json_add_text(object, "name", mark->name);
    cJSON *names = mark->jobs ? bl_json_add_array(object, "nodes") : NULL;
    for (size_t g = 0; names && g < self->group_count; g++)
        if (bl_marks_on(self->marks, self->groups[g].first_host)[partition].holds)
            bl_json_add_text(names, NULL, self->groups[g].name.text);
    if (is_exclusive)
        bl_json_add_flag(object, "exclusive", true);
}

static char *print_machine(const writing *self, const bool *is_exclusive, bl_error *error)
{
    cJSON *machine = cJSON_CreateObject();
    bl_json_add_number(machine, "format", 1);
    bl_json_add_text(machine, "description", "Read off the hosts that a log's jobs ran on");
    if (self->marks->partition_count == 1 && is_exclusive[0])
        bl_json_add_text(machine, "sharing", "exclusive");
    cJSON *nodes = bl_json_add_array(machine, "nodes"),
          *queues = bl_json_add_array(machine, "queues");
    for (size_t g = 0; g < self->group_count; g++)
        add_group(self, &self->groups[g], bl_json_add_object(nodes, NULL));
    for (uint32_t p = 1; p < self->marks->partition_count; p++)
        add_queue(self, p, is_exclusive[p], bl_json_add_object(queues, NULL));
    char *text = bl_json_print(machine, error);
    cJSON_Delete(machine);
    return text;
}

bool bl_write_hosts(const bl_marks *marks, const bl_host *hosts, const bool *is_exclusive,
                    size_t most, char **text, bl_error *error)
{
    writing self = {.marks = marks, .hosts = hosts};
    uint32_t count = marks->placements->host_count;
    bool ok = (self.groups = bl_alloc(count, sizeof *self.groups, error)) &&
              (self.group_of = bl_alloc(count, sizeof *self.group_of, error)) &&
              form_groups(&self, error);
    *text = NULL;
    if (ok && self.group_count * LEAST_GROUP_BYTES <= most) {
        name_groups(&self);
        qsort_r(self.groups, self.group_count, sizeof(group), plainer_first, (void *)hosts);
        ok = (*text = print_machine(&self, is_exclusive, error));
    }
    if (*text && strlen(*text) > most) {
        free(*text);
        *text = NULL;
    }
    free(self.groups);
    free(self.group_of);
    return ok;
}
