#include "sim/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <zlib.h>

#include "sim/base/memory.h"
#include "sim/base/units.h"

bool bl_has_suffix(const char *path, const char *suffix)
{
    size_t length = strlen(path), tail = strlen(suffix);
    return length >= tail && strcasecmp(path + length - tail, suffix) == 0;
}

static ssize_t write_gzip(void *stream, const char *bytes, size_t size)
{
    return (ssize_t)gzfwrite(bytes, 1, size, stream);
}

static int close_gzip(void *stream)
{
    return gzclose(stream) == Z_OK ? 0 : EOF;
}

/* The stream gets a descriptor of its own, so that ours outlasts its closing. */
static FILE *open_stream(int descriptor, bool compressed)
{
    int own = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (own < 0)
        return NULL;
    gzFile gzip = compressed ? gzdopen(own, "wb") : NULL;
    FILE *file = NULL;
    if (gzip)
        file = fopencookie(gzip, "w",
                           (cookie_io_functions_t){.write = write_gzip, .close = close_gzip});
    else if (!compressed)
        file = fdopen(own, "w");
    if (!file)
        (void)(gzip ? gzclose(gzip) : close(own));
    return file;
}

/* Where the file system allows, the file has no name until it is complete. */
static int open_temporary(bl_output *output, bl_error *error)
{
    unsigned long long unique = (unsigned long long)getpid();
    (void)!getrandom(&unique, sizeof unique, 0);
    char *copy = bl_strdup(output->path, error);
    const char *folder = copy ? dirname(copy) : NULL;
    output->temporary = copy ? bl_format(error, "%s/.batchlab-%llx.part", folder, unique) : NULL;
    int descriptor = -1;
    if (output->temporary && access("/proc/self/fd", X_OK) == 0)
        descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (output->temporary && descriptor < 0) {
        descriptor = open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
        output->named = descriptor >= 0;
    }
    free(copy);
    return descriptor;
}

static int open_descriptor(bl_output *output, const char *path, bl_error *error)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    bool is_stdout = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    bool replaces = exists && S_ISREG(old.st_mode) && !is_stdout;
    output->path = replaces ? realpath(path, NULL) : strdup(path);
    if (!output->path || (replaces && access(path, W_OK) != 0))
        return -1;
    if (is_stdout)
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (exists && !replaces)
        return open(path, O_WRONLY | O_CLOEXEC);
    int descriptor = open_temporary(output, error);
    if (descriptor >= 0 && replaces)
        (void)fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

bool bl_output_open(bl_output *output, const char *path, bl_error *error)
{
    *output = (bl_output){0};
    output->descriptor = open_descriptor(output, path, error);
    if (output->descriptor >= 0)
        output->file = open_stream(output->descriptor, bl_has_suffix(path, ".gz"));
    if (output->file)
        return true;
    bl_error_set(error, "%s: cannot be written: %s; choose another path", path, strerror(errno));
    bl_output_discard(output);
    return false;
}

static bool put_in_place(bl_output *output)
{
    if (!output->temporary)
        return true;
    if (!output->named)
        output->named = linkat(AT_FDCWD, bl_labelf("/proc/self/fd/%d", output->descriptor).text,
                               AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
    if (!output->named || rename(output->temporary, output->path) != 0)
        return false;
    output->named = false;
    return true;
}

bool bl_output_commit(bl_output *output, bl_error *error)
{
    bool ok = !ferror(output->file);
    ok &= fclose(output->file) == 0;
    output->file = NULL;
    if (!ok || !put_in_place(output))
        ok = bl_fail(error, "%s: could not be written: %s", output->path, strerror(errno));
    bl_output_discard(output);
    return ok;
}

void bl_output_discard(bl_output *output)
{
    if (output->file)
        fclose(output->file);
    if (output->path && output->descriptor >= 0)
        close(output->descriptor);
    if (output->named && output->temporary)
        unlink(output->temporary);
    free(output->path);
    free(output->temporary);
    *output = (bl_output){0};
}

bool bl_make_folders(const char *path, bl_error *error)
{
    char *partial = bl_format(error, "%s/", path);
    bool ok = partial != NULL;
    for (char *slash = partial; ok && (slash = strchr(slash + 1, '/'));) {
        struct stat status;
        *slash = '\0';
        if (mkdir(partial, 0777) != 0) {
            int cause = errno;
            if (stat(partial, &status) != 0 || !S_ISDIR(status.st_mode))
                ok = bl_fail(error, "%s: cannot make this folder: %s", partial, strerror(cause));
        }
        *slash = '/';
    }
    free(partial);
    return ok;
}
