/* The syntax of what sacctmgr and sshare write: tables with separators or at a fixed width, and the
 * lines of `sacctmgr dump`. */
#ifndef BL_WORKLOADS_ACCOUNTS_EXPORT_H
#define BL_WORKLOADS_ACCOUNTS_EXPORT_H

#include "base/text.h"
#include "batchlab/time.h"

#define BL_EXPORT_FIELDS_MAX 128

/* A cell that is not empty, without its quotes. The text may be changed in place. */
typedef struct bl_export_field {
    const char *key;
    char *text;
    size_t indent; /* the blanks before it */
} bl_export_field;

/* A row of a table, or a line of a dump. The first field of `User - 'ada':Fairshare=10` has the key
 * User. */
typedef struct bl_export_record {
    bool is_dumped;
    size_t line, count;
    bl_export_field fields[BL_EXPORT_FIELDS_MAX];
} bl_export_record;

/* One kind of export. Lists of keys have commas, and match in any case. */
typedef struct bl_export_form {
    const char *command;         /* that writes it, for messages */
    const char *header_words[2]; /* the first line with both is the header; others are titles */
    const char *needed_column;   /* a list, of which the header must have one */
    const char *complaint;       /* if it has none */
    bool (*read)(void *context, const bl_export_record *record, bl_error *error);
} bl_export_form;

/* Hands each record to the form's `read`, and blames its line if that fails. */
bool bl_export_read(bl_text *text, const bl_export_form *form, void *context, bl_error *error);

/* The first field with one of these keys, or NULL. */
const bl_export_field *bl_export_find(const bl_export_record *record, const char *keys);

/* Fails if the text ends in the + with which a fixed width marks what did not fit. */
bool bl_export_is_whole(const char *text, bl_error *error);

/* Whether the text is one of the ways to write that a value is not set. */
bool bl_export_is_unset(const char *text);

/* A duration, in which a bare number counts in `unit`. */
bool bl_export_duration(const char *text, bl_time unit, bl_time *duration, bl_error *error);

#endif
