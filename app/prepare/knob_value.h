/* The value that a knob has in an experiment, whether the user, the site's files or a default gave
 * it. */
#ifndef BL_APP_PREPARE_KNOB_VALUE_H
#define BL_APP_PREPARE_KNOB_VALUE_H

#include "app/prepare/experiment.h"
#include "app/scenario/knob.h"

typedef struct bl_knob_value {
    char *text;            /* as a user would write it; NULL if there is none to tell */
    const bl_param *param; /* that describes the knob, if one does */
} bl_knob_value;

/* The caller frees the text, which is NULL if this fails. */
bool bl_find_knob_value(bl_knob_value *value, bl_knob knob, const bl_experiment *experiment,
                        bl_error *error);

#endif
