/* The accounting logs of PBS and Torque, and qstat's JSON. */
#include "tests/fuzz/harness.h"

const fuzz_parser fuzz_parsers[] = {
    {"log " FUZZ_FILE "\ninput-format pbs\nreplay-cancelled yes", NULL},
    {"log " FUZZ_FILE "\ninput-format qstat-json\ntimezone Europe/Oslo\nreplay-cancelled yes",
     NULL},
    {"log " FUZZ_FILE, fuzz_replay_with_another_log},
    {0},
};
