/* The one table of options, behind the command line, scenario files and the axes of studies. */
#ifndef BL_APP_SCENARIO_OPTIONS_H
#define BL_APP_SCENARIO_OPTIONS_H

#include "base/catalog.h"
#include "base/error.h"
#include "batchlab/time.h"
#include "models/charging/slowed.h"
#include "sim/setup.h"

/* A command takes the options of some groups. */
typedef enum bl_option_group {
    BL_OPTIONS_LOG = 1 << 0, /* which jobs */
    BL_OPTIONS_SEED = 1 << 1,
    BL_OPTIONS_MACHINE = 1 << 2,
    BL_OPTIONS_SCHEDULING = 1 << 3,
    BL_OPTIONS_DEMAND = 1 << 4, /* when jobs come, and what they ask for */
    BL_OPTIONS_VALUE = 1 << 5,
    BL_OPTIONS_SHARING = 1 << 6,
    BL_OPTIONS_ENERGY = 1 << 7,
    BL_OPTIONS_FAILURES = 1 << 8,
    BL_OPTIONS_MEASURING = 1 << 9,
    BL_OPTIONS_CHARGING = 1 << 10,
    BL_OPTIONS_BY = 1 << 11,
    /* The rest change no result, so results do not record them. */
    BL_OPTIONS_FORMAT = 1 << 12,
    BL_OPTIONS_RUNNING = 1 << 13,
    BL_OPTIONS_RUN_FILES = 1 << 14,
    BL_OPTIONS_REPORT = 1 << 15,
} bl_option_group;

#define BL_OPTIONS_OF_RESULTS (BL_OPTIONS_FORMAT - 1)

typedef enum bl_result_format {
    BL_FORMAT_TABLE,
    BL_FORMAT_JSON,
    BL_FORMAT_CSV
} bl_result_format;

typedef enum bl_grouping {
    BL_BY_NOTHING,
    BL_BY_USER,
    BL_BY_ACCOUNT,
    BL_BY_QUEUE,
    BL_BY_SIZE,
    BL_BY_QOS,
    BL_BY_APP,
    BL_BY_CLASS
} bl_grouping;

/* The words of --by, by bl_grouping. It ends with NULL. */
extern const char *const bl_grouping_names[];

typedef enum bl_over_limit {
    BL_OVER_LIMIT_AS_LOGGED, /* reject, unless the site's own log shows that the job ran */
    BL_OVER_LIMIT_REJECT,
    BL_OVER_LIMIT_CLAMP,
    BL_OVER_LIMIT_SPLIT
} bl_over_limit;

/* Each option's value, or zero if it has neither a value nor a default. Of a repeatable option this
 * is the last value; the scenario has them all. */
typedef struct bl_options {
    const char *log, *generator, *input_format, *timezone, *columns;
    bool replay_cancelled, infer_arrays;
    const char *resample, *shares, *qos, *limit, *hold;
    double usable;
    int over_limit; /* bl_over_limit */
    bool warm_start;
    int64_t first;
    const char *from, *until;
    int64_t seed;
    int64_t procs;
    const char *machine, *site, *machine_set, *outages, *queue_priorities;
    int sharing; /* 0, or a bl_sharing plus 1 */
    const char *selection;
    bool dependencies, feedback;
    const char *requests, *grants;
    const char *interference, *apps, *app_mix, *profiles, *opting, *failures, *checkpoint;
    const char *power_saving;
    double opt_out, slowdown_limit, sharing_discount;
    const char *electricity_price, *carbon, *power_cap;
    int64_t cpu_job_cores;
    bool stretch_limits;
    int slowed_charging; /* bl_slowed_charging */
    const char *policy;
    int64_t edition;
    double arrival_scale, load;
    const char *estimates, *predictor, *overrun, *utility, *charging;
    const char *exaggerate, *workflows;
    const char *caveat, *warmup, *cooldown;
    bl_time slowdown_bound;
    int by;     /* bl_grouping */
    int format; /* bl_result_format */
    int64_t threads;
    bool check;
    const char *report, *figures, *gantt_from, *gantt_until;
    const char *jobs_out, *utility_out, *failures_out;
} bl_options;

static inline double bl_usable_fraction(const bl_options *options)
{
    return options->usable > 0 ? options->usable : 1;
}

static inline bl_slowed_terms bl_slowed_terms_of(const bl_options *options)
{
    return (bl_slowed_terms){(bl_slowed_charging)options->slowed_charging,
                             options->sharing_discount};
}

/* What becomes of an option's values when a later source, such as a flag, gives it too. */
typedef enum bl_combining {
    BL_REPLACES,
    BL_ADDS,        /* the values of both hold */
    BL_ADDS_BY_KEY, /* likewise, but a later KEY=VALUE replaces an earlier one of the same KEY */
} bl_combining;

typedef struct bl_option {
    bl_param param;
    const char *placeholder; /* stands for the value in help */
    bl_option_group group;
    bool is_common; /* in the short help of every command that takes it */
    bool repeatable;
    bool is_bare_if_single; /* in JSON one value is not put in a list, as scripts expect */
    bl_combining combining;
    bool holds_one_setting;    /* each value is a single key=value, and not a list of them */
    bool names_output;         /* a file that is written */
    bool may_name_file;        /* either an input file or a name that we know */
    bool is_series;            /* a number or a file: see app/scenario/series_option.h */
    bool is_power;             /* a series of watts */
    const bl_catalog *catalog; /* if the value chooses a component */
    const char *excludes;      /* an option that says the same thing another way */
    bool (*validate)(const char *text, bl_error *error);
} bl_option;

extern const bl_option bl_option_table[]; /* ends with {0} */

/* Among the options of `groups`. NULL, with a suggestion in `error`, if there is none. */
const bl_option *bl_option_find(const char *name, unsigned groups, bl_error *error);

bool bl_option_validate(const bl_option *option, const char *text, bl_error *error);

/* `kill`, `allow` or `grace=DURATION`, as the time that a job may run past its limit. */
bool bl_parse_overrun(const char *text, bl_time *grace, bl_error *error);

#endif
