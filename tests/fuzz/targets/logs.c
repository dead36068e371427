/* Nextflow, Batsim and tables of jobs. */
#include "tests/fuzz/harness.h"

const fuzz_parser fuzz_parsers[] = {
    {"log " FUZZ_FILE "\ninput-format nextflow", NULL},
    {"log " FUZZ_FILE "\ninput-format batsim", NULL},
    {"log " FUZZ_FILE "\ninput-format batsim-jobs", NULL},
    {"log " FUZZ_FILE "\ninput-format csv", NULL},
    {"log " FUZZ_FILE, fuzz_replay_with_columns},
    {"log " FUZZ_FILE, fuzz_replay_with_another_log},
    {0},
};
