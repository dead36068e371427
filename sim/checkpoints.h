/* Checkpoints. A job writes one after every `every` of its work, unless that is its last. Its
 * "course" is its work and its checkpoints in order, in milliseconds of running alone; the jobs of
 * a run have had their run times and limits lengthened to courses.
 *
 * Here are 2.5 h of work, with every=1h, cost=10m and restart=5m, and a failure after 90 min:
 *
 *     minute of the course   0             60  70    90       130 140    170
 *     first attempt          [=============][cc][====x
 *     second attempt                         [r][=============][cc][======]
 *
 * The second attempt goes on from minute 70, but must first read the checkpoint. That takes as
 * long as if it began at minute 65, which is its "head start". */
#ifndef BL_SIM_CHECKPOINTS_H
#define BL_SIM_CHECKPOINTS_H

#include "batchlab/time.h"

/* All zeros is no checkpoints: a course is then the work itself, and no job has a head start. */
typedef struct bl_checkpoints {
    bl_time every, cost, restart;
} bl_checkpoints;

/* The length of the course for so much work. */
static inline bl_time bl_course_of(const bl_checkpoints *rule, bl_time work)
{
    return rule->every ? work + (work - 1) / rule->every * rule->cost : work;
}

/* How many checkpoints are complete so far into a course. */
static inline int64_t bl_checkpoints_by(const bl_checkpoints *rule, bl_time position)
{
    return rule->every ? position / (rule->every + rule->cost) : 0;
}

/* How much work is done so far into a course. It undoes bl_course_of. */
static inline bl_time bl_work_by(const bl_checkpoints *rule, bl_time position)
{
    if (!rule->every)
        return position;
    bl_time since = position % (rule->every + rule->cost);
    return bl_checkpoints_by(rule, position) * rule->every +
           (since < rule->every ? since : rule->every);
}

/* The head start after an attempt that had `before`, and got as far as `reached`. A job starts
 * afresh if that is quicker than reading its checkpoint. */
static inline bl_time bl_head_start(const bl_checkpoints *rule, bl_time before, bl_time reached)
{
    bl_time after = bl_checkpoints_by(rule, reached) * (rule->every + rule->cost) - rule->restart;
    return after > before ? after : before;
}

#endif
