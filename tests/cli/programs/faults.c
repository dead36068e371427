/* Preloaded into a program, this makes the system fail it in ways that the environment chooses:
 *
 *   FAIL_ALLOCATION=N    the Nth allocation fails, unless it is made for GLib, which would abort
 *   LIST_ALLOCATIONS=1   standard error gets the number of each one whose callers are new
 *   NO_TMPFILE=1         files cannot be made without a name, as on NFS
 */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CALLERS = 9,
    SEEN_SLOTS = 1 << 20
};

/* glibc's own allocator. */
void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *memory, size_t size) __asm__("__libc_realloc");

static bool is_started, is_listing;
static long doomed;
static atomic_long made;

/* This runs after the other libraries' constructors, whose failures no program can report. */
__attribute__((constructor)) static void start(void)
{
    const char *number = getenv("FAIL_ALLOCATION");
    doomed = number ? strtol(number, NULL, 10) : 0;
    is_listing = getenv("LIST_ALLOCATIONS") != NULL;
    backtrace(&(void *){NULL}, 1); /* the first call allocates */
    is_started = true;
}

static void list_if_new(long number)
{
    static atomic_bool seen[SEEN_SLOTS];
    void *callers[CALLERS];
    uint64_t hash = 0;
    for (int i = backtrace(callers, CALLERS); i-- > 0;)
        hash = (hash ^ (uintptr_t)callers[i]) * 0x9e3779b97f4a7c15;
    if (!atomic_exchange(&seen[(hash >> 32) % SEEN_SLOTS], true))
        fprintf(stderr, "allocation %ld\n", number);
}

static bool is_for_glib(void)
{
    void *callers[CALLERS];
    Dl_info caller;
    for (int i = backtrace(callers, CALLERS); i-- > 0;)
        if (dladdr(callers[i], &caller) && strstr(caller.dli_fname, "libglib-"))
            return true;
    return false;
}

static bool fails(void)
{
    if (!is_started)
        return false;
    long number = ++made;
    if (is_listing)
        list_if_new(number);
    if (number != doomed || is_for_glib())
        return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return fails() ? NULL : real_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return fails() ? NULL : real_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return fails() ? NULL : real_realloc(ptr, size);
}

int open(const char *file, int oflag, ...)
{
    bool is_nameless = (oflag & O_TMPFILE) == O_TMPFILE;
    if (is_nameless && getenv("NO_TMPFILE")) {
        errno = EOPNOTSUPP;
        return -1;
    }
    va_list rest;
    va_start(rest, oflag);
    mode_t mode = is_nameless || oflag & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return openat(AT_FDCWD, file, oflag, mode);
}
