#include "app/cli/download.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/cli/progress.h"
#include "base/draft.h"
#include "base/output.h"
#include "workloads/archive.h"
#include "workloads/load.h"

#define CURL_PARTIAL_FILE 18
#define CURL_WRITE_ERROR 23

/* Makes the folders above the file at `path`, which is absolute. */
static bool make_cache(const char *path, bl_error *error)
{
    char *folder = bl_format(error, "%.*s", (int)(strrchr(path, '/') - path), path);
    bool ok = folder && bl_make_folders(folder, error);
    if (!ok && !bl_error_is_memory(error))
        bl_error_append(error, "; set XDG_CACHE_HOME to a folder you can write to");
    free(folder);
    return ok;
}

/* Returns 0 or an errno value, as posix_spawn does. */
static int start_curl(pid_t *curl, const char *url, int output, int messages)
{
    /* clang-format off */
    const char *arguments[] = {
        "curl", "--disable", "--silent", "--show-error", "--fail", "--globoff", "--location",
        "--proto", "=https,http,file", "--proto-redir", "=https,http",
        "--connect-timeout", "30", "--speed-limit", "1", "--speed-time", "60",
        "--url", url, NULL};
    /* clang-format on */
    posix_spawn_file_actions_t files;
    int failure = posix_spawn_file_actions_init(&files);
    if (failure)
        return failure;
    failure = posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    if (!failure)
        failure = posix_spawn_file_actions_adddup2(&files, messages, STDERR_FILENO);
    if (!failure)
        failure = posix_spawnp(curl, "curl", &files, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

/* Reads the pipe to its end and keeps the first line. */
static void read_complaint(int messages, char *line, size_t size)
{
    size_t length = 0;
    for (char byte; read(messages, &byte, 1) == 1;)
        if (length + 1 < size)
            line[length++] = byte;
    line[length] = '\0';
    line[strcspn(line, "\r\n")] = '\0';
}

static bool await_curl(pid_t curl, int messages, bl_error *error)
{
    char complaint[512];
    read_complaint(messages, complaint, sizeof complaint);
    int status = 0;
    if (waitpid(curl, &status, 0) < 0)
        return bl_fail(error, "cannot wait for curl: %s", strerror(errno));
    if (!WIFEXITED(status))
        return bl_fail(error, "the download was interrupted");
    if (WEXITSTATUS(status) == CURL_PARTIAL_FILE)
        return bl_fail(error, "the download was cut short; try again");
    if (WEXITSTATUS(status) == CURL_WRITE_ERROR)
        return bl_fail(error, "the download could not be written; make room, or set XDG_CACHE_HOME "
                              "to a folder on another disk");
    if (WEXITSTATUS(status) != 0)
        return bl_fail(error, "%s; check the address and the network, or use --mirror URL",
                       complaint[0] ? complaint : "curl failed");
    return true;
}

static bool run_curl(const char *url, int output, bl_error *error)
{
    int messages[2];
    if (pipe2(messages, O_CLOEXEC) != 0)
        return bl_fail(error, "cannot start curl: %s", strerror(errno));
    pid_t curl = 0;
    int failure = start_curl(&curl, url, output, messages[1]);
    close(messages[1]);
    cli_progress bar;
    (void)cli_progress_begin(&bar, "Downloading");
    bool ok = failure == 0 && await_curl(curl, messages[0], error);
    cli_progress_end(&bar);
    close(messages[0]);
    if (failure == ENOENT)
        return bl_fail(error, "curl is not installed; install it (`sudo apt install curl`), or "
                              "download this address in a browser and give the file's path");
    return failure ? bl_fail(error, "cannot start curl: %s", strerror(failure)) : ok;
}

static bool verify(int file, const char *path, bl_error *error)
{
    char start[256] = "";
    if (pread(file, start, sizeof start - 1, 0) < 0)
        return bl_fail(error, "cannot read %s: %s", path, strerror(errno));
    if (start[strspn(start, " \t\r\n")] == '<')
        return bl_fail(error,
                       "the server sent a web page instead of the log; it may refuse "
                       "scripts, so download this address in a browser, or use --mirror URL");
    if (memcmp(start, "\x1f\x8b", 2) != 0)
        return bl_fail(error, "the server sent something other than a gzip file; try again, or "
                              "use --mirror URL");
    bl_workload workload = {0};
    if (!bl_workload_read(&workload, &path, 1, &(bl_read_options){.format = "swf"}, error))
        return bl_fail_in(error, "the download is not a whole SWF log and was not kept");
    bl_workload_free(&workload);
    return true;
}

static bool download_to(const char *url, const char *path, bl_error *error)
{
    bl_draft *draft = bl_draft_create(path, true);
    if (!draft)
        return bl_fail(error,
                       "cannot write %s: %s; set XDG_CACHE_HOME to a folder you can write to", path,
                       strerror(errno));
    bool ok =
        run_curl(url, draft->descriptor, error) && verify(draft->descriptor, draft->name, error);
    if (!ok)
        bl_error_prefix(error, "%s", url);
    else if (fsync(draft->descriptor) != 0 || !bl_draft_publish(draft, path))
        ok = bl_fail(error, "cannot write %s: %s", path, strerror(errno));
    bl_draft_free(draft);
    return ok;
}

static bool download(const bl_archive_log *log, const char *base, const char *path, bl_error *error)
{
    const char *separator = base[0] && base[strlen(base) - 1] == '/' ? "" : "/";
    char *url =
        bl_format(error, "%s%s%s/%s" BL_ARCHIVE_SUFFIX, base, separator, log->directory, log->stem);
    bool ok = url && make_cache(path, error) && download_to(url, path, error);
    free(url);
    return ok;
}

bool cli_download(const char *name, const char *mirror, bool again, char **path, bl_error *error)
{
    *path = NULL;
    if (mirror && !strstr(mirror, "://"))
        return bl_fail(error,
                       "the mirror '%s' is not a URL; begin it with https://, http:// or "
                       "file://",
                       mirror);
    const bl_archive_log *log = bl_archive_find(name, error);
    *path = log ? bl_archive_path(log, error) : NULL;
    if (!*path)
        return false;
    if ((!again && access(*path, R_OK) == 0) ||
        download(log, mirror ? mirror : BL_ARCHIVE_URL, *path, error))
        return true;
    free(*path);
    *path = NULL;
    return false;
}
