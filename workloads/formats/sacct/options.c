#include "workloads/formats/sacct/options.h"

#include <string.h>

#include "base/memory.h"

enum {
    SBATCH = 1 << 0,
    SRUN = 1 << 1,
    SALLOC = 1 << 2,
    ALL = SBATCH | SRUN | SALLOC
};

typedef struct option {
    const char *name;
    char letter;
    unsigned programs;

    enum {
        NO_VALUE,
        VALUE,
        JOINED_VALUE /* optional, so never a word of its own */
    } takes;

    bl_option_meaning meaning;
} option;

/* From the manual pages of the three programs. Even the harmless ones are needed, to tell their
 * values from the script and to know which abbreviations are unique. */
static const option options[] = {
    {"accel-bind", 0, SRUN, VALUE, BL_OPT_HARMLESS},
    {"account", 'A', ALL, VALUE, BL_OPT_HARMLESS},
    {"acctg-freq", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"array", 'a', SBATCH, VALUE, BL_OPT_ARRAY},
    {"batch", 0, SBATCH, VALUE, BL_OPT_UNMODELLED},
    {"bb", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"bbf", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"bcast", 0, SRUN, JOINED_VALUE, BL_OPT_HARMLESS},
    {"bcast-exclude", 0, SRUN, VALUE, BL_OPT_HARMLESS},
    {"begin", 'b', ALL, VALUE, BL_OPT_BEGIN},
    {"bell", 0, SALLOC, NO_VALUE, BL_OPT_HARMLESS},
    {"chdir", 'D', ALL, VALUE, BL_OPT_HARMLESS},
    {"cluster-constraint", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"clusters", 'M', ALL, VALUE, BL_OPT_HARMLESS},
    {"comment", 0, ALL, VALUE, BL_OPT_FREE_TEXT},
    {"compress", 0, SRUN, JOINED_VALUE, BL_OPT_HARMLESS},
    {"consolidate-segments", 0, ALL, NO_VALUE, BL_OPT_UNMODELLED},
    {"constraint", 'C', ALL, VALUE, BL_OPT_CONSTRAINT},
    {"container", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"container-id", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"container-type", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"context", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"contiguous", 0, ALL, NO_VALUE, BL_OPT_CONTIGUOUS},
    {"core-spec", 'S', ALL, VALUE, BL_OPT_UNMODELLED},
    {"cores-per-socket", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"cpu-bind", 0, SRUN, VALUE, BL_OPT_HARMLESS},
    {"cpu-freq", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"cpu_bind", 0, SRUN, VALUE, BL_OPT_HARMLESS},
    {"cpus-per-gpu", 0, ALL, VALUE, BL_OPT_CPUS_PER_GPU},
    {"cpus-per-task", 'c', ALL, VALUE, BL_OPT_CPUS_PER_TASK},
    {"deadline", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"delay-boot", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"dependency", 'd', ALL, VALUE, BL_OPT_DEPENDENCY},
    {"disable-status", 'X', SRUN, NO_VALUE, BL_OPT_HARMLESS},
    {"distribution", 'm', ALL, VALUE, BL_OPT_HARMLESS},
    {"epilog", 0, SRUN, VALUE, BL_OPT_HARMLESS},
    {"error", 'e', ALL, VALUE, BL_OPT_HARMLESS},
    {"exact", 0, SRUN, NO_VALUE, BL_OPT_HARMLESS},
    {"exclude", 'x', ALL, VALUE, BL_OPT_EXCLUDE},
    {"exclusive", 0, ALL, JOINED_VALUE, BL_OPT_EXCLUSIVE},
    {"export", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"export-file", 0, SBATCH, VALUE, BL_OPT_HARMLESS},
    {"extra", 0, ALL, VALUE, BL_OPT_FREE_TEXT},
    {"extra-node-info", 'B', ALL, VALUE, BL_OPT_UNMODELLED},
    {"get-user-env", 0, ALL, JOINED_VALUE, BL_OPT_HARMLESS},
    {"gid", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"gpu-bind", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"gpu-freq", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"gpus", 'G', ALL, VALUE, BL_OPT_GPUS},
    {"gpus-per-node", 0, ALL, VALUE, BL_OPT_GPUS_PER_NODE},
    {"gpus-per-socket", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"gpus-per-task", 0, ALL, VALUE, BL_OPT_GPUS_PER_TASK},
    {"gres", 0, ALL, VALUE, BL_OPT_GRES},
    {"gres-flags", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"het-group", 0, SRUN, VALUE, BL_OPT_HARMLESS},
    {"hint", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"hold", 'H', ALL, NO_VALUE, BL_OPT_HOLD},
    {"ignore-pbs", 0, SBATCH, NO_VALUE, BL_OPT_HARMLESS},
    {"immediate", 'I', ALL, JOINED_VALUE, BL_OPT_UNMODELLED},
    {"input", 'i', ALL, VALUE, BL_OPT_HARMLESS},
    {"interactive", 0, SRUN, NO_VALUE, BL_OPT_HARMLESS},
    {"job-name", 'J', ALL, VALUE, BL_OPT_FREE_TEXT},
    {"jobid", 0, SRUN, VALUE, BL_OPT_HARMLESS},
    {"kill-command", 'K', SALLOC, JOINED_VALUE, BL_OPT_HARMLESS},
    {"kill-on-bad-exit", 'K', SRUN, JOINED_VALUE, BL_OPT_HARMLESS},
    {"kill-on-invalid-dep", 0, SBATCH, VALUE, BL_OPT_HARMLESS},
    {"label", 'l', SRUN, NO_VALUE, BL_OPT_HARMLESS},
    {"licenses", 'L', ALL, VALUE, BL_OPT_LICENSES},
    {"mail-type", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"mail-user", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"mcs-label", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"mem", 0, ALL, VALUE, BL_OPT_MEM},
    {"mem-bind", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"mem-per-cpu", 0, ALL, VALUE, BL_OPT_MEM_PER_CPU},
    {"mem-per-gpu", 0, ALL, VALUE, BL_OPT_MEM_PER_GPU},
    {"mincpus", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"mpi", 0, SRUN, VALUE, BL_OPT_HARMLESS},
    {"msg-timeout", 0, SRUN, VALUE, BL_OPT_HARMLESS},
    {"multi-prog", 0, SRUN, NO_VALUE, BL_OPT_HARMLESS},
    {"network", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"nice", 0, ALL, JOINED_VALUE, BL_OPT_NICE},
    {"no-allocate", 'Z', SRUN, NO_VALUE, BL_OPT_HARMLESS},
    {"no-bell", 0, SALLOC, NO_VALUE, BL_OPT_HARMLESS},
    {"no-kill", 'k', ALL, JOINED_VALUE, BL_OPT_HARMLESS},
    {"no-requeue", 0, SBATCH, NO_VALUE, BL_OPT_NO_REQUEUE},
    {"no-shell", 0, SALLOC, NO_VALUE, BL_OPT_HARMLESS},
    {"nodefile", 'F', ALL, VALUE, BL_OPT_UNMODELLED},
    {"nodelist", 'w', ALL, VALUE, BL_OPT_NODELIST},
    {"nodes", 'N', ALL, VALUE, BL_OPT_NODES},
    {"ntasks", 'n', ALL, VALUE, BL_OPT_TASKS},
    {"ntasks-per-core", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"ntasks-per-gpu", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"ntasks-per-node", 0, ALL, VALUE, BL_OPT_TASKS_PER_NODE},
    {"ntasks-per-socket", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"oom-kill-step", 0, ALL, JOINED_VALUE, BL_OPT_HARMLESS},
    {"open-mode", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"output", 'o', ALL, VALUE, BL_OPT_HARMLESS},
    {"overcommit", 'O', ALL, NO_VALUE, BL_OPT_UNMODELLED},
    {"overlap", 0, SRUN, JOINED_VALUE, BL_OPT_HARMLESS},
    {"oversubscribe", 's', ALL, NO_VALUE, BL_OPT_OVERSUBSCRIBE},
    {"parsable", 0, SBATCH, NO_VALUE, BL_OPT_HARMLESS},
    {"partition", 'p', ALL, VALUE, BL_OPT_PARTITION},
    {"power", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"prefer", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"preserve-env", 'E', SRUN, NO_VALUE, BL_OPT_HARMLESS},
    {"priority", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"profile", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"prolog", 0, SRUN, VALUE, BL_OPT_HARMLESS},
    {"propagate", 0, ALL, JOINED_VALUE, BL_OPT_HARMLESS},
    {"pty", 0, SRUN, JOINED_VALUE, BL_OPT_HARMLESS},
    {"qos", 'q', ALL, VALUE, BL_OPT_QOS},
    {"quiet", 'Q', ALL, NO_VALUE, BL_OPT_HARMLESS},
    {"quit-on-interrupt", 0, SRUN, NO_VALUE, BL_OPT_HARMLESS},
    {"reboot", 0, ALL, NO_VALUE, BL_OPT_UNMODELLED},
    {"relative", 'r', SRUN, VALUE, BL_OPT_HARMLESS},
    {"requeue", 0, SBATCH, NO_VALUE, BL_OPT_REQUEUE},
    {"reservation", 0, ALL, VALUE, BL_OPT_RESERVATION},
    {"resources", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"resv-ports", 0, ALL, JOINED_VALUE, BL_OPT_HARMLESS},
    {"segment", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"send-libs", 0, SRUN, JOINED_VALUE, BL_OPT_HARMLESS},
    {"signal", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"slurmd-debug", 0, SRUN, VALUE, BL_OPT_HARMLESS},
    {"sockets-per-node", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"spread-job", 0, ALL, NO_VALUE, BL_OPT_SPREAD_JOB},
    {"spread-segments", 0, ALL, NO_VALUE, BL_OPT_UNMODELLED},
    {"stepmgr", 0, ALL, NO_VALUE, BL_OPT_HARMLESS},
    {"switches", 0, ALL, VALUE, BL_OPT_SWITCHES},
    {"task-epilog", 0, SRUN, VALUE, BL_OPT_HARMLESS},
    {"task-prolog", 0, SRUN, VALUE, BL_OPT_HARMLESS},
    {"tasks-per-node", 0, ALL, VALUE, BL_OPT_TASKS_PER_NODE},
    {"thread-spec", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"threads", 'T', SRUN, VALUE, BL_OPT_HARMLESS},
    {"threads-per-core", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"time", 't', ALL, VALUE, BL_OPT_TIME},
    {"time-min", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"tmp", 0, ALL, VALUE, BL_OPT_TMP},
    {"tres-bind", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"tres-per-task", 0, ALL, VALUE, BL_OPT_UNMODELLED},
    {"uid", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"unbuffered", 'u', SRUN, NO_VALUE, BL_OPT_HARMLESS},
    {"use-min-nodes", 0, ALL, NO_VALUE, BL_OPT_HARMLESS},
    {"verbose", 'v', ALL, NO_VALUE, BL_OPT_HARMLESS},
    {"wait", 'W', SBATCH, NO_VALUE, BL_OPT_HARMLESS},
    {"wait", 'W', SRUN, VALUE, BL_OPT_HARMLESS},
    {"wait-all-nodes", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"wckey", 0, ALL, VALUE, BL_OPT_HARMLESS},
    {"whole", 0, SRUN, NO_VALUE, BL_OPT_HARMLESS},
    {"wrap", 0, SBATCH, VALUE, BL_OPT_WRAP},
    {"x11", 0, ALL, JOINED_VALUE, BL_OPT_HARMLESS},
};

/* Cuts off the next word; NULL at the end. Quotes that a wrapper script left in are honoured if
 * they open the word or its value, and are closed. */
static char *take_word(bl_option_walk *self)
{
    char *word = self->rest + strspn(self->rest, " \t");
    char *quote = word + strcspn(word, " \t'\""), *end = word;
    bool opens = (*quote == '"' || *quote == '\'') && (quote == word || quote[-1] == '=');
    char *closing = opens ? strchr(quote + 1, *quote) : NULL;
    if (closing) {
        memmove(quote, quote + 1, (size_t)(closing - quote - 1));
        closing[-1] = '\0';
        self->rest = closing + 1;
        return word;
    }
    end += strcspn(end, " \t");
    self->rest = end + (*end != '\0');
    *end = '\0';
    return end > word ? word : NULL;
}

static unsigned program_of(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    return strcmp(name, "sbatch") == 0   ? SBATCH
           : strcmp(name, "srun") == 0   ? SRUN
           : strcmp(name, "salloc") == 0 ? SALLOC
                                         : 0;
}

bool bl_option_walk_begin(bl_option_walk *self, char *line)
{
    *self = (bl_option_walk){.rest = line};
    const char *program = take_word(self);
    self->program = program ? program_of(program) : 0;
    return self->program != 0;
}

/* As getopt_long: the option of that name, or else the only one whose name starts so. */
static const option *find_name(unsigned program, const char *name, size_t length)
{
    const option *found = NULL;
    size_t matches = 0;
    for (const option *each = options; each < options + BL_COUNT(options); each++) {
        if (*each->name != *name || !(each->programs & program) ||
            strncmp(each->name, name, length) != 0)
            continue;
        if (!each->name[length])
            return each;
        found = each;
        matches++;
    }
    return matches == 1 ? found : NULL;
}

static const option *find_letter(unsigned program, char letter)
{
    for (const option *each = options; each < options + BL_COUNT(options); each++)
        if (each->letter == letter && each->programs & program)
            return each;
    return NULL;
}

/* An option that a site's plug-in added may have a value, so it is treated like free text. */
static void accept(bl_option_walk *self, const option *found, char *value)
{
    if (found && found->takes == VALUE && !value)
        value = take_word(self);
    self->meaning = found ? found->meaning : BL_OPT_FREE_TEXT;
    self->name = found ? found->name : "";
    self->value = value ? value : strchr(self->rest, '\0');
    self->follows_text = self->meaning == BL_OPT_FREE_TEXT;
    if (self->meaning != BL_OPT_WRAP)
        return;
    self->is_wrapped = true;
    self->is_in_doubt |= *self->rest == '-' || strstr(self->rest, " -");
    if (program_of(self->value))
        self->rest = strchr(self->rest, '\0');
}

static void take_letter(bl_option_walk *self)
{
    const option *found = find_letter(self->program, *self->letters++);
    char *value = found && found->takes != NO_VALUE && *self->letters ? self->letters : NULL;
    if (!found || value || !*self->letters)
        self->letters = NULL;
    accept(self, found, value);
}

/* After --wrap, a short option is more likely the wrapped command's than sbatch's. */
bool bl_option_walk_next(bl_option_walk *self)
{
    if (self->letters) {
        take_letter(self);
        return true;
    }
    char *word = take_word(self);
    if (!word || strcmp(word, "--") == 0)
        return false;
    if (word[0] != '-' || !word[1] || (self->is_wrapped && word[1] != '-')) {
        self->is_in_doubt |= self->follows_text && (*self->rest == '-' || strstr(self->rest, " -"));
        return false;
    }
    if (word[1] == '-') {
        char *equals = strchrnul(word, '=');
        accept(self, find_name(self->program, word + 2, (size_t)(equals - word - 2)),
               *equals ? equals + 1 : NULL);
    } else {
        self->letters = word + 1;
        take_letter(self);
    }
    return true;
}
