#include "app/questions/sweep/store.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "app/questions/sweep/layouts.h"
#include "sim/version.h"

/* NULL means failure. */
static cJSON *identify(const bl_study *study, size_t run, bl_digests *known, bl_error *error)
{
    bl_scenario scenario;
    cJSON *identity = bl_study_scenario(study, run, &scenario, error)
                          ? bl_run_identity(&scenario, known, error)
                          : NULL;
    bl_scenario_free(&scenario);
    return identity;
}

bool bl_store_init(bl_store *store, const bl_study *study, const char *folder, bl_error *error)
{
    *store = (bl_store){.folder = folder, .version = {BL_VERSION}, .count = bl_study_runs(study)};
    if (!folder)
        return (store->results = bl_alloc(store->count, sizeof(cJSON *), error)) != NULL;
    bool ok = (store->keys = bl_alloc(store->count, sizeof *store->keys, error)) != NULL;
    for (size_t run = 0; ok && run < store->count; run++) {
        cJSON *identity = identify(study, run, &store->inputs, error);
        ok = identity && bl_run_key(identity, &store->keys[run], error);
        cJSON_Delete(identity);
    }
    return ok;
}

static bool has_file(const bl_store *store, size_t run)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", store->folder, bl_store_file(store, run).text);
    return access(path, F_OK) == 0;
}

size_t bl_store_files(const bl_store *store)
{
    size_t count = 0;
    for (size_t run = 0; run < store->count; run++)
        count += has_file(store, run);
    return count;
}

/* Tries the key that each layout of the store's version gives the run, until one names a file. If
 * none does, the key is left empty. */
static bool find_key(bl_store *store, size_t run, const cJSON *identity, const bl_layouts *layouts,
                     bl_error *error)
{
    for (const cJSON *layout = layouts->runs->child; layout; layout = layout->next) {
        cJSON *theirs = NULL;
        if (strcmp(bl_json_text(layout, "version"), store->version.text) != 0)
            continue;
        bool ok = bl_layout_apply(layouts, layout, identity, &theirs, error) &&
                  (!theirs || bl_run_key(theirs, &store->keys[run], error));
        cJSON_Delete(theirs);
        if (!ok || has_file(store, run))
            return ok;
    }
    store->keys[run] = (bl_digest){0};
    return true;
}

bool bl_store_open_other(bl_store *other, const bl_store *ours, const bl_study *study,
                         bl_error *error)
{
    *other = (bl_store){0};
    bl_layouts layouts;
    bl_digests known = {0};
    bool ok = bl_layouts_read(&layouts, ours->folder, error);
    for (const char *version = NULL;
         ok && !other->keys && (version = bl_layouts_before(&layouts, version));) {
        *other = (bl_store){.folder = ours->folder,
                            .version = bl_labelf("%s", version),
                            .count = ours->count,
                            .keys = bl_alloc(ours->count, sizeof *other->keys, error)};
        ok = other->keys != NULL;
        for (size_t run = 0; ok && run < other->count; run++) {
            cJSON *identity = identify(study, run, &known, error);
            ok = identity && find_key(other, run, identity, &layouts, error);
            cJSON_Delete(identity);
        }
        if (ok && bl_store_files(other) == 0)
            bl_store_free(other);
    }
    bl_digests_free(&known);
    bl_layouts_free(&layouts);
    return ok;
}

void bl_store_free(bl_store *store)
{
    for (size_t run = 0; store->results && run < store->count; run++)
        cJSON_Delete(store->results[run]);
    free(store->results);
    free(store->keys);
    bl_digests_free(&store->inputs);
    *store = (bl_store){0};
}

bl_label bl_store_file(const bl_store *store, size_t run)
{
    return bl_run_file(&store->keys[run]);
}

bool bl_store_load(const bl_store *store, size_t run, cJSON **result, bl_error *error)
{
    if (!store->folder) {
        *result = cJSON_Duplicate(store->results[run], true);
        return *result || !store->results[run] || bl_fail_memory(error);
    }
    if (!bl_run_file_read(store->folder, &store->keys[run], result, error))
        return false;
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
    bool ok = bl_run_file_write(store->folder, &store->keys[run], result, error);
    cJSON_Delete(result);
    return ok;
}
