#include "app/questions/evaluator/run_files.h"

#include <string.h>

#include "base/output.h"
#include "sim/version.h"

/* Puts the hash in the place of each mention of the path, so that a folder keeps its runs when it
 * is moved or run from another folder. */
static bool replace_path(cJSON *value, const char *path, const bl_digest *digest, bl_error *error)
{
    for (cJSON *item = value->child; item; item = item->next)
        if (!replace_path(item, path, digest, error))
            return false;
    if (!cJSON_IsString(value))
        return true;
    const char *text = value->valuestring, *mention = strcmp(text, path) == 0 ? text : NULL;
    size_t length = strlen(path);
    for (const char *at = text; !mention && (at = strstr(at, path)); at++)
        mention = at > text && at[-1] == '"' && at[length] == '"' ? at : NULL;
    if (!mention)
        return true;
    char *replaced =
        bl_format(error, "%.*s%s%s", (int)(mention - text), text, digest->hex, mention + length);
    bool ok = replaced && (cJSON_SetValuestring(value, replaced) || bl_fail_memory(error));
    free(replaced);
    return ok;
}

cJSON *bl_run_identity(const bl_scenario *scenario, bl_digests *known, bl_error *error)
{
    bl_names paths = {0};
    cJSON *identity = cJSON_CreateObject();
    bl_json_add_text(identity, "version", BL_VERSION);
    bl_scenario_to_json(scenario, BL_OPTIONS_OF_RESULTS, identity);
    /* Runs of the first edition keep the keys that they had before there were others. */
    if (bl_scenario_options(scenario).edition == 1)
        cJSON_DeleteItemFromObject(bl_json_at(identity, "scenario"), "edition");
    cJSON *inputs = bl_json_add_array(identity, "inputs");
    bool ok = bl_json_check(identity, error) && bl_scenario_sources(scenario, &paths, error);
    for (bl_name p = 1; ok && p < bl_names_count(&paths); p++) {
        const bl_digest *digest = bl_digests_add(known, bl_names_text(&paths, p), error);
        ok = digest && replace_path(bl_json_at(identity, "scenario"), bl_names_text(&paths, p),
                                    digest, error);
        bl_json_add_text(inputs, NULL, ok ? digest->hex : NULL);
    }
    bl_names_free(&paths);
    if (ok)
        return identity;
    cJSON_Delete(identity);
    return NULL;
}

bool bl_run_key(const cJSON *identity, bl_digest *key, bl_error *error)
{
    char *text = bl_json_print(identity, error);
    bool ok = text != NULL;
    if (ok)
        *key = bl_digest_text(text);
    free(text);
    return ok;
}

bl_label bl_run_file(const bl_digest *key)
{
    return bl_labelf("runs/%.24s.json", key->hex);
}

bool bl_run_file_read(const char *folder, const bl_digest *key, cJSON **content, bl_error *error)
{
    char *path = bl_format(error, "%s/%s", folder, bl_run_file(key).text);
    *content = path ? bl_json_read(path, error) : NULL;
    free(path);
    return *content || !bl_error_is_memory(error);
}

bool bl_run_file_write(const char *folder, const bl_digest *key, const cJSON *content,
                       bl_error *error)
{
    char *text = bl_json_print(content, error);
    char *path = text ? bl_format(error, "%s/%s", folder, bl_run_file(key).text) : NULL;
    bl_output output;
    bool ok = path && bl_output_open(&output, path, error);
    if (ok) {
        fprintf(output.file, "%s\n", text);
        ok = bl_output_commit(&output, error);
    }
    free(path);
    free(text);
    return ok;
}

bool bl_make_run_folder(const char *folder, bl_error *error)
{
    char *runs = bl_format(error, "%s/runs", folder);
    bool ok = runs && bl_make_folders(runs, error);
    free(runs);
    return ok;
}
