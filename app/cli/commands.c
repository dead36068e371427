#include "app/cli/command.h"

/* To add a command, define `const cli_command cli_NAME` in a file of its own and name it here. */
// clang-format off
#define COMMANDS(X) \
    X(run) \
    X(compare) \
    X(sweep) \
    X(calibrate) \
    X(capacity) \
    X(tune) \
    X(validate) \
    X(explain_job) \
    X(inspect) \
    X(convert) \
    X(generate) \
    X(charge) \
    X(request) \
    X(fetch) \
    X(list)
// clang-format on

#define DECLARE(name) extern const cli_command cli_##name;
#define LIST(name) &cli_##name,

COMMANDS(DECLARE)

const cli_command *const cli_commands[] = {COMMANDS(LIST) NULL};
