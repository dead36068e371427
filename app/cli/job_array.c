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

bool cli_parse_shard(const cli_sharding *sharding, bl_shard *shard, bl_error *error)
{
    const char *text = sharding->shard ? sharding->shard : "1/1", *slash = strchr(text, '/');
    int64_t index, count;
    if (!slash ||
        !bl_parse_integer(bl_labelf("%.*s", (int)(slash - text), text).text, &index, error) ||
        !bl_parse_integer(slash + 1, &count, error) || index < 0 || count < 1 || index > count)
        return bl_fail(error, "--shard %.60s: write I/N, with I from 1 to N", text);
    *shard = (bl_shard){(size_t)index, (size_t)count};
    return true;
}

/* Absolute, since the jobs start in `work`, a folder of their own. */
typedef struct places {
    char *program, *here, *work;
} places;

static void put_words(FILE *out, char *const *words, char *const *end)
{
    for (; *words && words != end; words++) {
        fputc(' ', out);
        bl_put_shell_word(out, *words);
    }
}

/* An option's last value holds, so the call is repeated as it was, with `more` options after it. */
static bool write_script(const cli_call *call, const places *at, const char *name, const char *more,
                         bl_error *error)
{
    char *path = bl_format(error, "%s/%s", at->work, name);
    bl_output output;
    bool ok = path && bl_output_open(&output, path, error);
    free(path);
    if (!ok)
        return false;
    char *const *operands = call->arguments;
    while (*operands && strcmp(*operands, "--") != 0)
        operands++;
    fputs("#!/bin/sh\ncd ", output.file);
    bl_put_shell_word(output.file, at->here);
    fputs("\nexec ", output.file);
    bl_put_shell_word(output.file, at->program);
    fprintf(output.file, " %s", call->command_name);
    put_words(output.file, call->arguments, operands);
    fprintf(output.file, " --slurm=no --dry-run=no %s", more);
    put_words(output.file, operands, NULL);
    fputc('\n', output.file);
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
    const char *given = array->sharding->sbatch;
    char *options = bl_strdup(given ? given : "", error), *rest = NULL;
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

/* Slurm's highest index is one below MaxArraySize, and ours begin at 1. */
static size_t count_tasks(const cli_job_array *array)
{
    size_t wanted = BL_MIN((size_t)array->sharding->tasks, array->parts),
           most = (size_t)array->sharding->max_array_size - 1;
    if (wanted > most)
        fprintf(stderr,
                "The array has %s, the most that a MaxArraySize of %zu allows, and they share all "
                "the runs. --max-array-size gives your site's value.\n",
                bl_human_tally((double)most, "task").text, most + 1);
    return BL_MIN(wanted, most);
}

static bool write_and_submit(const cli_job_array *array, const places *at, bl_error *error)
{
    size_t tasks = count_tasks(array);
    char shard[128];
    snprintf(shard, sizeof shard,
             "--shard \"$SLURM_ARRAY_TASK_ID/%zu\" --threads \"${SLURM_CPUS_PER_TASK:-1}\"", tasks);
    if (!bl_make_folders(at->work, error) ||
        !write_script(array->call, at, "shard.sh", shard, error) ||
        !write_script(array->call, at, "merge.sh", array->merging, error))
        return false;
    if (!array->submits) {
        fprintf(stderr, "Wrote shard.sh, for --array=1-%zu, and merge.sh to %s.\n", tasks,
                at->work);
        return true;
    }
    bl_label shards, merge;
    if (!submit(array, at, bl_labelf("--array=1-%zu", tasks).text, "shard.sh", &shards, error))
        return false;
    if (!submit(array, at, bl_labelf("--dependency=afterany:%.20s", shards.text).text, "merge.sh",
                &merge, error))
        return bl_fail_in(error, "job array %s was submitted, but not its merge", shards.text);
    printf("Submitted job array %s of %s, and job %s to merge them. Their output goes to %s.\n",
           shards.text, bl_human_tally((double)tasks, "shard").text, merge.text, at->work);
    return true;
}

bool cli_submit_job_array(const cli_job_array *array, bl_error *error)
{
    places at = {realpath("/proc/self/exe", NULL), getcwd(NULL, 0), NULL};
    bool is_whole = *array->folder == '/';
    if (at.program && at.here)
        at.work = bl_format(error, "%s%s%s/slurm", is_whole ? "" : at.here, is_whole ? "" : "/",
                            array->folder);
    else
        bl_error_set_system(error, errno, "the program cannot find its own path or working folder");
    bool ok = at.work && write_and_submit(array, &at, error);
    free(at.program);
    free(at.here);
    free(at.work);
    return ok;
}
