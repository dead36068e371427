/* Slurm's accounting, as text, JSON and job completion files. */
#include "tests/fuzz/harness.h"

const fuzz_parser fuzz_parsers[] = {
    {"log " FUZZ_FILE "\ninput-format sacct\ntimezone Europe/Oslo\nreplay-cancelled yes", NULL},
    {"log " FUZZ_FILE "\ninput-format sacct-json\nreplay-cancelled yes", NULL},
    {"log " FUZZ_FILE "\ninput-format jobcomp", NULL},
    {"log " FUZZ_FILE "\ninput-format sacct", fuzz_replay_with_columns},
    {"log " FUZZ_FILE, fuzz_replay_with_another_log},
    {0},
};
