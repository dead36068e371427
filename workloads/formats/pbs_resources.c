#include "workloads/formats/pbs_resources.h"

#include <string.h>

#include "base/names.h"
#include "base/units.h"

enum {
    WORD_BYTES = 8
};

bool bl_pbs_size(const char *text, double *bytes)
{
    size_t length = strlen(text);
    bool in_words = length > 0 && strchr("wW", text[length - 1]);
    bl_label amount = bl_labelf("%.*s", (int)(length - in_words), text);
    bl_error ignored;
    int64_t size;
    if (length >= sizeof amount.text || !bl_parse_size(amount.text, &size, &ignored))
        return false;
    *bytes = (double)size * (in_words ? WORD_BYTES : 1);
    return true;
}

static bool read_amount(const char *text, double *amount)
{
    const char *end = bl_scan_real(text, amount);
    return end && !*end && *amount >= 0;
}

/* Host names, properties and other resources are passed over. */
static bool read_resource(char *text, bl_pbs_totals *each)
{
    const char *name = strsep(&text, "=");
    if (!text)
        return true;
    if (strcmp(name, "ncpus") == 0 || strcmp(name, "ppn") == 0)
        return read_amount(text, &each->cores);
    if (strcmp(name, "ngpus") == 0 || strcmp(name, "gpus") == 0)
        return read_amount(text, &each->gpus);
    return strcmp(name, "mem") != 0 || bl_pbs_size(text, &each->memory);
}

bool bl_pbs_read_chunks(char *text, bl_pbs_totals *totals)
{
    text[strcspn(text, "#")] = '\0'; /* as in 2:ppn=4#excl */
    for (char *chunk; (chunk = strsep(&text, "+")) && *chunk;) {
        bl_pbs_totals each = {.cores = 1};
        double count;
        char *part = strsep(&chunk, ":");
        if (!read_amount(part, &count))
            count = 1;
        for (; part; part = strsep(&chunk, ":"))
            if (!read_resource(part, &each))
                return false;
        totals->nodes += count;
        totals->cores += count * each.cores;
        totals->gpus += count * each.gpus;
        totals->memory += count * each.memory;
    }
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
