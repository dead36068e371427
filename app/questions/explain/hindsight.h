/* Completes what a watch saw with what only the finished schedule shows. */
#ifndef BL_APP_QUESTIONS_EXPLAIN_HINDSIGHT_H
#define BL_APP_QUESTIONS_EXPLAIN_HINDSIGHT_H

#include "app/questions/explain/watch.h"

/* All zeros is an empty one. */
typedef struct bl_story {
    const bl_followed *subject;
    const bl_schedule *schedule;
    bool has_cycles;         /* the policy has BL_WORKS_IN_CYCLES */
    bl_stretches stretches;  /* from submission; the last is its final start, or its cancellation */
    BL_VEC(bl_stint) rivals; /* the stints of rivals that were there while it waited */
} bl_story;

/* For a job that was not rejected. It borrows the watch and the schedule, and must be freed even on
 * failure. */
bool bl_story_init(bl_story *story, const bl_watch *watch, const bl_schedule *schedule,
                   bl_error *error);
void bl_story_free(bl_story *story);

static inline bl_time bl_story_length(const bl_story *story, size_t stretch)
{
    return story->stretches.items[stretch + 1].start - story->stretches.items[stretch].start;
}

/* The stretch, naming the jobs that held most of what it lacked, or that went before it. */
bl_stretch bl_story_stretch(const bl_story *story, size_t index);

#endif
