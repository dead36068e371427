/* Which hosts a job may use. A "mark" is a partition or a feature: a host has the marks of the jobs
 * that ran on it, and a job may use the hosts that have all of its own. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_HOSTS_MARKS_H
#define BL_APP_QUESTIONS_CALIBRATE_HOSTS_MARKS_H

#include "app/questions/calibrate/hosts/sizes.h"

typedef struct bl_host_mark {
    char *name;
    size_t jobs; /* that have it and are placed */
} bl_host_mark;

/* What is known of one mark on one host. */
typedef struct bl_marking {
    uint32_t jobs;
    bool holds;
} bl_marking;

typedef struct bl_marks {
    const bl_placements *placements;
    BL_VEC(bl_host_mark) list;
    uint32_t partition_count; /* they come first; 0 is that of the jobs with no queue */
    uint32_t *of_queue;       /* by the log's queue */
    /* The marks of the log's constraint c are from feature_ends[c - 1] to feature_ends[c]. */
    BL_VEC(uint32_t) features;
    size_t *feature_ends;
    bl_marking *table; /* a row for each host; NULL if it would be too large */
} bl_marks;

/* Borrows the placements. It must be freed even if this fails. */
bool bl_marks_init(bl_marks *marks, const bl_placements *placements, bl_error *error);
void bl_marks_free(bl_marks *marks);

static inline bl_marking *bl_marks_on(const bl_marks *marks, uint32_t host)
{
    return &marks->table[host * marks->list.count];
}

bool bl_marks_admit(const bl_marks *marks, uint32_t host, const bl_job *job);

/* Gives the host the job's marks. */
void bl_marks_grant(bl_marks *marks, uint32_t host, const bl_job *job);

/* Gives a mark to all the hosts of a kind if it was seen on more than `fraction` of them. So too a
 * feature that was asked for too seldom to show where it ends. */
bool bl_marks_widen(bl_marks *marks, const bl_host *hosts, double fraction, bl_error *error);

#endif
