/* Makes sure that every job that ran can run in a replay, which splits it evenly. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_HOSTS_ROOM_H
#define BL_APP_QUESTIONS_CALIBRATE_HOSTS_ROOM_H

#include "app/questions/calibrate/hosts/marks.h"

/* Enlarges and marks as few hosts as will do; `*changed` counts the jobs that needed it. If a job
 * needs more hosts than there are, `*misfit` is that job, and otherwise it is NULL. */
bool bl_make_room_for_all(bl_marks *marks, bl_host *hosts, size_t *changed, const bl_job **misfit,
                          bl_error *error);

#endif
