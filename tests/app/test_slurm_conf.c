#include <stdio.h>

#include "base/units.h"
#include "tests/support/test.h"
#include "workloads/machine/hostlist.h"
#include "workloads/machine/load.h"
#include "workloads/machine/slurm/conf.h"

static char hosts[256];
static bl_slurm_conf conf;
static bl_machine machine;

static bool list_host(void *list, const char *host, bl_error *error)
{
    size_t length = strlen(list);
    return snprintf((char *)list + length, sizeof hosts - length, "%s ", host) <
               (int)(sizeof hosts - length) ||
           bl_fail(error, "too many hosts were visited");
}

static bool expand(const char *list)
{
    *hosts = '\0';
    return bl_hostlist_each(list, list_host, hosts, &test_error);
}

static bool load_file(const char *path)
{
    bl_slurm_conf_free(&conf);
    bl_machine_free(&machine);
    return bl_slurm_conf_read(&conf, &machine, &(bl_slurm_paths){.conf = path}, &test_error);
}

static bool load(const char *text)
{
    return load_file(test_file("slurm.conf", text));
}

/* The groups that a queue may use, as "name:count ". */
static const char *groups_of(const char *queue)
{
    *hosts = '\0';
    for (size_t g = 0; g < machine.groups.count; g++) {
        const bl_node_group *group = &machine.groups.items[g];
        if (bl_machine_admits(&machine, g, bl_machine_queue(&machine, queue), ""))
            list_host(hosts, bl_labelf("%s:%d", group->name, group->count).text, &test_error);
    }
    return hosts;
}

TEST(host_lists_multiply_and_keep_their_width)
{
    CHECK_OK(expand("r[1-2]n[08-10,15],login"));
    CHECK_TEXT(hosts, "r1n08 r1n09 r1n10 r1n15 r2n08 r2n09 r2n10 r2n15 login ");
    CHECK_OK(expand("n[9-10]-ib,"));
    CHECK_TEXT(hosts, "n9-ib n10-ib ");
}

TEST(hosts_are_written_as_a_list_that_gives_them_back)
{
    static const char *const names[] = {"c08",  "c09", "c10",  "c12",  "n9",   "n10",
                                        "n011", "gpu", "r1n1", "r1n2", "r2n3", NULL};
    bl_hostlist_writer writer = {.text = g_string_new("")};
    for (size_t i = 0; i < BL_COUNT(names); i++)
        bl_hostlist_add(&writer, names[i]);
    CHECK_TEXT(writer.text->str, "c[08-10],c12,n[9-10],n011,gpu,r1n[1-2],r2n3");
    CHECK_OK(expand(writer.text->str));
    CHECK_TEXT(hosts, "c08 c09 c10 c12 n9 n10 n011 gpu r1n1 r1n2 r2n3 ");
    g_string_free(writer.text, true);
}

TEST(bad_host_lists_are_refused_before_any_visit)
{
    const char *const malformed[] = {"a,n[1-", "n[3-1]", "n[]", "n[a]", "n[1,]", "n1]", "n[[1]]"};
    for (size_t i = 0; i < BL_COUNT(malformed); i++) {
        CHECK_FAILS(expand(malformed[i]), "the host list");
        CHECK_TEXT(hosts, "");
    }
    CHECK_FAILS(expand("a[1-1000]b[1-1000],c"), "the limit is 1000000 hosts");
    CHECK_FAILS(expand("a[1-999999999]b[1-999999999]c[1-999999999]"), "the limit is");
}

TEST(nodes_accumulate_defaults_and_go_by_weight_then_name)
{
    CHECK_OK(load("NodeName=DEFAULT Sockets=2 CoresPerSocket=8 # two\n"
                  "nodename=default realmemory=4096\n"
                  "NodeName=a[1-2] Weight=10 MemSpecLimit=1024 \\\n"
                  "  Gres=gpu:a100:2,gpu:2080ti,mps:400 Features=\"fast,big\"\n"
                  "NodeName=z[1-3] CoreSpecCount=2\n"
                  "NodeName=c-[1-4] ThreadsPerCore=2\n"
                  "NodeName=later[1-9] State=FUTURE\n"
                  "PartitionName=all Nodes=ALL\n"));
    CHECK_TEXT(groups_of("all"), "c:4 z:3 a:2 ");
    CHECK_INT(machine.cores, 4 * 32 + 3 * 14 + 2 * 16);
    CHECK_INT(machine.gpus, 6);
    CHECK_INT(machine.groups.items[2].each.memory, 3 * BL_GIB);
    CHECK_TEXT(machine.groups.items[2].features, "fast,big");
}

TEST(overlapping_partitions_split_groups)
{
    CHECK_OK(load("PartitionName=DEFAULT MaxTime=90\n"
                  "PartitionName=wide Nodes=n[1-12],fast Default=YES PriorityJobFactor=7\n"
                  "PartitionName=debug Nodes=n[9-10] MaxTime=10:30 MaxNodes=1 PriorityTier=5\n"
                  "PartitionName=gpu Nodes=fast MaxTime=INFINITE OverSubscribe=EXCLUSIVE "
                  "PreemptMode=off\n"
                  "PartitionName=empty Nodes= MaxTime=2-0\n"
                  "PreemptMode=REQUEUE\nNodeSet=fast Feature=x\n"
                  "NodeName=n[1-12] CPUs=4\nNodeName=g[1-2] CPUs=4 Feature=w,x\n"));
    CHECK_INT(machine.nodes, 14);
    CHECK_TEXT(groups_of("wide"), "g:2 n:8 n:2 n:2 ");
    CHECK_TEXT(groups_of("debug"), "n:2 ");
    CHECK_TEXT(groups_of("gpu"), "g:2 ");
    CHECK_TEXT(groups_of("empty"), "none:0 ");
    CHECK_TEXT(machine.default_queue, "wide");
    const bl_queue *queues = machine.queues.items;
    CHECK(queues[0].max_walltime == 90 * BL_MINUTE && queues[0].job_factor == 7);
    CHECK(queues[0].priority == 1 && queues[0].preemptible && !queues[0].exclusive);
    CHECK(queues[1].max_walltime == 11 * BL_MINUTE && queues[1].max_nodes == 1);
    CHECK_INT(queues[1].priority, 5);
    CHECK(queues[2].max_walltime == 0 && queues[2].exclusive && !queues[2].preemptible);
    CHECK_INT(queues[3].max_walltime, 2 * BL_DAY);
}

TEST(selection_decides_sharing_and_memory)
{
    CHECK_OK(load("NodeName=n RealMemory=1024\nSelectTypeParameters=CR_Core\n"));
    CHECK(machine.memory == 0 && machine.sharing == BL_SHARED);
    CHECK_OK(load("NodeName=n RealMemory=1024\nSelectType=select/linear\n"));
    CHECK(machine.memory == 0 && machine.sharing == BL_EXCLUSIVE);
    CHECK_OK(load("NodeName=n RealMemory=1024\nSelectTypeParameters=CR_CPU_Memory\n"));
    CHECK_INT(machine.memory, BL_GIB);
}

TEST(includes_are_found_beside_the_file_and_limited)
{
    test_file("nodes.conf", "NodeName=n[1-3]\n");
    CHECK_OK(load("Include nodes.conf\n"));
    CHECK_INT(machine.nodes, 3);
    CHECK_OK(load("include /no/such/folder/nodes.conf\n"));
    CHECK_INT(machine.nodes, 3);
    CHECK_FAILS(load("\nInclude absent.conf\n"), "slurm.conf:2: cannot read the included file");
    CHECK_FAILS(load("Include slurm.conf\n"), "does a file include itself?");
}

TEST(mistakes_name_their_line)
{
    CHECK_FAILS(load("NodeName=n1\nNodeName=n[1-2]\n"), ":2: the node n1 is described twice");
    CHECK_FAILS(load("NodeName=n1 CPUs=many\n"), ":1: CPUs: ");
    CHECK_FAILS(load("NodeName=n1 CPU=4\n"), ":1: CPU: a node has no such key");
    CHECK_FAILS(load("NodeName=n1\nPartitionName=p Nodes=n2\n"), ":2: no NodeName or NodeSet");
    CHECK_FAILS(load("NodeName=n1 Feature=\"a\n"), "closing quote");
    CHECK_FAILS(load("NodeName=\"n1 CPUs=4\"\n"), "is a quote out of place?");
    CHECK_FAILS(load("NodeName=n\nPartitionName=\"p Nodes=n\"\n"), "is a quote out of place?");
    CHECK_FAILS(load("ClusterName = x\n"), "no NodeName line");
    CHECK_FAILS(load("NodeName=a[1-600000]\nNodeName=b[1-600000]\n"), "too many nodes");
}

TEST(a_real_site_loads)
{
    CHECK_OK(load_file(test_data("slurm-micro/slurm.conf")));
    CHECK(machine.nodes == 10 && machine.cores == 120 && machine.gpus == 2);
    CHECK_TEXT(groups_of("normal"), "b:1 g:1 m:4 n:2 n:2 ");
}
