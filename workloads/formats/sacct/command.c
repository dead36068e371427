#include "workloads/formats/sacct/command.h"

#include <stdio.h>

#include "base/chars.h"
#include "base/divide.h"
#include "base/units.h"
#include "workloads/formats/sacct/fields.h"
#include "workloads/formats/sacct/options.h"
#include "workloads/machine/hostlist.h"

#define RECENT_MAX 4096
#define HOST_BYTES_MAX (1 << 20)
#define DEFAULT_NICE 100

typedef struct reading {
    bl_sacct_command *command;
    bl_job_names *names;
    char ignored[256];
    bool is_out_of_memory;
    bl_error *error;
} reading;

/* The functions that take a value are false if it cannot be read or is not modelled. */

static bool check_memory(reading *self, bool ok)
{
    self->is_out_of_memory |= !ok && bl_error_is_memory(self->error);
    return ok;
}

static bool take_name(reading *self, bl_names *names, const char *text, bl_name *name)
{
    return check_memory(self, bl_names_intern(names, text, strlen(text), name, self->error));
}

static bool take_text(reading *self, const char *text, bl_name *name)
{
    return take_name(self, &self->names->wishes.texts, text, name);
}

/* Ends the text at the mark, and returns what follows that, or NULL if it has none. */
static char *cut_at(char *text, char mark)
{
    char *found = strchr(text, mark);
    if (found)
        *found++ = '\0';
    return found;
}

static bool take_count(const char *text, int32_t *count)
{
    int64_t amount = 0;
    if (!bl_sacct_amount(text, 1, &amount, &(bl_error){0}) || amount <= 0 || amount > BL_CORES_MAX)
        return false;
    *count = (int32_t)amount;
    return true;
}

/* M, M:S, H:M:S, D-H, D-H:M or D-H:M:S. */
static bool take_minutes(const char *text, bl_time *duration)
{
    static const bl_time units[] = {BL_DAY, BL_HOUR, BL_MINUTE, BL_SECOND};
    size_t unit = strchr(text, '-') ? 0 : strchr(text, ':') != strrchr(text, ':') ? 1 : 2;
    bl_time total = 0;
    for (; unit < BL_COUNT(units); unit++) {
        size_t digits = strspn(text, "0123456789");
        if (digits == 0 || digits > 9)
            return false;
        total += strtol(text, NULL, 10) * units[unit];
        text += digits;
        if (!*text) {
            *duration = BL_MIN(total, BL_TIME_MAX);
            return true;
        }
        if (*text++ != (unit == 0 ? '-' : ':'))
            return false;
    }
    return false;
}

static bool take_limit(bl_ask *ask, const char *text)
{
    bl_time limit = 0;
    bool is_known = take_minutes(text, &limit) || strcasecmp(text, "unlimited") == 0 ||
                    strcasecmp(text, "infinite") == 0;
    ask->limit = bl_round_up(limit, BL_MINUTE);
    ask->flags &= ~(uint32_t)BL_ASK_NO_LIMIT;
    ask->flags |= is_known && limit == 0 ? BL_ASK_NO_LIMIT : 0;
    return is_known;
}

/* Only now+COUNT[UNIT] is worked out. Any other time is on the user's clock, whose zone the log
 * does not give, so it is treated as a hold: Eligible says what Slurm made of it. */
static void take_begin(bl_ask *ask, const char *text)
{
    static const struct {
        const char *name;
        bl_time length;
    } units[] = {{"", BL_SECOND},   {"second", BL_SECOND}, {"minute", BL_MINUTE},
                 {"hour", BL_HOUR}, {"day", BL_DAY},       {"week", 7 * BL_DAY}};

    const char *count = bl_sacct_starts_with(text, "now+") ? text + strlen("now+") : "";
    size_t digits = strspn(count, "0123456789");
    for (size_t i = 0; digits > 0 && digits <= 9 && i < BL_COUNT(units); i++)
        if (i == 0 ? !count[digits] : bl_sacct_starts_with(count + digits, units[i].name)) {
            ask->delay = BL_MIN(strtol(count, NULL, 10) * units[i].length, BL_TIME_MAX);
            return;
        }
    if (strcasecmp(text, "now") != 0)
        ask->flags &= ~(uint32_t)BL_ASK_EXPLAINS_DELAY;
}

static bool take_nodes(bl_wishes *wishes, char *text)
{
    const char *most = cut_at(text, '-');
    return take_count(most ? most : text, &wishes->max_nodes) &&
           take_count(text, &wishes->min_nodes);
}

/* A size such as 4GB may end in a B. */
static bool take_size(char *text, int64_t *bytes)
{
    text[strcspn(text, "Bb")] = '\0';
    return !bl_sacct_is_blank(text) && bl_sacct_amount(text, BL_MIB, bytes, &(bl_error){0});
}

/* The three kinds of request exclude each other. */
static bool take_memory(bl_ask *ask, char *text, int64_t *amount)
{
    ask->wishes.memory_per_node = ask->wishes.memory_per_core = ask->memory_per_gpu = 0;
    ask->wishes.flags &= ~(uint32_t)BL_WISH_ALL_MEMORY;
    if (!take_size(text, amount))
        return false;
    ask->wishes.flags |= *amount == 0 ? BL_WISH_ALL_MEMORY : 0;
    return true;
}

/* [TYPE:]COUNT, or a type alone for one GPU. */
static bool take_gpus(reading *self, char *text, int32_t *count)
{
    if (strchr(text, ','))
        return false;
    const char *number = cut_at(text, ':');
    if (!number && (!*text || text[strspn(text, "0123456789")] == '\0'))
        return !*text || *text == '0' || take_count(text, count);
    return take_count(number ? number : "1", count) &&
           take_text(self, text, &self->command->ask.wishes.gpu_type);
}

/* Replaces what the command has asked for of one family of extras. */
static bool take_needs(reading *self, const char *family, const char *list)
{
    const bl_resource_type *type = bl_resource_type_of(family);
    bl_name *name = &self->command->ask.needs;
    const char *earlier = bl_names_text(&self->names->needs, *name);
    bl_needs_text needs = {0};
    bool ok = true;
    for (bl_need need; ok && bl_needs_next(&earlier, &need);)
        ok = need.type == type ||
             bl_needs_add(&needs, need.type, need.member, need.amount, self->error);
    ok = check_memory(self, ok && bl_needs_read(&needs, type, list, self->error)) &&
         take_name(self, &self->names->needs, bl_chars_text(&needs), name);
    free(needs.items);
    return ok;
}

static bool take_gres(reading *self, char *list)
{
    bl_wishes *wishes = &self->command->ask.wishes;
    bl_gpu_item gpus;
    size_t gpu_items = bl_gres_take_gpus(list, &gpus);
    bool has_gpus = gpu_items == 0 || take_gpus(self, gpus.text, &wishes->gpus_per_node);
    if (gpu_items > 1)
        wishes->gpu_type = 0;
    return (!*list || take_needs(self, "gres.", list)) && has_gpus && gpu_items <= 1;
}

static bool add_host(void *context, const char *host, bl_error *error)
{
    bl_chars *hosts = context;
    if (hosts->count >= HOST_BYTES_MAX)
        return bl_fail(error, "there are too many hosts");
    return bl_chars_add(hosts, hosts->count ? "," : "", error) && bl_chars_add(hosts, host, error);
}

/* With a slash it is the name of a file of hosts. */
static bool take_hosts(reading *self, const char *list, bl_name *name)
{
    bl_chars hosts = {0};
    bool ok = !strchr(list, '/') &&
              check_memory(self, bl_hostlist_each(list, add_host, &hosts, self->error));
    ok = ok && (hosts.count == 0 || take_text(self, hosts.items, name));
    free(hosts.items);
    return ok;
}

static bool take_queues(reading *self, char *list)
{
    bl_name *queues = self->command->ask.wishes.queues;
    memset(queues, 0, BL_QUEUE_CHOICES_MAX * sizeof *queues);
    size_t count = 0;
    for (char *item = strchr(list, ',') ? list : NULL, *next; item; item = next) {
        next = cut_at(item, ',');
        if (*item && (count == BL_QUEUE_CHOICES_MAX ||
                      !take_name(self, &self->names->queues, item, &queues[count++])))
            return false;
    }
    return true;
}

/* Of several, only the first is kept. */
static bool take_reservation(reading *self, char *list)
{
    bool has_more = cut_at(list, ',') != NULL;
    return take_text(self, list, &self->command->ask.wishes.reservation) && !has_more;
}

static bool take_switches(bl_wishes *wishes, char *text)
{
    const char *wait = cut_at(text, '@');
    wishes->leaves_wait = BL_NEVER;
    return take_count(text, &wishes->max_leaves) &&
           (!wait || take_minutes(wait, &wishes->leaves_wait));
}

static bool take_nice(bl_wishes *wishes, const char *text)
{
    int64_t nice = DEFAULT_NICE;
    if (*text &&
        (!bl_parse_integer(text, &nice, &(bl_error){0}) || nice > INT32_MAX || nice < -INT32_MAX))
        return false;
    wishes->nice = (int32_t)nice;
    return true;
}

static bool take_exclusive(bl_ask *ask, const char *text)
{
    bool is_by_user = strcasecmp(text, "user") == 0;
    bool is_whole = !*text || strcasecmp(text, "exclusive") == 0;
    ask->wishes.flags |= is_by_user ? BL_WISH_OWN_USER : 0;
    ask->flags |= is_whole ? BL_ASK_EXCLUSIVE : 0;
    return is_by_user || is_whole;
}

static bool take_array(bl_sacct_command *command, const char *text)
{
    const char *mark = strchr(text, '%');
    command->makes_array = true;
    return !mark || strcmp(mark, "%0") == 0 || take_count(mark + 1, &command->throttle);
}

static bool take_flag(bl_wishes *wishes, uint32_t flag, uint32_t opposite)
{
    wishes->flags = (wishes->flags & ~opposite) | flag;
    return true;
}

/* What the job needs, and where. */
static bool take_resource(reading *self, bl_option_meaning meaning, char *value)
{
    bl_ask *ask = &self->command->ask;
    bl_wishes *wishes = &ask->wishes;
    switch (meaning) {
    case BL_OPT_NODES:
        return take_nodes(wishes, value);
    case BL_OPT_TASKS:
        return take_count(value, &ask->tasks);
    case BL_OPT_TASKS_PER_NODE:
        return take_count(value, &wishes->tasks_per_node);
    case BL_OPT_CPUS_PER_TASK:
        return take_count(value, &wishes->cores_per_task);
    case BL_OPT_CPUS_PER_GPU:
        return take_count(value, &ask->cores_per_gpu);
    case BL_OPT_MEM:
        return take_memory(ask, value, &wishes->memory_per_node);
    case BL_OPT_MEM_PER_CPU:
        return take_memory(ask, value, &wishes->memory_per_core);
    case BL_OPT_MEM_PER_GPU:
        return take_memory(ask, value, &ask->memory_per_gpu);
    case BL_OPT_TMP:
        return take_size(value, &wishes->scratch);
    case BL_OPT_GRES:
        return take_gres(self, value);
    case BL_OPT_GPUS:
        return take_gpus(self, value, &ask->gpus);
    case BL_OPT_GPUS_PER_NODE:
        return take_gpus(self, value, &wishes->gpus_per_node);
    case BL_OPT_GPUS_PER_TASK:
        return take_gpus(self, value, &ask->gpus_per_task);
    case BL_OPT_LICENSES:
        return take_needs(self, "licenses.", value);
    case BL_OPT_EXCLUSIVE:
        return take_exclusive(ask, value);
    case BL_OPT_OVERSUBSCRIBE:
        return take_flag(wishes, BL_WISH_OVERSUBSCRIBE, 0);
    case BL_OPT_CONSTRAINT:
        return take_name(self, &self->names->features, value, &ask->features);
    case BL_OPT_NODELIST:
        return take_hosts(self, value, &wishes->required_hosts);
    case BL_OPT_EXCLUDE:
        return take_hosts(self, value, &wishes->excluded_hosts);
    case BL_OPT_SPREAD_JOB:
        return take_flag(wishes, BL_WISH_SPREAD, 0);
    case BL_OPT_CONTIGUOUS:
        return take_flag(wishes, BL_WISH_CONTIGUOUS, 0);
    case BL_OPT_SWITCHES:
        return take_switches(wishes, value);
    default:
        return meaning != BL_OPT_UNMODELLED;
    }
}

static bool take_option(reading *self, bl_option_meaning meaning, char *value)
{
    bl_ask *ask = &self->command->ask;
    bl_wishes *wishes = &ask->wishes;
    switch (meaning) {
    case BL_OPT_TIME:
        return take_limit(ask, value);
    case BL_OPT_PARTITION:
        return take_queues(self, value);
    case BL_OPT_QOS:
        return !strchr(value, ',') && take_name(self, &self->names->qos, value, &ask->qos);
    case BL_OPT_RESERVATION:
        return take_reservation(self, value);
    case BL_OPT_NICE:
        return take_nice(wishes, value);
    case BL_OPT_REQUEUE:
        return take_flag(wishes, BL_WISH_REQUEUE, BL_WISH_NO_REQUEUE);
    case BL_OPT_NO_REQUEUE:
        return take_flag(wishes, BL_WISH_NO_REQUEUE, BL_WISH_REQUEUE);
    case BL_OPT_HOLD:
        ask->flags &= ~(uint32_t)BL_ASK_EXPLAINS_DELAY;
        return take_flag(wishes, BL_WISH_HOLD, 0);
    case BL_OPT_BEGIN:
        take_begin(ask, value);
        return true;
    case BL_OPT_DEPENDENCY:
        return take_text(self, value, &ask->dependency);
    case BL_OPT_ARRAY:
        return take_array(self->command, value);
    default:
        return take_resource(self, meaning, value);
    }
}

static void ignore(reading *self, const char *name)
{
    bl_label word = bl_labelf("--%s ", name);
    size_t length = strlen(self->ignored);
    if (!strstr(self->ignored, word.text) && length + strlen(word.text) < sizeof self->ignored)
        snprintf(self->ignored + length, sizeof self->ignored - length, "%s", word.text);
}

static bool read_line(const char *line, bl_job_names *names, bl_sacct_command *command,
                      bl_error *error)
{
    char *words = bl_strdup(line, error);
    if (!words)
        return false;
    reading self = {.command = command, .names = names, .error = error};
    bl_option_walk walk;
    if (bl_option_walk_begin(&walk, words)) {
        command->ask.flags = BL_ASK_EXPLAINS_DELAY;
        while (!self.is_out_of_memory && bl_option_walk_next(&walk))
            if (!take_option(&self, walk.meaning, walk.value))
                ignore(&self, walk.name);
    }
    if (walk.is_in_doubt)
        command->ask.flags &= ~(uint32_t)BL_ASK_EXPLAINS_DELAY;
    free(words);
    return !self.is_out_of_memory && take_text(&self, self.ignored, &command->ask.ignored);
}

bool bl_sacct_read_command(bl_sacct_commands *recent, const char *line, bl_job_names *names,
                           bl_sacct_command *command, bl_error *error)
{
    *command = (bl_sacct_command){0};
    if (!*line)
        return true;
    if (recent->read.count == RECENT_MAX)
        bl_sacct_commands_free(recent);
    bl_name number;
    if (!bl_names_intern(&recent->lines, line, strlen(line), &number, error))
        return false;
    if (number > recent->read.count)
        return read_line(line, names, command, error) &&
               bl_vec_push(&recent->read, *command, error);
    *command = recent->read.items[number - 1];
    return true;
}

void bl_sacct_commands_free(bl_sacct_commands *recent)
{
    bl_names_free(&recent->lines);
    free(recent->read.items);
    *recent = (bl_sacct_commands){0};
}
