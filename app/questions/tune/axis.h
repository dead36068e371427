/* One value of --vary: a knob, and the values that a search may give it.
 *
 *     procs=100..200                  whole numbers, since the ends are written as such
 *     load=0.5..0.9                   real numbers
 *     policy.max-wait=1h..7d:log      evenly spaced in their logarithms; durations and sizes too
 *     procs=96..256:8                 in steps of 8
 *     policy=easy,saf,present         a list
 *
 * Every range becomes a list of round values, so that an answer is one that a person would write.
 */
#ifndef BL_APP_QUESTIONS_TUNE_AXIS_H
#define BL_APP_QUESTIONS_TUNE_AXIS_H

#include "app/scenario/knob.h"
#include "base/names.h"

/* In place of a value's position: the knob is left as it is. */
#define BL_AS_NOW (-1)

typedef struct bl_tuning_axis {
    char *name;
    const char *range; /* as it was written; it lasts as long as `name` */
    bl_knob knob;
    bl_names values;
    int32_t count;
    bool is_ordered;    /* neighbours in the list are alike */
    bool is_our_choice; /* the values only stand for a range that has more */

    /* These are set by bl_tuning_axis_settle. */
    char *present;    /* NULL if the knob has no value now, or none that can be told */
    int32_t nearest;  /* the position that is most like it */
    bool has_present; /* that position stands for the present value itself */
} bl_tuning_axis;

/* It must be freed even if this fails. */
bool bl_tuning_axis_parse(bl_tuning_axis *axis, const char *text, bl_error *error);
void bl_tuning_axis_free(bl_tuning_axis *axis);

/* Tells the axis its knob's present value, which may be NULL. */
bool bl_tuning_axis_settle(bl_tuning_axis *axis, const char *present, bl_error *error);

/* The value at a position or at BL_AS_NOW; only the second may be NULL. */
static inline const char *bl_tuning_axis_value(const bl_tuning_axis *axis, int32_t at)
{
    return at == BL_AS_NOW ? axis->present : bl_names_text(&axis->values, (bl_name)at + 1);
}

/* These turn a position into a point's coordinate, in which the present value has only one
 * spelling, and back. */
static inline int32_t bl_coordinate(const bl_tuning_axis *axis, int32_t position)
{
    return axis->has_present && position == axis->nearest ? BL_AS_NOW : position;
}

static inline int32_t bl_position(const bl_tuning_axis *axis, int32_t coordinate)
{
    return coordinate == BL_AS_NOW ? axis->nearest : coordinate;
}

#endif
