/* How a policy, model, reader or generator describes itself. Parsing, validation, help and the
 * tests that run over every component all come from these constant tables. */
#ifndef BATCHLAB_COMPONENT_H
#define BATCHLAB_COMPONENT_H

#include "batchlab/error.h"
#include <stddef.h>

typedef enum bl_param_type {
    BL_PARAM_INTEGER,  /* int64_t */
    BL_PARAM_REAL,     /* double */
    BL_PARAM_DURATION, /* bl_time; "none" is BL_NEVER */
    BL_PARAM_SIZE,     /* int64_t bytes */
    BL_PARAM_FLAG,     /* bool, written yes or no */
    BL_PARAM_CHOICE,   /* int: the position in `choices` */
    BL_PARAM_TEXT,     /* const char * */
    BL_PARAM_PATH,     /* const char *: an input file */
} bl_param_type;

/* One field of a component's configuration struct. */
typedef struct bl_param {
    const char *name;
    bl_param_type type;
    size_t offset;
    const char *preset; /* the default, as a user would write it; NULL leaves the field zero */
    const char *help;
    double min, max;            /* inclusive, in seconds for durations; unchecked if both are 0 */
    const char *const *choices; /* ends with NULL */
    bool required;
} bl_param;

#define BL_CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The leading fields of a bl_param, to be followed by any others by name. */
#define BL_PARAM(config, field, param_name, kind, param_preset, param_help)                        \
    .name = (param_name), .type = BL_PARAM_##kind, .offset = offsetof(config, field),              \
    .preset = (param_preset), .help = (param_help)

/* The first member of every descriptor, so that a pointer to it converts to the descriptor. */
typedef struct bl_component {
    const char *name;
    const char *summary;
    const bl_param *params; /* ends with {0}; NULL if there are none */
    size_t config_size;
    /* Checks what the ranges of single parameters cannot. May be NULL. */
    bool (*validate)(const void *config, bl_error *error);
} bl_component;

#endif
