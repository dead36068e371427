/* The fields of Slurm's accounting that matter here, and how sacct writes their values. */
#ifndef BL_WORKLOADS_FORMATS_SACCT_FIELDS_H
#define BL_WORKLOADS_FORMATS_SACCT_FIELDS_H

#include <string.h>

#include "batchlab/time.h"
#include "workloads/needs.h"

typedef enum bl_sacct_field {
    BL_SACCT_ID,
    BL_SACCT_RAW_ID,
    BL_SACCT_CLUSTER,
    BL_SACCT_USER,
    BL_SACCT_ACCOUNT,
    BL_SACCT_PARTITION,
    BL_SACCT_QOS,
    BL_SACCT_STATE,
    BL_SACCT_SUBMIT,
    BL_SACCT_ELIGIBLE,
    BL_SACCT_START,
    BL_SACCT_END,
    BL_SACCT_ELAPSED,
    BL_SACCT_ELAPSED_RAW,
    BL_SACCT_SUSPENDED,
    BL_SACCT_LIMIT,
    BL_SACCT_LIMIT_RAW,
    BL_SACCT_CPUS,
    BL_SACCT_REQ_CPUS,
    BL_SACCT_NODES,
    BL_SACCT_ALLOC_NODES,
    BL_SACCT_REQ_NODES,
    BL_SACCT_REQ_MEM,
    BL_SACCT_ALLOC_TRES,
    BL_SACCT_REQ_TRES,
    BL_SACCT_ALLOC_GRES,
    BL_SACCT_REQ_GRES,
    BL_SACCT_TASKS,
    BL_SACCT_MAX_RSS,
    BL_SACCT_MEAN_RSS,
    BL_SACCT_TOTAL_CPU,
    BL_SACCT_ENERGY_RAW,
    BL_SACCT_ENERGY,
    BL_SACCT_NODE_LIST,
    BL_SACCT_FLAGS,
    BL_SACCT_CONSTRAINTS,
    BL_SACCT_NAME,
    BL_SACCT_RESERVATION,
    BL_SACCT_SUBMIT_LINE,
    BL_SACCT_THROTTLE,   /* only JSON has it */
    BL_SACCT_ARRAY_ID,   /* for the completion file and JSON, whose ids may not show arrays */
    BL_SACCT_FIRST_NEED, /* each bl_extra_type has a field of its name, such as Licenses */
    /* Any other field. It is also their number. */
    BL_SACCT_UNUSED = BL_SACCT_FIRST_NEED + BL_EXTRA_TYPES_MAX,
} bl_sacct_field;

/* What a column may hold. sacct quotes nothing, so this is all there is to split a row by. */
typedef enum bl_sacct_shape {
    BL_SACCT_WORD,      /* anything but the delimiter */
    BL_SACCT_NUMBER,    /* an id, date, duration or amount, or a word that stands for one */
    BL_SACCT_STATUS,    /* starts with a letter */
    BL_SACCT_LIST,      /* may hold commas */
    BL_SACCT_FLAG_LIST, /* such as SchedMain,StartReceived */
    BL_SACCT_TEXT,      /* may hold anything, line breaks too */
    BL_SACCT_COMMAND,   /* text that starts with a program such as sbatch */
} bl_sacct_shape;

typedef struct bl_sacct_column {
    const char *name;
    bl_sacct_field field;
    bl_sacct_shape shape;
} bl_sacct_column;

/* Whatever the name's case, blanks and quotes. An unknown column has no name and is unused. */
bl_sacct_column bl_sacct_find_column(const char *name, size_t length);
const char *bl_sacct_field_name(bl_sacct_field field);

static inline bool bl_sacct_is_free_text(bl_sacct_shape shape)
{
    return shape >= BL_SACCT_TEXT;
}

/* Whether a column of the shape can start with the text, and whether it usually does. */
bool bl_sacct_fits(bl_sacct_shape shape, const char *text, size_t length);
bool bl_sacct_is_typical(bl_sacct_shape shape, const char *text, size_t length);

/* Whatever the case of either. Prefixes are constants, so this compiles to a few comparisons. */
static inline bool bl_sacct_starts_with(const char *text, const char *prefix)
{
    for (size_t i = 0, length = strlen(prefix); i < length; i++) {
        int case_bit = (prefix[i] | ' ') >= 'a' && (prefix[i] | ' ') <= 'z' ? ' ' : 0;
        if ((text[i] | case_bit) != (prefix[i] | case_bit))
            return false;
    }
    return true;
}

/* Whether the text is empty, or a word such as Unknown or UNLIMITED that gives no value. */
bool bl_sacct_is_blank(const char *text);

/* The functions below leave the result as it is if the text is blank. They fail if it is malformed,
 * and the caller adds the field and the line. */

/* 12 or 1.50K. A number with no suffix counts `unit`s. */
bool bl_sacct_amount(const char *text, int64_t unit, int64_t *amount, bl_error *error);

/* 950 or 1.50K, in thousands; or the energy= of a list of TRES, which counts like its other items.
 * These two never fail: Slurm prints garbage for a meter that failed, and that gives 0. */
double bl_sacct_joules(const char *text);
double bl_sacct_tres_joules(const char *text);

/* [D-][HH:]MM:SS[.mmm]. A bare number counts `unit`s. */
bool bl_sacct_duration(const char *text, bl_time unit, bl_time *duration, bl_error *error);

/* A job's totals; 0 where unknown. */
typedef struct bl_sacct_resources {
    int64_t cores, nodes, gpus, memory, billing;
    bool has_billing; /* since a job may be free */
} bl_sacct_resources;

/* cpu=8,mem=16G,node=1,gres/gpu=2 */
bool bl_sacct_tres(const char *text, bl_sacct_resources *resources, bl_error *error);

/* Adds what such a list has of one type of extra. A member of a family is spelled license/matlab=2,
 * with the type's name in the singular or the plural, and the rest gres/NAME=2. Those are totals,
 * so what lies on nodes is divided among the list's nodes, or else the job's `nodes`. */
bool bl_sacct_tres_needs(const char *text, const bl_resource_type *type, int64_t nodes,
                         bl_needs_text *needs, bl_error *error);

/* gpu, gpu:2 or gpu:a100:2, among other resources. */
bool bl_sacct_gres(const char *text, int64_t *gpus, bl_error *error);

/* Sets the memory from ReqMem, which may be for each of the cores or nodes. */
bool bl_sacct_requested_memory(const char *text, bl_sacct_resources *resources, bl_error *error);

#endif
