#include "app/prepare/input.h"

#include <string.h>
#include <strings.h>

#include "sim/version.h"
#include "workloads/archive.h"
#include "workloads/load.h"
#include "workloads/transforms/arrays.h"

static bool generate(const bl_options *options, bl_workload *log, bl_error *error)
{
    bl_spec generator;
    bool ok =
        bl_spec_parse(&generator, &bl_generator_catalog,
                      options->generator ? options->generator : BL_BUILT_IN_WORKLOAD, error) &&
        bl_workload_generate(log, &generator, (uint64_t)options->seed, error);
    bl_spec_free(&generator);
    return ok;
}

/* A site's replay is to match its own queue, in which cancelled jobs had their places. */
static bool keeps_cancelled(const bl_scenario *scenario)
{
    return bl_scenario_count(scenario, "replay-cancelled") > 0
               ? bl_scenario_options(scenario).replay_cancelled
               : bl_scenario_count(scenario, "site") > 0;
}

char *bl_input_identity(const bl_scenario *scenario, bl_error *error)
{
    bool is_generated = bl_scenario_count(scenario, "log") == 0;
    char *options =
        bl_scenario_identity(scenario, BL_OPTIONS_LOG | (is_generated ? BL_OPTIONS_SEED : 0),
                             BL_CHOICES("first", "from", "until", "replay-cancelled"), error);
    char *identity =
        options ? bl_format(error, "%s%d", options, !is_generated && keeps_cancelled(scenario))
                : NULL;
    free(options);
    return identity;
}

static bool read_logs(const bl_scenario *scenario, const bl_read_options *how, bl_workload *log,
                      bl_error *error)
{
    size_t count = bl_scenario_count(scenario, "log");
    char **paths = bl_alloc(count, sizeof *paths, error);
    bool ok = paths != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = bl_archive_resolve(bl_scenario_value(scenario, "log", i), &paths[i], error);
    ok = ok && bl_workload_read(log, (const char *const *)paths, count, how, error);
    for (size_t i = 0; paths && i < count; i++)
        free(paths[i]);
    free(paths);
    return ok;
}

static bool load(const bl_scenario *scenario, bl_workload *log, bool keeps_hosts,
                 const bl_progress *progress, bl_error *error)
{
    bl_options options = bl_scenario_options(scenario);
    bl_read_options how = {.format = options.input_format,
                           .timezone = options.timezone,
                           .columns = options.columns,
                           .replay_cancelled = keeps_cancelled(scenario),
                           .keeps_hosts = keeps_hosts,
                           .progress = progress};
    *log = (bl_workload){0};
    bool ok = bl_scenario_count(scenario, "log") > 0 ? read_logs(scenario, &how, log, error)
                                                     : generate(&options, log, error);
    if (ok && options.infer_arrays && !(ok = bl_infer_arrays(log, error)))
        bl_workload_free(log);
    return ok;
}

bool bl_input_load(const bl_scenario *scenario, bl_workload *log, bl_error *error)
{
    return load(scenario, log, false, NULL, error);
}

bool bl_input_load_watched(const bl_scenario *scenario, bl_workload *log,
                           const bl_progress *progress, bl_error *error)
{
    return load(scenario, log, false, progress, error);
}

bool bl_input_load_with_hosts(const bl_scenario *scenario, bl_workload *log,
                              const bl_progress *progress, bl_error *error)
{
    return load(scenario, log, true, progress, error);
}

static void add_tallies(cJSON *input, const char *key, const bl_tallies *tallies)
{
    cJSON *counts = bl_json_add_object(input, key);
    for (size_t i = 0; i < tallies->count; i++)
        bl_json_add_number(counts, tallies->items[i].reason, (double)tallies->items[i].count);
}

static void add_reasons(cJSON *reasons, const bl_tallies *tallies)
{
    for (size_t i = 0; i < tallies->count; i++) {
        const bl_tally *tally = &tallies->items[i];
        cJSON *reason = bl_json_add_object(reasons, tally->reason);
        bl_json_add_text(reason, "meaning", tally->meaning);
        cJSON *lines = bl_json_add_array(reason, "lines");
        for (size_t n = 0; n < BL_COUNT(tally->lines) && tally->lines[n]; n++)
            bl_json_add_number(lines, NULL, (double)tally->lines[n]);
    }
}

static void add_input(const bl_workload *log, cJSON *parent)
{
    cJSON *input = bl_json_add_object(parent, "input");
    bl_json_add_text(input, "format", log->format);
    bl_json_add_flag(input, "synthetic", log->synthetic);
    bl_json_add_number(input, "records", (double)log->records);
    bl_json_add_number(input, "jobs", (double)log->jobs.count);
    add_tallies(input, "dropped", &log->dropped);
    add_tallies(input, "adjusted", &log->adjusted);
    cJSON *reasons = bl_json_add_object(input, "reasons");
    add_reasons(reasons, &log->dropped);
    add_reasons(reasons, &log->adjusted);
}

cJSON *bl_result_create(const bl_scenario *scenario, unsigned groups, const bl_workload *log)
{
    cJSON *result = cJSON_CreateObject();
    bl_json_add_number(result, "format", BL_FILE_FORMAT);
    bl_json_add_text(result, "version", BL_VERSION);
    bl_scenario_to_json(scenario, groups, result);
    bl_json_add_array(result, "notes");
    if (log) {
        add_input(log, result);
        bl_result_add_notes(result, &log->notes);
    }
    return result;
}

void bl_result_add_sentences(cJSON *parent, const char *key, const bl_notes *sentences)
{
    cJSON *list = bl_json_add_array(parent, key);
    for (size_t i = 0; i < sentences->count; i++)
        bl_json_add_text(list, NULL, sentences->items[i]);
}

void bl_result_add_notes(cJSON *result, const bl_notes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        bl_json_add_text(bl_json_at(result, "notes"), NULL, notes->items[i]);
}

void bl_result_add_caveat(cJSON *result, const char *subject, const char *text)
{
    bl_json_add_text(bl_json_at(result, "notes"), NULL, text);
    if (!subject)
        return;
    cJSON *caveats = bl_json_at(result, "caveats"),
          *caveat =
              bl_json_add_object(caveats ? caveats : bl_json_add_array(result, "caveats"), NULL);
    bl_json_add_text(caveat, "subject", subject);
    bl_json_add_text(caveat, "text", text);
}

void bl_result_add_caveats(cJSON *result, const char *subject, const bl_notes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        bl_result_add_caveat(result, subject, notes->items[i]);
}

const char *bl_caveat_subject(const cJSON *result, const char *note)
{
    const cJSON *caveat;
    cJSON_ArrayForEach (caveat, bl_json_at(result, "caveats"))
        if (strcmp(bl_json_text(caveat, "text"), note) == 0)
            return bl_json_text(caveat, "subject");
    return NULL;
}

bool bl_result_has_synthetic_value(const cJSON *result)
{
    const char *model = bl_json_text(result, "scenario.utility");
    return strncasecmp(model, "file:", strlen("file:")) != 0;
}
