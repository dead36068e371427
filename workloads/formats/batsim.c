/* Batsim's JSON workloads, versions 4 and 5. A job's run time is in its profile. */
#include <math.h>
#include <string.h>

#include "base/chars.h"
#include "base/json.h"
#include "workloads/reader.h"

enum {
    FILE_SIZE_MAX = 256 << 20,
    NESTING_MAX = 100
};

typedef struct profile {
    const cJSON *json;
    double seconds; /* negative until it is worked out */
} profile;

typedef struct profiles {
    bl_names names;
    BL_VEC(profile) list; /* by name, less 1 */
    bool has_fault;       /* in a profile itself, which is that of the file and not of one job */
} profiles;

static bool list_profiles(const cJSON *object, profiles *all, bl_error *error)
{
    if (!cJSON_IsObject(object))
        return bl_fail(error, "there is no object 'profiles', which gives the run times");
    const cJSON *json;
    cJSON_ArrayForEach (json, object) {
        bl_name name;
        if (!bl_names_intern(&all->names, json->string, strlen(json->string), &name, error) ||
            (name && !bl_vec_push(&all->list, ((profile){json, -1}), error)))
            return false;
    }
    return true;
}

/* Leaves the value as it is if an optional member is absent; NaN makes it required. */
static bool read_number(const cJSON *object, const char *key, double *value, bl_error *error)
{
    if (bl_json_at(object, key))
        *value = bl_json_number(object, key);
    return fabs(*value) <= bl_seconds(BL_TIME_MAX) ||
           bl_fail(error, "'%s' must be a number, of at most 10^10", key);
}

static bool time_profile(profiles *all, const cJSON *name, int depth, double *seconds,
                         bl_error *error);

/* NOLINTNEXTLINE(misc-no-recursion): bounded by NESTING_MAX */
static bool time_sequence(profiles *all, const cJSON *json, int depth, double *seconds,
                          bl_error *error)
{
    const cJSON *steps = bl_json_at(json, "seq"), *step;
    double repeat = 1, once = 0;
    if (!cJSON_IsArray(steps))
        return bl_fail(error, "profile '%.60s' has no list 'seq'", json->string);
    if (!read_number(json, "repeat", &repeat, error))
        return bl_fail_in(error, "profile '%.60s'", json->string);
    cJSON_ArrayForEach (step, steps) {
        if (!time_profile(all, step, depth + 1, seconds, error))
            return false;
        once += *seconds;
    }
    *seconds = once * repeat;
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by NESTING_MAX */
static bool time_profile(profiles *all, const cJSON *name, int depth, double *seconds,
                         bl_error *error)
{
    if (!cJSON_IsString(name))
        return bl_fail(error, "a profile must be given by its name, in quotes");
    bl_name found = bl_names_find(&all->names, name->valuestring);
    if (!found || !all->list.items)
        return bl_fail(error, "there is no profile '%.60s'", name->valuestring);
    profile *entry = &all->list.items[found - 1];
    *seconds = entry->seconds;
    if (*seconds >= 0)
        return true;
    all->has_fault = true; /* until a job's profile has been worked out */
    if (depth > NESTING_MAX)
        return bl_fail(error, "profile '%.60s' contains itself, or is nested over %d deep",
                       name->valuestring, NESTING_MAX);
    const char *type = bl_json_text(entry->json, "type");
    if (strcmp(type, "delay") == 0 || strcmp(type, "DelayProfile") == 0) {
        *seconds = bl_json_number(entry->json, "delay");
    } else if (strcmp(type, "composed") != 0 && strcmp(type, "SequentialCompositionProfile") != 0) {
        return bl_fail(error,
                       "profile '%.60s' has the type '%.60s'. Only delay, composed, DelayProfile "
                       "and SequentialCompositionProfile can be read, as Batsim's other types need "
                       "a platform model; run Batsim once and give its jobs CSV",
                       name->valuestring, type);
    } else if (!time_sequence(all, entry->json, depth, seconds, error)) {
        return false;
    }
    entry->seconds = *seconds;
    return (*seconds >= 0 && *seconds <= bl_seconds(BL_TIME_MAX)) ||
           bl_fail(error, "profile '%.60s' must have a delay of 0 to 10^10 seconds",
                   name->valuestring);
}

static bool read_job(const cJSON *job, profiles *all, bl_record *record, bl_error *error)
{
    double submit = NAN, hosts = NAN, limit = -1, runtime;
    if (!read_number(job, "subtime", &submit, error) || !read_number(job, "res", &hosts, error) ||
        !read_number(job, "walltime", &limit, error) ||
        !time_profile(all, bl_json_at(job, "profile"), 0, &runtime, error))
        return false;
    all->has_fault = false;
    record->submit = llround(submit * BL_SECOND);
    record->runtime = llround(runtime * BL_SECOND);
    record->limit = llround(limit * BL_SECOND);
    record->cores = llround(hosts);
    record->app = bl_json_text(job, "profile");
    record->user = bl_json_text(job, "user");
    return hosts == floor(hosts) || bl_fail(error, "'res' must be a whole number");
}

/* The ids in the job's list `dependencies`, as bl_record has them. One may be WORKLOAD!JOB. */
static bool list_dependencies(const cJSON *job, bl_chars *ids, bl_error *error)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, bl_json_at(job, "dependencies")) {
        char *id = bl_json_scalar_text(item, error);
        if (!id)
            return bl_fail_in(error, "'dependencies'");
        const char *mark = strchr(id, '!');
        bool ok = bl_chars_add(ids, mark ? mark + 1 : id, error) &&
                  bl_chars_add(ids, item->next ? "&" : "", error);
        free(id);
        if (!ok)
            return false;
    }
    return true;
}

static bool add_job(bl_builder *builder, const cJSON *job, profiles *all, bl_error *error)
{
    const char *file = bl_text_name(builder->text);
    char *id = bl_json_scalar_text(bl_json_at(job, "id"), error);
    if (!id)
        return bl_fail_in(error, "%s: the id of job number %zu", file, builder->line);
    bl_record record = BL_BLANK_RECORD;
    record.id = id;
    bl_chars after = {0};
    bool ok = (read_job(job, all, &record, error) && list_dependencies(job, &after, error)) ||
              bl_fail_in(error, "%s: job '%.60s'", file, id);
    record.after = after.items;
    ok = ok && bl_builder_add(builder, &record, error);
    free(after.items);
    free(id);
    return ok;
}

static bool read_outline(bl_workload *workload, const cJSON *tree, profiles *all, bl_error *error)
{
    double hosts = 0;
    if (!cJSON_IsArray(bl_json_at(tree, "jobs")))
        return bl_fail(error, "there is no list 'jobs'");
    if (!read_number(tree, "nb_res", &hosts, error))
        return false;
    if (hosts < 0 || hosts > BL_CORES_MAX || hosts != floor(hosts))
        return bl_fail(error, "'nb_res' must be a whole number, of at most 10^9");
    workload->procs = (int32_t)hosts;
    return list_profiles(bl_json_at(tree, "profiles"), all, error);
}

/* The file is read in blocks, as it may be one very long line. */
static cJSON *parse(bl_text *text, bl_error *error)
{
    bl_chars all = {0};
    const char *block, *file = bl_text_name(text);
    size_t length;
    bool ok = true;
    while (ok && (ok = bl_text_read_block(text, &block, &length, error)) && length > 0)
        ok = (all.count + length < FILE_SIZE_MAX ||
              bl_fail(error, "%s: it is larger than the limit of 256 MiB", file)) &&
             (!memchr(block, 0, length) ||
              bl_fail(error, "%s: it holds a NUL byte, so it is not JSON", file)) &&
             bl_chars_add_part(&all, block, length, error);
    cJSON *tree = ok ? bl_json_parse(bl_chars_text(&all), file, error) : NULL;
    free(all.items);
    return tree;
}

static bool read_workload(bl_builder *builder, bl_error *error)
{
    cJSON *tree = parse(builder->text, error);
    if (!tree)
        return false;
    builder->knows_time_unit = true;
    profiles all = {0};
    bool ok = read_outline(builder->workload, tree, &all, error) ||
              bl_fail_in(error, "%s", bl_text_name(builder->text));
    for (const cJSON *job = ok ? bl_json_at(tree, "jobs")->child : NULL; ok && job;
         job = job->next) {
        builder->line++; /* the tree has no lines, so tallies give places in the list */
        ok = add_job(builder, job, &all, error) ||
             (!all.has_fault && bl_builder_skip(builder, BL_BAD_VALUE, error));
    }
    bl_names_free(&all.names);
    free(all.list.items);
    cJSON_Delete(tree);
    return ok;
}

static bool recognise(const char *start)
{
    return start[strspn(start, " \t\r\n")] == '{' &&
           (strstr(start, "\"nb_res\"") || strstr(start, "\"subtime\"") ||
            strstr(start, "\"profiles\""));
}

const bl_reader bl_batsim_reader = {
    .component = {.name = "batsim", .summary = "A Batsim workload in JSON, with delay profiles"},
    .recognise = recognise,
    .read = read_workload,
};
