/* Jobs that used the machine but cannot be replayed, such as those still running. */
#ifndef BL_APP_PREPARE_UNREPLAYED_H
#define BL_APP_PREPARE_UNREPLAYED_H

#include "app/scenario/window.h"
#include "base/notes.h"

/* Appends those that arrived between --from and --until, and no later than the last job that
 * --first leaves. `window` is what bl_select_window made of these options. */
bool bl_select_unreplayed(const bl_workload *log, const bl_options *options, bl_range window,
                          bl_jobs *jobs, bl_error *error);

/* Says so if those of the window hold a part of its work that matters to a replay. */
bool bl_note_unreplayed(const bl_workload *log, const bl_options *options, bl_range window,
                        bl_notes *notes, bl_error *error);

#endif
