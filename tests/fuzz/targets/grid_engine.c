/* Grid Engine's accounting file, with colons or as JSON. */
#include "tests/fuzz/harness.h"

const fuzz_parser fuzz_parsers[] = {
    {"log " FUZZ_FILE "\ninput-format grid-engine", NULL},
    {"log " FUZZ_FILE, fuzz_replay_with_another_log},
    {0},
};
