#include "app/scenario/options.h"

#include <string.h>
#include <strings.h>

#include "app/scenario/hold_rule.h"
#include "app/scenario/limit_rule.h"
#include "app/scenario/moment.h"
#include "app/scenario/node_rules.h"
#include "app/scenario/recorded_policy.h"
#include "app/scenario/series_option.h"
#include "base/suggest.h"
#include "base/units.h"
#include "models/charging/charging.h"
#include "models/models.h"
#include "models/utility/exaggeration.h"
#include "policies/policies.h"
#include "policies/value.h"
#include "workloads/load.h"
#include "workloads/transforms/resample.h"

bool bl_parse_overrun(const char *text, bl_time *grace, bl_error *error)
{
    static const char prefix[] = "grace=";
    if (strncmp(text, prefix, strlen(prefix)) == 0)
        return bl_parse_duration(text + strlen(prefix), grace, error);
    *grace = strcmp(text, "allow") == 0 ? BL_NEVER : 0;
    return *grace || strcmp(text, "kill") == 0 ||
           bl_fail(error, "'%.60s' is not kill, allow or grace=DURATION", text);
}

static bool is_failure_rule(const char *text, bl_error *error)
{
    return bl_parse_failures(text, &(bl_failures){0}, error);
}

static bool is_checkpoint_rule(const char *text, bl_error *error)
{
    return bl_parse_checkpoints(text, &(bl_checkpoints){0}, error);
}

static bool is_power_saving(const char *text, bl_error *error)
{
    return bl_parse_power_saving(text, &(bl_power_saving_option){0}, error);
}

static bool is_overrun(const char *text, bl_error *error)
{
    return bl_parse_overrun(text, &(bl_time){0}, error);
}

static bool is_moment(const char *text, bl_error *error)
{
    return bl_parse_moment(text, &(bl_moment){0}, error);
}

static bool is_trim(const char *text, bl_error *error)
{
    return bl_parse_trim(text, &(bl_trim){0}, error);
}

static bool is_exaggeration(const char *text, bl_error *error)
{
    return bl_parse_exaggeration(text, &(bl_exaggeration){0}, error);
}

static bool is_limit(const char *text, bl_error *error)
{
    bl_limit_rule rule;
    bool ok = bl_limit_rule_parse(&rule, text, error);
    bl_limit_rule_free(&rule);
    return ok;
}

static bool is_hold(const char *text, bl_error *error)
{
    bl_hold_rule rule;
    bool ok = bl_hold_rule_parse(&rule, text, error);
    bl_hold_rule_free(&rule);
    return ok;
}

static bool is_series(const char *text, bool is_power, bl_error *error)
{
    bl_series_option series;
    bool ok = bl_series_option_parse(&series, text, is_power, error);
    bl_series_option_free(&series);
    return ok;
}

static bool is_charging(const char *text, bl_error *error)
{
    bl_spec spec = {0};
    bool ok = bl_charging_parse(&spec, text, error);
    bl_spec_free(&spec);
    return ok;
}

#define PARAM(...) BL_PARAM(bl_options, __VA_ARGS__)

const char *const bl_grouping_names[] = {"none", "user", "account", "queue", "size",
                                         "qos",  "app",  "class",   NULL};

const bl_option bl_option_table[] = {
    {{PARAM(log, "log", TEXT, NULL, "a log, as an option instead of an argument")},
     "LOG",
     BL_OPTIONS_LOG,
     .repeatable = true,
     .may_name_file = true,
     .excludes = "generator"},
    {{PARAM(generator, "generator", TEXT, NULL, "a synthetic workload instead of a log")},
     "MODEL",
     BL_OPTIONS_LOG,
     .catalog = &bl_generator_catalog,
     .excludes = "log"},
    {{PARAM(input_format, "input-format", TEXT, NULL, "the logs' format, if it is not recognised")},
     "NAME",
     BL_OPTIONS_LOG,
     .catalog = &bl_reader_catalog},
    {{PARAM(timezone, "timezone", TEXT, NULL,
            "the zone of a log's local times, such as Europe/Oslo")},
     "ZONE",
     .group = BL_OPTIONS_LOG},
    {{PARAM(columns, "columns", TEXT, NULL,
            "NAME,NAME,... for a log with no header, or ours=theirs,... for other names")},
     "LIST",
     .group = BL_OPTIONS_LOG},
    {{PARAM(replay_cancelled, "replay-cancelled", FLAG, NULL,
            "keep the log's jobs that were cancelled while they waited (default: with --site)")},
     .group = BL_OPTIONS_LOG},
    {{PARAM(infer_arrays, "infer-arrays", FLAG, NULL,
            "take a burst of equal jobs for a job array, where the log records none")},
     .group = BL_OPTIONS_LOG},
    {{PARAM(first, "first", INTEGER, NULL, "only the first N jobs"), .min = 1, .max = BL_JOBS_MAX},
     "N",
     .group = BL_OPTIONS_LOG},
    {{PARAM(from, "from", TEXT, NULL,
            "only jobs submitted from this date, or this long after the first")},
     "WHEN",
     BL_OPTIONS_LOG,
     .validate = is_moment},
    {{PARAM(until, "until", TEXT, NULL, "only jobs submitted before then")},
     "WHEN",
     BL_OPTIONS_LOG,
     .validate = is_moment},
    {{PARAM(procs, "procs", INTEGER, NULL, "a pool of N processors (default: as the log says)"),
      .min = 1, .max = BL_CORES_MAX},
     "N",
     BL_OPTIONS_MACHINE,
     .excludes = "machine"},
    {{PARAM(machine, "machine", TEXT, NULL,
            "a machine file, a slurm.conf, or a preset from `batchlab list machines`")},
     "FILE|PRESET",
     BL_OPTIONS_MACHINE,
     .is_common = true,
     .may_name_file = true,
     .excludes = "procs"},
    {{PARAM(site, "site", PATH, NULL,
            "a folder with a Slurm site's configuration, accounts, reservations and events")},
     "DIR",
     BL_OPTIONS_MACHINE,
     .is_common = true,
     .excludes = "procs"},
    {{PARAM(machine_set, "machine-set", TEXT, NULL,
            "change the machine, such as nodes.gpu.count=8")},
     "KEY=VALUE",
     BL_OPTIONS_MACHINE,
     .repeatable = true,
     .combining = BL_ADDS_BY_KEY,
     .holds_one_setting = true},
    {{PARAM(sharing, "sharing", CHOICE, NULL, "whether jobs share nodes"),
      .choices = BL_CHOICES("machine", "shared", "exclusive", "paired")},
     "HOW",
     .group = BL_OPTIONS_SHARING},
    {{PARAM(selection, "select", TEXT, NULL, "how nodes are chosen, unless the policy is slurm")},
     "HOW",
     .group = BL_OPTIONS_SCHEDULING,
     .catalog = &bl_selection_catalog},
    {{PARAM(shares, "shares", PATH, NULL,
            "fair shares and limits, from sshare or sacctmgr (default: equal)")},
     "FILE",
     .group = BL_OPTIONS_SCHEDULING},
    {{PARAM(qos, "qos", PATH, NULL, "QOS priorities and limits, from sacctmgr show qos -P")},
     "FILE",
     .group = BL_OPTIONS_SCHEDULING},
    {{PARAM(limit, "limit", TEXT, NULL,
            "what may run at once, such as per=user,jobs=8,cores=256,queue=long")},
     "RULE",
     BL_OPTIONS_SCHEDULING,
     .repeatable = true,
     .combining = BL_ADDS,
     .validate = is_limit},
    {{PARAM(hold, "hold", TEXT, NULL,
            "keep jobs out of the queue at first, such as for=10m/2h,share=0.1,queue=long")},
     "RULE",
     BL_OPTIONS_SCHEDULING,
     .repeatable = true,
     .combining = BL_ADDS,
     .validate = is_hold},
    {{PARAM(usable, "usable", REAL, NULL,
            "the fraction of processor time that can go to jobs (default: 1)"),
      .min = 0.5, .max = 1},
     "FRACTION",
     .group = BL_OPTIONS_SCHEDULING},
    {{PARAM(over_limit, "over-limit", CHOICE, NULL,
            "for jobs that ask for more time than their queue allows"),
      .choices = BL_CHOICES("as-logged", "reject", "clamp", "split")},
     "HOW",
     .group = BL_OPTIONS_SCHEDULING},
    {{PARAM(warm_start, "warm-start", FLAG, NULL,
            "begin a window with the jobs then running and queued, and past usage")},
     .group = BL_OPTIONS_SCHEDULING},
    {{PARAM(outages, "outages", PATH, NULL,
            "a CSV of outages and reservations, or Slurm's reservations or node events")},
     "FILE",
     BL_OPTIONS_FAILURES,
     .repeatable = true,
     .is_bare_if_single = true,
     .combining = BL_ADDS},
    {{PARAM(dependencies, "dependencies", FLAG, NULL,
            "let jobs wait for those that the log says they follow")},
     .group = BL_OPTIONS_DEMAND},
    {{PARAM(feedback, "feedback", FLAG, NULL,
            "users submit their next jobs after their earlier ones end")},
     .group = BL_OPTIONS_DEMAND},
    {{PARAM(requests, "requests", PATH, NULL,
            "an allocation table that sets what each job requests")},
     "FILE",
     .group = BL_OPTIONS_DEMAND},
    {{PARAM(grants, "grants", PATH, NULL, "a CSV of what each project may spend in a period")},
     "FILE",
     .group = BL_OPTIONS_SCHEDULING},
    {{PARAM(queue_priorities, "queue-priorities", TEXT, NULL,
            "such as debug=2,long=-1; higher goes first, and normal is 0")},
     "LIST",
     BL_OPTIONS_MACHINE,
     .combining = BL_ADDS_BY_KEY},
    {{PARAM(policy, "policy", TEXT, NULL,
            "`recorded` for what the log did, or a policy, which label=TEXT may name")},
     "POLICY",
     BL_OPTIONS_SCHEDULING,
     .is_common = true,
     .repeatable = true,
     .catalog = &bl_policy_catalog},
    {{PARAM(edition, "edition", INTEGER, NULL,
            "of the policy `value` (default: the latest, but 1 in a file that names the policy)"),
      .min = 1, .max = BL_VALUE_EDITION},
     "N",
     .group = BL_OPTIONS_SCHEDULING},
    {{PARAM(arrival_scale, "arrival-scale", REAL, NULL,
            "multiply the time between submissions by X"),
      .min = 0.0001, .max = 1000},
     "X",
     BL_OPTIONS_DEMAND,
     .excludes = "load"},
    {{PARAM(load, "load", REAL, NULL, "scale arrivals so that offered work over capacity is U"),
      .min = 0.001, .max = 1000},
     "U",
     BL_OPTIONS_DEMAND,
     .excludes = "arrival-scale"},
    {{PARAM(resample, "resample", TEXT, "none", "replay a variation of the log")},
     "METHOD",
     BL_OPTIONS_DEMAND,
     .catalog = &bl_resample_catalog},
    {{PARAM(estimates, "estimates", TEXT, "trace", "where requested run times come from")},
     "MODEL",
     BL_OPTIONS_DEMAND,
     .catalog = &bl_estimate_catalog},
    {{PARAM(predictor, "predictor", TEXT, "none",
            "what the scheduler plans with instead of the request")},
     "MODEL",
     BL_OPTIONS_SCHEDULING,
     .catalog = &bl_predictor_catalog},
    {{PARAM(overrun, "overrun", TEXT, "kill",
            "for jobs that outrun their request: kill, allow or grace=DURATION")},
     "RULE",
     BL_OPTIONS_SCHEDULING,
     .validate = is_overrun},
    {{PARAM(utility, "utility", TEXT, "synthetic", "where utility curves come from")},
     "MODEL",
     BL_OPTIONS_VALUE,
     .catalog = &bl_utility_catalog},
    {{PARAM(workflows, "workflows", TEXT, NULL,
            "which jobs share one utility curve: links, array, log, or a column's name")},
     "WHICH",
     .group = BL_OPTIONS_VALUE},
    {{PARAM(exaggerate, "exaggerate", TEXT, NULL,
            "some users overstate their jobs' value, such as share=0.2,factor=10")},
     "LIST",
     BL_OPTIONS_VALUE,
     .combining = BL_ADDS_BY_KEY,
     .validate = is_exaggeration},
    {{PARAM(charging, "charging", TEXT, BL_MACHINE_CHARGING,
            "how jobs are charged: a model, or a scheme in a JSON file")},
     "MODEL",
     BL_OPTIONS_CHARGING,
     .may_name_file = true,
     .catalog = &bl_charging_catalog,
     .validate = is_charging},
    {{PARAM(interference, "interference", TEXT, "none",
            "how jobs slow each other, on a node or through storage")},
     "MODEL",
     BL_OPTIONS_SHARING,
     .catalog = &bl_interference_catalog},
    {{PARAM(apps, "apps", PATH, NULL, "your own applications, as JSON")},
     "FILE",
     .group = BL_OPTIONS_SHARING},
    {{PARAM(app_mix, "app-mix", TEXT, NULL,
            "weights of applications for jobs that name none, such as milc=1,toast=2")},
     "LIST",
     .group = BL_OPTIONS_SHARING},
    {{PARAM(opt_out, "opt-out", REAL, NULL, "the fraction of jobs that refuse neighbours"),
      .min = 0, .max = 1},
     "FRACTION",
     .group = BL_OPTIONS_SHARING},
    {{PARAM(opting, "opting", TEXT, NULL, "how users come to refuse neighbours during a run")},
     "MODEL",
     BL_OPTIONS_SHARING,
     .catalog = &bl_opting_catalog},
    {{PARAM(slowdown_limit, "slowdown-limit", REAL, "1.15",
            "the worst predicted slowdown that --sharing paired accepts"),
      .min = 1, .max = 1000},
     "X",
     .group = BL_OPTIONS_SHARING},
    {{PARAM(profiles, "profiles", TEXT, NULL,
            "what --sharing paired predicts by, if not the true model")},
     "SOURCE",
     BL_OPTIONS_SHARING,
     .catalog = &bl_profiles_catalog},
    {{PARAM(stretch_limits, "stretch-limits", FLAG, "yes",
            "whether time limits grow with slowdown; write --stretch-limits=no")},
     .group = BL_OPTIONS_SHARING},
    {{PARAM(cpu_job_cores, "cpu-job-cores", INTEGER, NULL,
            "give CPU-only jobs at most N cores of a node, and longer to run"),
      .min = 1, .max = BL_CORES_MAX},
     "N",
     .group = BL_OPTIONS_SHARING},
    {{PARAM(slowed_charging, "slowed-charging", CHOICE, "elapsed",
            "which time a job that shares is charged for"),
      .choices = BL_CHOICES("elapsed", "solo", "discount", "refund")},
     "HOW",
     .group = BL_OPTIONS_SHARING},
    {{PARAM(sharing_discount, "sharing-discount", REAL, "0.2",
            "under --slowed-charging discount, the fraction taken off for opting in"),
      .min = 0, .max = 1},
     "FRACTION",
     .group = BL_OPTIONS_SHARING},
    {{PARAM(electricity_price, "electricity-price", TEXT, NULL,
            "the price of a kWh, or a CSV of times and prices")},
     "X|FILE",
     BL_OPTIONS_ENERGY,
     .is_series = true},
    {{PARAM(carbon, "carbon", TEXT, NULL, "the grams of carbon dioxide for a kWh, likewise")},
     "X|FILE",
     BL_OPTIONS_ENERGY,
     .is_series = true},
    {{PARAM(power_saving, "power-saving", TEXT, NULL,
            "when to switch idle nodes off, and how many to keep on: idle=10m,keep=0, or none")},
     "RULE",
     BL_OPTIONS_ENERGY,
     .combining = BL_ADDS_BY_KEY,
     .validate = is_power_saving},
    {{PARAM(power_cap, "power-cap", TEXT, NULL,
            "the most that the whole machine may draw, such as 600kW, or a CSV of times and caps")},
     "WATTS|FILE",
     BL_OPTIONS_ENERGY,
     .is_series = true,
     .is_power = true},
    {{PARAM(failures, "failures", TEXT, NULL,
            "random node failures: mtbf=365d,repair=4h,retries=10")},
     "RULE",
     BL_OPTIONS_FAILURES,
     .combining = BL_ADDS_BY_KEY,
     .validate = is_failure_rule},
    {{PARAM(checkpoint, "checkpoint", TEXT, NULL,
            "interrupted jobs keep their work up to a checkpoint: every=1h,cost=2m,restart=2m")},
     "RULE",
     BL_OPTIONS_FAILURES,
     .combining = BL_ADDS_BY_KEY,
     .validate = is_checkpoint_rule},
    {{PARAM(warmup, "warmup", TEXT, NULL,
            "leave the first jobs out of the metrics: a duration, or a fraction such as 5%")},
     "SPAN",
     BL_OPTIONS_MEASURING,
     .validate = is_trim},
    {{PARAM(cooldown, "cooldown", TEXT, NULL, "leave the last jobs out likewise")},
     "SPAN",
     BL_OPTIONS_MEASURING,
     .validate = is_trim},
    {{PARAM(slowdown_bound, "slowdown-bound", DURATION, NULL,
            "in bounded slowdown, the least that a run time counts as (default: 10s)"),
      .min = 0.001, .max = 1e9},
     "DURATION",
     .group = BL_OPTIONS_MEASURING},
    {{PARAM(caveat, "caveat", TEXT, NULL, "a sentence that every result repeats as a note")},
     "TEXT",
     BL_OPTIONS_MEASURING,
     .repeatable = true,
     .combining = BL_ADDS},
    {{PARAM(seed, "seed", INTEGER, "1", "the seed of every random model"), .min = 0, .max = 1e15},
     "N",
     .group = BL_OPTIONS_SEED},
    {{PARAM(by, "by", CHOICE, NULL, "break the results down"), .choices = bl_grouping_names},
     "WHAT",
     .group = BL_OPTIONS_BY},
    {{PARAM(check, "check", FLAG, NULL, "verify each schedule with the independent checker")},
     .group = BL_OPTIONS_RUNNING},
    {{PARAM(threads, "threads", INTEGER, NULL, "runs at once (default: one for each core)"),
      .min = 1, .max = 4096},
     "N",
     .group = BL_OPTIONS_RUNNING},
    {{PARAM(format, "format", CHOICE, "table", "how results are printed"),
      .choices = BL_CHOICES("table", "json", "csv")},
     "FORMAT",
     .group = BL_OPTIONS_FORMAT,
     .is_common = true},
    {{PARAM(report, "report", TEXT, NULL, "write a page with charts, which works offline")},
     "FILE.html",
     BL_OPTIONS_REPORT,
     .is_common = true,
     .names_output = true},
    {{PARAM(figures, "figures", TEXT, NULL, "write each chart as SVG, beside its data as CSV")},
     "DIR",
     BL_OPTIONS_REPORT,
     .names_output = true},
    {{PARAM(gantt_from, "gantt-from", TEXT, NULL,
            "where the report's Gantt chart begins, as for --from")},
     "WHEN",
     BL_OPTIONS_RUN_FILES,
     .validate = is_moment},
    {{PARAM(gantt_until, "gantt-until", TEXT, NULL, "and where it ends")},
     "WHEN",
     BL_OPTIONS_RUN_FILES,
     .validate = is_moment},
    {{PARAM(jobs_out, "jobs-out", TEXT, NULL,
            "write a CSV row for each job and policy; - prints them instead of the result")},
     "FILE",
     BL_OPTIONS_RUN_FILES,
     .names_output = true},
    {{PARAM(utility_out, "utility-out", TEXT, NULL,
            "write the jobs' utility curves as CSV; - prints them instead of the result")},
     "FILE",
     BL_OPTIONS_RUN_FILES,
     .names_output = true},
    {{PARAM(failures_out, "failures-out", TEXT, NULL,
            "write a CSV row for each failure and policy; - prints them instead of the result")},
     "FILE",
     BL_OPTIONS_RUN_FILES,
     .names_output = true},
    {{0}, .group = 0},
};

const bl_option *bl_option_find(const char *name, unsigned groups, bl_error *error)
{
    for (const bl_option *option = bl_option_table; option->param.name; option++)
        if (option->group & groups && strcmp(option->param.name, name) == 0)
            return option;
    bl_suggestion suggestion = {.unknown = name};
    for (const bl_option *option = bl_option_table; option->param.name; option++)
        if (option->group & groups)
            bl_suggestion_offer(&suggestion, option->param.name);
    bl_suggestion_explain(&suggestion, "option", error);
    return NULL;
}

/* Catches `mine.so`, `plugin:mine.so` and the like. */
static void point_to_plugin(const char *text, bl_error *error)
{
    const char *colon = strchr(text, ':'), *path = colon ? colon + 1 : text;
    const char *ending = strrchr(path, '.');
    if (ending && strcmp(ending, ".so") == 0 && !strchr(path, '='))
        bl_error_set(error, "for a plug-in, write plugin:path=%.200s", path);
    if (ending && strcmp(ending, ".py") == 0 && !strchr(path, '='))
        bl_error_set(error, "for a class in Python, write python:path=%.200s", path);
}

bool bl_option_validate(const bl_option *option, const char *text, bl_error *error)
{
    if (!bl_param_set(&option->param, &(bl_options){0}, text, error))
        return false;
    if (option->is_series)
        return is_series(text, option->is_power, error);
    if (option->validate)
        return option->validate(text, error);
    bl_spec spec = {0};
    const bl_catalog *catalog = option->catalog == &bl_policy_catalog && bl_is_recorded(text)
                                    ? &bl_recorded_catalog
                                    : option->catalog;
    bool ok = !catalog || bl_spec_parse(&spec, catalog, text, error);
    bl_spec_free(&spec);
    if (!ok && option->repeatable && text[strcspn(text, ",:")] == ',')
        bl_error_set(error, "'%.80s' is a list; give --%s once for each", text, option->param.name);
    if (!ok && bl_catalog_find(catalog, "plugin", &(bl_error){""}))
        point_to_plugin(text, error);
    return ok;
}
