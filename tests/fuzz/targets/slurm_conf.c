/* slurm.conf, host lists and shares. */
#include "tests/fuzz/harness.h"
#include "workloads/machine/hostlist.h"

static bool visit_some(void *context, const char *host, bl_error *error)
{
    size_t *visits = context;
    return ++*visits < 1000 || bl_fail(error, "stopped at %s", host);
}

static void expand_hosts(fuzz_input *input)
{
    bl_hostlist_each(input->text, visit_some, &(size_t){0}, &(bl_error){0});
}

const fuzz_parser fuzz_parsers[] = {
    {"machine " FUZZ_FILE, NULL},
    {"shares " FUZZ_FILE "\npolicy slurm", NULL},
    {"", expand_hosts},
    {0},
};
