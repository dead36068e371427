#include "workloads/formats/json_jobs.h"

#include <string.h>

#include "base/units.h"

#define JOB_BYTES_MAX ((size_t)256 << 20)

/* Follows just enough of JSON's syntax to see where each job starts and ends. */
typedef struct scanner {
    bl_builder *builder;
    const bl_json_jobs *jobs;
    BL_VEC(char) job;
    size_t depth, line;
    char key[512]; /* the start of the last string outside any job */
    size_t key_length;
    bool in_string, escaped, in_jobs, saw_jobs;
} scanner;

enum {
    IN_LIST = 2,
    IN_JOB
};

static bool parse_job(scanner *s, bl_error *error)
{
    errno = 0;
    cJSON *job = bl_json_parse_bytes(s->job.items, s->job.count);
    s->job.count = 0;
    if (!job && errno == ENOMEM)
        return bl_fail_memory(error);
    if (!job) {
        bl_error_set(error, "the job that starts here is not valid JSON");
        return s->jobs->blame(s->builder, error) || bl_builder_skip(s->builder, BL_BAD_ROW, error);
    }
    bool ok = s->jobs->add(s->jobs->context, s->key, job, error);
    cJSON_Delete(job);
    return ok || bl_builder_skip(s->builder, BL_BAD_VALUE, error);
}

static void scan_string(scanner *s, char c)
{
    /* No string holds a line break, so a stray quote spoils only its own line. */
    s->in_string = c != '\n' && (s->escaped || c != '"');
    s->escaped = !s->escaped && c == '\\';
    if (s->in_string && s->depth < IN_JOB && s->key_length + 1 < sizeof s->key) {
        s->key[s->key_length++] = c;
        s->key[s->key_length] = '\0';
    }
}

static void scan_structure(scanner *s, char c)
{
    if (c == '"') {
        s->in_string = true;
        if (s->depth < IN_JOB)
            s->key[s->key_length = 0] = '\0';
    } else if (c == '{' || c == '[') {
        if (++s->depth == IN_LIST)
            s->in_jobs = strcmp(s->key, s->jobs->key) == 0;
        s->saw_jobs |= s->in_jobs;
        if (s->depth == IN_JOB)
            s->builder->line = s->line;
    } else if ((c == '}' || c == ']') && s->depth > 0) {
        s->depth--;
    }
}

static bool scan_block(scanner *s, const char *block, size_t length, bl_error *error)
{
    if (s->job.count > JOB_BYTES_MAX) {
        bl_error_set(error, "the job is larger than the limit of %s",
                     bl_human_size(JOB_BYTES_MAX).text);
        return s->jobs->blame(s->builder, error);
    }
    if (!bl_vec_reserve(&s->job, s->job.count + length, error))
        return false;
    for (size_t i = 0; i < length; i++) {
        s->line += block[i] == '\n';
        if (s->in_string)
            scan_string(s, block[i]);
        else
            scan_structure(s, block[i]);
        if (s->job.count > 0 || (s->in_jobs && s->depth >= IN_JOB))
            s->job.items[s->job.count++] = block[i];
        if (s->job.count > 0 && s->depth < IN_JOB && !parse_job(s, error))
            return false;
    }
    return true;
}

bool bl_json_jobs_read(bl_builder *builder, const bl_json_jobs *jobs, bl_error *error)
{
    scanner s = {.builder = builder, .jobs = jobs, .line = 1};
    const char *block;
    size_t length = 1;
    bool ok = true;
    while (ok && length > 0)
        ok = bl_text_read_block(builder->text, &block, &length, error) &&
             scan_block(&s, block, length, error);
    free(s.job.items);
    if (!ok || (s.depth == 0 && s.saw_jobs))
        return ok;
    builder->line = s.line;
    bl_error_set(error, s.depth ? "the JSON ends too early, so the file is cut short"
                                : "there is no list of jobs");
    return jobs->blame(builder, error);
}
