/* One description of what to simulate: options and their values, as the user wrote them. */
#ifndef BL_APP_SCENARIO_SCENARIO_H
#define BL_APP_SCENARIO_SCENARIO_H

#include "app/scenario/options.h"
#include "base/json.h"
#include "base/memory.h"

typedef struct bl_setting {
    const bl_option *option;
    char *text;
} bl_setting;

/* All zeros is the scenario of defaults. Every value in it has been validated. */
typedef BL_VEC(bl_setting) bl_scenario;

void bl_scenario_free(bl_scenario *scenario);

/* Replaces the option's value, or adds one if the option is repeatable. */
bool bl_scenario_set(bl_scenario *scenario, const char *name, const char *text, bl_error *error);
void bl_scenario_unset(bl_scenario *scenario, const char *name);

/* Adds `key=value` to the list of settings that is the option's last value, or makes it a value of
 * its own if the option has none or holds one setting in each. */
bool bl_scenario_extend(bl_scenario *scenario, const bl_option *option, const char *key,
                        const char *value, bl_error *error);

/* Whether the later setting takes the place of the earlier one, or of a part of it. */
bool bl_setting_replaces(const bl_setting *later, const bl_setting *earlier);

/* Adds the settings of `overrides`, and drops whatever they replace: see bl_combining. Doing so
 * twice is the same as doing it once. */
bool bl_scenario_override(bl_scenario *scenario, const bl_scenario *overrides, bl_error *error);

/* The option's `n`th value, counting from 0, or NULL. Defaults are not included. */
const char *bl_scenario_value(const bl_scenario *scenario, const char *name, size_t n);
size_t bl_scenario_count(const bl_scenario *scenario, const char *name);

/* Texts in the result point into the scenario. */
bl_options bl_scenario_options(const bl_scenario *scenario);

/* Adds the member "scenario": the options of `groups`, with defaults. It can be read back. */
void bl_scenario_to_json(const bl_scenario *scenario, unsigned groups, cJSON *parent);

/* A text that two scenarios have in common exactly if they give the same texts to the options of
 * `groups`, apart from those in `ignored`, which ends with NULL or is NULL. The caller frees it. */
char *bl_scenario_identity(const bl_scenario *scenario, unsigned groups, const char *const *ignored,
                           bl_error *error);

/* Sets one option from a JSON value or an array. Paths are relative to the file `source`. */
bool bl_scenario_set_json(bl_scenario *scenario, const char *name, const cJSON *value,
                          const char *source, bl_error *error);
bool bl_scenario_from_json(bl_scenario *scenario, const cJSON *object, const char *source,
                           bl_error *error);

/* Reads a scenario file, or the scenario inside a result file. */
bool bl_scenario_read(bl_scenario *scenario, const char *path, bl_error *error);

/* Adds the settings to `copy`, with paths that hold from any folder. */
bool bl_scenario_copy_with_whole_paths(bl_scenario *copy, const bl_scenario *scenario,
                                       bl_error *error);

/* The text of a scenario file, without defaults. The caller frees it. */
char *bl_scenario_print(const bl_scenario *scenario, bl_error *error);

#endif
