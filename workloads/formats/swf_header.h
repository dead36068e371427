/* The `; Key: value` lines of a Standard Workload Format file. */
#ifndef BL_WORKLOADS_FORMATS_SWF_HEADER_H
#define BL_WORKLOADS_FORMATS_SWF_HEADER_H

#include "base/names.h"
#include "base/units.h"

/* All zeros is a header that says nothing. It copies what it keeps, and the caller frees it. */
typedef struct bl_swf_header {
    int64_t max_procs, max_nodes, epoch, utc_offset;
    bl_label zone; /* the TimeZoneString, which replaces TimeZone */
    bool synthetic;
    bool repeats_parts; /* a preempted job has a summary line as well as a line for each part */
    bl_names queue_numbers, queue_names; /* in step: equal bl_names belong to one queue */
} bl_swf_header;

/* Takes in the text after a semicolon, changing it. Anything but a known key is a comment. Fails if
 * a key's number is faulty; the caller adds the line. */
bool bl_swf_header_read(bl_swf_header *header, char *comment, bl_error *error);

/* The queue's name, or else `number` itself. */
const char *bl_swf_header_queue(const bl_swf_header *header, const char *number);

void bl_swf_header_free(bl_swf_header *header);

#endif
