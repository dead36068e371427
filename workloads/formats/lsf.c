/* LSF's lsb.acct. A record's fields have fixed places, and a list follows its length. Texts are in
 * quotes, which are doubled within them. Each release has added fields at the end. */
#include <math.h>
#include <string.h>

#include "base/units.h"
#include "workloads/formats/accounting.h"
#include "workloads/formats/attempts.h"

#define SUB_EXCLUSIVE 0x40 /* in `options`, from lsbatch.h */

enum {
    RUSAGE_FIELDS = 19
};

typedef struct reading {
    bl_fields fields;
    char *rest;
    bool is_spent; /* a field was missing */
    bl_logged_attempt attempt;
    const char *request; /* the resource requirement */
    char *name;
    bl_label id, array;
} reading;

/* Cuts off the next field. It is empty if there is none. */
static char *next(reading *self)
{
    char *field = self->rest + strspn(self->rest, " \t"), *from = field, *to = field;
    if (*field == '"') {
        for (from++; *from && (*from != '"' || *++from == '"'); from++)
            *to++ = *from;
    } else {
        self->is_spent |= !*field;
        from = to = field + strcspn(field, " \t");
    }
    self->rest = from + (*from != '\0');
    *to = '\0';
    return field;
}

static void skip(reading *self, int64_t count)
{
    for (; count > 0 && !self->is_spent; count--)
        next(self);
}

static int64_t next_count(reading *self, const char *name)
{
    return bl_field_count(&self->fields, name, next(self));
}

static bl_time next_stamp(reading *self, const char *name)
{
    return bl_field_stamp(&self->fields, name, next(self));
}

/* From the event's time to the hosts that the job asked for. */
static void read_submission(reading *self)
{
    bl_logged_attempt *attempt = &self->attempt;
    bl_record *record = &attempt->record;
    attempt->end = next_stamp(self, "eventTime");
    self->id = bl_labelf("%lld", (long long)next_count(self, "jobId"));
    skip(self, 1);
    if (next_count(self, "options") & SUB_EXCLUSIVE)
        record->flags |= BL_JOB_EXCLUSIVE;
    record->cores = next_count(self, "numProcessors");
    bl_time submit = next_stamp(self, "submitTime"), begin = next_stamp(self, "beginTime");
    skip(self, 1);
    attempt->start = next_stamp(self, "startTime");
    record->submit = submit > 0 ? submit : BL_NOT_RECORDED;
    /* An administrator can start a job before its time. */
    record->eligible = attempt->start > 0 ? BL_MIN(begin, attempt->start) : begin;
    record->runtime = attempt->end - attempt->start;
    record->user = next(self);
    record->queue = next(self);
    self->request = next(self);
    if (*next(self))
        attempt->remarks |= BL_HAD_DEPENDENCY;
    skip(self, 7); /* from preExecCmd to jobFile */
    skip(self, next_count(self, "numAskedHosts"));
}

/* A host is named once for each slot, or once in all as in 16*n1. The list of their names is
 * written over the fields that have been read, which are never shorter. */
static bool read_hosts(reading *self, bl_error *error)
{
    bl_record *record = &self->attempt.record;
    bl_names hosts = {0};
    double slots = 0;
    char *list = self->rest, *end = list;
    bool ok = true;
    for (int64_t left = next_count(self, "numExHosts"); ok && left > 0 && !self->is_spent; left--) {
        const char *host = next(self);
        double count;
        const char *star = bl_scan_real(host, &count);
        bool is_counted = star && *star == '*';
        slots += is_counted ? count : 1;
        host = is_counted ? star + 1 : host;
        bl_name name;
        ok = bl_names_intern(&hosts, host, strlen(host), &name, error);
    }
    if (ok && self->fields.builder->options->keeps_hosts && !self->is_spent)
        for (bl_name name = 1; name < bl_names_count(&hosts); name++) {
            end = stpcpy(stpcpy(end, name > 1 ? "," : ""), bl_names_text(&hosts, name));
            record->hosts = list;
        }
    /* numProcessors is the least that the job would take. */
    record->cores = BL_MAX(record->cores, bl_whole_amount(slots));
    record->nodes = BL_MIN((int64_t)bl_names_count(&hosts) - 1, record->cores);
    bl_names_free(&hosts);
    return ok;
}

/* From the job's status to its peak memory. */
static void read_outcome(reading *self)
{
    bl_record *record = &self->attempt.record;
    skip(self, 2);
    record->app = self->name = next(self);
    skip(self, 1);
    double user = bl_field_real(&self->fields, "ru_utime", next(self));
    double system = bl_field_real(&self->fields, "ru_stime", next(self));
    if (user >= 0 && system >= 0)
        record->used.cpu_seconds = (float)fmin(user + system, (double)BL_SIZE_MAX);
    skip(self, RUSAGE_FIELDS - 2 + 1); /* and mailUser */
    record->account = next(self);
    skip(self, 4); /* from exitStatus to timeEvent */
    int64_t task = next_count(self, "idx"), kibibytes = next_count(self, "maxRMem");
    if (task > 0) {
        self->array = self->id;
        self->id = bl_labelf("%s[%lld]", self->array.text, (long long)task);
        self->name[strcspn(self->name, "[")] = '\0';
    }
    if (kibibytes > 0)
        record->used.peak_memory = (float)kibibytes * (float)BL_KIB;
}

/* Reads fields whose kinds are as in `kinds`: t for a text and n for a number. It gives the last of
 * them, or "" from the first that is of the other kind. */
static const char *follow(reading *self, const char *kinds)
{
    const char *field = "";
    for (; *kinds; kinds++) {
        self->is_spent |= (self->rest[strspn(self->rest, " \t")] == '"') != (*kinds == 't');
        if (self->is_spent)
            return "";
        field = next(self);
    }
    return field;
}

/* The last of those fields, as a number from 0 to the most seconds that a time may have. */
static int64_t follow_to_number(reading *self, const char *kinds)
{
    double number;
    bool is_read = bl_scan_real(follow(self, kinds), &number);
    return is_read && number > 0 && number <= bl_seconds(BL_TIME_MAX) ? (int64_t)number : 0;
}

/* The fields that came with releases up to 9.1. Their order is that of real files, which have
 * runLimit before options3, unlike the manual. Those from runLimit to runTime are used only if all
 * are of the kinds expected. */
static void read_additions(reading *self)
{
    bl_logged_attempt *attempt = &self->attempt;
    bl_time resized = follow_to_number(self, "nttttntntnttttnttntn") * BL_SECOND;
    if (resized > attempt->start + BL_MINUTE)
        attempt->remarks |= BL_WAS_RESIZED;
    for (int64_t pairs = follow_to_number(self, "ttn"); pairs > 0 && !self->is_spent; pairs--)
        follow(self, "nt");
    for (int64_t hosts = follow_to_number(self, "n"); hosts > 0 && !self->is_spent; hosts--) {
        skip(self, 1); /* its name, which may have no quotes */
        skip(self, 2 * follow_to_number(self, "nnnnn"));
    }
    bl_time limit = follow_to_number(self, "n") * BL_SECOND;
    const char *effective = follow(self, "nnt");
    bl_time running = follow_to_number(self, "tntnntnntn") * BL_SECOND;
    if (self->is_spent)
        return;
    attempt->record.limit = limit;
    self->request = *effective ? effective : self->request;
    if (running > 0 && attempt->record.runtime - running >= BL_MINUTE) {
        attempt->record.runtime = running;
        attempt->remarks |= BL_WAS_SUSPENDED;
    }
}

/* What follows `name=` in a section such as rusage[mem=4096:ngpus_physical=2]; NULL if absent. */
static const char *find_reserved(const char *request, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = request; (at = strstr(at, "rusage["));)
        for (at += strlen("rusage"); *at && *at != ']'; at += strcspn(at, ":,]")) {
            at += 1 + strspn(at + 1, " ");
            if (strncmp(at, name, length) == 0 && at[length] == '=')
                return at + length + 1;
        }
    return NULL;
}

/* The job's total of an amount such as 4096, 4GB or 2/task. A plain one is in `unit`s, for each
 * host. `is_guess` tells whether a site's settings could make it otherwise. */
static int64_t total_reserved(reading *self, const char *text, double unit, bool *is_guess)
{
    static const char prefixes[] = "KMGTP";
    const bl_record *record = &self->attempt.record;
    double amount;
    text = bl_scan_real(text, &amount);
    /* It changes as the job runs, as in (50 10), or from host to host, as in 2*{...} + 8*{...}. */
    if (!text || strchr(self->request, '{')) {
        self->attempt.remarks |= BL_HAS_UNREAD_RESOURCES;
        return 0;
    }
    const char *prefix = *text ? strchr(prefixes, *text & ~0x20) : NULL;
    amount = prefix && *prefix ? ldexp(amount, 10 * (int)(prefix - prefixes + 1)) : amount * unit;
    text += strcspn(text, "/:,]");
    *is_guess = (!prefix && unit > 1) || (*text != '/' && record->cores > 1);
    if (strncmp(text, "/job", 4) == 0)
        return bl_whole_amount(amount);
    bool is_per_task = strncmp(text, "/task", 5) == 0;
    return bl_whole_amount(amount *
                           (double)(is_per_task ? record->cores : BL_MAX(record->nodes, 1)));
}

static bool read_request(reading *self, bl_error *error)
{
    static const char *const gpus[] = {"ngpus_physical", "ngpus_excl_p", "ngpus_excl_t",
                                       "ngpus_shared", "ngpus"};
    bl_record *record = &self->attempt.record;
    bool guesses_gpus = false, guesses_memory = false;
    const char *amount;
    for (size_t i = 0; i < BL_COUNT(gpus) && record->gpus == 0; i++)
        if ((amount = find_reserved(self->request, gpus[i])))
            record->gpus = total_reserved(self, amount, 1, &guesses_gpus);
    if ((amount = find_reserved(self->request, "mem")))
        record->memory = total_reserved(self, amount, (double)BL_MIB, &guesses_memory);
    return !(guesses_gpus || guesses_memory) ||
           bl_note(&self->fields.builder->workload->notes, error,
                   "Memory and GPUs in rusage[] are taken to be for each host, and memory to be in "
                   "MB, where the request does not say. They are wrong if the site sets "
                   "RESOURCE_RESERVE_PER_TASK or another LSF_UNIT_FOR_LIMITS.");
}

static bool read_record(bl_builder *builder, char *line, bl_error *error)
{
    reading self = {
        .fields = {builder, error, false}, .rest = line, .attempt.record = BL_BLANK_RECORD};
    if (strcmp(next(&self), "JOB_FINISH") != 0)
        return bl_builder_drop(builder, BL_OTHER_EVENT, error);
    skip(&self, 1); /* the version */
    read_submission(&self);
    if (!read_hosts(&self, error))
        return false;
    read_outcome(&self);
    if (self.fields.failed)
        return false;
    if (self.is_spent)
        return bl_fail(error, "the JOB_FINISH record is cut short");
    read_additions(&self);
    self.attempt.record.id = self.id.text;
    self.attempt.record.array = self.array.text;
    return read_request(&self, error) &&
           bl_attempts_hold(builder->kept, builder, &self.attempt, error);
}

/* As in "JOB_FINISH" "10.1". */
static bool starts_record(const char *line)
{
    if (strncmp(line, "\"JOB_", 5) != 0 && strncmp(line, "\"EVENT_", 7) != 0)
        return false;
    line += 1 + strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    if (*line++ != '"')
        return false;
    size_t blanks = strspn(line, " \t");
    return blanks > 0 && line[blanks] == '"' && line[blanks + 1] >= '0' && line[blanks + 1] <= '9';
}

static const bl_line_format format = {
    .starts_record = starts_record,
    .read_record = read_record,
    .expected = "starts like \"JOB_FINISH\" \"10.1\"",
    .unsplit = BL_BAD_ROW,
    .unread = BL_BAD_VALUE,
};

static bool read_log(bl_builder *builder, bl_error *error)
{
    if (!builder->kept)
        builder->kept = bl_alloc(1, sizeof(bl_attempts), error);
    return builder->kept && bl_accounting_read(builder, &format, error);
}

static bool finish(bl_builder *builder, bl_error *error)
{
    return bl_attempts_add_all(builder->kept, builder, error);
}

static void forget(void *attempts)
{
    bl_attempts_free(attempts);
    free(attempts);
}

static bool recognise(const char *start)
{
    return bl_accounting_recognise(start, &format);
}

const bl_reader bl_lsf_reader = {
    .component = {.name = "lsf", .summary = "LSF's lsb.acct"},
    .recognise = recognise,
    .read = read_log,
    .finish = finish,
    .forget = forget,
};
