/* LSF's lsb.acct. */
#include "tests/fuzz/harness.h"

const fuzz_parser fuzz_parsers[] = {
    {"log " FUZZ_FILE "\ninput-format lsf\nreplay-cancelled yes", NULL},
    {"log " FUZZ_FILE, fuzz_replay_with_another_log},
    {0},
};
