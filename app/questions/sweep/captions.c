#include "app/questions/sweep/captions.h"

#include <math.h>
#include <string.h>

#include "base/spec.h"
#include "workloads/transforms/resample.h"

static bool is_named(const bl_axis *axis, const char *name)
{
    return strcmp(axis->name, name) == 0;
}

bl_title bl_axis_title(const bl_axis *axis)
{
    static const char *const known[][2] = {
        {"resample.scale", "demand"}, {"arrival-scale", "time between arrivals"},
        {"load", "offered load"},     {"generator.load", "offered load"},
        {"procs", "processors"},      {"select", "choice of nodes"},
    };
    if (axis->title)
        return bl_titlef("%s", axis->title);
    for (size_t i = 0; i < BL_COUNT(known); i++)
        if (is_named(axis, known[i][0]))
            return bl_titlef("%s", known[i][1]);
    if (*bl_knob_counted_nodes(axis->name).text)
        return bl_knob_counted_nodes(axis->name);
    /* Parameters of the policy and keys of the machine speak for themselves. */
    const char *option = axis->knob.parameter ? axis->knob.option->param.name : "";
    bl_title title = bl_titlef("%s", bl_is_one_of(option, BL_CHOICES("policy", "machine-set"))
                                         ? axis->knob.parameter
                                         : axis->name);
    for (char *dot = title.text; (dot = strchr(dot, '.'));)
        *dot = ' ';
    return title;
}

static const char *setting_of(const bl_spec *spec, const char *name, bl_label *room)
{
    const bl_param *param = bl_param_find(spec->component->params, name, "key", &(bl_error){""});
    const char *text = param ? bl_param_get(param, spec->config, room) : NULL;
    return text ? text : "";
}

static bool word_demand(const bl_study *study, size_t cell, double scale, bl_title *caption,
                        bl_error *error)
{
    bl_scenario scenario;
    bl_spec method = {0};
    bool ok = bl_study_scenario(study, cell * study->replications, &scenario, error) &&
              bl_spec_parse(&method, &bl_resample_catalog, bl_scenario_options(&scenario).resample,
                            error);
    if (ok) {
        bl_label room[2];
        const char *job_class = setting_of(&method, "class", &room[0]),
                   *queue = setting_of(&method, "queue", &room[1]);
        *caption = scale == 1 ? bl_titlef("today's demand")
                              : bl_titlef("%.4g%% %s %sjobs%s%s", 100 * fabs(scale - 1),
                                          scale > 1 ? "more" : "fewer",
                                          strcmp(job_class, "gpu") == 0   ? "GPU "
                                          : strcmp(job_class, "cpu") == 0 ? "CPU "
                                                                          : "",
                                          *queue ? " in " : "", queue);
    }
    bl_spec_free(&method);
    bl_scenario_free(&scenario);
    return ok;
}

static bl_title word_number(const bl_axis *axis, const char *label, double number)
{
    if (is_named(axis, "arrival-scale"))
        return number == 1 ? bl_titlef("arrivals as logged")
                           : bl_titlef("arrivals %.3g%% %s", 100 * fabs(1 / number - 1),
                                       number < 1 ? "faster" : "slower");
    bool counts =
        !axis->title && (is_named(axis, "procs") || *bl_knob_counted_nodes(axis->name).text);
    bl_title title = bl_axis_title(axis);
    if (!counts)
        return bl_titlef("%s %s", title.text, label);
    /* Both nouns make their plural with an s. */
    return bl_titlef("%s %.*s", label, (int)strlen(title.text) - (number == 1), title.text);
}

static bool word_level(const bl_study *study, size_t cell, const bl_axis *axis,
                       const bl_level *level, bl_title *caption, bl_error *error)
{
    const char *label = level->label, *slash = strrchr(label, '/');
    double number;
    bool is_number = bl_parse_real(label, &number, &(bl_error){""});
    if (level->caption)
        *caption = bl_titlef("%s", level->caption);
    else if (is_number && is_named(axis, "resample.scale"))
        return word_demand(study, cell, number, caption, error);
    else if (is_number)
        *caption = word_number(axis, label, number);
    else if (is_named(axis, "log") && slash && !level->is_named)
        *caption = bl_titlef("%s", slash + 1);
    else if (level->is_named || (strcmp(label, "default") != 0 &&
                                 bl_is_one_of(axis->name, BL_CHOICES("policy", "log", "select"))))
        *caption = bl_titlef("%s", label);
    else
        *caption = bl_titlef("%s %s", bl_axis_title(axis).text, label);
    return true;
}

bool bl_describe_cell(const bl_study *study, size_t cell, cJSON *object, bl_error *error)
{
    cJSON *labels = bl_json_add_object(object, "labels"),
          *captions = bl_json_add_object(object, "captions");
    for (size_t a = 0; a < study->axes.count; a++) {
        const bl_axis *axis = &study->axes.items[a];
        const bl_level *level = &axis->levels.items[bl_study_level(study, cell, a)];
        bl_title caption;
        if (!word_level(study, cell, axis, level, &caption, error))
            return false;
        bl_json_add_text(labels, axis->name, level->label);
        bl_json_add_text(captions, axis->name, caption.text);
    }
    return true;
}

char *bl_name_cell(const bl_study *study, size_t cell, bl_error *error)
{
    bl_title name = {""}, caption;
    for (size_t a = 0; a < study->axes.count; a++) {
        const bl_axis *axis = &study->axes.items[a];
        if (!word_level(study, cell, axis, &axis->levels.items[bl_study_level(study, cell, a)],
                        &caption, error))
            return NULL;
        bl_title_append(&name, a ? ", " : "", caption.text);
    }
    return bl_format(error, "“%s”", name.text);
}
