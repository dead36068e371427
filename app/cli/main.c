#include <string.h>

#include "app/cli/help.h"
#include "app/cli/manual.h"
#include "app/cli/process.h"
#include "app/cli/terminal.h"
#include "base/suggest.h"
#include "sim/version.h"

static void print_overview(FILE *out)
{
    fputs("batchlab simulates HPC batch scheduling on real or synthetic job logs.\n\n"
          "Usage: batchlab COMMAND [ARGUMENT...] [OPTION...]\n\nCommands:\n",
          out);
    for (const cli_command *const *command = cli_commands; *command; command++)
        fprintf(out, "  %-11s%s\n", (*command)->name, (*command)->summary);
    fputs("\nExamples:\n"
          "  batchlab compare\n"
          "  batchlab compare log.swf.gz --policy easy --policy ga --load 0.9\n\n"
          "`batchlab COMMAND --help` gives a command's common options, and --help-all\n"
          "every one. `batchlab --docs` gives the folder with the manual and the examples,\n"
          "and `batchlab --version` the version.\n",
          out);
}

static const cli_command *find_command(const char *name, bl_error *error)
{
    bl_suggestion suggestion = {.unknown = name};
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        bl_suggestion_offer(&suggestion, (*command)->name);
    }
    bl_suggestion_explain(&suggestion, "command", error);
    return NULL;
}

static cli_status run_command(const cli_command *command, char **arguments, bl_error *error)
{
    cli_call call;
    cli_status status = cli_parse(command, arguments, &call, error);
    if (status == CLI_DONE && call.help)
        cli_print_command_help(stdout, command, call.help);
    else if (status == CLI_DONE)
        status = command->run(&call, error);
    if (status == CLI_BAD_USAGE)
        bl_error_append(error, "\nSee `batchlab %s --help`, or --help-all for every option.",
                        command->name);
    cli_call_free(&call);
    return status;
}

static cli_status dispatch(char **arguments, bl_error *error)
{
    const char *first = arguments[0];
    if (strcmp(first, "--version") == 0) {
        puts("batchlab " BL_VERSION);
        return CLI_DONE;
    }
    if (strcmp(first, "--docs") == 0)
        return cli_status_of(cli_print_docs_folder(stdout, error));
    if (strcmp(first, "--man") == 0) {
        cli_print_man_page(stdout);
        return CLI_DONE;
    }
    if (strcmp(first, "--bash-completion") == 0) {
        cli_print_bash_completion(stdout);
        return CLI_DONE;
    }
    cli_help help = strcmp(first, "help") == 0 ? CLI_SHORT_HELP : cli_help_asked_by(first);
    if (help && !arguments[1]) {
        print_overview(stdout);
        return CLI_DONE;
    }
    const cli_command *command = find_command(arguments[help ? 1 : 0], error);
    if (!command)
        return CLI_BAD_USAGE;
    if (!help)
        return run_command(command, arguments + 1, error);
    bool wants_all = arguments[2] && cli_help_asked_by(arguments[2]) == CLI_FULL_HELP;
    cli_print_command_help(stdout, command, wants_all ? CLI_FULL_HELP : help);
    return CLI_DONE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return CLI_BAD_USAGE;
    }
    cli_prepare_process();
    bl_error error;
    cli_status status = dispatch(argv + 1, &error);
    if (status == CLI_DONE)
        status = cli_status_of(cli_flush_stdout(&error));
    if (status == CLI_BAD_USAGE && bl_error_is_memory(&error))
        status = cli_status_of(bl_fail_memory(&error));
    if (status != CLI_DONE)
        fprintf(stderr, "batchlab: %s\n", error.message);
    return (int)status;
}
