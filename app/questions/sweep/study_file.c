/* Reading a study from JSON. */
#include <glib.h>
#include <string.h>

#include "app/measure/metrics.h"
#include "app/questions/sweep/study.h"
#include "app/scenario/edition.h"
#include "base/suggest.h"

enum {
    LEVELS_MAX = 10000
};

/* An object of options that change together, labelled by its "name". */
static bool read_variant(bl_axis *axis, const cJSON *variant, const char *path, bl_error *error)
{
    if (!*bl_json_text(variant, "name"))
        return bl_fail(error, "each object needs a \"name\" beside its options");
    bl_level *level = bl_axis_add_level(axis, bl_json_text(variant, "name"), error);
    if (level)
        level->is_named = true;
    for (const cJSON *item = variant->child; level && item; item = item->next)
        if (strcmp(item->string, "name") != 0 &&
            !bl_scenario_set_json(&level->settings, item->string, item, path, error))
            return bl_fail_in(error, "%s", level->label);
    return level != NULL;
}

/* As the file has it, so that labels do not depend on where the study is run from. */
static char *label_of(const cJSON *value, bl_error *error)
{
    if (cJSON_IsNull(value) || (cJSON_IsArray(value) && !value->child))
        return bl_strdup("default", error);
    if (!cJSON_IsArray(value))
        return bl_json_scalar_text(value, error);
    char *label = bl_json_scalar_text(value->child, error);
    for (const cJSON *item = value->child->next; label && item; item = item->next) {
        char *part = bl_json_scalar_text(item, error),
             *joined = part ? bl_format(error, "%s + %s", label, part) : NULL;
        free(part);
        free(label);
        label = joined;
    }
    return label;
}

static bool read_level(bl_axis *axis, const cJSON *value, const char *path, bl_error *error)
{
    if (cJSON_IsObject(value) && !axis->knob.parameter)
        return read_variant(axis, value, path, error);
    char *label = axis->knob.parameter ? bl_json_scalar_text(value, error) : label_of(value, error);
    bl_level *level = label ? bl_axis_add_level(axis, label, error) : NULL;
    free(label);
    if (!level || axis->knob.parameter)
        return level != NULL;
    return bl_option_find(axis->name, BL_OPTIONS_OF_RESULTS, error) &&
           bl_scenario_set_json(&level->settings, axis->name, value, path, error);
}

static bool read_axis(bl_study *study, const cJSON *values, const char *path, bl_error *error)
{
    if (!cJSON_IsArray(values) || !values->child || cJSON_GetArraySize(values) > LEVELS_MAX)
        return bl_fail(error, "give a list of 1 to %d values, in [ ]", LEVELS_MAX);
    bl_axis *axis = bl_study_add_axis(study, values->string, error);
    if (axis && !cJSON_IsObject(values->child) && strchr(axis->name, '.') &&
        !bl_knob_find(&axis->knob, axis->name, error))
        return false;
    for (const cJSON *value = values->child; axis && value; value = value->next)
        if (!read_level(axis, value, path, error))
            return false;
    return axis != NULL;
}

static bool choose_level(bl_axis *axis, const cJSON *value, bl_error *error)
{
    char *label = label_of(value, error);
    if (!label)
        return false;
    bl_suggestion suggestion = {.unknown = label};
    for (size_t l = 0; l < axis->levels.count; l++) {
        const bl_level *level = &axis->levels.items[l];
        bl_suggestion_offer(&suggestion, level->label);
        if (strcmp(level->label, label) == 0 ||
            (level->written && strcmp(level->written, label) == 0))
            axis->baseline = l;
    }
    bool ok = axis->baseline != BL_NO_CELL || bl_fail_unknown(&suggestion, "value", error);
    free(label);
    return ok;
}

static bl_axis *find_axis(bl_study *study, const char *name, bl_error *error)
{
    bl_suggestion suggestion = {.unknown = name};
    for (size_t a = 0; a < study->axes.count; a++) {
        if (strcmp(study->axes.items[a].name, name) == 0)
            return &study->axes.items[a];
        bl_suggestion_offer(&suggestion, study->axes.items[a].name);
    }
    (void)bl_fail_unknown(&suggestion, "axis", error);
    return NULL;
}

static bool read_captions(bl_axis *axis, const cJSON *words, bl_error *error)
{
    const cJSON *title = bl_json_at(words, "title"), *levels = bl_json_at(words, "levels");
    if (!cJSON_IsObject(words) || cJSON_GetArraySize(words) != !!title + !!levels ||
        (title && !cJSON_IsString(title)))
        return bl_fail(error,
                       "write {\"title\": \"demand\", \"levels\": [\"today\", \"next year\"]}");
    if (levels &&
        (!cJSON_IsArray(levels) || (size_t)cJSON_GetArraySize(levels) != axis->levels.count))
        return bl_fail(error, "levels: give a list of %zu texts, one for each of the axis's values",
                       axis->levels.count);
    bl_names seen = {0};
    bool ok = !title || (axis->title = bl_strdup(title->valuestring, error));
    bl_level *level = axis->levels.items;
    for (const cJSON *text = levels ? levels->child : NULL; ok && text;
         text = text->next, level++) {
        bl_name name;
        ok = (level->caption = bl_json_scalar_text(text, error)) &&
             bl_names_intern(&seen, level->caption, strlen(level->caption), &name, error) &&
             (name == level - axis->levels.items + 1 ||
              bl_fail(error, "levels: '%.80s' is empty or given twice", level->caption));
    }
    bl_names_free(&seen);
    return ok;
}

/* The members that refer to axes, once those are known. */
static bool read_roles(bl_study *study, const cJSON *file, bl_error *error)
{
    const cJSON *item, *labels = bl_json_at(file, "labels"), *choices = bl_json_at(file, "choices");
    bl_axis *axis;
    if (labels && !cJSON_IsObject(labels))
        return bl_fail(error, "\"labels\" is an object keyed by axis");
    if (choices && !(cJSON_IsArray(choices) && choices->child))
        return bl_fail(error, "\"choices\" is a list of axes, such as [\"policy\"]");
    cJSON_ArrayForEach (item, bl_json_at(file, "baseline")) {
        if (!(axis = find_axis(study, item->string, error)) || !choose_level(axis, item, error))
            return bl_fail_in(error, "baseline");
    }
    cJSON_ArrayForEach (item, labels) {
        if (!(axis = find_axis(study, item->string, error)) || !read_captions(axis, item, error))
            return bl_fail_in(error, "labels: %s", item->string);
    }
    cJSON_ArrayForEach (item, choices) {
        if (!(axis = find_axis(study, cJSON_IsString(item) ? item->valuestring : "", error)))
            return bl_fail_in(error, "choices");
        axis->is_listed_choice = true;
    }
    return true;
}

/* Lays the study's own scenario, which is an object or the name of a file, over what it has. */
static bool read_base(bl_study *study, const cJSON *scenario, const char *path, bl_error *error)
{
    bl_scenario own = {0};
    bool is_file = cJSON_IsString(scenario);
    char *folder = g_path_get_dirname(path),
         *file = is_file ? g_build_filename(*scenario->valuestring == '/' ? "/" : folder,
                                            scenario->valuestring, NULL)
                         : NULL;
    bool ok = (is_file ? bl_scenario_read(&own, file, error)
                       : bl_scenario_from_json(&own, scenario, path, error)) &&
              bl_scenario_override(&study->base, &own, error);
    g_free(folder);
    g_free(file);
    bl_scenario_free(&own);
    return ok;
}

static bool settle_edition(bl_study *study, bl_error *error)
{
    bool is_needed = bl_needs_edition(&study->base);
    for (const bl_axis *axis = study->axes.items; axis < study->axes.items + study->axes.count;
         axis++)
        for (size_t l = 0; l < axis->levels.count; l++)
            is_needed |= bl_needs_edition(&axis->levels.items[l].settings);
    return !is_needed || bl_assume_first_edition(&study->base, error);
}

typedef struct study_keys {
    int64_t replications;
    const char *description, *minimize, *maximize;
} study_keys;

static bool read_goal(bl_study *study, const study_keys *keys, bl_error *error)
{
    if (keys->minimize && keys->maximize)
        return bl_fail(error, "give \"minimize\" or \"maximize\", and not both");
    study->goal_is_low = keys->minimize;
    const char *path = keys->minimize ? keys->minimize : keys->maximize;
    return !path || ((bl_metric_find(path, error) ||
                      bl_fail_in(error, "%s", keys->minimize ? "minimize" : "maximize")) &&
                     (study->goal = bl_strdup(path, error)));
}

static bool read_study(bl_study *study, const cJSON *file, const char *path, bl_error *error)
{
    static const bl_param params[] = {
        {BL_PARAM(study_keys, replications, "replications", INTEGER, "1", "runs of each cell"),
         .min = 1, .max = BL_RUNS_MAX},
        {BL_PARAM(study_keys, description, "description", TEXT, NULL, "free text")},
        {BL_PARAM(study_keys, minimize, "minimize", TEXT, NULL, "the metric that decides")},
        {BL_PARAM(study_keys, maximize, "maximize", TEXT, NULL, "likewise")},
        {0},
    };
    study_keys keys = {0};
    if (!bl_json_configure(
            file, params, BL_CHOICES("format", "scenario", "vary", "baseline", "labels", "choices"),
            &keys, error) ||
        !read_goal(study, &keys, error))
        return false;
    study->replications = (size_t)keys.replications;
    if (keys.description && !(study->description = bl_strdup(keys.description, error)))
        return false;
    const cJSON *scenario = bl_json_at(file, "scenario"), *vary = bl_json_at(file, "vary"),
                *baseline = bl_json_at(file, "baseline"), *item;
    if ((vary && !cJSON_IsObject(vary)) || (baseline && !cJSON_IsObject(baseline)))
        return bl_fail(
            error,
            "\"vary\" and \"baseline\" are objects keyed by option, such as {\"policy\": ...}");
    if (scenario && !read_base(study, scenario, path, error))
        return bl_fail_in(error, "scenario");
    for (size_t i = 0; i < study->base.count; i++)
        if (study->base.items[i].option->names_output)
            return bl_fail(error,
                           "scenario: every run would write the same --%s; rerun one with "
                           "`batchlab run --scenario` and its result",
                           study->base.items[i].option->param.name);
    cJSON_ArrayForEach (item, vary) {
        if (!read_axis(study, item, path, error))
            return bl_fail_in(error, "vary: %s", item->string);
    }
    return settle_edition(study, error) && bl_study_finish(study, error) &&
           read_roles(study, file, error);
}

bool bl_study_read(bl_study *study, const char *path, const char *scenario_path, bl_error *error)
{
    *study = (bl_study){0};
    if (scenario_path && !bl_scenario_read(&study->base, scenario_path, error))
        return false;
    cJSON *file = bl_json_read(path, error);
    bool ok = file && (read_study(study, file, path, error) || bl_fail_in(error, "%s", path));
    cJSON_Delete(file);
    return ok;
}
