/* The times of Slurm's power saving that a line may give: the cluster's, a partition's or a node's.
 */
#ifndef BL_WORKLOADS_MACHINE_SLURM_SLEEP_KEYS_H
#define BL_WORKLOADS_MACHINE_SLURM_SLEEP_KEYS_H

#include "base/error.h"
#include "batchlab/time.h"

typedef enum bl_slurm_sleep_key {
    BL_SUSPEND_TIME,
    BL_SUSPEND_TIMEOUT,
    BL_RESUME_TIMEOUT,
    BL_SLEEP_KEYS
} bl_slurm_sleep_key;

/* All zeros gives none. INFINITE is BL_NEVER. */
typedef struct bl_slurm_sleep_keys {
    bool gives[BL_SLEEP_KEYS];
    bl_time time[BL_SLEEP_KEYS];
} bl_slurm_sleep_keys;

/* BL_SLEEP_KEYS for any other key. */
bl_slurm_sleep_key bl_slurm_sleep_key_of(const char *key);

/* The value may be as scontrol shows it: with its unit, or GLOBAL for one that is not given. */
bool bl_slurm_sleep_key_set(bl_slurm_sleep_keys *keys, bl_slurm_sleep_key key, const char *value,
                            bl_error *error);

#endif
