/* What a result says to people, as a list of paragraphs and tables. The terminal prints the list in
 * order, and a page sets each block where its role belongs, so the two say the same. */
#ifndef BL_APP_REPORT_OUTLINE_H
#define BL_APP_REPORT_OUTLINE_H

#include "app/report/columns.h"
#include "base/memory.h"

/* A table on a page shows no more, and says so. */
#define BL_PAGE_ROWS_MAX 400

typedef struct bl_table {
    const char *title; /* for a page alone; may be NULL. The terminal shows only a BL_HEADING. */
    const bl_column *columns;
    const cJSON *rows;
    const char *legend; /* may be NULL */
} bl_table;

typedef enum bl_block_role {
    /* A page opens with these. */
    BL_WARNING, /* that the answer cannot be relied on; labelled with its subject */
    BL_ANSWER,
    BL_FINDING, /* an item of a list */
    BL_CAVEAT,  /* what a reader must know before trusting the answer; labelled with its subject */
    BL_REMARK,  /* how the answer was reached */

    /* The body. */
    BL_HEADING,
    BL_PARAGRAPH,
    BL_ITEM,     /* its label, if it has one, stands in for the terminal's dash */
    BL_VERBATIM, /* a line to be copied */
    BL_FACT,     /* a label and its value */
    BL_TABLE,

    /* A page ends with these. */
    BL_NOTE,
    BL_TERM, /* for the glossary, beyond what that finds by itself; not for the terminal */

    /* For the terminal alone. */
    BL_KEY, /* the little that it has in place of a glossary */
    BL_GAP,
} bl_block_role;

typedef struct bl_outline_block {
    bl_block_role role;
    char *label, *text;  /* either may be NULL */
    bl_metric_id metric; /* that a fact shows, if any */
    bl_table table;      /* with only the columns that are shown */
} bl_outline_block;

/* Start with the first two members, and the rest zero. It copies texts and columns, and borrows
 * rows and all that tables and columns point to. */
typedef struct bl_outline {
    const cJSON *result;
    bool is_page; /* which has room for more rows and longer headings, and travels without us */
    BL_VEC(bl_outline_block) blocks;
    cJSON *owned;
    bool out_of_memory;
} bl_outline;

/* Outlines `outline->result`. */
typedef void bl_outliner(bl_outline *outline);

/* These report nothing: bl_outline_check fails if one of them did. An empty text is left out. */
void bl_say(bl_outline *outline, bl_block_role role, const char *format, ...) BL_PRINTF(3, 4);
void bl_say_under(bl_outline *outline, bl_block_role role, const char *label, const char *format,
                  ...) BL_PRINTF(4, 5);
void bl_say_more(bl_outline *outline, const char *format, ...) BL_PRINTF(2, 3); /* in the last */
void bl_say_each(bl_outline *outline, bl_block_role role, const cJSON *texts);
void bl_say_metric(bl_outline *outline, const cJSON *run, bl_metric_id metric); /* as a fact */
void bl_outline_gap(bl_outline *outline);

/* A heading, and the texts under it, unless there are none. */
void bl_outline_list(bl_outline *outline, const char *heading, bl_block_role role,
                     const cJSON *texts);

/* A table is left out if it has no rows, or nothing to show but its first column. */
void bl_outline_table(bl_outline *outline, bl_table table);

/* Whether there is a block with that label, of a role whose blocks all have one. */
bool bl_outline_has(const bl_outline *outline, bl_block_role role, const char *label);

/* A new array, and a copy of a text, that last as long as the outline. */
cJSON *bl_outline_own_array(bl_outline *outline);
const char *bl_outline_own_text(bl_outline *outline, const char *text);

bool bl_outline_check(const bl_outline *outline, bl_error *error);
void bl_print_outline(FILE *out, const bl_outline *outline);
void bl_outline_free(bl_outline *outline);

#endif
