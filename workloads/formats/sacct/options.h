/* The options in a SubmitLine, found as sbatch, srun and salloc find them.
 *
 * Slurm makes that line by joining the command's words with blanks, so the user's quotes are gone.
 * In `sbatch --comment big run -N 2 job.sh`, nothing shows that `run` is not the script. The walk
 * stops there, and says that it is in doubt. */
#ifndef BL_WORKLOADS_FORMATS_SACCT_OPTIONS_H
#define BL_WORKLOADS_FORMATS_SACCT_OPTIONS_H

#include <stdbool.h>

typedef enum bl_option_meaning {
    BL_OPT_HARMLESS,  /* it has no bearing on scheduling, or none that other columns do not show */
    BL_OPT_FREE_TEXT, /* likewise, and its value often has blanks */
    BL_OPT_WRAP,
    BL_OPT_UNMODELLED,
    BL_OPT_ARRAY,
    BL_OPT_BEGIN,
    BL_OPT_CONSTRAINT,
    BL_OPT_CONTIGUOUS,
    BL_OPT_CPUS_PER_GPU,
    BL_OPT_CPUS_PER_TASK,
    BL_OPT_DEPENDENCY,
    BL_OPT_EXCLUDE,
    BL_OPT_EXCLUSIVE,
    BL_OPT_GPUS,
    BL_OPT_GPUS_PER_NODE,
    BL_OPT_GPUS_PER_TASK,
    BL_OPT_GRES,
    BL_OPT_HOLD,
    BL_OPT_LICENSES,
    BL_OPT_MEM,
    BL_OPT_MEM_PER_CPU,
    BL_OPT_MEM_PER_GPU,
    BL_OPT_NICE,
    BL_OPT_NO_REQUEUE,
    BL_OPT_NODELIST,
    BL_OPT_NODES,
    BL_OPT_OVERSUBSCRIBE,
    BL_OPT_PARTITION,
    BL_OPT_QOS,
    BL_OPT_REQUEUE,
    BL_OPT_RESERVATION,
    BL_OPT_SPREAD_JOB,
    BL_OPT_SWITCHES,
    BL_OPT_TASKS,
    BL_OPT_TASKS_PER_NODE,
    BL_OPT_TIME,
    BL_OPT_TMP,
} bl_option_meaning;

typedef struct bl_option_walk {
    /* The option that was last found. Its value is "" if it has none. */
    bl_option_meaning meaning;
    const char *name; /* in full, without the dashes */
    char *value;

    bool is_in_doubt; /* the command may have had options that the walk did not find */

    /* The walk's own. */
    char *rest, *letters;
    unsigned program;
    bool follows_text, is_wrapped;
} bl_option_walk;

/* False unless the line runs one of the three programs. The walk cuts the line into words. */
bool bl_option_walk_begin(bl_option_walk *walk, char *line);

/* False at the script, or at the end of the line. */
bool bl_option_walk_next(bl_option_walk *walk);

#endif
