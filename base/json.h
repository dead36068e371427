/* cJSON without its silent failures. Results are built as JSON trees and rendered from them. */
#ifndef BL_BASE_JSON_H
#define BL_BASE_JSON_H

#include <cjson/cJSON.h>

#include "base/catalog.h"
#include "base/error.h"

/* Every parse writes to a global of cJSON's, even one that succeeds. So parsing goes through
 * json_read.c, which takes a lock, and the compiler refuses it anywhere else. */
#ifndef BL_JSON_HOLDS_THE_LOCK
#pragma GCC poison cJSON_Parse cJSON_ParseWithLength cJSON_ParseWithOpts cJSON_ParseWithLengthOpts
#pragma GCC poison cJSON_GetErrorPtr
#endif

/* These build a tree, in which each parent owns its members and copies of their keys and texts.
 * `key` is NULL inside an array. They accept a NULL parent and report nothing: running out of
 * memory marks the tree, and bl_json_check or bl_json_print then fails. */
cJSON *bl_json_add_object(cJSON *parent, const char *key);
cJSON *bl_json_add_array(cJSON *parent, const char *key);
void bl_json_add_number(cJSON *parent, const char *key, double value);   /* null unless finite */
void bl_json_add_text(cJSON *parent, const char *key, const char *text); /* null for NULL */
void bl_json_add_flag(cJSON *parent, const char *key, bool flag);
cJSON *bl_json_add(cJSON *parent, const char *key, cJSON *item); /* takes `item` */
bool bl_json_check(const cJSON *tree, bl_error *error);

/* These look up a path such as "wait.mean", and give NULL, NaN and "" in turn for one that is
 * absent. What they point to belongs to the tree. */
cJSON *bl_json_at(const cJSON *tree, const char *path);
double bl_json_number(const cJSON *tree, const char *path);
const char *bl_json_text(const cJSON *tree, const char *path);

/* Prints valid UTF-8 whose numbers read back exactly. The caller frees it. NULL means that memory
 * ran out. */
char *bl_json_print(const cJSON *tree, bl_error *error);

/* Parses a text, refusing anything after the value and repeated keys. The caller frees the tree
 * with cJSON_Delete. On failure it is NULL, and the error blames a line of the file `name`. */
cJSON *bl_json_parse(const char *text, const char *name, bl_error *error);

/* Parses `length` bytes, which need not end in a NUL, with none of those checks. NULL means that
 * they are not JSON or, if errno is then ENOMEM, that memory ran out. */
cJSON *bl_json_parse_bytes(const char *bytes, size_t length);

/* Parses a file as the text layer reads it. It must hold an object; a "format" other than 1 is
 * refused. */
cJSON *bl_json_read(const char *path, bl_error *error);

/* A string, number or boolean as an option's text, or NULL with an error. The caller frees it. */
char *bl_json_scalar_text(const cJSON *item, bl_error *error);

/* Fills `config` from an object's members, after the defaults. Keys in `others` (ending in NULL;
 * may be NULL) are left to the caller, and any other unknown key is an error. Text fields point
 * into the tree. */
bool bl_json_configure(const cJSON *object, const bl_param *params, const char *const *others,
                       void *config, bl_error *error);

#endif
