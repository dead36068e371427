#include "workloads/formats/sacct/fields.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/divide.h"
#include "base/memory.h"
#include "base/units.h"
#include "sim/workload.h"

/* Up to Slurm 17.02 this bit of a memory request, in MiB, meant "for each CPU". */
#define PER_CPU_BIT ((INT64_C(1) << 31) * BL_MIB)

#define USED(name, field, shape)                                                                   \
    {                                                                                              \
        name, BL_SACCT_##field, BL_SACCT_##shape                                                   \
    }
#define UNUSED(name, shape) USED(name, UNUSED, shape)

static const bl_sacct_column columns[] = {
    USED("JobID", ID, NUMBER),
    USED("JobIDRaw", RAW_ID, NUMBER),
    USED("Cluster", CLUSTER, WORD),
    USED("User", USER, WORD),
    USED("Account", ACCOUNT, WORD),
    USED("Partition", PARTITION, LIST),
    USED("QOS", QOS, WORD),
    USED("State", STATE, STATUS),
    USED("Submit", SUBMIT, NUMBER),
    USED("Eligible", ELIGIBLE, NUMBER),
    USED("Start", START, NUMBER),
    USED("End", END, NUMBER),
    USED("Elapsed", ELAPSED, NUMBER),
    USED("ElapsedRaw", ELAPSED_RAW, NUMBER),
    USED("Suspended", SUSPENDED, NUMBER),
    USED("Timelimit", LIMIT, NUMBER),
    USED("TimelimitRaw", LIMIT_RAW, NUMBER),
    USED("NCPUS", CPUS, NUMBER),
    USED("AllocCPUS", CPUS, NUMBER),
    USED("ReqCPUS", REQ_CPUS, NUMBER),
    USED("NNodes", NODES, NUMBER),
    USED("AllocNodes", ALLOC_NODES, NUMBER),
    USED("ReqNodes", REQ_NODES, NUMBER),
    USED("ReqMem", REQ_MEM, NUMBER),
    USED("AllocTRES", ALLOC_TRES, LIST),
    USED("ReqTRES", REQ_TRES, LIST),
    USED("AllocGRES", ALLOC_GRES, LIST),
    USED("ReqGRES", REQ_GRES, LIST),
    USED("NTasks", TASKS, NUMBER),
    USED("MaxRSS", MAX_RSS, NUMBER),
    USED("AveRSS", MEAN_RSS, NUMBER),
    USED("TotalCPU", TOTAL_CPU, NUMBER),
    USED("ConsumedEnergyRaw", ENERGY_RAW, NUMBER),
    USED("ConsumedEnergy", ENERGY, NUMBER),
    USED("NodeList", NODE_LIST, LIST),
    USED("Flags", FLAGS, FLAG_LIST),
    USED("Constraints", CONSTRAINTS, TEXT),
    USED("JobName", NAME, TEXT),
    USED("Reservation", RESERVATION, WORD),
    USED("SubmitLine", SUBMIT_LINE, COMMAND),
    UNUSED("AdminComment", TEXT),
    UNUSED("Comment", TEXT),
    UNUSED("SystemComment", TEXT),
    UNUSED("Container", TEXT),
    UNUSED("Extra", TEXT),
    UNUSED("StdErr", TEXT),
    UNUSED("StdIn", TEXT),
    UNUSED("StdOut", TEXT),
    UNUSED("WorkDir", TEXT),
    UNUSED("ExitCode", NUMBER),
    UNUSED("GID", NUMBER),
    UNUSED("Priority", NUMBER),
    UNUSED("UID", NUMBER),
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bl_sacct_column bl_sacct_find_column(const char *name, size_t length)
{
    char bare[32];
    size_t kept = 0;
    for (size_t i = 0; i < length && kept + 1 < sizeof bare; i++)
        if (name[i] != ' ' && name[i] != '"')
            bare[kept++] = name[i];
    bare[kept] = '\0';
    bare[strcspn(bare, "%")] = '\0'; /* a width, as in sacct -o JobName%40 */
    for (size_t i = 0; i < BL_COUNT(columns); i++)
        if (strcasecmp(bare, columns[i].name) == 0)
            return columns[i];
    for (unsigned n = 0; bl_extra_type(n); n++)
        if (strcasecmp(bare, bl_extra_type(n)->name) == 0)
            return (bl_sacct_column){bl_extra_type(n)->name, BL_SACCT_FIRST_NEED + n,
                                     BL_SACCT_WORD};
    return (bl_sacct_column)UNUSED(NULL, WORD);
}

const char *bl_sacct_field_name(bl_sacct_field field)
{
    const bl_sacct_column *column = columns;
    while (column->field != field)
        column++;
    return column->name;
}

static bool is_blank(const char *text, size_t length)
{
    static const char *const words[] = {"Unknown",         "None",    "UNLIMITED",
                                        "Partition_Limit", "INVALID", "(null)"};
    if (length == 0 || is_digit(*text))
        return length == 0;
    for (size_t i = 0; i < BL_COUNT(words); i++)
        if (strlen(words[i]) == length && strncasecmp(text, words[i], length) == 0)
            return true;
    return false;
}

bool bl_sacct_is_blank(const char *text)
{
    return !*text || (!is_digit(*text) && is_blank(text, strlen(text)));
}

bool bl_sacct_fits(bl_sacct_shape shape, const char *text, size_t length)
{
    if (shape == BL_SACCT_NUMBER)
        return is_blank(text, length) || is_digit(*text);
    return shape != BL_SACCT_STATUS || (length > 0 && !is_digit(*text));
}

static bool runs_slurm_program(const char *text, size_t length)
{
    const char *blank = memchr(text, ' ', length);
    length = blank ? (size_t)(blank - text) : length;
    for (const char *const *name = (const char *const[]){"sbatch", "srun", "salloc", NULL}; *name;
         name++)
        if (memmem(text, length, *name, strlen(*name)))
            return true;
    return false;
}

bool bl_sacct_is_typical(bl_sacct_shape shape, const char *text, size_t length)
{
    if (length == 0 || shape == BL_SACCT_TEXT)
        return bl_sacct_fits(shape, text, length);
    if (shape == BL_SACCT_COMMAND)
        return runs_slurm_program(text, length);
    if (shape == BL_SACCT_FLAG_LIST)
        return bl_sacct_starts_with(text, "Sched") || bl_sacct_starts_with(text, "StartRec") ||
               is_blank(text, length);
    bool has_one_word = shape != BL_SACCT_WORD || !memchr(text, ' ', length);
    return has_one_word && !memchr(text, '\n', length) && bl_sacct_fits(shape, text, length);
}

/* Digits and a fraction, whose point a spreadsheet may have made a comma. NULL without digits. */
static inline const char *scan_number(const char *at, double *value)
{
    if (!is_digit(*at))
        return NULL;
    double digits = 0, scale = 1;
    for (; is_digit(*at); at++)
        digits = digits * 10 + (*at - '0');
    *value = digits;
    /* 1,024 could be a thousand or one, so it is not read. */
    if (*at != '.' && !(*at == ',' && is_digit(at[1]) && strspn(at + 1, "0123456789") != 3))
        return at;
    for (at++; is_digit(*at); at++) {
        digits = digits * 10 + (*at - '0');
        scale *= 10;
    }
    *value = digits / scale;
    return at;
}

static const char *scan_amount(const char *at, int64_t unit, int64_t *amount)
{
    static const char suffixes[] = "KMGTP";
    double value;
    at = scan_number(at, &value);
    if (!at)
        return NULL;
    const char *suffix = *at >= 'A' ? strchr(suffixes, *at >= 'a' ? *at - 'a' + 'A' : *at) : NULL;
    value *= (double)(suffix ? BL_KIB << 10 * (suffix - suffixes) : unit);
    if (!(value <= (double)BL_SIZE_MAX))
        return NULL;
    *amount = llround(value);
    return at + (suffix != NULL);
}

bool bl_sacct_amount(const char *text, int64_t unit, int64_t *amount, bl_error *error)
{
    if (bl_sacct_is_blank(text))
        return true;
    const char *end = scan_amount(text, unit, amount);
    return (end && !*end) ||
           bl_fail(error, "'%.60s' is not an amount such as 12 or 1.50K, up to 64P", text);
}

/* Slurm's two highest 32-bit numbers, and those of 64 bits, say that there is no reading. */
static double if_measured(double joules)
{
    return joules <= BL_JOULES_MAX && joules != UINT32_MAX && joules != UINT32_MAX - 1 ? joules : 0;
}

double bl_sacct_joules(const char *text)
{
    static const char suffixes[] = "KMGTP";
    double joules;
    const char *end = scan_number(text, &joules);
    const char *suffix = end && *end ? strchr(suffixes, *end) : NULL;
    if (!end || end[suffix != NULL])
        return 0;
    return if_measured(suffix ? joules * pow(1000, (double)(suffix - suffixes + 1)) : joules);
}

double bl_sacct_tres_joules(const char *text)
{
    const char *item = strstr(text, "energy=");
    int64_t joules;
    return item && (item == text || item[-1] == ',') &&
                   scan_amount(item + strlen("energy="), 1, &joules)
               ? if_measured((double)joules)
               : 0;
}

/* The number from 00 to 59 that the text starts with, if `next` follows it; else -1. */
static int two_digits(const char *text, char next)
{
    return text[0] >= '0' && text[0] <= '5' && is_digit(text[1]) && text[2] == next
               ? 10 * (text[0] - '0') + (text[1] - '0')
               : -1;
}

/* Most durations are HH:MM:SS, which needs none of bl_parse_duration's generality. */
static bool scan_clock(const char *text, bl_time *duration)
{
    int hours = two_digits(text, ':'), minutes = hours < 0 ? -1 : two_digits(text + 3, ':'),
        seconds = minutes < 0 ? -1 : two_digits(text + 6, '\0');
    if (seconds >= 0)
        *duration = hours * BL_HOUR + minutes * BL_MINUTE + seconds * BL_SECOND;
    return seconds >= 0;
}

bool bl_sacct_duration(const char *text, bl_time unit, bl_time *duration, bl_error *error)
{
    if (bl_sacct_is_blank(text) || scan_clock(text, duration))
        return true;
    double count;
    const char *end = scan_number(text, &count);
    if (!end || *end)
        return bl_parse_duration(text, duration, error);
    if (!(count * (double)unit <= (double)BL_TIME_MAX))
        return bl_fail(error, "'%.60s' is too long a time; the limit is 317 years", text);
    *duration = llround(count * (double)unit);
    return true;
}

static const char *next_item(const char *item)
{
    item = strchrnul(item, ',');
    return item + (*item == ',');
}

/* Moves past `prefix`, if the text starts with it. */
static inline bool take(const char **at, const char *prefix)
{
    bool found = bl_sacct_starts_with(*at, prefix);
    *at += found ? strlen(prefix) : 0;
    return found;
}

/* Where the item's count belongs; NULL for a resource that is not simulated. Moves past its name.
 */
static int64_t *take_tres_name(const char **at, bl_sacct_resources *resources, int64_t *typed_gpus)
{
    int64_t *total = take(at, "cpu")        ? &resources->cores
                     : take(at, "mem")      ? &resources->memory
                     : take(at, "node")     ? &resources->nodes
                     : take(at, "billing")  ? &resources->billing
                     : take(at, "gres/gpu") ? &resources->gpus
                                            : NULL;
    if (**at == '=')
        return total;
    bool is_typed = total == &resources->gpus && **at == ':';
    *at += strcspn(*at, "=,");
    return is_typed ? typed_gpus : NULL;
}

bool bl_sacct_tres(const char *text, bl_sacct_resources *resources, bl_error *error)
{
    bl_sacct_resources sum = *resources;
    int64_t typed_gpus = 0;
    for (const char *at = bl_sacct_is_blank(text) ? "" : text; *at; at += *at == ',') {
        int64_t *total = take_tres_name(&at, &sum, &typed_gpus), count = 0;
        if (*at == '=' && (!total || bl_sacct_starts_with(at, "=NONE"))) {
            at = strchrnul(at, ',');
            continue;
        }
        int64_t unit = total == &sum.memory ? BL_MIB : 1;
        at = *at == '=' ? scan_amount(at + 1, unit, &count) : NULL;
        if (!total || !at || (*at && *at != ','))
            return bl_fail(error, "'%.60s' is not a list such as cpu=8,mem=16G,node=1", text);
        *total = BL_MIN(*total + count, BL_SIZE_MAX);
        sum.has_billing |= total == &sum.billing;
    }
    /* gres/gpu and gres/gpu:TYPE count the same devices. */
    if (sum.gpus == 0)
        sum.gpus = typed_gpus;
    *resources = sum;
    return true;
}

/* Where the member's name starts in the item, or its '=' if the type is no family. NULL if the item
 * is of another type. */
static const char *find_member(const char *item, const bl_resource_type *type)
{
    const char *generic = bl_sacct_starts_with(item, "gres/") ? item + strlen("gres/") : NULL;
    /* GPUs are a resource of their own, and a type counts the same devices as its name. */
    if (strcmp(type->name, "gres") == 0)
        return generic && !bl_sacct_starts_with(generic, "gpu") &&
                       generic[strcspn(generic, ":=,")] != ':'
                   ? generic
                   : NULL;
    item = generic ? generic : item;
    size_t length = strcspn(item, "/:=,");
    bool is_named = strncasecmp(item, type->name, length) == 0 &&
                    (!type->name[length] || strcmp(type->name + length, "s") == 0);
    bool has_member = item[length] == '/' || item[length] == ':';
    return is_named && has_member == type->is_family ? item + length + has_member : NULL;
}

static int64_t count_nodes(const char *tres, int64_t otherwise)
{
    bl_sacct_resources listed = {0};
    (void)bl_sacct_tres(tres, &listed, &(bl_error){0});
    return BL_MAX(listed.nodes ? listed.nodes : otherwise, 1);
}

bool bl_sacct_tres_needs(const char *text, const bl_resource_type *type, int64_t nodes,
                         bl_needs_text *needs, bl_error *error)
{
    for (const char *item = strchr(text, '/') ? text : ""; *item; item = next_item(item)) {
        const char *member = find_member(item, type);
        const char *equals = member ? member + strcspn(member, "=,") : "";
        int64_t total;
        if (*equals != '=' || !scan_amount(equals + 1, 1, &total))
            continue;
        int64_t parts = type->scope == BL_ON_NODES ? count_nodes(text, nodes) : 1;
        /* A machine leaves out what it has more of than this, too. */
        if (type->scope == BL_ON_NODES && total / parts >= BL_EXTRA_MAX)
            continue;
        char name[sizeof(bl_need)];
        snprintf(name, sizeof name, "%.*s", (int)(equals - member), member);
        if (!bl_needs_add(needs, type, name, bl_divide_up(total, parts), error))
            return false;
    }
    return true;
}

bool bl_sacct_gres(const char *text, int64_t *gpus, bl_error *error)
{
    for (const char *item = text; *item; item = next_item(item)) {
        if (bl_sacct_starts_with(item, "gres:") || bl_sacct_starts_with(item, "gres/"))
            item += strlen("gres:");
        if (!bl_sacct_starts_with(item, "gpu") || !strchr(":=,", item[strlen("gpu")]))
            continue;
        const char *end = item + strcspn(item, ",("), *digits = end;
        while (is_digit(digits[-1]))
            digits--;
        int64_t count = 1;
        if (digits < end && strchr(":=", digits[-1]) && !scan_amount(digits, 1, &count))
            return bl_fail(error, "'%.60s' is not a list such as gpu:2", text);
        *gpus = BL_MIN(*gpus + count, BL_SIZE_MAX);
    }
    return true;
}

bool bl_sacct_requested_memory(const char *text, bl_sacct_resources *resources, bl_error *error)
{
    /* Some versions print garbage that ends in '?' for a job with no request. */
    if (bl_sacct_is_blank(text) || strchr(text, '?'))
        return true;
    int64_t bytes = 0, copies = 1;
    const char *end = scan_amount(text, BL_MIB, &bytes);
    if (!end || (*end && (!strchr("cnCN", *end) || end[1])))
        return bl_fail(error, "'%.60s' is not a memory request such as 16G, 4000Mc or 8Gn", text);
    if (*end)
        copies = *end == 'c' || *end == 'C' ? resources->cores : resources->nodes;
    if (*end && bytes >= PER_CPU_BIT) {
        bytes -= PER_CPU_BIT;
        copies = resources->cores;
    }
    if (__builtin_mul_overflow(bytes, BL_MAX(copies, 1), &resources->memory))
        resources->memory = INT64_MAX; /* the builder refuses it */
    return true;
}
