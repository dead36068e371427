#include "app/cli/outputs.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/prepare/sources.h"

bool cli_list_sources(const cli_call *call, bl_names *paths, bl_error *error)
{
    bool ok = bl_scenario_sources(&call->scenario, paths, error);
    for (size_t i = 0; ok && i < call->more_scenarios.count; i++)
        ok = bl_scenario_sources(call->more_scenarios.items[i], paths, error);
    return ok;
}

bool cli_list_inputs(const cli_call *call, bl_names *paths, bl_error *error)
{
    return cli_list_sources(call, paths, error) &&
           (!call->scenario_path ||
            bl_names_intern(paths, call->scenario_path, strlen(call->scenario_path), &(bl_name){0},
                            error));
}

/* "-" stands for `stream`. */
static bool find_file(const char *path, int stream, struct stat *file)
{
    return (strcmp(path, "-") == 0 ? fstat(stream, file) : stat(path, file)) == 0;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool check_not_input(const cli_call *call, const char *path, bl_error *error)
{
    struct stat output, input;
    if (!find_file(path, STDOUT_FILENO, &output) || !S_ISREG(output.st_mode))
        return true;
    bl_names inputs = {0};
    bool ok = cli_list_inputs(call, &inputs, error);
    for (bl_name i = 1; ok && i < bl_names_count(&inputs); i++)
        if (find_file(bl_names_text(&inputs, i), STDIN_FILENO, &input) &&
            is_same_file(&input, &output))
            ok = bl_fail(error,
                         "%s is also an input, which writing would destroy; choose another name",
                         strcmp(path, "-") == 0 ? "standard output" : path);
    bl_names_free(&inputs);
    return ok;
}

bool cli_open_output(const cli_call *call, const char *path, bl_output *output, bl_error *error)
{
    *output = (bl_output){0};
    return !path || (check_not_input(call, path, error) && bl_output_open(output, path, error));
}

static bool find_folder(const char *path, struct stat *folder)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s.", (int)(basename(path) - path), path);
    return stat(name, folder) == 0;
}

static bool would_collide(const char *one, const char *other)
{
    struct stat a, b;
    if (find_file(one, STDOUT_FILENO, &a) && find_file(other, STDOUT_FILENO, &b))
        return is_same_file(&a, &b) && !S_ISCHR(a.st_mode);
    return strcmp(basename(one), basename(other)) == 0 && find_folder(one, &a) &&
           find_folder(other, &b) && is_same_file(&a, &b);
}

static bool check_apart(const bl_scenario *scenario, bl_error *error)
{
    for (size_t i = 0; i < scenario->count; i++)
        for (const bl_setting *a = scenario->items, *b = a + i; a < b; a++)
            if (a->option->names_output && b->option->names_output &&
                would_collide(a->text, b->text))
                return bl_fail(error, "--%s and --%s both name %s; give each its own file",
                               a->option->param.name, b->option->param.name, a->text);
    return true;
}

bool cli_check_outputs(const cli_call *call, bl_error *error)
{
    const char *report = bl_scenario_options(&call->scenario).report;
    struct stat file;
    /* Opening and closing a named pipe would send its reader away. */
    if (report && stat(report, &file) == 0 && S_ISFIFO(file.st_mode))
        report = NULL;
    bl_output trial = {0};
    bool ok = check_apart(&call->scenario, error) && cli_open_output(call, report, &trial, error);
    bl_output_discard(&trial);
    return ok;
}
