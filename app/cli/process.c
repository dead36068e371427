#include "app/cli/process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "app/cli/command.h"
#include "base/draft.h"
#include "base/random.h"

/* Ending by the signal itself tells a shell to stop its script too. */
static void end_by_signal(int number)
{
    bl_drafts_abandon();
    signal(number, SIG_DFL);
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, number);
    pthread_sigmask(SIG_UNBLOCK, &own, NULL);
    raise(number);
    _exit(128 + number); /* a container's first process outlives its own signal */
}

static void handle_signals(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXCPU};
    struct sigaction ending = {.sa_handler = end_by_signal}, inherited;
    sigfillset(&ending.sa_mask);
    for (size_t i = 0; i < BL_COUNT(endings); i++)
        if (sigaction(endings[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(endings[i], &ending, NULL);
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then an ordinary write error */
}

/* Otherwise a file would get the number of a closed stream, and with it that stream's text. Each
 * stand-in is open the wrong way, so using it still fails. */
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)!open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static _Noreturn void end_for_lack_of_memory(void)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    bl_drafts_abandon();
    fputs("batchlab: " BL_OUT_OF_MEMORY "\n", stderr);
    _exit(CLI_FAILED);
}

static void *allocate_or_end(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        end_for_lack_of_memory();
    return memory;
}

/* Renderers arrange their rows with cJSON and cannot fail, and muparser lets std::bad_alloc escape,
 * which C cannot catch. */
static void handle_lack_of_memory(void)
{
    typedef void (*handler)(void);
    cJSON_InitHooks(&(cJSON_Hooks){allocate_or_end, free});
    handler (*set_new_handler)(handler) =
        (handler(*)(handler))dlsym(RTLD_DEFAULT, "_ZSt15set_new_handlerPFvvE");
    if (set_new_handler)
        set_new_handler(end_for_lack_of_memory);
}

void cli_prepare_process(void)
{
    occupy_closed_streams();
    handle_signals();
    handle_lack_of_memory();
    bl_gsl_init();
}
