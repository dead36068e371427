#ifndef BL_SIM_VERSION_H
#define BL_SIM_VERSION_H

#define BL_VERSION "0.2.0"

/* The "format" of every JSON file that we read or write. */
#define BL_FILE_FORMAT 1

#endif
