/* From files or a generator to a cleaned workload. */
#ifndef BL_WORKLOADS_LOAD_H
#define BL_WORKLOADS_LOAD_H

#include "base/spec.h"
#include "sim/workload.h"
#include "workloads/read_options.h"

extern const bl_catalog bl_reader_catalog;
extern const bl_catalog bl_generator_catalog;

/* Reads and cleans the files as one log. `options` may be NULL. The workload borrows nothing, and
 * the caller frees it. On failure it is left empty, and the error names the file and the line. */
bool bl_workload_read(bl_workload *workload, const char *const *paths, size_t path_count,
                      const bl_read_options *options, bl_error *error);

/* Runs a generator chosen from bl_generator_catalog. The caller frees the workload. On failure it
 * is left empty. */
bool bl_workload_generate(bl_workload *workload, const bl_spec *generator, uint64_t seed,
                          bl_error *error);

#endif
