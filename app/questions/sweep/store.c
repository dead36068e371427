#include "app/questions/sweep/store.h"

#include <string.h>

#include "base/output.h"
#include "sim/version.h"

/* Each input is hashed once, however many runs read it. */
typedef struct hashes {
    bl_names paths;
    BL_VEC(bl_digest) digests; /* of path 1, 2, ... */
} hashes;

static const bl_digest *hash_of(hashes *known, const char *path, bl_error *error)
{
    bl_name name;
    bl_digest digest;
    if (!bl_names_intern(&known->paths, path, strlen(path), &name, error) ||
        (name > known->digests.count &&
         !(bl_digest_file(path, &digest, error) && bl_vec_push(&known->digests, digest, error))))
        return NULL;
    return &known->digests.items[name - 1];
}

/* Puts the hash in the place of each mention of the path, so that a study keeps its runs when it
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

static bool make_key(const bl_scenario *scenario, hashes *known, bl_digest *key, bl_error *error)
{
    cJSON *identity = cJSON_CreateObject();
    bl_json_add_text(identity, "version", BL_VERSION);
    bl_scenario_to_json(scenario, BL_OPTIONS_OF_RESULTS, identity);
    cJSON *inputs = bl_json_add_array(identity, "inputs");
    bl_names paths = {0};
    bool ok = bl_json_check(identity, error) && bl_scenario_sources(scenario, &paths, error);
    for (bl_name p = 1; ok && p < bl_names_count(&paths); p++) {
        const bl_digest *digest = hash_of(known, bl_names_text(&paths, p), error);
        ok = digest && replace_path(bl_json_at(identity, "scenario"), bl_names_text(&paths, p),
                                    digest, error);
        bl_json_add_text(inputs, NULL, ok ? digest->hex : NULL);
    }
    char *text = ok ? bl_json_print(identity, error) : NULL;
    ok = text != NULL;
    if (ok)
        *key = bl_digest_text(text);
    free(text);
    bl_names_free(&paths);
    cJSON_Delete(identity);
    return ok;
}

bool bl_store_init(bl_store *store, const bl_study *study, const char *folder, bl_error *error)
{
    *store = (bl_store){.folder = folder, .count = bl_study_runs(study)};
    if (!folder)
        return (store->results = bl_alloc(store->count, sizeof(cJSON *), error)) != NULL;
    hashes known = {0};
    bool ok = (store->keys = bl_alloc(store->count, sizeof *store->keys, error)) != NULL;
    for (size_t run = 0; ok && run < store->count; run++) {
        bl_scenario scenario;
        ok = bl_study_scenario(study, run, &scenario, error) &&
             make_key(&scenario, &known, &store->keys[run], error);
        bl_scenario_free(&scenario);
    }
    bl_names_free(&known.paths);
    free(known.digests.items);
    return ok;
}

void bl_store_free(bl_store *store)
{
    for (size_t run = 0; store->results && run < store->count; run++)
        cJSON_Delete(store->results[run]);
    free(store->results);
    free(store->keys);
    *store = (bl_store){0};
}

bl_label bl_store_file(const bl_store *store, size_t run)
{
    return bl_labelf("runs/%.24s.json", store->keys[run].hex);
}

bool bl_store_load(const bl_store *store, size_t run, cJSON **result, bl_error *error)
{
    if (!store->folder) {
        *result = cJSON_Duplicate(store->results[run], true);
        return *result || !store->results[run] || bl_fail_memory(error);
    }
    char *path = bl_format(error, "%s/%s", store->folder, bl_store_file(store, run).text);
    *result = path ? bl_json_read(path, error) : NULL;
    free(path);
    if (!*result)
        return !bl_error_is_memory(error);
    if (cJSON_GetArraySize(bl_json_at(*result, "runs")) != 1) {
        cJSON_Delete(*result);
        *result = NULL;
    }
    return true;
}

bool bl_store_has(const bl_store *store, size_t run, bool *has, bl_error *error)
{
    cJSON *result;
    bool ok = bl_store_load(store, run, &result, error);
    *has = result != NULL;
    cJSON_Delete(result);
    return ok;
}

bool bl_store_save(bl_store *store, size_t run, cJSON *result, bl_error *error)
{
    if (!store->folder) {
        store->results[run] = result;
        return true;
    }
    char *text = bl_json_print(result, error);
    char *path =
        text ? bl_format(error, "%s/%s", store->folder, bl_store_file(store, run).text) : NULL;
    bl_output output;
    bool ok = path && bl_output_open(&output, path, error);
    if (ok) {
        fprintf(output.file, "%s\n", text);
        ok = bl_output_commit(&output, error);
    }
    free(path);
    free(text);
    cJSON_Delete(result);
    return ok;
}
