/* Which idle nodes a scenario switches off: as its site does, unless --power-saving says more. */
#ifndef BL_APP_PREPARE_ENERGY_POWER_SAVING_H
#define BL_APP_PREPARE_ENERGY_POWER_SAVING_H

#include "base/notes.h"
#include "sim/machine.h"

/* `option` may be NULL. The notes say what the machine leaves to be assumed. */
bool bl_give_power_saving(bl_machine *machine, const char *option, bl_notes *notes,
                          bl_error *error);

#endif
