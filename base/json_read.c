/* The parsing half of json.h. */
#define BL_JSON_HOLDS_THE_LOCK

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "base/json.h"
#include "base/names.h"
#include "base/spec.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/units.h"

#define FILE_SIZE_MAX ((size_t)256 << 20)
#define BLANKS " \t\r\n"

/* With `end`, nothing but a NUL may follow the value, and a failure says where it lies. */
static cJSON *parse_in_turn(const char *bytes, size_t length, const char **end)
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    cJSON *tree = cJSON_ParseWithLengthOpts(bytes, length, end, end != NULL);
    pthread_mutex_unlock(&turn);
    return tree;
}

cJSON *bl_json_parse_bytes(const char *bytes, size_t length)
{
    return parse_in_turn(bytes, length, NULL);
}

static size_t line_of(const char *text, const char *place)
{
    size_t line = 1;
    for (; text < place; text++)
        line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line;
}

/* cJSON would silently end a string there. */
static const char *find_escaped_nul(const char *text)
{
    for (const char *at = strchr(text, '\\'); at && at[1]; at = strchr(at + 2, '\\'))
        if (strncmp(at, "\\u0000", 6) == 0)
            return at;
    return NULL;
}

/* A comma before a closing bracket. cJSON stops at the bracket of an array, but one byte past that
 * of an object. */
static const char *find_trailing_comma(const char *text, const char *place)
{
    if (place > text && place[-1] == '}')
        place--;
    if (*place != '}' && *place != ']')
        return NULL;
    while (place > text && strchr(BLANKS, place[-1]))
        place--;
    return place > text && place[-1] == ',' ? place - 1 : NULL;
}

static void explain_syntax(const char *text, const char *place, const char *name, bl_error *error)
{
    const char *comma = find_trailing_comma(text, place);
    bl_error_set(error, "%s:%zu: ", name, line_of(text, comma ? comma : place));
    if (comma)
        bl_error_append(error, "not valid JSON: nothing follows the last comma; remove it");
    else if (!text[strspn(text, BLANKS)])
        bl_error_append(error, "the file is empty; it must hold JSON");
    else if (!*place)
        bl_error_append(error, "the JSON ends too early; look for an unclosed bracket or quote");
    else
        bl_error_append(error,
                        "not valid JSON near '%.*s'; look for a missing or extra comma, a comment, "
                        "text outside double quotes, or nesting over %d deep",
                        (int)BL_MIN(strcspn(place, "\r\n"), 30), place, CJSON_NESTING_LIMIT);
}

static bool check_new_key(bl_names *seen, const char *key, bl_error *error)
{
    size_t known = bl_names_count(seen);
    bl_name name;
    /* With its NUL, so that the empty key is a name like any other. */
    return bl_names_intern(seen, key, strlen(key) + 1, &name, error) &&
           (name == known || bl_fail(error, "the key \"%.60s\" is repeated; keep one", key));
}

static bool check_tree(const cJSON *tree, bl_error *error)
{
    if (cJSON_IsNumber(tree) && !isfinite(tree->valuedouble))
        return bl_fail(error, "the number is too large");
    bl_names seen = {0};
    bool ok = true;
    for (const cJSON *child = tree->child; ok && child; child = child->next)
        if (!child->string)
            ok = check_tree(child, error);
        else
            ok = check_new_key(&seen, child->string, error) &&
                 (check_tree(child, error) || bl_fail_in(error, "%.60s", child->string));
    bl_names_free(&seen);
    return ok;
}

cJSON *bl_json_parse(const char *text, const char *name, bl_error *error)
{
    const char *place = find_escaped_nul(text);
    if (place) {
        bl_error_set(error, "%s:%zu: a string holds \\u0000; remove it", name,
                     line_of(text, place));
        return NULL;
    }
    errno = 0;
    cJSON *tree = parse_in_turn(text, strlen(text) + 1, &place);
    if (!tree) {
        explain_syntax(text, place ? place : text, name, error);
        (void)bl_fail_preferring_memory(error);
        return NULL;
    }
    if (check_tree(tree, error))
        return tree;
    bl_error_prefix(error, "%s", name);
    cJSON_Delete(tree);
    return NULL;
}

static bool check_document(const cJSON *tree, bl_error *error)
{
    if (!cJSON_IsObject(tree))
        return bl_fail(error, "the file must hold a JSON object, in { }");
    const cJSON *format = cJSON_GetObjectItemCaseSensitive(tree, "format");
    /* In a scenario the same key, with a word for its value, is the option --format. */
    return !cJSON_IsNumber(format) || format->valuedouble == 1 ||
           bl_fail(error, "this version reads only \"format\": 1; the file may need a newer one");
}

cJSON *bl_json_read(const char *path, bl_error *error)
{
    char *text = bl_text_read_all(path, FILE_SIZE_MAX, error);
    cJSON *tree = text ? bl_json_parse(text, path, error) : NULL;
    free(text);
    if (!tree || check_document(tree, error))
        return tree;
    bl_error_prefix(error, "%s", path);
    cJSON_Delete(tree);
    return NULL;
}

char *bl_json_scalar_text(const cJSON *item, bl_error *error)
{
    if (cJSON_IsString(item))
        return bl_strdup(item->valuestring, error);
    if (cJSON_IsNumber(item))
        return bl_strdup(bl_exact_real(item->valuedouble).text, error);
    if (cJSON_IsBool(item))
        return bl_strdup(cJSON_IsTrue(item) ? "yes" : "no", error);
    bl_error_set(error, "give a string, a number, true or false here");
    return NULL;
}

static bool set_from_member(const bl_param *param, void *config, const cJSON *member,
                            bl_error *error)
{
    if (cJSON_IsString(member))
        return bl_param_set(param, config, member->valuestring, error);
    if (param->type == BL_PARAM_TEXT || param->type == BL_PARAM_PATH)
        return bl_fail(error, "give a string here, in double quotes");
    char *text = bl_json_scalar_text(member, error);
    bool ok = text && bl_param_set(param, config, text, error);
    free(text);
    return ok;
}

static bool apply_member(const cJSON *member, const bl_param *params, const char *const *others,
                         void *config, bl_error *error)
{
    bl_suggestion suggestion = {.unknown = member->string};
    for (const bl_param *param = params; param && param->name; param++) {
        if (strcmp(param->name, member->string) == 0)
            return set_from_member(param, config, member, error) ||
                   bl_fail_in(error, "%s", param->name);
        bl_suggestion_offer(&suggestion, param->name);
    }
    for (; others && *others; others++) {
        if (strcmp(*others, member->string) == 0)
            return true;
        bl_suggestion_offer(&suggestion, *others);
    }
    return bl_fail_unknown(&suggestion, "key", error);
}

bool bl_json_configure(const cJSON *object, const bl_param *params, const char *const *others,
                       void *config, bl_error *error)
{
    if (!object || !cJSON_IsObject(object))
        return bl_fail(error, "give a JSON object here, in { }");
    if (!bl_params_set_defaults(params, config, error))
        return false;
    for (const cJSON *member = object->child; member; member = member->next)
        if (!apply_member(member, params, others, config, error))
            return false;
    for (const bl_param *param = params; param && param->name; param++)
        if (param->required && !cJSON_GetObjectItemCaseSensitive(object, param->name))
            return bl_fail(error, "the key \"%s\" is missing", param->name);
    return true;
}
