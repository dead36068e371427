/* The space of a search: its axes, and the scenario that each of its points stands for. */
#ifndef BL_APP_QUESTIONS_TUNE_SPACE_H
#define BL_APP_QUESTIONS_TUNE_SPACE_H

#include "app/prepare/experiment.h"
#include "app/questions/tune/axis.h"

#define BL_AXES_MAX 24

/* A coordinate on each axis, and BL_AS_NOW beyond them. Equal points have equal bytes. */
typedef struct bl_tuning_point {
    int32_t at[BL_AXES_MAX];
} bl_tuning_point;

bl_tuning_point bl_present_point(void);
bool bl_same_point(const bl_tuning_point *a, const bl_tuning_point *b);

/* How many of its coordinates are not BL_AS_NOW. */
size_t bl_point_changes(const bl_tuning_point *point);

/* All zeros has no axes. */
typedef struct bl_space {
    bl_tuning_axis axes[BL_AXES_MAX];
    size_t count;
    const bl_scenario *present; /* set by bl_space_settle */

    bl_names priced; /* the points that have been, as texts; the cost of name n is at n - 1 */
    BL_VEC(double) costs;
} bl_space;

/* Adds a value of --vary. */
bool bl_space_add(bl_space *space, const char *text, bl_error *error);
void bl_space_free(bl_space *space);

/* If the scenario names no policy, gives it that of its site, or else that of a site scheduler
 * whose settings the axes name. */
bool bl_space_choose_policy(const bl_space *space, bl_scenario *scenario, bl_error *error);

/* Finds the present values, and checks that the axes can take their own. The space borrows the
 * experiment's scenario. */
bool bl_space_settle(bl_space *space, const bl_experiment *present, bl_notes *notes,
                     bl_error *error);

double bl_space_size(const bl_space *space);

/* The points in order, with the last axis varying fastest. */
bl_tuning_point bl_space_nth(const bl_space *space, size_t n);

/* `scenario` must be freed even if this fails. */
bool bl_space_scenario(const bl_space *space, const bl_tuning_point *point, bl_scenario *scenario,
                       bl_error *error);

/* Its cost.purchase, without a replay. It is NaN if the point's machine cannot be built, and the
 * call fails if the machine adds nodes that have no price. */
bool bl_space_price(bl_space *space, const bl_tuning_point *point, double *cost, bl_error *error);

/* Adds an object of every axis and its value at the point. */
void bl_point_to_json(const bl_space *space, const bl_tuning_point *point, cJSON *parent,
                      const char *key);

/* Adds one value, as a number if it is one. */
void bl_add_setting(cJSON *parent, const char *key, const char *value);

#endif
