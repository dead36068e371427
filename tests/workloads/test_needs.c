/* Extra resources, from each format that can name them. */
#include "base/units.h"
#include "tests/support/test.h"
#include "workloads/formats/sacct/fields.h"
#include "workloads/load.h"
#include "workloads/machine/load.h"
#include "workloads/machine/slurm/conf.h"
#include "workloads/needs.h"

#define NODES "\"nodes\": [{\"name\": \"a\", \"count\": 1, \"cores\": 4}]"

TEST(readers_have_room_for_every_type)
{
    CHECK(bl_extra_type(0) && !bl_extra_type(BL_EXTRA_TYPES_MAX));
}

TEST(lists_are_read_whole_or_not_at_all)
{
    const bl_resource_type *licenses = bl_resource_type_of("licenses.x");
    bl_needs_text needs = {0};
    CHECK_OK(bl_needs_read(&needs, licenses, "matlab : 2, 3dx;a@db.site*4&none:0,", &test_error));
    static const char *const faulty[] = {"a,b:x", "a:-1", "a:1.5", "a:2e9", ":1",
                                         "7",     "a|b",  "a b",   NULL};
    for (const char *const *list = faulty; *list; list++)
        CHECK_THAT(!bl_needs_read(&needs, licenses, *list, &test_error), "%s", *list);
    char *spelled = bl_needs_spell(bl_chars_text(&needs), licenses, &test_error);
    CHECK_TEXT(spelled, "matlab:2,3dx:1,a@db.site:4");
    free(spelled);
    free(needs.items);
}

TEST(a_total_of_what_lies_on_nodes_is_divided_among_them)
{
    const bl_resource_type type = {.name = "fpgas", .noun = "FPGAs", .scope = BL_ON_NODES};
    bl_needs_text needs = {0};
    CHECK_OK(bl_sacct_tres_needs("cpu=8,gres/fpga:big=5,gres/fpga=5,gres/fpgamem=9", &type, 2,
                                 &needs, &test_error));
    CHECK_TEXT(bl_chars_text(&needs), "fpgas=3");
    free(needs.items);
}

static void check_job(const char *text, const char *needs, const char *array)
{
    bl_workload log;
    CHECK_OK(
        bl_workload_read(&log, (const char *[]){test_file("log", text)}, 1, NULL, &test_error));
    CHECK_INT(log.jobs.count, 1);
    CHECK_TEXT(bl_names_text(&log.names.needs, log.jobs.items->needs), needs);
    CHECK_TEXT(bl_names_text(&log.names.arrays, log.jobs.items->array), array);
    bl_workload_free(&log);
}

#define TABLE(id, tres)                                                                            \
    "JobID;Submit;Elapsed;NCPUS;AllocTRES;ReqTRES;Licenses\n" id ";1740816000;60;1;" tres "\n"
#define JSON(more)                                                                                 \
    "{\"jobs\": [{\"job_id\": 9, \"allocation_nodes\": 1, \"required\": {\"CPUs\": 1}, \"time\": " \
    "{\"submission\": 1740816000, \"start\": 1740816000, \"elapsed\": 60}, " more "}]}"

TEST(slurm_names_licences_and_arrays_in_each_of_its_forms)
{
    check_job(TABLE("7_3", "cpu=1,license/a=2,license/b@db=1;license/a=9;"),
              "licenses.a=2,licenses.b@db=1", "7");
    check_job(TABLE("7", "cpu=1,gres/gpu=1;license/a=9;"), "licenses.a=9", "");
    check_job(TABLE("7+1", "license/a=2;;a:2,untracked"), "licenses.a=2,licenses.untracked=1", "");
    check_job(TABLE("7", "license/b=1;;a|b"), "licenses.b=1", "");
    check_job(TABLE("7", ";;matlab_di+"), "", "");
    check_job(JSON("\"licenses\": \"a:2\", \"array\": {\"job_id\": 7, \"task_id\": 0}"),
              "licenses.a=2", "7");
    check_job(
        JSON("\"tres\": {\"allocated\": [{\"type\": \"license\", \"name\": \"a\", \"count\": 3}]}"),
        "licenses.a=3", "");
    check_job("JobId=9 SubmitTime=1740816000 StartTime=1740816000 EndTime=1740816060 ProcCnt=1 "
              "Tres=cpu=1,license/a=1 ArrayJobId=7 ArrayTaskId=2\n",
              "licenses.a=1", "7");
}

#define PBS(id) "03/01/2025 09:00:00;E;" id ";ctime=100 start=100 end=200 Resource_List.ncpus=1\n"

TEST(pbs_names_arrays_in_its_ids)
{
    check_job(PBS("77[3].server"), "", "77");
    check_job(PBS("77-3.server"), "", "77");
    check_job(PBS("77.server-1"), "", "");
}

static double total_of(const bl_machine *machine, const char *name)
{
    uint32_t row;
    CHECK_THAT(bl_machine_find_resource(machine, name, &row), "%s", name);
    return bl_machine_resource(machine, row).total;
}

static bool load(bl_machine *machine, const char *licenses)
{
    char *text = bl_format(&test_error, "{" NODES ", \"licenses\": %s}", licenses);
    bool ok = bl_machine_load(machine, test_file("m.json", text), &test_error);
    free(text);
    return ok;
}

TEST(a_machine_file_and_changes_to_it_give_licences)
{
    bl_machine machine;
    CHECK_FAILS(load(&machine, "2"), "licenses: say which");
    CHECK_FAILS(load(&machine, "{\"a\": -1}"), "licenses.a: the amount must be from 0");
    CHECK_FAILS(load(&machine, "{\"a\": 1.5}"), "licenses.a: '1.5' is not a whole number");
    CHECK_FAILS(load(&machine, "{\"a\": 1, \"A\": 2}"), "licenses.A is given twice");
    CHECK_OK(load(&machine, "{\"matlab\": 2, \"a@db.site\": 5}"));
    CHECK_OK(bl_machine_change(&machine, "licenses.MATLAB=0", &test_error));
    CHECK_OK(bl_machine_change(&machine, "licenses.new.one=7", &test_error));
    CHECK_FAILS(bl_machine_change(&machine, "nodes.a.licenses=1", &test_error), "whole machine");
    CHECK_FAILS(bl_machine_change(&machine, "licences.a=1", &test_error), "licenses.NAME=COUNT");
    CHECK_INT(machine.extras.count, 3);
    CHECK_INT(total_of(&machine, "licenses.matlab"), 0);
    CHECK_INT(total_of(&machine, "licenses.a@db.site"), 5);
    CHECK_INT(total_of(&machine, "licenses.new.one"), 7);
    bl_machine_free(&machine);
}

static bool read_conf(bl_machine *machine, const char *text)
{
    bl_slurm_conf conf = {0};
    bl_machine_free(machine);
    bool ok = bl_slurm_conf_read(
        &conf, machine, &(bl_slurm_paths){.conf = test_file("slurm.conf", text)}, &test_error);
    bl_slurm_conf_free(&conf);
    return ok;
}

TEST(a_slurm_conf_gives_licences)
{
    bl_machine machine = {0};
    CHECK_OK(read_conf(&machine, "NodeName=n1\nLicenses=old:1\nlicenses=a:4,b,a:2\n"));
    CHECK_INT(machine.extras.count, 2);
    CHECK_INT(total_of(&machine, "licenses.a"), 6);
    CHECK_INT(total_of(&machine, "licenses.b"), 1);
    CHECK_FAILS(read_conf(&machine, "NodeName=n1\nLicenses=a:x\n"),
                "slurm.conf:2: Licenses: 'a:x'");
    bl_machine_free(&machine);
}
