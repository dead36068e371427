/* The files of a calibration: scenario.json and those that it names. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_FOLDER_H
#define BL_APP_QUESTIONS_CALIBRATE_FOLDER_H

#include "app/questions/calibrate/rules.h"

/* Gives each rule that has a file a `draft` of it, in the folder for temporary files. */
bool bl_draft_rule_files(bl_rulebook *rules, bl_error *error);

/* Writes the scenario with the model's rules, and returns its path or NULL. It names the user's own
 * files by their whole paths, so the folder can be moved. The caller frees the path. */
char *bl_save_model(const char *folder, const bl_scenario *scenario, const bl_model *model,
                    const bl_rulebook *rules, bl_error *error);

#endif
