/* Which nodes are on, as a run goes by:
 *
 *            idle for too long           its shutdown ends
 *       UP ---------------------> LEAVING -----------------> OFF
 *        ^                           :                        |  a job is given it
 *        +-------- BOOTING <.........:<-----------------------+
 *
 * A job may be given a node in any state. It holds all its nodes until the last of them is up, and
 * one that is still shutting down boots as soon as it is off.
 *
 * Sleeping frees nothing and takes nothing, so it needs no event and no pass. The engine says when
 * nodes are taken and left, and what happened to the others is worked out as time moves on.
 * Consecutive nodes in the same state are kept as one row, so a wide job costs no more than a
 * narrow one. */
#ifndef BL_SIM_POWER_SLEEP_H
#define BL_SIM_POWER_SLEEP_H

#include "sim/machine.h"

typedef struct bl_sleep bl_sleep;

/* In the order in which jobs prefer them. */
typedef enum bl_node_state {
    BL_NODE_UP,
    BL_NODE_BOOTING,
    BL_NODE_OFF,
    BL_NODE_LEAVING,
    BL_NODE_STATES
} bl_node_state;

/* The rule for a node. One that has no name goes by the last of its group that has, but is in no
 * list of exceptions. */
bl_sleep_rule bl_sleep_rule_of(const bl_machine *machine, int32_t node);

/* BL_NEVER if such a node stays on. */
static inline bl_time bl_sleep_idle_time(bl_sleep_rule rule)
{
    return rule.is_exempt ? BL_NEVER : rule.idle;
}

/* All nodes are on, and idle from `origin`. It borrows the machine, and adds to `record` whatever
 * is switched. NULL with an error. */
bl_sleep *bl_sleep_create(const bl_machine *machine, bl_time origin, bl_switchings *record,
                          bl_error *error);
void bl_sleep_destroy(bl_sleep *sleep);

/* Gives `to` the state of `from`, which must be of an equal machine. */
bool bl_sleep_copy(bl_sleep *to, const bl_sleep *from, bl_error *error);

/* Switches off the nodes that are due before `now`, which becomes the present. */
bool bl_sleep_advance(bl_sleep *sleep, bl_time now, bl_error *error);

/* A job takes its nodes, and those that sleep are woken. Sets when all of them are up, which is no
 * earlier than the present. */
bool bl_sleep_take(bl_sleep *sleep, const bl_parcels *parcels, bl_time *ready, bl_error *error);
bool bl_sleep_leave(bl_sleep *sleep, const bl_parcels *parcels, bl_error *error);

/* A node's state as the present instant began, so that starting one job does not change where
 * another would go. Lowers *count, if need be, to how many from `node` on share it. */
bl_node_state bl_sleep_state(const bl_sleep *sleep, int32_t node, int32_t *count);

bool bl_sleep_all_up(const bl_sleep *sleep, const bl_parcels *parcels);

#endif
