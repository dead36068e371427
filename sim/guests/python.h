/* The way into Python. Nothing is linked to it: the first guest that needs it loads the library of
 * the user's own interpreter, unless this process is one already. The package's source is built
 * into the program, and python/batchlab/_guests.py makes the descriptors. Python then stays loaded.
 */
#ifndef BL_SIM_GUESTS_PYTHON_H
#define BL_SIM_GUESTS_PYTHON_H

#include <stddef.h>

#include "base/error.h"

/* The descriptor that runs classes in that bl_guest_role; NULL with an error. It lasts as long as
 * the process, and any thread may use it. */
const void *bl_python_descriptor(size_t role, bl_error *error);

#endif
