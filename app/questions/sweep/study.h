/* A grid of scenarios times replications. Cell c's replication r is run c x replications + r, and
 * the last axis varies fastest. */
#ifndef BL_APP_QUESTIONS_SWEEP_STUDY_H
#define BL_APP_QUESTIONS_SWEEP_STUDY_H

#include "app/scenario/knob.h"
#include "sim/workload.h"

#define BL_RUNS_MAX 100000
#define BL_NO_CELL SIZE_MAX

typedef struct bl_level {
    char *label;
    char *written;        /* a policy as the study has it, if its label stands for it; or NULL */
    char *caption;        /* the study's own words for it; may be NULL */
    bool is_named;        /* whether the study gave it a name beside its options */
    bl_scenario settings; /* empty on the axis of a parameter, whose value is the label */
} bl_level;

typedef struct bl_axis {
    char *name;
    char *title;           /* the study's own words for it; may be NULL */
    bool is_listed_choice; /* among the study's "choices" */
    bl_knob knob;          /* all zeros unless the axis is a parameter within an option's value */
    BL_VEC(bl_level) levels;
    size_t baseline; /* a level, or BL_NO_CELL if cells are compared at the same level */
} bl_axis;

/* All zeros is an empty one. It must be freed even if making it fails. */
typedef struct bl_study {
    char *description; /* may be NULL */
    bl_scenario base;
    BL_VEC(bl_axis) axes;
    size_t cells, replications;
    char *goal; /* the path of the metric that decides between choices; NULL for the usual one */
    bool goal_is_low;
    bl_notes notes;         /* on settings that replace each other */
    const bl_workload *log; /* if the caller has read the one log of all cells; borrowed */
} bl_study;

/* Both check every cell's scenario. In the first, the study's own is laid over any that is in the
 * file `scenario_path`. The second varies the policy, with the first as baseline. */
bool bl_study_read(bl_study *study, const char *path, const char *scenario_path, bl_error *error);
bool bl_study_of_policies(bl_study *study, const bl_scenario *scenario, size_t replications,
                          bl_error *error);
void bl_study_free(bl_study *study);

static inline size_t bl_study_runs(const bl_study *study)
{
    return study->cells * study->replications;
}

size_t bl_study_level(const bl_study *study, size_t cell, size_t axis);

/* The cell that differs from this one only in its level on the axis. */
size_t bl_study_moved(const bl_study *study, size_t cell, size_t axis, size_t level);

/* The cell that this one is compared with, which may be itself; BL_NO_CELL without a baseline. */
size_t bl_study_baseline(const bl_study *study, size_t cell);

/* A run's whole scenario, with one policy. It must be freed even if this fails. */
bool bl_study_scenario(const bl_study *study, size_t run, bl_scenario *scenario, bl_error *error);

/* For study_file.c. */
bl_axis *bl_study_add_axis(bl_study *study, const char *name, bl_error *error);
bl_level *bl_axis_add_level(bl_axis *axis, const char *label, bl_error *error);
bool bl_study_finish(bl_study *study, bl_error *error);

#endif
