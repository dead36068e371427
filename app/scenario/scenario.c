#include "app/scenario/scenario.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "app/scenario/series_option.h"
#include "base/names.h"
#include "base/spec.h"

#define VALUES_MAX 10000

static bool is_named(const bl_setting *setting, const char *name)
{
    return strcmp(setting->option->param.name, name) == 0;
}

void bl_scenario_free(bl_scenario *scenario)
{
    for (size_t i = 0; i < scenario->count; i++)
        free(scenario->items[i].text);
    free(scenario->items);
    *scenario = (bl_scenario){0};
}

static void remove_at(bl_scenario *scenario, size_t i)
{
    free(scenario->items[i].text); // NOLINT(clang-analyzer-unix.Malloc): it loses track of `items`
    memmove(scenario->items + i, scenario->items + i + 1,
            (--scenario->count - i) * sizeof *scenario->items);
}

void bl_scenario_unset(bl_scenario *scenario, const char *name)
{
    for (size_t i = scenario->count; i-- > 0;)
        if (is_named(&scenario->items[i], name))
            remove_at(scenario, i);
}

static bool append(bl_scenario *scenario, const bl_option *option, const char *text,
                   bl_error *error)
{
    bl_setting setting = {option, bl_strdup(text, error)};
    if (setting.text && !option->repeatable)
        bl_scenario_unset(scenario, option->param.name);
    if (setting.text && bl_vec_push(scenario, setting, error))
        return true;
    free(setting.text);
    return false;
}

bool bl_scenario_set(bl_scenario *scenario, const char *name, const char *text, bl_error *error)
{
    const bl_option *option = bl_option_find(name, ~0U, error);
    if (!option)
        return false;
    if (option->excludes && bl_scenario_count(scenario, option->excludes) > 0)
        return bl_fail(error, "--%s and --%s exclude each other; give only one", name,
                       option->excludes);
    if (bl_scenario_count(scenario, name) == VALUES_MAX)
        return bl_fail(error, "--%s is given too often; the limit is %d values", name, VALUES_MAX);
    if (!bl_option_validate(option, text, error))
        return bl_fail_in(error, "--%s", name);
    return append(scenario, option, text, error);
}

bool bl_scenario_extend(bl_scenario *scenario, const bl_option *option, const char *key,
                        const char *value, bl_error *error)
{
    const char *name = option->param.name;
    bl_setting *last = NULL;
    for (size_t i = 0; !option->holds_one_setting && i < scenario->count; i++)
        last = scenario->items[i].option == option ? &scenario->items[i] : last;
    if (option->is_series && !(last && bl_series_path_length(last->text) > 0))
        return bl_fail(error, "--%s must be a file to take %.60s", name, key);
    bool opens_list = option->is_series && !last->text[bl_series_path_length(last->text)];
    /* A bare word, such as `none`, takes no keys and so gives way. */
    const char *before = last && (opens_list || strchr(last->text, '=')) ? last->text : "";
    const char *joint = opens_list ? ":" : ",";
    char *text = bl_format(error, "%s%s%s=%s", before, *before ? joint : "", key, value);
    if (!text)
        return false;
    bool ok = last ? bl_option_validate(option, text, error) || bl_fail_in(error, "--%s", name)
                   : bl_scenario_set(scenario, name, text, error);
    if (ok && last) {
        free(last->text);
        last->text = text;
    } else {
        free(text);
    }
    return ok;
}

/* The length of the first KEY=VALUE in an option's value. */
static size_t item_length(const bl_option *option, const char *list)
{
    return strcspn(list, option->holds_one_setting ? "" : ",");
}

static const char *next_item(const bl_option *option, const char *list)
{
    list += item_length(option, list);
    return list + strspn(list, ", ");
}

/* A bare word, such as `none`, stands for all keys. */
static bool has_key_of(const bl_setting *setting, const char *item)
{
    if (!strchr(setting->text, '=') || !strchr(item, '='))
        return true;
    for (const char *own = setting->text; *own; own = next_item(setting->option, own))
        if (strncasecmp(own, item, strcspn(item, "=") + 1) == 0)
            return true;
    return false;
}

bool bl_setting_replaces(const bl_setting *later, const bl_setting *earlier)
{
    const bl_option *option = later->option;
    if (option != earlier->option)
        return option->excludes && is_named(earlier, option->excludes);
    if (option->combining != BL_ADDS_BY_KEY)
        return option->combining == BL_REPLACES || strcmp(later->text, earlier->text) == 0;
    for (const char *item = earlier->text; *item; item = next_item(option, item))
        if (has_key_of(later, item))
            return true;
    return false;
}

/* Appends `later`, after those items of the list `earlier` whose keys it does not have. */
static bool append_joined(bl_scenario *scenario, const char *earlier, const bl_setting *later,
                          bl_error *error)
{
    const bl_option *option = later->option;
    char *text = bl_alloc(strlen(earlier) + strlen(later->text) + 2, 1, error), *end = text;
    if (!text)
        return false;
    for (const char *item = earlier; *item; item = next_item(option, item))
        if (!has_key_of(later, item)) {
            end = mempcpy(end, item, item_length(option, item));
            *end++ = ',';
        }
    memcpy(end, later->text, strlen(later->text) + 1);
    bool ok = (bl_option_validate(option, text, error) ||
               bl_fail_in(error, "--%s %.200s", option->param.name, text)) &&
              append(scenario, option, text, error);
    free(text);
    return ok;
}

static bool is_one_list(const bl_option *option)
{
    return option->combining == BL_ADDS_BY_KEY && !option->repeatable;
}

bool bl_scenario_override(bl_scenario *scenario, const bl_scenario *overrides, bl_error *error)
{
    for (size_t o = 0; o < overrides->count; o++)
        for (size_t i = scenario->count; i-- > 0 && !is_one_list(overrides->items[o].option);)
            if (bl_setting_replaces(&overrides->items[o], &scenario->items[i]))
                remove_at(scenario, i);
    for (size_t o = 0; o < overrides->count; o++) {
        const bl_setting *later = &overrides->items[o];
        const char *list = is_one_list(later->option)
                               ? bl_scenario_value(scenario, later->option->param.name, 0)
                               : NULL;
        if (!(list ? append_joined(scenario, list, later, error)
                   : append(scenario, later->option, later->text, error)))
            return false;
    }
    return true;
}

const char *bl_scenario_value(const bl_scenario *scenario, const char *name, size_t n)
{
    for (size_t i = 0; i < scenario->count; i++)
        if (is_named(&scenario->items[i], name) && n-- == 0)
            return scenario->items[i].text;
    return NULL;
}

size_t bl_scenario_count(const bl_scenario *scenario, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < scenario->count; i++)
        count += is_named(&scenario->items[i], name);
    return count;
}

char *bl_scenario_identity(const bl_scenario *scenario, unsigned groups, const char *const *ignored,
                           bl_error *error)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    bool ok = out != NULL;
    for (const bl_option *option = bl_option_table; ok && option->param.name; option++) {
        const char *name = option->param.name;
        if (!(option->group & groups) || (ignored && bl_is_one_of(name, ignored)))
            continue;
        const char *value = bl_scenario_value(scenario, name, 0);
        value = value ? value : option->param.preset;
        /* The length keeps a value from passing for further options. */
        for (size_t n = 1; ok && value; value = bl_scenario_value(scenario, name, n++))
            ok = fprintf(out, "%s %zu %s\n", name, strlen(value), value) >= 0;
    }
    if (out && fclose(out) == 0 && ok && text)
        return text;
    free(text);
    bl_error_set_memory(error);
    return NULL;
}

bl_options bl_scenario_options(const bl_scenario *scenario)
{
    bl_options options = {0};
    bl_error already_validated;
    for (const bl_option *option = bl_option_table; option->param.name; option++)
        if (option->param.preset)
            bl_param_set(&option->param, &options, option->param.preset, &already_validated);
    for (size_t i = 0; i < scenario->count; i++)
        bl_param_set(&scenario->items[i].option->param, &options, scenario->items[i].text,
                     &already_validated);
    return options;
}
