/* Reads `name` or `name:key=value,key=value` into a component's configuration. */
#ifndef BL_BASE_SPEC_H
#define BL_BASE_SPEC_H

#include "base/catalog.h"
#include "base/error.h"
#include "base/units.h"

/* The name of a last parameter that accepts every other key. Its field gets the whole spec. */
#define BL_ANY_PARAMETER "*"

/* The key of a short name for tables and charts, where a catalog takes those. */
#define BL_LABEL "label"

/* A chosen and configured component. All zeros is "none chosen". */
typedef struct bl_spec {
    const bl_component *component;
    void *config;
    char *text;   /* as the user wrote it */
    char *label;  /* NULL if it has none */
    char *pieces; /* a copy cut into the strings that `config` points to */
} bl_spec;

/* Commas inside parentheses or quotes do not split. The spec copies `text`, and the caller frees
 * it. Fails if the name, a key or a value is not valid, and then leaves `spec` all zeros. */
bool bl_spec_parse(bl_spec *spec, const bl_catalog *catalog, const char *text, bl_error *error);
void bl_spec_free(bl_spec *spec);

/* What people see it as. */
static inline const char *bl_spec_name(const bl_spec *spec)
{
    return spec->label ? spec->label : spec->text;
}

/* These two give NULL, with a suggestion in `error`, if there is no such name. Case is ignored. */
const bl_component *bl_catalog_find(const bl_catalog *catalog, const char *name, bl_error *error);
const bl_param *bl_param_find(const bl_param *params, const char *name, const char *kind,
                              bl_error *error);

/* Checks `text` and stores it in the parameter's field. A text field points into `text`. */
bool bl_param_set(const bl_param *param, void *config, const char *text, bl_error *error);

/* The reverse: a text that would set the field to its value. It lasts as long as `room` and the
 * configuration do, and is NULL for a text that was never set. */
const char *bl_param_get(const bl_param *param, const void *config, bl_label *room);

/* Gives each parameter that has a default that value. */
bool bl_params_set_defaults(const bl_param *params, void *config, bl_error *error);

/* Sets each `key=value` of a comma list, which is cut up in place. Text fields point into it. After
 * a failure, the settings before the faulty one remain. */
bool bl_params_set_list(const bl_param *params, void *config, char *list, bl_error *error);

/* Sets the defaults and then the list, for parameters of which none is a text. */
bool bl_params_parse(const bl_param *params, void *config, const char *list, bl_error *error);

/* Sets the defaults and then the settings of `list`, passing over the keys in `ignored` (which ends
 * with NULL, or is NULL). Then it lets the component validate the result. */
bool bl_component_configure(const bl_component *component, void *config, char *list,
                            const char *const *ignored, bl_error *error);

/* The value of a text or path parameter. */
static inline const char *bl_param_text(const bl_param *param, const void *config)
{
    return *(const char *const *)(const void *)((const char *)config + param->offset);
}

/* Cuts the next item out of the comma list at *list, in place, and moves *list past it. Blanks and
 * enclosing quotes are dropped. NULL when the list has ended. */
char *bl_next_item(char **list);

/* Cuts the next `key=value` out of the comma list at *list, in place, and moves *list past it.
 * Blanks and enclosing quotes are dropped. *key is NULL when the list has ended. */
bool bl_next_setting(char **list, char **key, char **value, bl_error *error);

#endif
