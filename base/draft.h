/* A file in the making, which takes its final name only once it is whole. Functions that fail set
 * errno. */
#ifndef BL_BASE_DRAFT_H
#define BL_BASE_DRAFT_H

#include <stdbool.h>

typedef struct bl_draft {
    int descriptor;
    bool named;            /* whether `name` exists yet */
    struct bl_draft *next; /* among the named drafts */
    char name[];           /* a hidden one, beside the final name */
} bl_draft;

/* Makes an empty file in the folder of `path`. Where the file system allows, and unless it
 * `needs_name`, it has no name, so that not even SIGKILL leaves it behind. The caller frees it.
 * NULL means failure. */
bl_draft *bl_draft_create(const char *path, bool needs_name);

/* Puts the file at `path` in one step, in place of any that is there. It must still be freed. */
bool bl_draft_publish(bl_draft *draft, const char *path);

/* Closes the file, and removes it unless it was published. Accepts NULL. */
void bl_draft_free(bl_draft *draft);

/* Removes every draft of the process, which must end next. Safe in a signal handler that blocks
 * other signals. */
void bl_drafts_abandon(void);

#endif
