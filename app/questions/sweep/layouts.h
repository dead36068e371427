/* How other versions of batchlab wrote a scenario down, which decides the names of their runs'
 * files.
 *
 * Options are added from version to version, with defaults, and some come to be repeatable. Where
 * we write {"outages": ["o.csv"], "seed": 1, "new": "default"}, an earlier version wrote
 * {"outages": "o.csv", "seed": 1}. No table of those differences is kept, because each stored run
 * shows its own layout: the options that it names, their order, and which of them are lists. */
#ifndef BL_APP_QUESTIONS_SWEEP_LAYOUTS_H
#define BL_APP_QUESTIONS_SWEEP_LAYOUTS_H

#include "base/json.h"

typedef struct bl_layouts {
    cJSON *runs;     /* an array, with the "version" and "scenario" of one run of each layout */
    cJSON *defaults; /* holds our own "scenario" when no option is set */
} bl_layouts;

/* Finds the layouts of other versions among a sweep folder's runs, passing over damaged files. The
 * folder need not exist. They must be freed even if this fails. */
bool bl_layouts_read(bl_layouts *layouts, const char *folder, bl_error *error);
void bl_layouts_free(bl_layouts *layouts);

/* The latest of their versions before `version`, or of all if that is NULL; NULL if there is none.
 */
const char *bl_layouts_before(const bl_layouts *layouts, const char *version);

/* Rewrites our {"version", "scenario", "inputs"} in a layout, which is an item of `runs`. The
 * caller frees `theirs`. It is NULL if the layout cannot express the scenario. */
bool bl_layout_apply(const bl_layouts *layouts, const cJSON *layout, const cJSON *ours,
                     cJSON **theirs, bl_error *error);

#endif
