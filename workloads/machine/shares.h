/* Shares and limits as `sshare -a`, `sacctmgr show assoc` and `sacctmgr dump` write them. */
#ifndef BL_WORKLOADS_MACHINE_SHARES_H
#define BL_WORKLOADS_MACHINE_SHARES_H

#include "base/notes.h"
#include "workloads/machine/share_tree.h"

/* The tree must start as all zeros, and be freed even if this fails. */
bool bl_shares_read(bl_share_tree *tree, const char *path, bl_notes *notes, bl_error *error);

#endif
