#include "workloads/machine/slurm/files.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/text.h"
#include "workloads/machine/slurm/shown.h"

#define SPACE " \t\r\n"

/* A file is of a kind if one of its lines starts with `start` and has the `words`. */
typedef struct sign {
    bl_slurm_file_kind kind;
    const char *start, *words[2];
} sign;

/* The first that a file shows decides. */
static const sign signs[] = {
    {BL_SLURM_SHOWN, BL_SHOWN_CONFIG_TITLE, {0}},
    {BL_SLURM_SHOWN, "", {"CPUAlloc", "CPUTot"}},
    {BL_SLURM_SHOWN, "", {"TotalCPUs", "TotalNodes"}},
    {BL_SLURM_SHOWN_RESERVATIONS, "ReservationName=", {"StartTime"}},
    {BL_SLURM_SHOWN_RESERVATIONS, "No reservations in the system", {0}},
    {BL_SLURM_CONF, "ClusterName", {0}},
    {BL_SLURM_CONF, "SlurmctldHost", {0}},
    {BL_SLURM_CONF, "ControlMachine", {0}},
    {BL_SLURM_CONF_PART, "PartitionName", {0}},
    {BL_SLURM_GRES, "Name=", {0}},
    {BL_SLURM_GRES, "NodeName=", {"Name"}},
    {BL_SLURM_GRES, "", {"AutoDetect"}},
    {BL_SLURM_CONF_PART, "NodeName=", {0}},
    {BL_SLURM_TOPOLOGY, "SwitchName", {0}},
    {BL_SLURM_TOPOLOGY, "BlockName", {0}},
    {BL_SLURM_DUMP, "Cluster - ", {0}},
    {BL_SLURM_DUMP, "Parent - ", {0}},
    {BL_SLURM_SPARE, "", {"JobID"}},
    {BL_SLURM_SPARE, "", {"NODELIST", "PARTITION"}},
    {BL_SLURM_RESERVATIONS, "", {"Name", "TimeStart"}},
    {BL_SLURM_EVENTS, "", {"NodeName", "TimeStart"}},
    {BL_SLURM_SSHARE, "", {"Account", "RawShares"}},
    {BL_SLURM_ASSOCIATIONS, "", {"Account", "Share"}},
    {BL_SLURM_QOS, "", {"Name", "Priority"}},
    {BL_SLURM_QOS, "", {"Name", "UsageFactor"}},
};

static bool has_word(const char *line, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = line; !strchr("#\r\n", *at); at++)
        if ((at == line || strchr(" \t|,;\"", at[-1])) && strncasecmp(at, word, length) == 0 &&
            strchr(SPACE "|,;\"=", at[length]))
            return true;
    return false;
}

static bool shows(const char *text, const sign *sought)
{
    for (; *(text += strspn(text, SPACE)); text += strcspn(text, "\r\n")) {
        bool matches = strncasecmp(text, sought->start, strlen(sought->start)) == 0;
        for (size_t i = 0; matches && i < BL_COUNT(sought->words) && sought->words[i]; i++)
            matches = has_word(text, sought->words[i]);
        if (matches)
            return true;
    }
    return false;
}

static bl_slurm_file_kind kind_of(const char *text)
{
    text += strspn(text, SPACE);
    if (*text == '{' || *text == '[')
        return BL_NOT_SLURMS;
    for (size_t i = 0; i < BL_COUNT(signs); i++)
        if (shows(text, &signs[i]))
            return signs[i].kind;
    bool has_the_form = (*text == '#' || isalpha((unsigned char)*text)) &&
                        (strchr(text, '=') || strcasestr(text, "include"));
    return has_the_form ? BL_SLURM_OTHER_SETTINGS : BL_NOT_SLURMS;
}

bool bl_slurm_file_recognise(const char *path, bl_slurm_file_kind *kind, bl_error *error)
{
    struct stat status;
    *kind = BL_NOT_SLURMS;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    bl_text *text = bl_text_open(path, error);
    if (!text)
        return !bl_error_is_memory(error);
    *kind = kind_of(bl_text_peek(text));
    bl_text_close(text);
    return true;
}
