#include "models/requests/allocation.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/chars.h"
#include "base/suggest.h"
#include "sim/workload.h"

#define BLANKS " \t\r\n"

typedef enum meaning {
    QUEUE,
    NODES,
    TASKS,
    TASKS_PER_NODE,
    CORES_PER_TASK,
    MEMORY,
    VIRTUAL_MEMORY,
    TIME,
    IGNORED
} meaning;

typedef struct keyword {
    const char *name; /* an option, or a resource of PBS's -l */
    meaning means;
    bl_memory_scope scope;
} keyword;

static const keyword keywords[] = {
    {"-p", .means = QUEUE},
    {"--partition", .means = QUEUE},
    {"-q", .means = QUEUE},
    {"-N", .means = NODES},
    {"--nodes", .means = NODES},
    {"nodes", .means = NODES},
    {"-n", .means = TASKS},
    {"--ntasks", .means = TASKS},
    {"ncpus", .means = TASKS},
    {"--ntasks-per-node", .means = TASKS_PER_NODE},
    {"ppn", .means = TASKS_PER_NODE},
    {"-c", .means = CORES_PER_TASK},
    {"--cpus-per-task", .means = CORES_PER_TASK},
    {"--mem", MEMORY, BL_MEMORY_PER_NODE},
    {"mem", MEMORY, BL_MEMORY_PER_JOB},
    {"--mem-per-cpu", MEMORY, BL_MEMORY_PER_CORE},
    {"pmem", MEMORY, BL_MEMORY_PER_CORE},
    {"vmem", .means = VIRTUAL_MEMORY},
    {"pvmem", .means = VIRTUAL_MEMORY},
    {"-t", .means = TIME},
    {"--time", .means = TIME},
    {"walltime", .means = TIME},
    {"--nice", .means = IGNORED},
    {"--qos", .means = IGNORED},
    {"--reservation", .means = IGNORED},
};

static bool parse_count(const char *text, int64_t *count, bl_error *error)
{
    if (*count)
        return bl_fail(error, "it is given twice");
    return bl_parse_integer(text, count, error) &&
           ((*count > 0 && *count <= BL_CORES_MAX) ||
            bl_fail(error, "'%.60s' is not from 1 to %d", text, BL_CORES_MAX));
}

/* A bare number is MiB or minutes to Slurm, and bytes or seconds to PBS. */
static bool parse_amount(bl_allocation *self, const keyword *key, const char *text, bl_error *error)
{
    bool is_time = key->means == TIME;
    bl_amount *amount = is_time ? &self->time : &self->memory;
    if (bl_amount_given(amount))
        return bl_fail(error, "the %s is given twice", is_time ? "time" : "memory");
    if (strpbrk(text, "{}()*/+"))
        return bl_expression_compile(&amount->expression, text, error);
    bool bare_slurm = *key->name == '-' && !text[strspn(text, "0123456789.")];
    int64_t value;
    if (!(is_time ? bl_parse_duration : bl_parse_size)(text, &value, error))
        return false;
    self->time_in_bare_minutes |= is_time && bare_slurm;
    amount->constant = is_time ? bl_seconds(value) * (bare_slurm ? 60 : 1)
                               : (double)value * (bare_slurm ? BL_MIB : 1);
    return value > 0 || bl_fail(error, "it must be above 0");
}

static bool set(bl_allocation *self, const keyword *key, const char *value, bl_error *error)
{
    self->names_vmem |= key->means == VIRTUAL_MEMORY;
    if (key->means == IGNORED || key->means == VIRTUAL_MEMORY)
        return true;
    if (!*value)
        return bl_fail(error, "it needs a value");
    if (key->means == MEMORY)
        self->memory_scope = key->scope;
    if (key->means == MEMORY || key->means == TIME)
        return parse_amount(self, key, value, error);
    if (key->means == QUEUE) {
        if (self->queue || strpbrk(value, BLANKS))
            return bl_fail(error, "name one queue");
        self->queue = bl_strdup(value, error);
        return self->queue != NULL;
    }
    int64_t *counts[] = {[NODES] = &self->nodes,
                         [TASKS] = &self->tasks,
                         [TASKS_PER_NODE] = &self->tasks_per_node,
                         [CORES_PER_TASK] = &self->cores_per_task};
    return parse_count(value, counts[key->means], error);
}

/* `text` is a name of `length` characters, then perhaps `=`, then the value. */
static bool parse_setting(bl_allocation *self, char *text, size_t length, bl_error *error)
{
    bl_label name = bl_labelf("%.*s", (int)length, text);
    const char *value = bl_strip(text + length + (text[length] == '='), BLANKS);
    bl_suggestion suggestion = {.unknown = name.text};
    for (size_t i = 0; i < BL_COUNT(keywords); i++) {
        if (strcmp(keywords[i].name, name.text) == 0)
            return set(self, &keywords[i], value, error) || bl_fail_in(error, "%s", name.text);
        bl_suggestion_offer(&suggestion, keywords[i].name);
    }
    return bl_fail_unknown(&suggestion, "option", error);
}

static bool starts_resource(const char *at)
{
    return (*at == ',' || *at == ':') && isalpha((unsigned char)at[1]);
}

static bool starts_option(const char *at)
{
    return strchr(BLANKS, *at) && at[1] == '-' && isalpha((unsigned char)at[at[2] == '-' ? 3 : 2]);
}

/* Ends `text` at the first separator outside parentheses. Returns what follows, or NULL. */
static char *cut(char *text, bool (*is_separator)(const char *))
{
    for (int depth = 0; *text; text++) {
        depth += (*text == '(') - (*text == ')');
        if (depth <= 0 && is_separator(text)) {
            *text = '\0';
            return text + 1;
        }
    }
    return NULL;
}

static bool parse_option(bl_allocation *self, char *option, bl_error *error)
{
    if (*option != '-' || !option[1])
        return bl_fail(error, "'%.60s' is no option; write it like -p main -n 5 --mem 8gb", option);
    if (option[1] != 'l')
        return parse_setting(self, option, option[1] == '-' ? strcspn(option, "=" BLANKS) : 2,
                             error);
    for (char *resource = bl_strip(option + 2, BLANKS), *next; resource; resource = next) {
        next = cut(resource, starts_resource);
        if (!parse_setting(self, resource, strcspn(resource, "="), error))
            return false;
    }
    return true;
}

bool bl_allocation_parse(bl_allocation *allocation, const char *text, bl_error *error)
{
    char *copy = bl_strdup(text, error);
    bool ok = copy != NULL;
    for (char *option = ok ? bl_strip(copy, BLANKS) : NULL, *next; ok && option; option = next) {
        next = cut(option, starts_option);
        ok = parse_option(allocation, option, error);
    }
    free(copy);
    return ok;
}

void bl_allocation_free(bl_allocation *allocation)
{
    free(allocation->queue);
    bl_expression_free(&allocation->memory.expression);
    bl_expression_free(&allocation->time.expression);
}

static bool evaluate(const bl_amount *amount, bl_variables variables, const char *what,
                     double *value, bl_error *error)
{
    *value = amount->constant;
    if (!amount->expression.formula)
        return true;
    if (!bl_expression_evaluate(&amount->expression, variables, value, error))
        return bl_fail_in(error, "%s", what);
    return *value >= 1 ||
           bl_fail(error, "%s: the formula gives %g, but must give at least 1", what, *value);
}

static double count_cores(const bl_allocation *self, int32_t usual_cores)
{
    if (!self->nodes && !self->tasks && !self->tasks_per_node && !self->cores_per_task)
        return usual_cores;
    int64_t tasks =
        self->tasks ? self->tasks : BL_MAX(self->nodes, 1) * BL_MAX(self->tasks_per_node, 1);
    return (double)tasks * (double)BL_MAX(self->cores_per_task, 1);
}

bool bl_allocation_evaluate(const bl_allocation *allocation, bl_variables variables,
                            int32_t usual_cores, bl_allocated *resources, bl_error *error)
{
    double memory, seconds, cores = count_cores(allocation, usual_cores);
    if (!evaluate(&allocation->memory, variables, "memory", &memory, error) ||
        !evaluate(&allocation->time, variables, "time", &seconds, error))
        return false;
    int64_t nodes = allocation->nodes, per_node = allocation->tasks_per_node;
    if (!nodes && per_node)
        nodes = (BL_MAX(allocation->tasks, 1) + per_node - 1) / per_node;
    memory = round(memory);
    if (allocation->memory_scope != BL_MEMORY_PER_JOB)
        memory *= allocation->memory_scope == BL_MEMORY_PER_CORE ? cores : (double)BL_MAX(nodes, 1);
    if (cores > BL_CORES_MAX || memory > (double)BL_SIZE_MAX || seconds > bl_seconds(BL_TIME_MAX))
        return bl_fail(error, "the request is past the limit of 10^9 cores, 64 PiB or 10^10 s");
    if ((double)nodes > cores)
        return bl_fail(error, "it asks for more nodes than cores");
    *resources = (bl_allocated){allocation->queue, (int32_t)nodes, (int32_t)cores, (int64_t)memory,
                                (bl_time)seconds * BL_SECOND};
    return true;
}

bl_label bl_qiita_memory(int64_t bytes)
{
    int unit = 0;
    while (unit < 5 && bytes >> 10 * (unit + 1))
        unit++;
    return bl_labelf("%.0f%c", ldexp((double)bytes, -10 * unit), "BKMGTP"[unit]);
}

bl_label bl_qiita_time(bl_time time)
{
    int seconds = (int)(time % BL_DAY / BL_SECOND);
    bl_label clock = bl_labelf("%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
    return time < BL_DAY ? clock : bl_labelf("%d-%s", (int)(time / BL_DAY), clock.text);
}
