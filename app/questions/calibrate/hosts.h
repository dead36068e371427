/* A machine file, read off the hosts that a log's jobs ran on. The parts are in hosts/. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_HOSTS_H
#define BL_APP_QUESTIONS_CALIBRATE_HOSTS_H

#include "sim/workload.h"

#define BL_HOSTS_FILE_MAX 20000 /* bytes */

/* The log must come from bl_input_load_with_hosts. Every job that ran in it can run on the machine.
 * The caller frees the text. `evidence` gets a sentence for each partition, and then some on what
 * the log cannot show.
 *
 * If there is no such machine, the text is NULL and that is no failure. `evidence` then says why,
 * unless the log has no hosts at all. */
bool bl_machine_from_hosts(const bl_workload *log, char **machine_json, bl_notes *evidence,
                           bl_error *error);

#endif
