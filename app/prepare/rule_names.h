/* The users, accounts and queues that a rule such as --limit names, among those of a log. */
#ifndef BL_APP_PREPARE_RULE_NAMES_H
#define BL_APP_PREPARE_RULE_NAMES_H

#include "base/names.h"
#include "base/notes.h"

typedef struct bl_rule_names {
    const char *option, *rule; /* such as "limit", and its value */
    bl_notes *notes;
    bool has_stranger; /* the log lacks one of them, so the rule covers no job */
} bl_rule_names;

/* Looks `text` up, unless it is NULL. The rule's first stranger gets a note. */
bool bl_rule_name(bl_rule_names *names, const bl_names *known, const char *noun, const char *text,
                  bl_name *name, bl_error *error);

#endif
