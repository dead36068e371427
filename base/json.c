#include "base/json.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/units.h"
#include "base/utf8.h"

/* This marks a parent to which a member could not be added for lack of memory. It is kept in
 * `valueint`, which objects and arrays do not use. */
enum {
    LOST_A_MEMBER = -1
};

cJSON *bl_json_add(cJSON *parent, const char *key, cJSON *item)
{
    if (parent && item &&
        (key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item)))
        return item;
    cJSON_Delete(item);
    if (parent)
        parent->valueint = LOST_A_MEMBER;
    return NULL;
}

cJSON *bl_json_add_object(cJSON *parent, const char *key)
{
    return bl_json_add(parent, key, cJSON_CreateObject());
}

cJSON *bl_json_add_array(cJSON *parent, const char *key)
{
    return bl_json_add(parent, key, cJSON_CreateArray());
}

void bl_json_add_number(cJSON *parent, const char *key, double value)
{
    bl_json_add(parent, key, isfinite(value) ? cJSON_CreateNumber(value) : cJSON_CreateNull());
}

void bl_json_add_text(cJSON *parent, const char *key, const char *text)
{
    bl_json_add(parent, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

void bl_json_add_flag(cJSON *parent, const char *key, bool flag)
{
    bl_json_add(parent, key, cJSON_CreateBool(flag));
}

bool bl_json_check(const cJSON *tree, bl_error *error)
{
    if (!tree || ((cJSON_IsObject(tree) || cJSON_IsArray(tree)) && tree->valueint == LOST_A_MEMBER))
        return bl_fail_memory(error);
    for (const cJSON *child = tree->child; child; child = child->next)
        if (!bl_json_check(child, error))
            return false;
    return true;
}

cJSON *bl_json_at(const cJSON *tree, const char *path)
{
    if (!cJSON_IsObject(tree))
        return NULL;
    /* A key may itself hold a dot, as a user's name can. */
    for (cJSON *child = tree->child; child; child = child->next) {
        size_t length = strlen(child->string);
        if (strncmp(child->string, path, length) != 0)
            continue;
        if (path[length] == '\0')
            return child;
        cJSON *found = path[length] == '.' ? bl_json_at(child, path + length + 1) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

double bl_json_number(const cJSON *tree, const char *path)
{
    const cJSON *item = bl_json_at(tree, path);
    return item && cJSON_IsNumber(item) ? item->valuedouble : (double)NAN;
}

const char *bl_json_text(const cJSON *tree, const char *path)
{
    const cJSON *item = bl_json_at(tree, path);
    return item && cJSON_IsString(item) ? item->valuestring : "";
}

/* cJSON prints about one double in six inexactly, so numbers become raw text first. */
static bool spell_numbers(cJSON *tree)
{
    if (cJSON_IsNumber(tree)) {
        tree->type = cJSON_Raw;
        tree->valuestring = strdup(bl_exact_real(tree->valuedouble).text);
        return tree->valuestring != NULL;
    }
    for (cJSON *child = tree->child; child; child = child->next)
        if (!spell_numbers(child))
            return false;
    return true;
}

char *bl_json_print(const cJSON *tree, bl_error *error)
{
    if (!bl_json_check(tree, error))
        return NULL;
    cJSON *copy = cJSON_Duplicate(tree, true);
    char *text = copy && spell_numbers(copy) ? cJSON_Print(copy) : NULL;
    cJSON_Delete(copy);
    if (!text) {
        (void)bl_fail_memory(error);
        return NULL;
    }
    bl_utf8_mend(text);
    return text;
}
