#include "app/report/side_tables.h"

#include <math.h>

#include "app/report/resources.h"
#include "app/report/sharing.h"

static const bl_metric_column feedback[] = {
    {.metric = BL_METRIC_JOBS_PER_DAY, .heading = "jobs ended a day"},
    {.metric = BL_METRIC_OFFERED_JOBS_PER_DAY, .heading = "offered"},
    {.metric = BL_METRIC_LATENESS_MEAN, .heading = "submitted late by: mean"},
    {.metric = BL_METRIC_LATENESS_P95, .heading = "p95"},
    {0},
};

static const bl_metric_column sleeping[] = {
    {.metric = BL_METRIC_ASLEEP, .heading = "nodes asleep"},
    {.metric = BL_METRIC_BOOTS},
    {.metric = BL_METRIC_BOOT_WAIT},
    {0},
};

static const bl_metric_column energy[] = {
    {.metric = BL_METRIC_ENERGY, .heading = "energy (kWh)", .optional = true},
    {.metric = BL_METRIC_IDLE_ENERGY, .heading = "on idle nodes", .optional = true},
    {.metric = BL_METRIC_PEAK_POWER, .heading = "peak kW", .optional = true},
    {.metric = BL_METRIC_ENERGY_COST, .heading = "cost", .optional = true},
    {.metric = BL_METRIC_CARBON, .heading = "kg CO2", .optional = true},
    {.metric = BL_METRIC_ENERGY_SAVED, .heading = "saved on occupied nodes", .optional = true},
    {0},
};

static const bl_metric_column draining[] = {
    {.metric = BL_METRIC_DRAINING, .optional = true},
    {.metric = BL_METRIC_IDLE_WHILE_DRAINING,
     .heading = "core-hours idle meanwhile",
     .optional = true},
    {0},
};

static const bl_metric_column failures[] = {
    {.metric = BL_METRIC_FAILURES},
    {.metric = BL_METRIC_JOBS_HIT, .heading = "jobs hit"},
    {.metric = BL_METRIC_JOBS_PER_FAILURE, .heading = "per failure"},
    {.metric = BL_METRIC_MOST_JOBS_HIT, .heading = "worst", .optional = true},
    {.metric = BL_METRIC_LOST_TO_FAILURES, .heading = "core-hours lost"},
    {.metric = BL_METRIC_NODE_HOURS_LOST, .heading = "node-hours", .optional = true},
    {.metric = BL_METRIC_OUT_OF_RETRIES, .optional = true},
    {0},
};

static const bl_metric_column checkpoints[] = {
    {.metric = BL_METRIC_CHECKPOINTS, .optional = true},
    {.metric = BL_METRIC_CHECKPOINT_CORE_HOURS, .heading = "their core-hours", .optional = true},
    {0},
};

static const bl_metric_column preemption[] = {
    {.metric = BL_METRIC_PREEMPTED, .optional = true},
    {.metric = BL_METRIC_LOST_TO_PREEMPTION, .heading = "core-hours lost", .optional = true},
    {0},
};

/* This table shows who goes without when a policy pursues utility. */
static const bl_metric_column fairness[] = {
    {.metric = BL_METRIC_MISSED},
    {.metric = BL_METRIC_MISSED_FRACTION, .heading = "of jobs"},
    {.metric = BL_METRIC_UTILITY_FAIRNESS},
    {.metric = BL_METRIC_SLOWDOWN_FAIRNESS},
    {0},
};

/* A table is shown if the runs have its first metric, and it has a column to show. */
static void add_metrics(bl_outline *outline, const char *title, const bl_metric_column *metrics,
                        const cJSON *runs)
{
    if (bl_any_row_measures(runs, metrics[0].metric))
        bl_outline_table(outline, (bl_table){title, bl_policy_columns(metrics).items, runs, NULL});
}

static void say_exaggeration(bl_outline *outline, const cJSON *runs)
{
    if (!bl_any_row_measures(runs, BL_METRIC_HONEST_USERS))
        return;
    const cJSON *run;
    cJSON_ArrayForEach (run, runs) {
        double honest = bl_metric_value(run, BL_METRIC_HONEST_USERS),
               exaggerating = bl_metric_value(run, BL_METRIC_EXAGGERATING_USERS);
        bl_say(outline, BL_PARAGRAPH, "Under %s, %s got %s of their true value and %s got %s.",
               bl_json_text(run, "policy"), bl_human_tally(honest, "honest user").text,
               bl_metric_label(run, BL_METRIC_HONEST_UTILITY).text,
               bl_human_tally(exaggerating, "exaggerating user").text,
               bl_metric_label(run, BL_METRIC_EXAGGERATING_UTILITY).text);
    }
}

static bool loses_work(const cJSON *runs)
{
    const cJSON *run;
    cJSON_ArrayForEach (run, runs) {
        if (bl_metric_value(run, BL_METRIC_USED_CORES) - bl_metric_value(run, BL_METRIC_USEFUL) >
            BL_LEAST_SHOWN)
            return true;
    }
    return false;
}

static bool periods_differ(const cJSON *runs)
{
    const cJSON *run;
    cJSON_ArrayForEach (run, runs) {
        if (fabs(bl_metric_value(run, BL_METRIC_PERIOD) /
                     bl_metric_value(runs->child, BL_METRIC_PERIOD) -
                 1) > BL_LEAST_SHOWN)
            return true;
    }
    return false;
}

/* Useful use if work was lost, and the common period if the runs' own differ. */
static void add_use(bl_outline *outline, const cJSON *runs)
{
    bl_metric_column metrics[4] = {{0}}, *next = metrics;
    const char *legend = NULL;
    if (loses_work(runs))
        *next++ = (bl_metric_column){.metric = BL_METRIC_USEFUL,
                                     .heading = "utilisation without lost work"};
    if (periods_differ(runs)) {
        *next++ = (bl_metric_column){.metric = BL_METRIC_PERIOD};
        *next = (bl_metric_column){.metric = BL_METRIC_USED_IN_COMMON};
        legend = "The runs end at different times, so utilisation and energy are not over one "
                 "common period. Compare the cores used while jobs arrive.";
    }
    bl_outline_table(
        outline, (bl_table){"Use of the machine", bl_policy_columns(metrics).items, runs, legend});
}

void bl_outline_side_tables(bl_outline *outline, const cJSON *runs)
{
    add_use(outline, runs);
    add_metrics(outline, "Users who wait for their results", feedback, runs);
    bl_outline_resources(outline, runs);
    bl_outline_sharing(outline, runs);
    add_metrics(outline, "Energy", energy, runs);
    add_metrics(outline, "Nodes that sleep", sleeping, runs);
    add_metrics(outline, "Draining the machine for outages", draining, runs);
    add_metrics(outline, "Failures", failures, runs);
    add_metrics(outline, "Checkpoints", checkpoints, runs);
    add_metrics(outline, "Preemption", preemption, runs);
    add_metrics(outline, "Deadlines and fairness", fairness, runs);
    say_exaggeration(outline, runs);
}
