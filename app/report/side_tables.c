#include "app/report/side_tables.h"

#include <math.h>

#include "app/report/sharing.h"

static bl_label show_lateness(double seconds)
{
    return bl_labelf("%s%s", seconds < 0 ? "-" : "", bl_human_duration(fabs(seconds)).text);
}

static void print_feedback(FILE *out, const cJSON *runs)
{
    static const bl_column columns[] = {
        {"policy", "policy", NULL, false},
        {"jobs ended a day", "feedback.jobs_per_day", bl_human_amount, false},
        {"offered", "feedback.offered_jobs_per_day", bl_human_amount, false},
        {"submitted late by: mean", "feedback.lateness.mean", show_lateness, false},
        {"p95", "feedback.lateness.p95", show_lateness, false},
        {0},
    };
    if (bl_any_row_has(runs, "feedback"))
        bl_print_table_if_any(out, columns, runs);
}

static void print_resources(FILE *out, const cJSON *runs)
{
    static const bl_column columns[] = {
        {"policy", "policy", NULL, false},
        {"memory used", "utilization.memory", bl_human_percent, true},
        {"GPUs used", "utilization.gpus", bl_human_percent, true},
        {"GPUs stranded", "stranded_gpus.total", bl_human_percent, true},
        {"wait for: cores", "held_up_by.cores", bl_human_percent, false},
        {"memory", "held_up_by.memory", bl_human_percent, true},
        {"GPUs", "held_up_by.gpus", bl_human_percent, true},
        {"its turn", "held_up_by.policy", bl_human_percent, false},
        {0},
    };
    if (bl_column_is_shown(&columns[1], runs) || bl_column_is_shown(&columns[2], runs))
        bl_print_table_if_any(out, columns, runs);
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
    bl_print_table_if_any(out, columns, runs);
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
    bl_print_table_if_any(out, draining, runs);
    if (bl_any_row_has(runs, "failures"))
        bl_print_table_if_any(out, failures, runs);
    bl_print_table_if_any(out, preemption, runs);
}

static bl_label show_index(double index)
{
    return isnan(index) ? bl_labelf("-") : bl_labelf("%.3f", index);
}

/* The price of utility: who goes without. */
static void print_fairness(FILE *out, const cJSON *runs)
{
    static const bl_column columns[] = {
        {"policy", "policy", NULL, false},
        {"missed deadlines", "utility.missed_deadlines", bl_human_count, false},
        {"of jobs", "utility.missed_share", bl_human_percent, false},
        {"utility fairness", "fairness.utility", show_index, false},
        {"slowdown fairness", "fairness.slowdown", show_index, false},
        {0},
    };
    bl_print_table_if_any(out, columns, runs);
}

static void print_exaggeration(FILE *out, const cJSON *runs)
{
    if (bl_any_row_has(runs, "exaggeration"))
        fputc('\n', out);
    const cJSON *run;
    cJSON_ArrayForEach (run, runs) {
        const cJSON *camps = bl_json_at(run, "exaggeration");
        if (camps)
            bl_print_paragraph(
                out, "Under %s, %s got %s of their true value and %s got %s.",
                bl_json_text(run, "policy"),
                bl_human_tally(bl_json_number(camps, "honest.users"), "honest user").text,
                bl_human_percent(bl_json_number(camps, "honest.share")).text,
                bl_human_tally(bl_json_number(camps, "exaggerating.users"), "exaggerating user")
                    .text,
                bl_human_percent(bl_json_number(camps, "exaggerating.share")).text);
    }
}

void bl_print_side_tables(FILE *out, const cJSON *runs)
{
    print_feedback(out, runs);
    print_resources(out, runs);
    bl_print_sharing(out, runs);
    print_energy(out, runs);
    print_interruptions(out, runs);
    print_fairness(out, runs);
    print_exaggeration(out, runs);
}
