/* The lists in which PBS Pro and Torque say what a job asked for and where it ran. */
#ifndef BL_WORKLOADS_FORMATS_PBS_RESOURCES_H
#define BL_WORKLOADS_FORMATS_PBS_RESOURCES_H

#include "base/error.h"

#include <stdint.h>

/* Totals for a job; 0 where a list does not say. They are reals so that no list overflows them. */
typedef struct bl_pbs_totals {
    double cores, nodes, gpus, memory;
} bl_pbs_totals;

/* 120gb, 12.27M or 4mw, where a word is `word` bytes. False if it is malformed. */
bool bl_pbs_size(const char *text, int word, double *bytes);

/* PBS's `2:ncpus=32:mem=120gb+1:ncpus=1` or Torque's `4:ppn=8:gpus=1+n17:ppn=2`. False if it is
 * malformed. */
bool bl_pbs_read_chunks(const char *text, int word, bl_pbs_totals *totals);

/* The same for an exec_vnode such as `(n1:ncpus=8:ngpus=1)+(n2[0]:ncpus=4+n2[1]:ncpus=4)`, whose
 * vnodes do not tell the number of nodes. */
bool bl_pbs_read_vnodes(const char *text, int word, bl_pbs_totals *totals);

/* An exec_host such as `n1/0*32+n2/0*32` or `n1/0-3,8+n2/0`. It is false only without memory. */
bool bl_pbs_read_hosts(const char *text, bl_pbs_totals *totals, bl_error *error);

#endif
