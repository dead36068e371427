/* What reports on a workflow need to know of Nextflow traces. */
#ifndef BL_WORKLOADS_FORMATS_NEXTFLOW_H
#define BL_WORKLOADS_FORMATS_NEXTFLOW_H

#define BL_NEXTFLOW_FORMAT "nextflow"

/* The reason under which tasks are adjusted if the trace has no cpus or no memory column. */
#define BL_NEXTFLOW_NO_REQUESTS "no_resource_request"

/* The reasons under which tasks are dropped for their status. */
#define BL_NEXTFLOW_CACHED "cached"
#define BL_NEXTFLOW_UNFINISHED "unfinished"

#define BL_NEXTFLOW_SETTINGS                                                                       \
    "Run the pipeline with this in nextflow.config: trace { enabled = true; raw = true; fields = " \
    "'task_id,native_id,process,name,status,exit,attempt,submit,start,complete,realtime,cpus,"     \
    "memory,time,queue,%%cpu,peak_rss' }"

#endif
