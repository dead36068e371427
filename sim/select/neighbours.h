/* The selector that contains failures. It needs a view, so it is run as a guest would be. */
#ifndef BL_SIM_SELECT_NEIGHBOURS_H
#define BL_SIM_SELECT_NEIGHBOURS_H

#include "sim/selection.h"

extern const bl_selection_way bl_fewest_neighbours;

#endif
