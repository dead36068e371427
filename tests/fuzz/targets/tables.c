/* Utility curves, grants, outages and slowdowns of pairs. */
#include "tests/fuzz/harness.h"

const fuzz_parser fuzz_parsers[] = {
    {"utility file:path=" FUZZ_FILE, NULL},
    {"grants " FUZZ_FILE, NULL},
    {"outages " FUZZ_FILE, NULL},
    {"machine ./cluster.conf\ninterference matrix:path=" FUZZ_FILE, NULL},
    {0},
};
