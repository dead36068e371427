#include <stdio.h>

#include "base/preset.h"
#include "tests/support/test.h"
#include "workloads/machine/load.h"

#define NODE "{'name': 'a', 'count': 1, 'cores': 4"

/* The text has ' for ". */
static bool load(bl_machine *machine, const char *text)
{
    char json[1024];
    snprintf(json, sizeof json, "%s", text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return bl_machine_load(machine, test_file("m.json", json), &test_error);
}

static bl_machine example(void)
{
    bl_machine machine;
    CHECK_OK(load(
        &machine,
        "{'queues': [{'default': true, 'name': 'all.q', 'nodes': ['cpu'], 'max_walltime': '2h'},"
        "  {'name': 'big', 'priority': -3, 'charge_rate': 0.5, 'min_cores': 8, 'max_cores': 64,"
        "   'max_nodes': 2, 'exclusive': true, 'billing_weights': 'CPU=1,Mem=0.25G'}],"
        " 'nodes': [{'name': 'cpu', 'count': 3, 'cores': 8, 'memory': '16G'},"
        "  {'name': 'gpu', 'count': 2, 'cores': 4, 'gpus': 2, 'features': ['a100', 'ib'],"
        "   'power': {'idle': 100, 'per_gpu': 250}, 'description': 'new'},"
        "  {'name': 'cpu', 'count': 5, 'cores': 16}], 'sharing': 'exclusive'}"));
    return machine;
}

static bool change(bl_machine *machine, const char *setting)
{
    bl_notes notes = {0};
    bool ok = bl_machine_change(machine, setting, &test_error) &&
              bl_machine_settle(machine, &notes, &test_error);
    bl_notes_free(&notes);
    return ok;
}

TEST(a_file_sets_every_key)
{
    bl_machine machine = example();
    const bl_node_group *gpu = &machine.groups.items[1];
    const bl_queue *all = bl_machine_queue(&machine, "ALL.Q"), *big = &machine.queues.items[1];
    CHECK(machine.nodes == 10 && machine.cores == 112 && machine.gpus == 4);
    CHECK(machine.sharing == BL_EXCLUSIVE && machine.groups.items[0].each.memory == 16 * BL_GIB);
    CHECK(gpu->first == 3 && gpu->power.idle == 100 && gpu->power.per_gpu == 250);
    CHECK_TEXT(gpu->features, "a100,ib");
    CHECK_TEXT(machine.default_queue, "all.q");
    CHECK(all->groups.count == 2 && all->groups.items[0] == 0 && all->groups.items[1] == 2);
    CHECK(all->max_walltime == 2 * BL_HOUR && all->charge_rate == 1 && !all->exclusive);
    CHECK(big->priority == -3 && big->charge_rate == 0.5 && big->exclusive);
    CHECK(big->min_cores == 8 && big->max_cores == 64 && big->max_nodes == 2);
    CHECK_TEXT(big->billing_weights, "CPU=1,Mem=0.25G");
    bl_machine_free(&machine);
}

TEST(a_broken_file_names_the_key)
{
    static const char *const cases[][2] = {
        {"{}", "m.json: the key \"nodes\" is missing"},
        {"{'node': []}", "did you mean 'nodes'?"},
        {"{'nodes': []}", "has no node"},
        {"{'nodes': {}}", "nodes: give a list"},
        {"{'nodes': [3]}", "nodes, entry 1: give a JSON object"},
        {"{'nodes': [{'name': 'a', 'count': 1}]}", "m.json: nodes.a: the key \"cores\" is missing"},
        {"{'nodes': [{'name': 'a', 'count': 1.5}]}", "nodes.a: count: "},
        {"{'nodes': [{'name': 'a', 'count': 1e6, 'cores': 1e6}]}", "too large"},
        {"{'nodes': [" NODE ", 'gpu': 1}]}", "nodes.a: unknown key 'gpu'; did you mean 'gpus'?"},
        {"{'nodes': [" NODE ", 'memory': 256}]}", "give a unit"},
        {"{'nodes': [" NODE ", 'features': [1]}]}", "features: give a list of names"},
        {"{'nodes': [" NODE ", 'power': {'idel': 1}}]}", "did you mean 'power.idle'?"},
        {"{'nodes': [" NODE "}], 'sharing': 'share'}", "sharing: unknown value"},
        {"{'nodes': [" NODE "}], 'queues': [{'name': 'q', 'nodes': ['b']}]}",
         "queues.q: nodes: unknown group"},
        {"{'nodes': [" NODE "}], 'queues': [{'name': 'q', 'nodes': []}]}", "queues.q: nodes: "},
        {"{'nodes': [" NODE "}], 'queues': [{'default': true}]}", "\"name\" is missing"},
        {"{'nodes': [" NODE "}], 'queues': [{'name': 'q'}, {'name': 'Q'}]}", "already a queue"},
        {"{'nodes': [" NODE
         "}], 'queues': [{'name': 'q', 'default': true}, {'name': 'r', 'default': true}]}",
         "queues.r: default: q is"},
    };
    for (size_t i = 0; i < BL_COUNT(cases); i++) {
        bl_machine machine;
        CHECK_FAILS(load(&machine, cases[i][0]), cases[i][1]);
        CHECK(!machine.groups.items);
    }
}

TEST(every_preset_loads_and_says_what_is_assumed)
{
    bl_machine machine;
    for (const bl_asset_file *file = NULL; (file = bl_asset_next(BL_MACHINE_PRESETS, file));) {
        CHECK_OK(bl_machine_load(&machine, bl_preset_name(file).text, &test_error));
        CHECK(strstr(file->text, "assumed") && machine.groups.items[0].power.idle > 0);
        bl_machine_free(&machine);
    }
    CHECK_FAILS(bl_machine_load(&machine, "gady", &test_error), "did you mean 'gadi'?");
}

TEST(a_count_is_the_total_of_the_groups_that_share_a_name)
{
    bl_machine machine = example();
    const bl_node_group *groups = machine.groups.items;
    CHECK_OK(change(&machine, "nodes.cpu.count=20"));
    CHECK(groups[0].count == 3 && groups[2].count == 17 && machine.nodes == 22);
    CHECK_OK(change(&machine, "nodes.cpu.count=2"));
    CHECK(groups[0].count == 2 && groups[2].count == 0 && groups[1].first == 2);
    CHECK_OK(change(&machine, "nodes.cpu.power.idle=7"));
    CHECK(groups[0].power.idle == 7 && groups[1].power.idle == 100 && groups[2].power.idle == 7);
    bl_machine_free(&machine);
}

TEST(a_change_sets_one_key_or_says_why_not)
{
    bl_machine machine = example();
    const bl_queue *all = &machine.queues.items[0];
    CHECK_OK(change(&machine, "queues.all.q.nodes=gpu, gpu"));
    CHECK(all->groups.count == 1 && all->groups.items[0] == 1 && all->max_walltime == 2 * BL_HOUR);
    CHECK_OK(change(&machine, "queues.all.q.max_walltime=none") &&
             change(&machine, "sharing=shared"));
    CHECK(all->max_walltime == 0 && machine.sharing == BL_SHARED);
    CHECK_OK(change(&machine, "queues.big.default=yes"));
    CHECK_TEXT(machine.default_queue, "big");
    CHECK_OK(change(&machine, "queues.big.default=no"));
    CHECK(!machine.default_queue);
    CHECK_FAILS(change(&machine, "nodes.gpu.count=-1"), "out of range");
    CHECK_FAILS(change(&machine, "queues.bog.priority=1"), "did you mean 'big'?");
    CHECK_FAILS(change(&machine, "gpu.count=1"), "nodes.GROUP.KEY=VALUE");
    CHECK_FAILS(change(&machine, "nodes.gpu.count"), "nodes.GROUP.KEY=VALUE");
    CHECK_FAILS(change(&machine, "queues.big.max_cores=4"), "queues.big: min_cores is 8");
    CHECK_FAILS(change(&machine, "nodes.gpus.count=1"), "did you mean 'gpu'?");
    bl_machine_free(&machine);
}
