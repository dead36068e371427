#include "workloads/formats/pbs/resources.h"

#include <string.h>

#include "base/names.h"
#include "base/units.h"

/* What ends a count, a name or an amount. A # starts a suffix of the list, as in 2:ppn=4#excl. */
#define PART_ENDS ":+()#"

bool bl_pbs_size(const char *text, int word, double *bytes)
{
    size_t length = strlen(text);
    bool in_words = length > 0 && strchr("wW", text[length - 1]);
    bl_label amount = bl_labelf("%.*s", (int)(length - in_words), text);
    bl_error ignored;
    int64_t size;
    if (length >= sizeof amount.text || !bl_parse_size(amount.text, &size, &ignored))
        return false;
    *bytes = (double)size * (in_words ? word : 1);
    return true;
}

static bool read_amount(const char *text, double *amount)
{
    const char *end = bl_scan_real(text, amount);
    return end && strchr(PART_ENDS, *end) && *amount >= 0;
}

/* Host names, properties and other resources are passed over. */
static bool read_resource(const char *text, int word, bl_pbs_totals *each)
{
    static const char *const cores[] = {"ncpus", "ppn", NULL};
    static const char *const gpus[] = {"ngpus", "gpus", "gpu", NULL};
    size_t length = strcspn(text, "=" PART_ENDS);
    if (text[length] != '=')
        return true;
    bl_label name = bl_labelf("%.*s", (int)length, text);
    const char *value = text + length + 1;
    if (bl_is_one_of(name.text, cores))
        return read_amount(value, &each->cores);
    /* A site may use `gpu` for a model's name or a flag. */
    if (bl_is_one_of(name.text, gpus))
        return (*value >= 'A' && strcmp(name.text, "gpu") == 0) || read_amount(value, &each->gpus);
    return strcmp(name.text, "mem") != 0 ||
           bl_pbs_size(bl_labelf("%.*s", (int)strcspn(value, PART_ENDS), value).text, word,
                       &each->memory);
}

/* Adds the chunk's resources, `count` times, and moves to the next chunk. */
static bool read_chunk(const char **text, int word, double count, bl_pbs_totals each,
                       bl_pbs_totals *totals)
{
    const char *at = *text;
    for (; *at && !strchr("+#", *at); at += *at && strchr(":()", *at)) {
        if (!read_resource(at, word, &each))
            return false;
        at += strcspn(at, PART_ENDS);
    }
    *text = *at == '+' ? at + 1 : "";
    totals->nodes += count * each.nodes;
    totals->cores += count * each.cores;
    totals->gpus += count * each.gpus;
    totals->memory += count * each.memory;
    return true;
}

bool bl_pbs_read_chunks(const char *text, int word, bl_pbs_totals *totals)
{
    while (*text && *text != '#') {
        double count;
        if (!read_amount(text, &count))
            count = 1;
        if (!read_chunk(&text, word, count, (bl_pbs_totals){.cores = 1, .nodes = 1}, totals))
            return false;
    }
    return true;
}

bool bl_pbs_read_vnodes(const char *text, int word, bl_pbs_totals *totals)
{
    while (*text)
        if (!read_chunk(&text, word, 1, (bl_pbs_totals){0}, totals))
            return false;
    return true;
}

/* After a host's name: /0*32, /0 or /0-3,8. */
static double count_slots(const char *text)
{
    double cores = 0;
    while (*text == '/' || *text == ',') {
        char *end;
        double first = (double)strtol(text + 1, &end, 10);
        if (*end == '*')
            return (double)strtol(end + 1, NULL, 10);
        cores += *end == '-' ? (double)strtol(end + 1, &end, 10) - first + 1 : 1;
        text = end;
    }
    return cores;
}

bool bl_pbs_read_hosts(const char *text, bl_pbs_totals *totals, bl_error *error)
{
    bl_names hosts = {0};
    bool ok = true;
    while (ok && *text) {
        size_t length = strcspn(text, "/+");
        bl_name host;
        ok = bl_names_intern(&hosts, text, length, &host, error);
        totals->cores += count_slots(text + length);
        text += strcspn(text, "+");
        text += *text == '+';
    }
    totals->nodes = (double)(bl_names_count(&hosts) - 1);
    bl_names_free(&hosts);
    return ok;
}
