#include "app/questions/calibrate/folder.h"

#include <errno.h>
#include <glib.h>
#include <string.h>

#include "base/output.h"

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

char *bl_save_model(const char *folder, const bl_scenario *scenario, const bl_model *model,
                    const bl_rulebook *rules, bl_error *error)
{
    bl_scenario whole = {0};
    char *text = bl_scenario_copy_with_whole_paths(&whole, scenario, error) &&
                         bl_model_apply(model, rules, false, &whole, error)
                     ? bl_scenario_print(&whole, error)
                     : NULL;
    bool ok = text && bl_make_folders(folder, error) &&
              write_rule_files(folder, model, rules, error) &&
              write_file(folder, BL_SCENARIO_FILE, text, error);
    free(text);
    bl_scenario_free(&whole);
    return ok ? g_build_filename(folder, BL_SCENARIO_FILE, NULL) : NULL;
}
