#include "app/prepare/site/outages.h"
#include "base/units.h"
#include "tests/support/test.h"
#include "workloads/machine/load.h"

/* The log starts on 2 January 1970, and its arrivals are twice as dense from day 1 on. */
static bool read_rows(bl_machine *machine, const char *text)
{
    const bl_outage_clock clock = {.first_submit = BL_DAY,
                                   .first_logged = BL_HOUR,
                                   .unix_origin = -BL_DAY,
                                   .arrival_scale = 0.5};
    bl_notes notes = {0};
    bool ok = bl_read_outages(machine, test_file("o.csv", text), &clock, &notes, &test_error);
    bl_notes_free(&notes);
    return ok;
}

TEST(starts_move_with_the_load_and_lengths_stay)
{
    bl_machine pool = {.cores = 16};
    CHECK_OK(read_rows(&pool, "start,end,duration,nodes\n1970-01-07,1970-01-08,,all\n25h,,3h,4\n"));
    const bl_outage *outages = pool.outages.items;
    CHECK(outages[0].start == 3 * BL_DAY && outages[0].end == 4 * BL_DAY && outages[0].count == 16);
    CHECK(outages[1].start == 25 * BL_HOUR && outages[1].end == 28 * BL_HOUR);
    CHECK_INT(outages[1].count, 4);
    CHECK_FAILS(read_rows(&pool, "start,end,nodes\n1s,2s,17\n"), "16 processors");
    CHECK_FAILS(read_rows(&pool, "start,end,nodes\n1s,2s,gpu\n"), "a pool has no nodes");
    CHECK_FAILS(read_rows(&pool, "start,end,nodes,queue\n1s,2s,3,q\n"), "give --machine");
    CHECK_FAILS(read_rows(&pool, "start,end,nodes\n45720.5,45721,3\n"), "spreadsheet's date");
    bl_machine_free(&pool);
}

TEST(a_range_counts_through_the_groups_of_its_name)
{
    bl_machine machine;
    CHECK_OK(bl_machine_load(&machine, "perlmutter", &test_error));
    CHECK_OK(bl_machine_change(&machine, "nodes.gpu80.name=cpu", &test_error));
    CHECK_OK(
        read_rows(&machine, "start,end,nodes,account\n1s,2s,\"cpu[3070-3074,7]\",x\n1s,2s,gpu,\n"));
    static const int32_t expected[][2] = {{3070, 2}, {4608, 3}, {7, 1}, {3072, 1536}};
    CHECK_INT(machine.outages.count, BL_COUNT(expected));
    for (size_t i = 0; i < BL_COUNT(expected); i++) {
        const bl_outage *outage = &machine.outages.items[i];
        CHECK(outage->first == expected[i][0] && outage->count == expected[i][1]);
        CHECK((outage->account != NULL) == (i < 3) && !outage->queue);
    }
    CHECK_FAILS(read_rows(&machine, "start,end,nodes\n1s,2s,gpu[1536]\n"), "gpu has 1,536 nodes");
    CHECK_FAILS(read_rows(&machine, "start,end,nodes\n1s,2s,gpu[3-1]\n"),
                "o.csv:2: column 'nodes'");
    CHECK_FAILS(read_rows(&machine, "start,end,nodes\n1s,2s,gpus\n"), "did you mean 'gpu'?");
    CHECK_FAILS(read_rows(&machine, "start,end,nodes\n2s,2s,all\n"), "end after it starts");
    CHECK_FAILS(read_rows(&machine, "start,nodes\n2s,all\n"), "an end or a duration");
    CHECK_FAILS(read_rows(&machine, "start,end,nodes,acount\n"), "did you mean 'account'?");
    bl_machine_free(&machine);
}

TEST(a_stretched_end_moves_with_the_load)
{
    bl_machine pool = {.cores = 16};
    CHECK_OK(read_rows(&pool, "start,end,duration,nodes,stretch\n1970-01-07,1970-01-11,,1,yes\n"
                              "1970-01-07,,4d,1,yes\n1970-01-07,,4d,1,no\n"));
    const bl_outage *outages = pool.outages.items;
    CHECK(outages[0].start == 3 * BL_DAY && outages[0].end == 5 * BL_DAY);
    CHECK(outages[1].end == 5 * BL_DAY && outages[2].end == 7 * BL_DAY);
    CHECK_FAILS(read_rows(&pool, "start,end,nodes,stretch\n1s,2s,1,far\n"), "column 'stretch'");
    bl_machine_free(&pool);
}

TEST(a_percentage_is_of_a_pool_or_of_every_group)
{
    bl_machine machine = {.cores = 90};
    CHECK_OK(read_rows(&machine, "start,end,nodes\n1s,2s,35%\n1s,2s,0.5%\n1s,2s,100%\n"));
    CHECK_INT(machine.outages.count, 2);
    CHECK(machine.outages.items[0].count == 32 && machine.outages.items[1].count == 90);
    CHECK_FAILS(read_rows(&machine, "start,end,nodes\n1s,2s,120%\n"), "at most 100%");
    CHECK_FAILS(read_rows(&machine, "start,end,nodes\n1s,2s,%5\n"), "not a percentage");
    bl_machine_free(&machine);
    CHECK_OK(bl_machine_load(&machine, "perlmutter", &test_error));
    CHECK_OK(read_rows(&machine, "start,end,nodes\n1s,2s,12.5%\n"));
    CHECK_INT(machine.outages.count, machine.groups.count);
    for (size_t g = 0; g < machine.groups.count; g++) {
        const bl_node_group *group = &machine.groups.items[g];
        CHECK_INT(machine.outages.items[g].count, group->count / 8);
        CHECK_INT(machine.outages.items[g].first, group->first + group->count * 7 / 8);
    }
    bl_machine_free(&machine);
}
