/* How the process meets signals, closed descriptors and the end of memory. */
#ifndef BL_APP_CLI_PROCESS_H
#define BL_APP_CLI_PROCESS_H

/* To be called first. From then on, a signal that ends the process removes its unfinished files. */
void cli_prepare_process(void);

#endif
