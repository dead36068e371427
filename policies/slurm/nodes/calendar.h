/* Which nodes are in service, and for whom. Slurm knows reservations in advance, and an announced
 * outage is a reservation for nobody. It learns of any other outage when that begins, and does not
 * know when it will end. */
#ifndef BL_POLICIES_SLURM_NODES_CALENDAR_H
#define BL_POLICIES_SLURM_NODES_CALENDAR_H

#include "base/bits.h"
#include "sim/site_view.h"

/* By start. Those before `first` are over, and those from `begun` on are still to come. */
typedef struct bl_outage_list {
    const bl_outage **items;
    size_t first, begun, count;
} bl_outage_list;

typedef struct bl_calendar {
    bl_surroundings site;
    bl_outage_list announced, sudden;
    bl_bits *up;
    bool has_names; /* some reservation has one */
} bl_calendar;

/* It must be freed even if this fails. */
bool bl_calendar_init(bl_calendar *calendar, const bl_surroundings *site, bl_error *error);
void bl_calendar_free(bl_calendar *calendar);

/* Moves on to `now`, which must be done at least whenever an outage begins suddenly or ends. */
void bl_calendar_advance(bl_calendar *calendar, bl_time now);

/* The next time after now at which a reservation with a name begins, or BL_NEVER. */
bl_time bl_calendar_next_opening(const bl_calendar *calendar);

/* Whether the machine has the reservation that the kind asks for, and binds the kind to it. */
bool bl_calendar_confines(const bl_calendar *calendar, const bl_kind *kind);

/* For such a kind: the first time from `from` at which its reservation is open, or BL_NEVER. It
 * sets `nodes`, unless that is NULL, to those that the reservation has then. */
bl_time bl_calendar_opening(const bl_calendar *calendar, const bl_kind *kind, bl_time from,
                            bl_bits *nodes);

/* For such a kind: the end of its reservation if that is open now, or else 0. */
bl_time bl_calendar_closing(const bl_calendar *calendar, const bl_kind *kind);

/* Takes out of `nodes` those that others have reserved at some time in [start, end). Returns
 * whether any such reservation exists, and sets `next` to the start of the first after `end`. */
bool bl_calendar_keep_off(const bl_calendar *calendar, const bl_kind *kind, bl_time start,
                          bl_time end, bl_bits *nodes, bl_time *next);

/* The first end of a reservation after `time`, or BL_NEVER. */
bl_time bl_calendar_next_end(const bl_calendar *calendar, bl_time time);

#endif
