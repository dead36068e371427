/* mk/fuzz.mk has the linker send calls of each NAME to __wrap_NAME. */
#include "tests/fuzz/sandbox.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/byte_stream.h"
#include "base/error.h"

static void require(bool ok, const char *what)
{
    if (!ok) {
        perror(what);
        abort();
    }
}

void sandbox_enter(void)
{
    char folder[] = "fuzz-XXXXXX";
    const char *parent = getenv("TMPDIR");
    require(chdir(parent ? parent : "/tmp") == 0 && mkdtemp(folder) && chdir(folder) == 0,
            "scratch folder");
}

void sandbox_write(const char *name, const void *bytes, size_t size)
{
    unlink(name); /* some file systems flush a file that is truncated and rewritten */
    FILE *file = fopen(name, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, name);
}

static bool is_inside(const char *path)
{
    while (strncmp(path, "./", 2) == 0)
        path += 2;
    return !strchr(path, '/') && strcmp(path, "..") != 0;
}

__typeof__(bl_byte_stream_open) __real_bl_byte_stream_open, __wrap_bl_byte_stream_open;

/* Every file that an input can name is opened here, but for the system's time zones. */
bl_byte_stream *__wrap_bl_byte_stream_open(const char *path, bl_error *error)
{
    if (path && is_inside(path))
        return __real_bl_byte_stream_open(path, error);
    bl_error_set(error, "it is outside the scratch folder");
    return NULL;
}

void *__real_dlopen(const char *path, int flags);

/* Fails as the real one does, so that dlerror has a message. */
void *__wrap_dlopen(const char *path, int flags)
{
    (void)path;
    return __real_dlopen("./no-such-folder/plugin.so", flags);
}
