/* What a result is about: its jobs, its machine and its settings. */
#ifndef BL_APP_REPORT_HEADING_H
#define BL_APP_REPORT_HEADING_H

#include "app/report/render.h"

/* What the result's jobs came from, such as a file's name without its folder. */
bl_title bl_input_title(const cJSON *result);

#define BL_LOAD_MEANING                                                                            \
    "The work that arrives, over the most that the machine can do in that time. Above 1 it "       \
    "cannot keep up"

/* `before`, the offered load, and any that is higher on one resource or queue. Empty if there is no
 * load. */
bl_title bl_load_title(const cJSON *result, const char *before);

/* The descriptor of a run's policy, even if it goes by a label. NULL if there is none. */
const bl_component *bl_policy_of(const cJSON *run);
const bl_component *bl_policy_named(const char *spec);

/* Whether a result's "runs" are all read from the log, so that nothing was replayed. */
bool bl_is_only_recorded(const cJSON *runs);

bool bl_has_synthetic_jobs(const cJSON *result);

/* The least that a run time counts as in the result's slowdowns, such as "10 s". */
bl_label bl_slowdown_bound_label(const cJSON *result);

/* For a result that has an "experiment". */
void bl_print_heading(FILE *out, const cJSON *result);

/* The fraction of the input's jobs whose run time stands in for a requested time. */
double bl_fraction_unrequested(const cJSON *result);

/* A sentence on the records that did not become jobs; empty if all did. */
bl_title bl_cleaning_remark(const cJSON *result);

/* The same for the jobs that are over their queues' limits. */
bl_title bl_left_out_remark(const cJSON *result);

/* A setting is a member of a result's "scenario". It is a list if its option may be repeated. */
bool bl_setting_is_default(const bl_option *option, const cJSON *setting);

/* Its `n`th value, or NULL. The text lasts as long as `room` and the setting do. */
const char *bl_setting_text(const cJSON *setting, int n, bl_label *room);

#endif
