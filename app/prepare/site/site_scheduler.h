/* The interface of site schedulers. A site scheduler is a real one, such as Slurm, whose own files
 * describe a machine and the settings by which it is run. Each has a folder here with one constant
 * descriptor, and a line in the catalog of site_files.c. The rest of app/ knows only descriptors.
 *
 * A scenario's files are first offered to `gather`. Those that a scheduler claims go to its `load`
 * together, and the other hooks then answer from what `load` returned. They are called from many
 * threads at once, so they must not change it. */
#ifndef BL_APP_PREPARE_SITE_SITE_SCHEDULER_H
#define BL_APP_PREPARE_SITE_SITE_SCHEDULER_H

#include "app/prepare/site/outage_clock.h"
#include "app/scenario/knob.h"
#include "base/catalog.h"
#include "base/names.h"
#include "base/notes.h"
#include "sim/setup.h"

typedef struct bl_site_file {
    char *path;
    int kind;           /* a number of the scheduler's own choosing */
    const char *option; /* the one that it stands for, such as "machine" or "shares" */
} bl_site_file;

/* All zeros is none. */
typedef struct bl_site_files {
    const struct bl_site_scheduler *scheduler; /* NULL if there are none */
    BL_VEC(bl_site_file) list;
    bool claims_machine; /* the file of --machine is among them */
    bl_notes notes;
} bl_site_files;

typedef BL_VEC(const char *) bl_outage_paths;

/* A value that a site's files give to a parameter. Both texts last as long as what was loaded. */
typedef struct bl_site_default {
    const char *value; /* as a user would write it; NULL if the files give none */
    const char *place; /* FILE:LINE, to blame if the value is bad; may be NULL */
} bl_site_default;

/* How a job of a restated log is submitted anew. */
typedef struct bl_resubmission {
    const bl_job *before;
    bool is_moved, is_resized; /* to one named queue; to another number of cores */
    bool has_logged_limit;     /* no model has replaced it */
} bl_resubmission;

typedef struct bl_site_change {
    bl_knob knob;
    const char *value;
    bool is_implied; /* by a whole value of --policy, and not named by itself */
} bl_site_change;

/* What makes the real site follow some changes to a scenario. The first three are given. */
typedef struct bl_site_edits {
    const bl_setup *setup;      /* before the changes */
    const bl_scenario *changed; /* with them */
    const void *config;         /* of the policy, with them */
    const char *file;           /* the name of the one that `lines` are for */
    bl_notes lines, commands;   /* each ready to be copied */
    bl_notes remarks;           /* sentences on what those two cannot say */
} bl_site_edits;

typedef struct bl_site_scheduler {
    const char *name;        /* for people: "Slurm" */
    const char *policy;      /* the policy that models it, and the default one on its machines */
    const char *charging;    /* the charging model by which it weighs use for fair-share */
    const char *changes_key; /* the member of a run that lists what `describe_change` says */
    /* The policies that `compare` tries before the usual ones; ends with NULL. */
    const char *const *comparisons;
    const char *const *log_formats; /* the readers of its own logs; ends with NULL */

    /* Adds the files that it will use, judged by their content: that of --machine, which may be
     * NULL, and those of the folder of --site. It adds none if none is its own. */
    bool (*gather)(const char *machine, const bl_names *folder, bl_site_files *files,
                   bl_error *error);

    /* Interns the paths of other files that loading this one reads. May be NULL. */
    bool (*list_includes)(const bl_site_file *file, bl_names *paths, bl_error *error);

    /* Reads at least one file, fills the empty `machine` with nodes and finishes it, and returns
     * the rest of what the files say, or NULL on failure. The caller frees the machine in either
     * case. */
    void *(*load)(const bl_site_files *files, bl_machine *machine, bl_error *error);
    void (*unload)(void *loaded);

    /* The site's value for a parameter of `policy`, and for one of `charging`. It takes the place
     * of the parameter's own default, so a user's value still wins. `config` is the component's,
     * with the user's values and the site's for earlier parameters. `loaded` is NULL on a machine
     * that is not this scheduler's. Either may be NULL. */
    bl_site_default (*policy_default)(const void *loaded, const bl_param *param,
                                      const void *config);
    bl_site_default (*charging_default)(const void *loaded, const bl_param *param,
                                        const void *config);

    /* Turns the jobs of a copy of one of its own logs into what their users asked for, and adds
     * their dependencies; see app/prepare/site/requested.h. It may change the log's jobs and
     * wishes, and leaves the jobs in arrival order. `queues` are by the log's names. May be NULL.
     */
    bool (*restate)(bl_workload *log, const bl_machine *machine, const bl_queue *queues,
                    bl_dependencies *dependencies, bl_notes *notes, bl_error *error);

    /* Gives a job that has its new queue and cores what follows from those, such as the queue's
     * defaults. It may add to the log's wishes. A scheduler with `restate` must have it. */
    bool (*resubmit)(bl_workload *log, const bl_machine *machine, const bl_queue *queues,
                     const bl_resubmission *again, bl_job *job, bl_error *error);

    /* Whether the limits of its accounts bind jobs. */
    bool (*enforces_limits)(const void *loaded);

    /* Adds a sentence that says what to change at the real site so that it behaves as `policy` does
     * with this value. It adds none for a parameter that only the model has. May be NULL. */
    bool (*describe_change)(const void *loaded, const bl_param *param, const char *value,
                            bl_notes *changes, bl_error *error);

    /* For `tune`. The first adds values of --vary for the settings that are worth a search under
     * the setup's policy. In the second, `loaded` is NULL if the machine is not this scheduler's.
     * Either may be NULL. */
    bool (*list_axes)(const bl_setup *setup, bl_notes *axes, bl_error *error);
    bool (*write_edits)(const void *loaded, const bl_site_change *changes, size_t count,
                        bl_site_edits *edits, bl_error *error);

    /* Takes its own files of reservations and failures out of `paths`, and adds what they hold to
     * any finished machine. May be NULL. */
    bool (*read_outages)(bl_outage_paths *paths, bl_machine *machine, const bl_outage_clock *clock,
                         bl_notes *notes, bl_error *error);

    /* Notes the settings that bear on scheduling and that nothing here models. May be NULL. */
    bool (*note_ignored)(const void *loaded, bl_notes *notes, bl_error *error);
} bl_site_scheduler;

#endif
