/* The rules by which a machine switches idle nodes off. sim/power/sleep.h carries them out. */
#ifndef BL_SIM_POWER_POWER_SAVING_H
#define BL_SIM_POWER_POWER_SAVING_H

#include "base/memory.h"
#include "batchlab/time.h"

typedef struct bl_sleep_rule {
    bl_time idle;          /* a node that is idle for longer is switched off; may be BL_NEVER */
    bl_time least_away;    /* it cannot boot until so long after that, if its shutdown is shorter */
    bl_time boot_deadline; /* after which the site gives up on a node; 0 if it never does */
    bool is_exempt;        /* it stays on whatever `idle` is */
    uint32_t standby;      /* 1 + a position in `standbys`; 0 for none */
} bl_sleep_rule;

/* All zeros is a machine whose nodes stay on. */
typedef struct bl_power_saving {
    bool is_on;
    bl_sleep_rule usual;
    BL_VEC(bl_sleep_rule) of_host; /* by host name; empty if all have the usual one */
    int32_t spares;                /* no node is switched off while only so many are on and idle */
    /* For each of some sets of nodes: none is switched off while only so many are on at all. */
    BL_VEC(int32_t) standbys;
    int32_t boots_per_minute, shutdowns_per_minute; /* 0 for any number */
} bl_power_saving;

/* Some nodes of one group begin to shut down, or to boot. */
typedef struct bl_switching {
    bl_time time;
    int32_t first, count;
    bool is_boot;
} bl_switching;

/* Each node's are in order of time, but different nodes' need not be. */
typedef BL_VEC(bl_switching) bl_switchings;

#endif
