/* A scenario's co-scheduling: each job's application, who opts out, and the interference model. */
#ifndef BL_APP_STUDY_NEIGHBOURS_H
#define BL_APP_STUDY_NEIGHBOURS_H

#include "sim/interference.h"

struct bl_experiment;

typedef struct bl_neighbours {
    bl_interference interference; /* `assess` is NULL if there is none */
} bl_neighbours;

#endif
