/* A Slurm site's files: slurm.conf, scontrol's output, host lists, accounts, outages, topology. */
#include "tests/fuzz/harness.h"
#include "workloads/machine/hostlist.h"
#include "workloads/machine/slurm/conf.h"
#include "workloads/machine/slurm/topology.h"

static bool visit_some(void *context, const char *host, bl_error *error)
{
    size_t *visits = context;
    return ++*visits < 1000 || bl_fail(error, "stopped at %s", host);
}

static void expand_hosts(fuzz_input *input)
{
    bl_hostlist_each(input->text, visit_some, &(size_t){0}, &(bl_error){0});
}

static void read_topology(fuzz_input *input)
{
    (void)input;
    bl_error error;
    bl_slurm_conf conf = {0};
    bl_machine machine = {0};
    if (bl_slurm_conf_read(&conf, &machine, &(bl_slurm_paths){.conf = "./cluster.conf"}, &error))
        bl_slurm_topology_read(FUZZ_FILE, &machine, &conf.remarks, &error);
    bl_machine_free(&machine);
    bl_slurm_conf_free(&conf);
}

const fuzz_parser fuzz_parsers[] = {
    {"machine " FUZZ_FILE, NULL},
    {"shares " FUZZ_FILE "\npolicy slurm", NULL},
    {"", expand_hosts},
    {"machine ./cluster.conf\noutages " FUZZ_FILE, NULL},
    {"", read_topology},
    {"machine ./cluster.conf\nqos " FUZZ_FILE
     "\npolicy slurm:AccountingStorageEnforce=limits,PriorityWeightAge=9",
     NULL},
    {"shares " FUZZ_FILE
     "\npolicy slurm:AccountingStorageEnforce=safe,PriorityUsageResetPeriod=WEEKLY",
     NULL},
    {0},
};
