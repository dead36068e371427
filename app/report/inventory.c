/* The result of `inspect --machine` with no log. */
#include <math.h>
#include <string.h>

#include "app/report/csv.h"
#include "app/report/heading.h"
#include "app/report/render.h"

static void print_totals(FILE *out, const cJSON *machine)
{
    bl_print_fact(out, "Nodes", "%s, %s", bl_human_count(bl_json_number(machine, "nodes")).text,
                  bl_json_text(machine, "sharing"));
    bl_print_fact(out, "Cores", "%s", bl_human_count(bl_json_number(machine, "cores")).text);
    if (bl_json_number(machine, "threads_per_core") > 1)
        bl_print_fact(out, "Threads", "%.0f to a core, which Slurm's logs count as CPUs",
                      bl_json_number(machine, "threads_per_core"));
    if (bl_json_number(machine, "gpus") > 0)
        bl_print_fact(out, "GPUs", "%s", bl_human_count(bl_json_number(machine, "gpus")).text);
    double memory = bl_json_number(machine, "memory");
    bl_print_fact(out, "Memory", "%s",
                  isnan(memory) ? "not described, so no job waits for it"
                                : bl_human_size(memory).text);
    const char *label = "Also";
    const cJSON *extra;
    cJSON_ArrayForEach (extra, bl_json_at(machine, "resources")) {
        bl_print_fact(out, label, "%s of %s", bl_human_count(extra->valuedouble).text,
                      extra->string);
        label = "";
    }
    if (bl_json_number(machine, "switches") > 0)
        bl_print_fact(out, "Switches", "%s",
                      bl_human_count(bl_json_number(machine, "switches")).text);
    bl_print_fact(out, "Charging", "%s", bl_json_text(machine, "charging"));
    if (*bl_json_text(machine, "default_queue"))
        bl_print_fact(out, "Default queue", "%s", bl_json_text(machine, "default_queue"));
}

static void print_groups(FILE *out, const cJSON *groups)
{
    static const bl_column columns[] = {
        {"group", .path = "name"},
        {"nodes", "count", .show = bl_human_count},
        {"cores", "cores", .show = bl_human_count},
        {"memory", "memory", bl_human_size, .optional = true},
        {"GPUs", "gpus", bl_human_count, .optional = true},
        {"cut from", "physical_gpus", bl_human_count, .optional = true},
        {"type", "gpu_type", NULL, .optional = true},
        {"weight", "weight", bl_human_count, .optional = true},
        {"idle watts", "idle_watts", bl_human_count, .optional = true},
        {"may sleep", "may_sleep", bl_human_count, .optional = true},
        {"after", "sleeps_after", bl_human_duration, .optional = true},
        {"boot in", "boot_time", bl_human_duration, .optional = true},
        {"first host", "first_host", NULL, .optional = true},
        {"last host", "last_host", NULL, .optional = true},
        {"features", "features", NULL, .optional = true},
        {0},
    };
    fputc('\n', out);
    bl_print_table(out, columns, groups);
}

static void print_queues(FILE *out, const cJSON *queues)
{
    static const bl_column columns[] = {
        {"queue", .path = "name"},
        {"also called", "aliases", NULL, .optional = true},
        {"nodes", "nodes", .show = bl_human_count},
        {"priority", "priority", bl_human_count, .optional = true},
        {"time limit", "max_walltime", bl_human_duration, .optional = true},
        {"fewest cores", "min_cores", bl_human_count, .optional = true},
        {"most cores", "max_cores", bl_human_count, .optional = true},
        {"most nodes", "max_nodes", bl_human_count, .optional = true},
        {"QOS", "qos", NULL, .optional = true},
        {"rate", "charge_rate", .show = bl_human_amount},
        {0},
    };
    fputc('\n', out);
    bl_print_table(out, columns, queues);
    fputc('\n', out);
    const cJSON *queue, *group;
    cJSON_ArrayForEach (queue, queues) {
        bl_title list = {""};
        cJSON_ArrayForEach (group, bl_json_at(queue, "groups")) {
            bl_title_append(&list, *list.text ? ", " : "", group->valuestring);
        }
        bool is_exclusive = *list.text && cJSON_IsTrue(bl_json_at(queue, "exclusive"));
        bl_print_paragraph(out, "%s uses %s%s%s.%s", bl_json_text(queue, "name"),
                           is_exclusive ? "whole nodes of " : "",
                           *list.text ? list.text : "no node",
                           strlen(list.text) + 1 == sizeof list.text ? ".." : "",
                           cJSON_IsTrue(bl_json_at(queue, "preemptible"))
                               ? " Higher tiers may preempt its jobs, under preempt/partition_prio."
                               : "");
    }
}

static void print_table(FILE *out, const cJSON *result)
{
    const cJSON *machine = bl_json_at(result, "machine");
    const char *file = bl_json_text(result, "scenario.machine");
    bl_print_paragraph(out, "%s", *file ? file : bl_json_text(result, "scenario.site"));
    fputc('\n', out);
    print_totals(out, machine);
    print_groups(out, bl_json_at(machine, "groups"));
    if (cJSON_GetArraySize(bl_json_at(machine, "queues")) > 0)
        print_queues(out, bl_json_at(machine, "queues"));
}

static bool print_csv(FILE *out, const cJSON *result, bl_error *error)
{
    return bl_print_csv(out, bl_json_at(result, "machine.groups"), error);
}

const bl_renderer bl_inventory_renderer = {.table = print_table, .csv = print_csv};
