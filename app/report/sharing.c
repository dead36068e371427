#include "app/report/sharing.h"

#include <math.h>

static bl_label show_factor(double factor)
{
    return isnan(factor) ? bl_labelf("-") : bl_labelf("%.2fx", factor);
}

static void print_slowdowns(FILE *out, const cJSON *runs)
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
    bl_print_table_if_any(out, columns, runs);
}

/* The columns for one kind of job and one choice. */
/* clang-format off */
#define CAMP_COLUMNS(title, path)                              \
    {title, path ".jobs", bl_human_count, true},               \
    {"mean wait", path ".mean_wait", bl_human_duration, true}, \
    {"charge", path ".relative_charge", show_factor, true}

/* clang-format on */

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
        bl_print_table_if_any(out, gpu, runs);
    if (choice_matters(runs, "sharing.cpu"))
        bl_print_table_if_any(out, cpu, runs);
}

void bl_print_sharing(FILE *out, const cJSON *runs)
{
    if (!bl_any_row_has(runs, "sharing"))
        return;
    print_slowdowns(out, runs);
    print_choices(out, runs);
    fputc('\n', out);
    bl_print_paragraph(out,
                       "Throughput is that of the occupied nodes, against a node for each job. "
                       "Slowed and charge are against the same job with no neighbour.");
}
