#include "app/scenario/series_option.h"

#include <string.h>

#include "base/date.h"
#include "base/memory.h"
#include "base/spec.h"
#include "base/units.h"

#define NUMBER_MAX 1e12

#define PARAM(...) BL_PARAM(bl_series_option, __VA_ARGS__)

static const bl_param params[] = {
    {PARAM(scale, "scale", REAL, "1", "what every value is multiplied by"), .min = 1e-12,
     .max = 1e12},
    {PARAM(column, "column", TEXT, NULL, "the column of values, if there are several")},
    {PARAM(timezone, "timezone", TEXT, NULL, "the zone of dates with no offset")},
    {PARAM(alignment, "align", CHOICE, "none", "how the series is moved onto the log"),
     .choices = BL_CHOICES("none", "week", "start")},
    {PARAM(start, "start", TEXT, NULL, "the date of the series on which the first job falls")},
    {PARAM(repeat, "repeat", DURATION, NULL, "after how long the series begins again"), .min = 60,
     .max = 1e9},
    {PARAM(holds_last, "hold", FLAG, NULL, "whether the last value holds for ever")},
    {PARAM(ahead, "ahead", DURATION, NULL, "how long before its time each value is published"),
     .min = 0, .max = 1e9},
    {PARAM(is_announced, "announced", FLAG, "yes", "whether a cap's changes are known ahead")},
    {0},
};

size_t bl_series_path_length(const char *text)
{
    if (bl_parse_watts(text, &(double){0}, &(bl_error){0}))
        return 0;
    /* A path may have colons of its own, and so may a date among the settings. */
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        size_t key = strspn(colon + 1, "abcdefghijklmnopqrstuvwxyz");
        if (key > 0 && colon[1 + key] == '=')
            return (size_t)(colon - text);
    }
    return strlen(text);
}

static bool check_settings(const bl_series_option *option, bl_error *error)
{
    if (option->start && bl_date_form_of(option->start) == BL_NOT_A_DATE)
        return bl_fail(error, "start: '%.60s' is not a date such as 2025-03-01 or 2025-03-01T12:00",
                       option->start);
    if (option->repeat == BL_NEVER || option->ahead == BL_NEVER)
        return bl_fail(error, "repeat and ahead must be durations such as 1d");
    if (option->start && option->alignment != BL_ALIGN_NOT)
        return bl_fail(error, "start and align exclude each other; give only one");
    if (!option->is_power && !option->is_announced)
        return bl_fail(error, "announced is only for --power-cap");
    if (option->ahead > 0 && !option->is_announced)
        return bl_fail(error, "ahead and announced=no exclude each other; give only one");
    return !option->repeat || !option->holds_last ||
           bl_fail(error, "repeat and hold exclude each other; give only one");
}

bool bl_series_option_parse(bl_series_option *option, const char *text, bool is_power,
                            bl_error *error)
{
    *option = (bl_series_option){.is_power = is_power};
    size_t length = bl_series_path_length(text);
    if (length == 0)
        return (is_power ? bl_parse_watts : bl_parse_real)(text, &option->number, error) &&
               ((option->number >= 0 && option->number <= NUMBER_MAX) ||
                bl_fail(error, "%.60s is out of range; give 0 to %g, or a file", text, NUMBER_MAX));
    option->path = bl_strdup(text, error);
    if (!option->path)
        return false;
    option->path[length] = '\0';
    if (!bl_params_set_defaults(params, option, error))
        return false;
    option->ahead = -1;
    if ((text[length] && !bl_params_set_list(params, option, option->path + length + 1, error)) ||
        !check_settings(option, error))
        return false;
    if (option->ahead < 0)
        option->ahead = option->is_power && option->is_announced ? BL_NEVER : 0;
    return true;
}

void bl_series_option_free(bl_series_option *option)
{
    free(option->path);
    *option = (bl_series_option){0};
}
