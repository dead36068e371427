/* What a site's accounting database knows: who has what share, and what they have used. */
#ifndef BL_SIM_ACCOUNTS_H
#define BL_SIM_ACCOUNTS_H

#include "base/memory.h"
#include "batchlab/site.h"

/* All zeros stands for none. */
typedef struct bl_accounts {
    BL_VEC(bl_association) associations;
    uint32_t *association_of; /* by the run's jobs; always a user */
    float *billing;           /* by the run's jobs: what a second of it counts for */
    BL_VEC(bl_past_use) history;
} bl_accounts;

#endif
