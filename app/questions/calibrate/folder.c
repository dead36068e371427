#include "app/questions/calibrate/folder.h"

#include <errno.h>
#include <glib.h>
#include <string.h>

#include "base/output.h"
#include "sim/version.h"

static bool write_file(const char *folder, const char *name, const char *content, bl_error *error)
{
    char *path = bl_format(error, "%s/%s", folder, name);
    bl_output output;
    bool ok = path && bl_output_open(&output, path, error);
    if (ok)
        (void)fprintf(output.file, "%s%s", content, g_str_has_suffix(content, "\n") ? "" : "\n");
    free(path);
    return ok && bl_output_commit(&output, error);
}

static bool write_rule_files(const char *folder, const bl_model *model, const bl_rulebook *rules,
                             bl_error *error)
{
    for (size_t i = 0; i < rules->count; i++) {
        const bl_site_rule *rule = &rules->items[i];
        if (rule->content && bl_model_has(model, rules, i) &&
            !write_file(folder, rule->values.items[rule->as_read], rule->content, error))
            return false;
    }
    return true;
}

bool bl_draft_rule_files(bl_rulebook *rules, bl_error *error)
{
    for (bl_site_rule *rule = rules->items; rule < rules->items + rules->count; rule++) {
        if (!rule->content)
            continue;
        char *path = g_build_filename(g_get_tmp_dir(), rule->values.items[rule->as_read], NULL);
        rule->draft = bl_draft_create(path, true);
        g_free(path);
        if (!rule->draft || dprintf(rule->draft->descriptor, "%s", rule->content) < 0)
            return bl_fail(error,
                           "cannot write a temporary file in %s: %s; set TMPDIR to another folder",
                           g_get_tmp_dir(), strerror(errno));
    }
    return true;
}

static bool copy_with_whole_paths(bl_scenario *copy, const bl_scenario *scenario, bl_error *error)
{
    char *here = g_get_current_dir(), *source = g_strconcat(here, "/", NULL);
    bool ok = true;
    for (const bl_setting *each = scenario->items; ok && each < scenario->items + scenario->count;
         each++)
        ok = bl_scenario_set_json(copy, each->option->param.name,
                                  &(cJSON){.type = cJSON_String, .valuestring = each->text}, source,
                                  error);
    g_free(here);
    g_free(source);
    return ok;
}

/* Defaults are left out, so that a reader sees only what was given and what was found. */
static char *print_scenario(const bl_scenario *scenario, bl_error *error)
{
    cJSON *full = cJSON_CreateObject(), *file = cJSON_CreateObject();
    const cJSON *member;
    bl_scenario_to_json(scenario, BL_OPTIONS_OF_RESULTS, full);
    bl_json_add_number(file, "format", BL_FILE_FORMAT);
    cJSON_ArrayForEach (member, bl_json_at(full, "scenario"))
        if (bl_scenario_count(scenario, member->string) > 0)
            bl_json_add(file, member->string, cJSON_Duplicate(member, true));
    char *text = bl_json_check(full, error) ? bl_json_print(file, error) : NULL;
    cJSON_Delete(full);
    cJSON_Delete(file);
    return text;
}

char *bl_save_model(const char *folder, const bl_scenario *scenario, const bl_model *model,
                    const bl_rulebook *rules, bl_error *error)
{
    bl_scenario whole = {0};
    char *text = copy_with_whole_paths(&whole, scenario, error) &&
                         bl_model_apply(model, rules, false, &whole, error)
                     ? print_scenario(&whole, error)
                     : NULL;
    bool ok = text && bl_make_folders(folder, error) &&
              write_rule_files(folder, model, rules, error) &&
              write_file(folder, BL_SCENARIO_FILE, text, error);
    free(text);
    bl_scenario_free(&whole);
    return ok ? g_build_filename(folder, BL_SCENARIO_FILE, NULL) : NULL;
}
