/* Jobs that used the machine but cannot be replayed, such as those still running. */
#ifndef BL_APP_PREPARE_UNREPLAYED_H
#define BL_APP_PREPARE_UNREPLAYED_H

#include "app/scenario/window.h"

/* Appends those that arrived between --from and --until, and no later than the last job that
 * --first leaves. `window` is what bl_select_window made of these options. */
bool bl_select_unreplayed(const bl_workload *log, const bl_options *options, bl_range window,
                          bl_jobs *jobs, bl_error *error);

#endif
