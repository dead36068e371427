/* Which jobs a machine turns away whatever the policy, found without a run. */
#ifndef BL_SIM_PLAN_SCREEN_H
#define BL_SIM_PLAN_SCREEN_H

#include "sim/setup.h"

/* Sets a flag for each job: whether it breaks its queue's limits on size, or would not fit the
 * empty machine. The setup needs only its jobs, names, machine and queues. A run may reject others
 * too, for their time, a machine-wide resource, a limit on running jobs or a grant. */
bool bl_screen_jobs(const bl_setup *setup, bool *is_refused, bl_error *error);

#endif
