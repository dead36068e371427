#include "workloads/machine/slurm/settings.h"

#include <string.h>

#include "base/units.h"

static bool put(bl_slurm_settings *settings, bl_slurm_setting setting, bl_error *error)
{
    bl_label key = bl_in_lower_case(setting.key);
    bl_name name;
    if (!bl_vec_reserve(&settings->all, settings->all.count + 1, error) ||
        !bl_names_intern(&settings->keys, key.text, strlen(key.text), &name, error))
        return false;
    settings->all.items[name - 1] = setting;
    settings->all.count = BL_MAX(settings->all.count, name);
    return true;
}

/* Slurm searches the list for each name, so it passes over stray marks and takes the first match.
 */
static bool add_tuning(bl_slurm_settings *settings, char *list, const char *place, bl_error *error)
{
    while (list) {
        char *value = strsep(&list, ", ");
        value += strspn(value, "='\"");
        const char *key = strsep(&value, "=");
        if (*key && !bl_slurm_setting_find(settings, key) &&
            !put(settings, (bl_slurm_setting){key, value ? value : "yes", place, true}, error))
            return false;
    }
    return true;
}

/* Lines that describe one thing, whose other keys are not settings of the cluster. */
static bool is_record(const bl_slurm_line *line)
{
    return bl_slurm_list_has("NodeName,NodeSet,PartitionName,FrontendName,DownNodes,PowerAction,"
                             "ReservationName",
                             line->pairs.items[0].key);
}

bool bl_slurm_settings_read(bl_slurm_settings *settings, const bl_slurm_lines *lines,
                            bl_error *error)
{
    char *tuning = NULL;
    const char *place = NULL;
    for (size_t i = 0; i < lines->count; i++) {
        const bl_slurm_line *line = &lines->items[i];
        for (size_t p = 0; p < line->pairs.count && !is_record(line); p++) {
            const bl_slurm_pair *pair = &line->pairs.items[p];
            if (bl_slurm_list_has("SchedulerParameters", pair->key)) {
                tuning = pair->value;
                place = line->place;
            } else if (!put(settings,
                            (bl_slurm_setting){pair->key, pair->value, line->place, false},
                            error)) {
                return false;
            }
        }
    }
    return add_tuning(settings, tuning, place, error);
}

void bl_slurm_settings_free(bl_slurm_settings *settings)
{
    free(settings->all.items);
    bl_names_free(&settings->keys);
    *settings = (bl_slurm_settings){0};
}

const bl_slurm_setting *bl_slurm_setting_find(const bl_slurm_settings *settings, const char *key)
{
    bl_name name = bl_names_find(&settings->keys, bl_in_lower_case(key).text);
    return name && *settings->all.items[name - 1].value ? &settings->all.items[name - 1] : NULL;
}

const char *bl_slurm_setting_value(const bl_slurm_settings *settings, const char *key)
{
    const bl_slurm_setting *setting = bl_slurm_setting_find(settings, key);
    return setting ? setting->value : NULL;
}
