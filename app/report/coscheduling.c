#include "app/report/coscheduling.h"

#include <math.h>

static bl_label show_factor(double factor)
{
    return isnan(factor) ? bl_labelf("-") : bl_labelf("%.2fx", factor);
}

/* A table whose first column is the policy, unless no other column has anything to show. */
static void print_if_any(FILE *out, const bl_column *columns, const cJSON *runs)
{
    for (const bl_column *column = columns + 1; column->title; column++)
        if (bl_column_is_shown(column, runs)) {
            fputc('\n', out);
            bl_print_table(out, columns, runs);
            return;
        }
}

static void print_sharing(FILE *out, const cJSON *runs)
{
    static const bl_column columns[] = {
        {"policy", "policy", NULL, false},
        {"throughput", "sharing.throughput", show_factor, true},
        {"GPU jobs slowed", "sharing.gpu.slowdown.mean", show_factor, true},
        {"p95", "sharing.gpu.slowdown.p95", show_factor, true},
        {"CPU jobs slowed", "sharing.cpu.slowdown.mean", show_factor, true},
        {"p95", "sharing.cpu.slowdown.p95", show_factor, true},
        {"killed by it", "sharing.killed_by_slowdown", bl_human_count, true},
        {0},
    };
    print_if_any(out, columns, runs);
}

/* The columns for one kind of job and one choice. */
#define CAMP_COLUMNS(title, path)                                                                  \
    {title, path ".jobs", bl_human_count, true},                                                   \
        {"mean wait", path ".mean_wait", bl_human_duration, true},                                 \
    {                                                                                              \
        "charge", path ".relative_charge", show_factor, true                                       \
    }

/* There is nothing to tell if all jobs of the kind chose alike and paid the solo price. */
static bool choice_matters(const cJSON *runs, const char *path)
{
    const cJSON *run;
    cJSON_ArrayForEach (run, runs) {
        const cJSON *kind = bl_json_at(run, path);
        if (bl_json_number(kind, "opted_in.jobs") > 0 &&
            (bl_json_number(kind, "opted_out.jobs") > 0 ||
             bl_json_number(kind, "opted_in.relative_charge") != 1))
            return true;
    }
    return false;
}

static void print_choices(FILE *out, const cJSON *runs)
{
    static const bl_column gpu[] = {
        {"policy", "policy", NULL, false},
        CAMP_COLUMNS("GPU jobs opted in", "sharing.gpu.opted_in"),
        CAMP_COLUMNS("GPU jobs opted out", "sharing.gpu.opted_out"),
        {0},
    };
    static const bl_column cpu[] = {
        {"policy", "policy", NULL, false},
        CAMP_COLUMNS("CPU jobs opted in", "sharing.cpu.opted_in"),
        CAMP_COLUMNS("CPU jobs opted out", "sharing.cpu.opted_out"),
        {0},
    };
    if (choice_matters(runs, "sharing.gpu"))
        print_if_any(out, gpu, runs);
    if (choice_matters(runs, "sharing.cpu"))
        print_if_any(out, cpu, runs);
    fputc('\n', out);
    bl_print_paragraph(out,
                       "Throughput is that of the occupied nodes, against a node for each job. "
                       "Slowed and charge are against the same job with no neighbour.");
}

static void print_energy(FILE *out, const cJSON *runs)
{
    static const bl_column columns[] = {
        {"policy", "policy", NULL, false},
        {"energy (kWh)", "energy.kwh", bl_human_amount, true},
        {"its cost", "energy.cost", bl_human_amount, true},
        {"saved on occupied nodes", "sharing.energy_saved", bl_human_percent, true},
        {0},
    };
    print_if_any(out, columns, runs);
}

static void print_interruptions(FILE *out, const cJSON *runs)
{
    static const bl_column failures[] = {
        {"policy", "policy", NULL, false},
        {"node failures", "failures.count", bl_human_count, false},
        {"jobs hit", "failures.jobs_hit", bl_human_count, false},
        {"per failure", "failures.jobs_per_failure", bl_human_amount, false},
        {"core-hours lost", "failures.lost_core_hours", bl_human_amount, false},
        {"out of retries", "failures.killed", bl_human_count, true},
        {0},
    };
    static const bl_column preemption[] = {
        {"policy", "policy", NULL, false},
        {"jobs preempted", "preemption.jobs", bl_human_count, true},
        {"core-hours lost", "preemption.lost_core_hours", bl_human_amount, true},
        {0},
    };
    static const bl_column draining[] = {
        {"policy", "policy", NULL, false},
        {"draining for outages", "draining.duration", bl_human_duration, true},
        {"core-hours idle meanwhile", "draining.idle_core_hours", bl_human_amount, true},
        {0},
    };
    print_if_any(out, draining, runs);
    if (bl_json_at(runs->child, "failures"))
        print_if_any(out, failures, runs);
    print_if_any(out, preemption, runs);
}

void bl_print_coscheduling(FILE *out, const cJSON *runs)
{
    if (bl_json_at(runs->child, "sharing")) {
        print_sharing(out, runs);
        print_choices(out, runs);
    }
    print_energy(out, runs);
    print_interruptions(out, runs);
}
