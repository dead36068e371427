#include "base/spec.h"

#include <string.h>
#include <strings.h>

#include "base/chars.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "base/units.h"

const bl_component *bl_catalog_find(const bl_catalog *catalog, const char *name, bl_error *error)
{
    bl_suggestion suggestion = {.unknown = name};
    for (const bl_component *const *entry = catalog->components; *entry; entry++) {
        if (strcasecmp((*entry)->name, name) == 0)
            return *entry;
        bl_suggestion_offer(&suggestion, (*entry)->name);
    }
    bl_suggestion_explain(&suggestion, catalog->kind, error);
    return NULL;
}

const bl_param *bl_param_find(const bl_param *params, const char *name, const char *kind,
                              bl_error *error)
{
    bl_suggestion suggestion = {.unknown = name};
    for (const bl_param *param = params; param && param->name; param++) {
        if (strcasecmp(param->name, name) == 0 || strcmp(param->name, BL_ANY_PARAMETER) == 0)
            return param;
        bl_suggestion_offer(&suggestion, param->name);
    }
    bl_suggestion_explain(&suggestion, kind, error);
    return NULL;
}

static bool check_range(const bl_param *param, double value, const char *text, bl_error *error)
{
    if ((param->min == 0 && param->max == 0) || (value >= param->min && value <= param->max))
        return true;
    bl_label (*show)(double) = param->type == BL_PARAM_DURATION ? bl_human_duration : bl_exact_real;
    return bl_fail(error, "%.60s is out of range; give %s to %s", text, show(param->min).text,
                   show(param->max).text);
}

static bool parse_choice(const char *const *choices, const char *text, int *position,
                         bl_error *error)
{
    bl_suggestion suggestion = {.unknown = text};
    for (*position = 0; choices[*position]; ++*position) {
        if (strcasecmp(choices[*position], text) == 0)
            return true;
        bl_suggestion_offer(&suggestion, choices[*position]);
    }
    return bl_fail_unknown(&suggestion, "value", error);
}

static bool parse_flag(const char *text, bool *flag, bl_error *error)
{
    int position;
    if (!parse_choice(BL_CHOICES("no", "yes", "false", "true", "off", "on", "0", "1"), text,
                      &position, error))
        return bl_fail(error, "'%.60s' is neither yes nor no", text);
    *flag = position % 2;
    return true;
}

bool bl_param_set(const bl_param *param, void *config, const char *text, bl_error *error)
{
    void *field = (char *)config + param->offset;
    int64_t *whole = field;
    switch (param->type) {
    case BL_PARAM_INTEGER:
        return bl_parse_integer(text, whole, error) &&
               check_range(param, (double)*whole, text, error);
    case BL_PARAM_REAL:
        return bl_parse_real(text, field, error) &&
               check_range(param, *(double *)field, text, error);
    case BL_PARAM_DURATION:
        *whole = BL_NEVER;
        if (strcasecmp(text, "none") == 0 && param->max == 0)
            return true;
        return bl_parse_duration(text, whole, error) &&
               check_range(param, bl_seconds(*whole), text, error);
    case BL_PARAM_SIZE:
        return bl_parse_size(text, whole, error) && check_range(param, (double)*whole, text, error);
    case BL_PARAM_FLAG:
        return parse_flag(text, field, error);
    case BL_PARAM_CHOICE:
        return parse_choice(param->choices, text, field, error);
    case BL_PARAM_TEXT:
    case BL_PARAM_PATH:
        *(const char **)field = text;
        return *text || bl_fail(error, "the value is empty");
    }
    return bl_fail(error, "the parameter has an unknown type");
}

const char *bl_param_get(const bl_param *param, const void *config, bl_label *room)
{
    const void *field = (const char *)config + param->offset;
    const int64_t *whole = field;
    switch (param->type) {
    case BL_PARAM_INTEGER:
        *room = bl_exact_integer(*whole);
        break;
    case BL_PARAM_REAL:
        *room = bl_exact_real(*(const double *)field);
        break;
    case BL_PARAM_DURATION:
        *room = *whole == BL_NEVER ? bl_labelf("none") : bl_exact_duration(*whole);
        break;
    case BL_PARAM_SIZE:
        *room = bl_exact_size(*whole);
        break;
    case BL_PARAM_FLAG:
        return *(const bool *)field ? "yes" : "no";
    case BL_PARAM_CHOICE:
        return param->choices[*(const int *)field];
    case BL_PARAM_TEXT:
    case BL_PARAM_PATH:
        return bl_param_text(param, config);
    }
    return room->text;
}

bool bl_params_set_defaults(const bl_param *params, void *config, bl_error *error)
{
    for (const bl_param *param = params; param && param->name; param++)
        if (param->preset && !bl_param_set(param, config, param->preset, error))
            return bl_fail_in(error, "the default of %s", param->name);
    return true;
}

static char *unquote(char *text)
{
    text = bl_strip(text, " \t");
    size_t length = strlen(text);
    if (length < 2 || (*text != '"' && *text != '\'') || text[length - 1] != *text)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static char *end_of_setting(char *setting)
{
    int depth = 0;
    char *at = setting;
    for (; *at && (*at != ',' || depth > 0); at++) {
        char *closing = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
        if (closing)
            at = closing;
        else
            depth += (*at == '(') - (*at == ')');
    }
    return at;
}

static char *cut_item(char **list)
{
    char *item = *list + strspn(*list, " \t");
    if (!*item)
        return NULL;
    char *end = end_of_setting(item);
    *list = *end ? end + 1 : end;
    *end = '\0';
    return item;
}

char *bl_next_item(char **list)
{
    char *item = cut_item(list);
    return item ? unquote(item) : NULL;
}

bool bl_next_setting(char **list, char **key, char **value, bl_error *error)
{
    char *setting = cut_item(list);
    *key = *value = NULL;
    if (!setting)
        return true;
    char *equals = strchr(setting, '=');
    if (!equals)
        return bl_fail(error, "'%.60s' is not of the form key=value", setting);
    *equals = '\0';
    *key = unquote(setting);
    *value = unquote(equals + 1);
    return true;
}

static bool is_ignored(const char *key, const char *const *ignored)
{
    while (ignored && *ignored && strcasecmp(key, *ignored) != 0)
        ignored++;
    return ignored && *ignored;
}

static bool set_list(const bl_param *params, void *config, char *list, const char *const *ignored,
                     bl_error *error)
{
    for (;;) {
        char *key, *value;
        if (!bl_next_setting(&list, &key, &value, error))
            return false;
        if (!key)
            return true;
        if (is_ignored(key, ignored))
            continue;
        const bl_param *param = bl_param_find(params, key, "parameter", error);
        if (!param)
            return false;
        if (!bl_param_set(param, config, value, error))
            return bl_fail_in(error, "%s", param->name);
    }
}

bool bl_params_set_list(const bl_param *params, void *config, char *list, bl_error *error)
{
    return set_list(params, config, list, NULL, error);
}

bool bl_params_parse(const bl_param *params, void *config, const char *list, bl_error *error)
{
    char *copy = bl_strdup(list, error);
    bool ok = copy && bl_params_set_defaults(params, config, error) &&
              bl_params_set_list(params, config, copy, error);
    free(copy);
    return ok;
}

bool bl_component_configure(const bl_component *component, void *config, char *list,
                            const char *const *ignored, bl_error *error)
{
    if (!bl_params_set_defaults(component->params, config, error) ||
        !set_list(component->params, config, list, ignored, error))
        return false;
    /* Only texts and paths can be required: every other type has a default. */
    for (const bl_param *param = component->params; param && param->name; param++)
        if (param->required && !bl_param_text(param, config))
            return bl_fail(error, "%s is missing; write %s:%s=...", param->name, component->name,
                           param->name);
    return !component->validate || component->validate(config, error);
}

static bool find_label(bl_spec *spec, const char *settings, bl_error *error)
{
    char *copy = bl_strdup(settings, error), *rest = copy, *key = NULL, *value, *label = NULL;
    bool ok = copy != NULL;
    while (ok && (ok = bl_next_setting(&rest, &key, &value, error)) && key)
        label = strcasecmp(key, BL_LABEL) == 0 ? value : label;
    if (ok && label)
        ok = *label ? (spec->label = bl_strdup(label, error)) != NULL
                    : bl_fail(error, "the label is empty");
    free(copy);
    return ok;
}

static bool fill_spec(bl_spec *spec, const bl_catalog *catalog, const char *text, bl_error *error)
{
    spec->text = bl_strdup(text, error);
    spec->pieces = bl_strdup(text, error);
    if (!spec->text || !spec->pieces)
        return false;
    char *settings = spec->pieces + strcspn(spec->pieces, ":");
    if (*settings)
        *settings++ = '\0';
    spec->component = bl_catalog_find(catalog, unquote(spec->pieces), error);
    if (!spec->component)
        return false;
    spec->config = bl_alloc(1, spec->component->config_size, error);
    if (!spec->config)
        return false;
    if ((catalog->takes_labels && !find_label(spec, settings, error)) ||
        !bl_component_configure(spec->component, spec->config, settings,
                                catalog->takes_labels ? BL_CHOICES(BL_LABEL) : NULL, error))
        return bl_fail_in(error, "%s", spec->component->name);
    for (const bl_param *param = spec->component->params; param && param->name; param++)
        if (strcmp(param->name, BL_ANY_PARAMETER) == 0)
            return bl_param_set(param, spec->config, spec->text, error);
    return true;
}

bool bl_spec_parse(bl_spec *spec, const bl_catalog *catalog, const char *text, bl_error *error)
{
    *spec = (bl_spec){0};
    if (fill_spec(spec, catalog, text, error))
        return true;
    bl_spec_free(spec);
    return false;
}

void bl_spec_free(bl_spec *spec)
{
    free(spec->config);
    free(spec->text);
    free(spec->label);
    free(spec->pieces);
    *spec = (bl_spec){0};
}
