/* The books' record of each job between its submission and its end, and the lines in which waiting
 * jobs stand for a place among those that gain age. */
#ifndef BL_POLICIES_SLURM_BOOKS_BOOKINGS_H
#define BL_POLICIES_SLURM_BOOKS_BOOKINGS_H

#include "policies/slurm/books/limits.h"

typedef struct bl_booking {
    const bl_request *job; /* NULL if the booking is free */
    uint32_t queue;
    const bl_class_rules *rules; /* in that queue; NULL if no quota is enforced */
    bl_holding holding;          /* the least that it can be given there, and then what it was */

    /* While it waits. */
    bl_time accrues_since;   /* BL_NEVER while it stands in line */
    uint32_t before, behind; /* it in the line, as bookings' numbers */

    /* Once it has started. */
    bl_parcels parcels;
    bl_time running_since; /* BL_NEVER while it is suspended */
    bl_time ahead;         /* of its time limit, as its quotas have it */
    bl_time ahead_at;      /* when that was so */
    uint32_t place;        /* its place among the books' `clocked`, if its rules have a clock */
} bl_booking;

/* All zeros is empty. Bookings are numbered from 1, and move when one is added. */
typedef struct bl_bookings {
    BL_VEC(bl_booking) all;
    BL_VEC(uint32_t) unused;
    BL_VEC(uint32_t) by_index; /* of their jobs */
} bl_bookings;

/* NULL on failure. */
bl_booking *bl_bookings_add(bl_bookings *bookings, const bl_request *job, bl_error *error);
void bl_bookings_remove(bl_bookings *bookings, bl_booking *booking);
void bl_bookings_free(bl_bookings *bookings);

static inline uint32_t bl_booking_number(const bl_bookings *bookings, const bl_request *job)
{
    return bookings->by_index.items[job->index];
}

static inline bl_booking *bl_booking_at(const bl_bookings *bookings, uint32_t number)
{
    return &bookings->all.items[number - 1];
}

static inline bl_booking *bl_booking_of(const bl_bookings *bookings, const bl_request *job)
{
    return bl_booking_at(bookings, bl_booking_number(bookings, job));
}

/* A job begins to wait, and gains age if there is a place. Its `rules` must be set. */
void bl_accrual_join(bl_bookings *bookings, bl_bindings *all, bl_booking *booking);

/* It waits no longer, and the next in line take its places. */
void bl_accrual_leave(bl_bookings *bookings, bl_bindings *all, bl_booking *booking, bl_time now);

#endif
