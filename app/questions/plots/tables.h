/* What the makers of the tables share. Each appends rows to `tables`. */
#ifndef BL_APP_QUESTIONS_PLOTS_TABLES_H
#define BL_APP_QUESTIONS_PLOTS_TABLES_H

#include "app/measure/period.h"
#include "app/questions/run.h"
#include "base/units.h"

/* Jobs and one schedule of them, simulated or recorded. */
typedef struct bl_plotted {
    const char *policy;
    const bl_job *jobs;
    bl_range measured;
    const bl_job_names *names;
    const bl_machine *machine;
    const bl_schedule *schedule;
    bl_time origin; /* the first submit, or a warm start */
} bl_plotted;

/* A new row. The table comes into being with its first. */
cJSON *bl_plot_row(cJSON *tables, const char *table);

/* Describes a job as having run for so long. */
bl_title bl_plot_job_title(const bl_job *job, const bl_job_names *names, bl_time ran);

void bl_plot_waits(cJSON *tables, const bl_plotted *runs, size_t count);
bool bl_plot_slowdowns(cJSON *tables, const bl_subject *subject, const bl_run *run,
                       bl_error *error);

void bl_plot_heat(cJSON *tables, const bl_plotted *run);
void bl_plot_estimates(cJSON *tables, const bl_job *jobs, bl_range measured);
void bl_plot_sizes(cJSON *tables, const bl_job *jobs, bl_range measured);

void bl_plot_timeline(cJSON *tables, const bl_plotted *runs, size_t count);
bool bl_plot_resources(cJSON *tables, const bl_plotted *runs, size_t count, bl_error *error);
bool bl_plot_power(cJSON *tables, const bl_subject *subject, const bl_plotted *runs, size_t count,
                   bl_error *error);

/* From the first submit to the last end or cancellation of any run. */
bl_period bl_plot_whole_period(const bl_plotted *runs, size_t count);

/* About when the queue is longest. */
bl_time bl_plot_busiest(const bl_plotted *run);

/* Either end of `given` may be BL_NEVER, to have it chosen. */
bool bl_plot_gantt(cJSON *tables, const bl_plotted *runs, size_t count, bl_period given,
                   bl_error *error);

void bl_plot_curves(cJSON *tables, const bl_subject *subject, const bl_run *runs, size_t count);
bool bl_plot_charges(cJSON *tables, const bl_subject *subject, const bl_schedule *schedule,
                     bl_error *error);

#endif
