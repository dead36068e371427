/* What a command is, and what it is given. */
#ifndef BL_APP_CLI_COMMAND_H
#define BL_APP_CLI_COMMAND_H

#include "app/scenario/scenario.h"

typedef enum cli_status {
    CLI_DONE = 0,
    CLI_FAILED = 1,
    CLI_BAD_USAGE = 2
} cli_status;

/* An option of one command only. The parameter is a field of the command's own configuration. */
typedef struct cli_option {
    bl_param param;
    const char *placeholder;
    char letter;
    bool repeatable; /* its values are read with cli_repeated */
} cli_option;

typedef struct cli_value {
    const cli_option *option;
    const char *text;
} cli_value;

typedef enum cli_help {
    CLI_NO_HELP,
    CLI_SHORT_HELP,
    CLI_FULL_HELP
} cli_help;

typedef struct cli_call {
    bl_scenario scenario; /* the flags, over --scenario's file */
    const char *scenario_path;
    BL_VEC(const bl_scenario *) more_scenarios; /* whose files are inputs too */
    const char *command_name;
    char *const *arguments;        /* as they were given */
    BL_VEC(const char *) operands; /* the arguments that are not options, unless they are logs */
    BL_VEC(cli_value) values;      /* of the command's own options */
    void *config;
    cli_help help; /* that was asked for instead of a run */
} cli_call;

typedef struct cli_command {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;
    const char *description;
    const char *const *examples; /* without the leading "batchlab"; ends with NULL */
    unsigned groups;             /* the bl_option_groups that it takes */
    /* Those of their options that the short help shows besides the common ones; may be NULL. */
    const char *const *featured;
    bool operands_are_logs;
    const cli_option *options; /* ends with a NULL name; may be NULL */
    size_t config_size;
    cli_status (*run)(cli_call *call, bl_error *error);
} cli_command;

/* clang-format off */
#define CLI_END_OF_OPTIONS {{0}, .placeholder = NULL}
/* clang-format on */

/* Everything that describes and runs a simulation. */
#define CLI_SIMULATION_OPTIONS (BL_OPTIONS_OF_RESULTS | BL_OPTIONS_FORMAT | BL_OPTIONS_RUNNING)

#define cli_misuse(error, ...) (bl_error_set(error, __VA_ARGS__), (cli_status)CLI_BAD_USAGE)

static inline cli_status cli_status_of(bool ok)
{
    return ok ? CLI_DONE : CLI_FAILED;
}

extern const cli_command *const cli_commands[]; /* ends with NULL */

cli_help cli_help_asked_by(const char *argument);

/* `arguments` are those after the command's name, ending with NULL. The call must be freed. */
cli_status cli_parse(const cli_command *command, char **arguments, cli_call *call, bl_error *error);
void cli_call_free(cli_call *call);

/* The `n`th value of one of the command's own options, or NULL. */
const char *cli_repeated(const cli_call *call, const char *name, size_t n);

#endif
