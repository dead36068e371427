/* The descriptor of an interference model. */
#ifndef BL_MODELS_INTERFERENCE_MODEL_H
#define BL_MODELS_INTERFERENCE_MODEL_H

#include "base/catalog.h"
#include "base/notes.h"
#include "models/interference/apps.h"

/* The model `none` leaves its functions NULL. */
typedef struct bl_interference_model {
    bl_component component;
    /* The state for `assess`: one block, released with free(), that borrows nothing. A model that
     * knows other applications replaces `apps`; tenants are numbered as it leaves them. */
    void *(*create)(const void *config, bl_apps *apps, bl_notes *notes, bl_error *error);
    bl_assess *assess;
    /* A part of the state, or NULL. The function may be NULL too. */
    const bl_storage *(*storage)(const void *model);
} bl_interference_model;

extern const bl_interference_model bl_contention_model, bl_matrix_model;

/* The state of bl_matrix_model. */
typedef struct bl_matrix {
    size_t count;
    double slowdowns[]; /* of i beside j at i x count + j */
} bl_matrix;

/* The caller fills in the slowdowns, and releases it with free(). */
bl_matrix *bl_matrix_create(size_t count, bl_error *error);

#endif
