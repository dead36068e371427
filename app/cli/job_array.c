#include "app/cli/job_array.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/output.h"
#include "base/shell.h"
#include "base/units.h"

/* Absolute, since the jobs start in a folder of their own. */
typedef struct places {
    char *program, *study, *folder, *work, *scenario;
} places;

static bool write_script(const places *at, const char *name, const char *ending, bl_error *error)
{
    char *path = bl_format(error, "%s/%s", at->work, name);
    bl_output output;
    bool ok = path && bl_output_open(&output, path, error);
    free(path);
    if (!ok)
        return false;
    fputs("#!/bin/sh\nexec ", output.file);
    bl_put_shell_word(output.file, at->program);
    fputs(" sweep ", output.file);
    bl_put_shell_word(output.file, at->study);
    if (at->scenario) {
        fputs(" --scenario ", output.file);
        bl_put_shell_word(output.file, at->scenario);
    }
    fputs(" --out ", output.file);
    bl_put_shell_word(output.file, at->folder);
    fprintf(output.file, " %s\n", ending);
    return bl_output_commit(&output, error);
}

/* Runs sbatch in `folder`, without a shell, and keeps the job id that it prints. */
static bool spawn_sbatch(char **arguments, const char *folder, bl_label *id, bl_error *error)
{
    int ends[2], status = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return bl_fail(error, "sbatch could not be started: %s", strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    pid_t child;
    int failure = posix_spawnp(&child, "sbatch", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char answer[256] = "";
    size_t length = 0;
    for (ssize_t got;
         !failure && (got = read(ends[0], answer + length, sizeof answer - 1 - length)) > 0;)
        length += (size_t)got;
    close(ends[0]);
    if (failure)
        return bl_fail(error,
                       "sbatch could not be started: %s; run this on a Slurm login node, or use "
                       "--shard with your own launcher",
                       strerror(failure));
    *id = bl_labelf("%.*s", (int)strspn(answer, "0123456789"), answer);
    return (waitpid(child, &status, 0) == child && status == 0 && *id->text) ||
           bl_fail(error, "sbatch refused the job; --sbatch='...' passes it a partition, an "
                          "account or a time, and --max-array-size makes the array smaller");
}

static bool submit(const cli_job_array *array, const places *at, const char *when,
                   const char *script, bl_label *id, bl_error *error)
{
    BL_VEC(char *) arguments = {0};
    char *options = bl_strdup(array->options ? array->options : "", error), *rest = NULL;
    const char *const fixed[] = {"sbatch", "--parsable", "--job-name=batchlab", when};
    bool ok = options != NULL;
    for (size_t i = 0; ok && i < BL_COUNT(fixed); i++)
        ok = bl_vec_push(&arguments, (char *)fixed[i], error);
    for (char *word = ok ? strtok_r(options, " ", &rest) : NULL; ok && word;
         word = strtok_r(NULL, " ", &rest))
        ok = bl_vec_push(&arguments, word, error);
    ok = ok && bl_vec_push(&arguments, (char *)script, error) &&
         bl_vec_push(&arguments, NULL, error) && spawn_sbatch(arguments.items, at->work, id, error);
    free(arguments.items);
    free(options);
    return ok;
}

static bool write_and_submit(const cli_job_array *array, const places *at, bl_error *error)
{
    char shard[128];
    snprintf(shard, sizeof shard,
             "--shard \"$SLURM_ARRAY_TASK_ID/%zu\" --threads \"${SLURM_CPUS_PER_TASK:-1}\"",
             array->tasks);
    if (!bl_make_folders(at->work, error) || !write_script(at, "shard.sh", shard, error) ||
        !write_script(at, "merge.sh", "--merge", error))
        return false;
    if (!array->submits) {
        fprintf(stderr, "Wrote shard.sh, for --array=1-%zu, and merge.sh to %s.\n", array->tasks,
                at->work);
        return true;
    }
    bl_label shards, merge;
    if (!submit(array, at, bl_labelf("--array=1-%zu", array->tasks).text, "shard.sh", &shards,
                error))
        return false;
    if (!submit(array, at, bl_labelf("--dependency=afterany:%.20s", shards.text).text, "merge.sh",
                &merge, error))
        return bl_fail_in(error, "job array %s was submitted, but not its merge", shards.text);
    printf("Submitted job array %s of %s, and job %s to merge them. Their output goes to %s.\n",
           shards.text, bl_human_tally((double)array->tasks, "shard").text, merge.text, at->work);
    return true;
}

/* A study's paths are relative to where it is named, so a link to it must not be followed. */
static char *absolute(const char *path, bl_error *error)
{
    if (*path == '/')
        return bl_strdup(path, error);
    char *here = getcwd(NULL, 0), *whole = here ? bl_format(error, "%s/%s", here, path) : NULL;
    if (!here)
        bl_error_set(error, "the current folder cannot be found: %s", strerror(errno));
    free(here);
    return whole;
}

bool cli_submit_job_array(const cli_job_array *array, bl_error *error)
{
    places at = {realpath("/proc/self/exe", NULL), absolute(array->study, error),
                 absolute(array->folder, error), NULL,
                 array->scenario ? absolute(array->scenario, error) : NULL};
    at.work = at.folder ? bl_format(error, "%s/slurm", at.folder) : NULL;
    bool ok = (at.program ||
               bl_fail(error, "the program cannot find its own path: %s", strerror(errno))) &&
              at.study && at.work && (at.scenario || !array->scenario) &&
              write_and_submit(array, &at, error);
    free(at.program);
    free(at.study);
    free(at.folder);
    free(at.work);
    free(at.scenario);
    return ok;
}
