/* Sharing a command's runs among processes: by hand with --shard, or as a Slurm job array with a
 * job after it that merges the results. */
#ifndef BL_APP_CLI_JOB_ARRAY_H
#define BL_APP_CLI_JOB_ARRAY_H

#include "app/cli/command.h"
#include "app/questions/shard.h"

typedef struct cli_sharding {
    const char *shard;
    bool slurm;
    int64_t tasks, max_array_size;
    const char *sbatch;
} cli_sharding;

/* The rows of a table of options, for a configuration whose member `sharding` is one of those. */
// clang-format off
#define CLI_SHARDING_OPTIONS(config) \
    {{BL_PARAM(config, sharding.shard, "shard", TEXT, NULL, \
               "make only the Ith of N parts of the runs; shards may share a folder")}, \
     .placeholder = "I/N"}, \
    {{BL_PARAM(config, sharding.slurm, "slurm", FLAG, NULL, \
               "submit the shards as a Slurm job array, and a merge after it")}, \
     .placeholder = NULL}, \
    {{BL_PARAM(config, sharding.tasks, "tasks", INTEGER, "20", "the size of that array"), \
      .min = 1, .max = 100000}, \
     .placeholder = "N"}, \
    {{BL_PARAM(config, sharding.max_array_size, "max-array-size", INTEGER, "1001", \
               "the site's MaxArraySize, which the array stays within"), \
      .min = 2, .max = 4000001}, \
     .placeholder = "N"}, \
    {{BL_PARAM(config, sharding.sbatch, "sbatch", TEXT, NULL, \
               "more options for sbatch, as in --sbatch='-p short -t 60'")}, \
     .placeholder = "OPTIONS"}
// clang-format on

/* Without --shard, it is the only one. */
bool cli_parse_shard(const cli_sharding *sharding, bl_shard *shard, bl_error *error);

typedef struct cli_job_array {
    const cli_call *call; /* each job repeats it, from the same working folder */
    const cli_sharding *sharding;
    const char *folder;  /* which exists */
    size_t parts;        /* the most tasks that would each have work */
    const char *merging; /* the options that make the call a merge */
    bool submits;        /* or only writes the scripts */
} cli_job_array;

bool cli_submit_job_array(const cli_job_array *array, bl_error *error);

#endif
