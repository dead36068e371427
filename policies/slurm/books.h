/* All that Slurm's accounting has to say to its scheduler: each job's priority, and which limits
 * refuse, hold or end it. The loops report what happens to jobs, and ask before they start one.
 *
 * A job is `submitted` once for each time that it joins the queue. It then has a standing in each
 * of its partitions, until it is `started` or `withdrawn`. The code begins at books/opening.c. */
#ifndef BL_POLICIES_SLURM_BOOKS_H
#define BL_POLICIES_SLURM_BOOKS_H

#include "policies/slurm/books/holding.h"

typedef struct bl_books bl_books;

/* A waiting job in one partition. It owns nothing. Jobs that asked for the same at the same time,
 * as an array's tasks do, may share one unless `is_personal`. */
typedef struct bl_standing {
    uint32_t queue;
    uint32_t priority;
    double fixed_priority; /* the part that does not change while it waits */
    bool is_personal;

    /* The rest is for the books alone. */
    bl_time accrues_since;
    const struct bl_class_rules *rules; /* NULL if no limit can hold the job */
    bl_extent least;
} bl_standing;

/* For the policy's `create`. It borrows all three for the run. NULL on failure. */
bl_books *bl_books_open(const bl_slurm_config *config, const bl_slurm_rules *rules, bl_view *view,
                        bl_error *error);
void bl_books_close(bl_books *books); /* accepts NULL */

/* Call it before any other at each instant. True if a PriorityCalcPeriod has ended since the last
 * call, and that may have changed priorities or what limits allow. */
bool bl_books_advance(bl_books *books);
/* The next time at which that could be true; BL_NEVER if time alone changes nothing. */
bl_time bl_books_next_change(const bl_books *books);
/* Whether that time matters even if no job waits, as a running one could be overdrawn by then. */
bool bl_books_watch_running_jobs(const bl_books *books);

/* The job's QOS, and that of a partition. Where there is none, they give one that sets nothing. */
const bl_qos *bl_books_qos_of(const bl_books *books, const bl_request *job);
const bl_qos *bl_books_qos_of_queue(const bl_books *books, uint32_t queue);

/* Why the job, not yet submitted, could never run in this partition or would be turned away now.
 * It completes "rejected for" and lasts for the run; NULL if nothing speaks against the job. */
const char *bl_books_refusal(bl_books *books, const bl_request *job, uint32_t queue);

bool bl_books_submitted(bl_books *books, const bl_request *job, bl_error *error);
void bl_books_withdrawn(bl_books *books, const bl_request *job);

/* Of a job that has just been submitted, with its first priority. */
bl_standing bl_books_standing(bl_books *books, const bl_request *job, uint32_t queue);
/* Brings the priority up to the end of the last period. */
void bl_books_prioritise(bl_books *books, const bl_request *job, bl_standing *standing);

/* The name of a limit that keeps the job from starting now, which lasts for the run; or NULL. Slurm
 * asks twice: about the request (`grant` is NULL), and about the nodes that it has chosen. */
const char *bl_books_holder(bl_books *books, const bl_request *job, const bl_standing *standing,
                            const bl_parcels *grant);

/* The same, if that limit will hold the job there for ever, as an allowance does that is used up
 * and never renewed. Ask about a job that is held, and refuse it, or the run cannot end. */
const char *bl_books_lasting_holder(bl_books *books, const bl_request *job,
                                    const bl_standing *standing, const bl_parcels *grant);

/* For a job with no such holder: a time before which past use alone keeps it from starting. */
bl_time bl_books_held_until(bl_books *books, const bl_request *job, const bl_standing *standing);

/* The job is on the machine, and in the partition that its request now names. */
bool bl_books_started(bl_books *books, const bl_request *job, bl_error *error);
/* A suspended job adds nothing to usage, but still counts towards limits. */
void bl_books_suspended(bl_books *books, const bl_request *job);
bool bl_books_resumed(bl_books *books, const bl_request *job, bl_error *error);
void bl_books_ended(bl_books *books, const bl_request *job, bool was_suspended);

/* A running job that must be killed as it has used up an allowance, or NULL. Ask after a period has
 * ended, and again after killing each. */
const bl_request *bl_books_overdrawn(bl_books *books);

#endif
