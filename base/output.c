#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include <zlib.h>

#include "base/memory.h"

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

/* Takes the descriptor, which may be the -1 of a call that failed. */
static FILE *open_stream(int own, bool compressed)
{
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

static int open_descriptor(bl_output *output, const char *path)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    bool is_stdout = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    bool replaces = exists && S_ISREG(old.st_mode) && !is_stdout;
    output->path = replaces ? realpath(path, NULL) : strdup(is_stdout ? "standard output" : path);
    if (!output->path || (replaces && access(path, W_OK) != 0))
        return -1;
    if (is_stdout)
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (exists && !replaces)
        return open(path, O_WRONLY | O_CLOEXEC);
    output->draft = bl_draft_create(output->path, false);
    if (!output->draft)
        return -1;
    if (replaces)
        (void)fchmod(output->draft->descriptor, old.st_mode & 0777);
    /* A copy, so that the draft's descriptor outlasts the closing of the stream. */
    return fcntl(output->draft->descriptor, F_DUPFD_CLOEXEC, 0);
}

bool bl_output_open(bl_output *output, const char *path, bl_error *error)
{
    *output = (bl_output){0};
    output->file = open_stream(open_descriptor(output, path), bl_has_suffix(path, ".gz"));
    if (output->file)
        return true;
    bl_error_set_system(error, errno, "%s: cannot be written", path);
    bl_error_append(error, "; choose another path");
    bl_output_discard(output);
    return false;
}

bool bl_output_commit(bl_output *output, bl_error *error)
{
    bool ok = !ferror(output->file);
    ok &= fclose(output->file) == 0;
    output->file = NULL;
    if (!ok || (output->draft && !bl_draft_publish(output->draft, output->path)))
        ok = bl_fail_errno(error, "%s could not be written", output->path);
    bl_output_discard(output);
    return ok;
}

void bl_output_discard(bl_output *output)
{
    if (output->file)
        fclose(output->file);
    bl_draft_free(output->draft);
    free(output->path);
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
            ok = stat(partial, &status) == 0 && S_ISDIR(status.st_mode);
            if (!ok)
                bl_error_set_system(error, cause, "%s: cannot make this folder", partial);
        }
        *slash = '/';
    }
    free(partial);
    return ok;
}
