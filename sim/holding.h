/* What a stint is priced by. Bills and grants both go by it, so that they agree. */
#ifndef BL_SIM_HOLDING_H
#define BL_SIM_HOLDING_H

#include "sim/charging.h"
#include "sim/gpus/gpu_fractions.h"
#include "sim/gpus/gpu_types.h"
#include "sim/setup.h"

static inline bl_placing bl_placing_of(const bl_setup *setup, const bl_schedule *schedule,
                                       const bl_stint *stint)
{
    bl_placing where = {.nodes = stint->placed.nodes};
    if (where.nodes > 0 && stint->amount.gpus > 0) {
        int32_t first = schedule->parcels.items[stint->placed.first].node;
        const bl_machine *machine = setup->machine;
        where.gpu_type =
            bl_gpu_type_on(machine, bl_machine_group_of(machine, first), stint->extras);
        where.gpu_fraction = bl_stint_gpu_fraction(machine, setup->log, schedule, stint);
    }
    return where;
}

/* The stint's job, with the queue and resources that it had then. It is in `room` if they differ.
 */
static inline const bl_job *bl_job_as_held(const bl_setup *setup, const bl_stint *stint,
                                           bl_job *room)
{
    const bl_job *job = &setup->jobs[stint->job];
    if (stint->queue == job->queue && stint->amount.cores == job->cores &&
        stint->amount.memory == job->memory && stint->amount.gpus == job->gpus)
        return job;
    *room = *job;
    room->cores = stint->amount.cores;
    room->memory = stint->amount.memory;
    room->gpus = stint->amount.gpus;
    room->queue = stint->queue;
    return room;
}

#endif
