#include "sim/guests/python.h"

#include <dlfcn.h>
#include <glib.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "base/asset.h"
#include "base/memory.h"

#define START_SCRIPT "python/batchlab/_start.py"

/* What the start script is given, and fills in. */
typedef struct handshake {
    const bl_asset_file *assets;
    bool is_embedded; /* the interpreter is there for guests alone */
    const void *descriptors[3];
    bl_error error;
} handshake;

/* The few functions that we call, which are the same in every version from 3.9. */
typedef struct python {
    int (*is_initialized)(void);
    wchar_t *(*decode)(const char *text, size_t *size);
    void (*set_program)(const wchar_t *path);
    void (*initialize)(int handles_signals);
    void *(*let_go)(void);
    int (*enter)(void);
    void (*leave)(int entered);
    int (*run)(const char *code, void *flags);
} python;

static bool find_functions(python *api)
{
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
        {"Py_IsInitialized", offsetof(python, is_initialized)},
        {"Py_DecodeLocale", offsetof(python, decode)},
        {"Py_SetProgramName", offsetof(python, set_program)},
        {"Py_InitializeEx", offsetof(python, initialize)},
        {"PyEval_SaveThread", offsetof(python, let_go)},
        {"PyGILState_Ensure", offsetof(python, enter)},
        {"PyGILState_Release", offsetof(python, leave)},
        {"PyRun_SimpleStringFlags", offsetof(python, run)},
    };

    for (size_t i = 0; i < BL_COUNT(functions); i++) {
        void *address = dlsym(RTLD_DEFAULT, functions[i].name);
        if (!address)
            return false;
        memcpy((char *)api + functions[i].offset, &address, sizeof address);
    }
    return true;
}

/* Prints the interpreter's own path, past any wrapper, and that of its shared library. It fails
 * if it is too old. */
static const char where_are_you[] =
    "import os, sys, sysconfig\n"
    "get = sysconfig.get_config_var\n"
    "name = 'libpython%s.so.1.0' % get('LDVERSION')\n"
    "folders = [get('LIBDIR'), os.path.join(sys.base_prefix, 'lib')]\n"
    "paths = [os.path.join(folder, name) for folder in folders if folder]\n"
    "print(sys.executable)\n"
    "print(next(filter(os.path.exists, paths), name))\n"
    "sys.exit(sys.version_info < (3, 9))\n";

/* The caller frees the lines with g_strfreev. */
static char **ask_interpreter(bl_error *error)
{
    const char *chosen = getenv("BATCHLAB_PYTHON");
    const char *program = chosen && *chosen ? chosen : "python3";
    /* -I keeps files in the working folder from standing in for standard modules. */
    const char *arguments[] = {program, "-I", "-c", where_are_you, NULL};
    char *printed = NULL, **lines = NULL;
    int status = 0;
    if (g_spawn_sync(NULL, (char **)arguments, NULL,
                     G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &printed, NULL,
                     &status, NULL) &&
        status == 0)
        lines = g_strsplit(printed, "\n", 3);
    g_free(printed);
    if (lines && g_strv_length(lines) == 3)
        return lines;
    g_strfreev(lines);
    bl_error_set(error,
                 "%.200s cannot be run, or is not Python 3.9 or later; install that, or set "
                 "BATCHLAB_PYTHON to it",
                 program);
    return NULL;
}

/* The program's name leads Python to its virtual environment. It takes no signals, and must leave
 * the process's locale as it was, so it is told to use UTF-8 whatever that says. */
static void initialize(const python *api, const char *program)
{
    char *locale = g_strdup(setlocale(LC_CTYPE, NULL));
    int *utf8_mode = dlsym(RTLD_DEFAULT, "Py_UTF8Mode");
    if (utf8_mode)
        *utf8_mode = 1;
    api->set_program(api->decode(program, NULL));
    api->initialize(0);
    setlocale(LC_CTYPE, locale);
    g_free(locale);
    api->let_go();
}

static bool embed(python *api, bl_error *error)
{
    char **lines = ask_interpreter(error);
    if (!lines)
        return false;
    /* Extension modules expect to find the interpreter's functions everywhere. */
    bool ok = dlopen(lines[1], RTLD_NOW | RTLD_GLOBAL) && find_functions(api);
    if (ok)
        initialize(api, lines[0]);
    else
        bl_error_set(error,
                     "the shared library of %.300s cannot be loaded (%.300s); install it (Debian's "
                     "package is libpython3-dev), or set BATCHLAB_PYTHON to a Python that has one",
                     lines[0], dlerror());
    g_strfreev(lines);
    return ok;
}

static bool shake_hands(handshake *shared, bl_error *error)
{
    python api;
    if (!find_functions(&api) || !api.is_initialized()) {
        if (!embed(&api, error))
            return false;
        shared->is_embedded = true;
    }
    char code[256];
    snprintf(code, sizeof code,
             "exec(compile(__import__('ctypes').string_at(%p), '<batchlab>', 'exec'), {'__name__': "
             "'batchlab start', 'HANDSHAKE': %p})",
             (const void *)bl_asset(START_SCRIPT), (void *)shared);
    bl_error_set(&shared->error, "Python could not start; it needs its module ctypes");
    int entered = api.enter();
    api.run(code, NULL);
    api.leave(entered);
    return shared->descriptors[0] || bl_fail(error, "%s", shared->error.message);
}

const void *bl_python_descriptor(size_t role, bl_error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static handshake shared = {.assets = bl_asset_files};
    pthread_mutex_lock(&lock);
    bool ok = shared.descriptors[0] || shake_hands(&shared, error);
    pthread_mutex_unlock(&lock);
    return ok ? shared.descriptors[role] : NULL;
}
