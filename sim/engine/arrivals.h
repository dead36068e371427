/* When jobs come up to join the queue. A cursor walks the log, which is in arrival order. It passes
 * over jobs that follow others, and those become events once all that they follow is done. */
#ifndef BL_SIM_ENGINE_ARRIVALS_H
#define BL_SIM_ENGINE_ARRIVALS_H

#include "sim/engine/events.h"
#include "sim/setup.h"

typedef struct bl_arrivals {
    const bl_setup *setup;
    bl_events *events;
    bl_event next; /* the log's next arrival; at BL_NEVER if there is none */

    bl_dependency *dependencies; /* by predecessor */
    size_t dependency_count;

    struct bl_dependent {
        uint32_t first; /* of the dependencies that it is the predecessor in */
        uint32_t unmet;
        bool is_dependent, has_started;
        bl_time ready;
    } * dependents; /* by job; NULL without dependencies */
} bl_arrivals;

/* Borrows the setup and the events. It must be freed even if this fails. */
bool bl_arrivals_init(bl_arrivals *arrivals, const bl_setup *setup, bl_events *events,
                      bl_error *error);
void bl_arrivals_free(bl_arrivals *arrivals);

/* Moves the cursor past `next`. */
void bl_arrivals_step(bl_arrivals *arrivals);

/* Makes a job come up, or come up again, at `time`. */
bool bl_arrivals_defer(bl_arrivals *arrivals, uint32_t job, bl_time time, bl_error *error);

/* Tells the jobs that follow `after` that it has just come so far. */
bool bl_arrivals_notify(bl_arrivals *arrivals, uint32_t after, bl_milestone reached, bl_time now,
                        bl_error *error);

#endif
