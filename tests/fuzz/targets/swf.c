/* The Standard Workload Format, and the text layer: gzip, UTF-16 and line endings. */
#include "tests/fuzz/harness.h"

const fuzz_parser fuzz_parsers[] = {
    {"log " FUZZ_FILE "\ninput-format swf\nreplay-cancelled yes", NULL},
    {"log " FUZZ_FILE, NULL},
    {"log " FUZZ_FILE, fuzz_replay_with_another_log},
    {0},
};
