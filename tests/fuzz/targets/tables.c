/* Utility curves, grants, outages, slowdowns of pairs and time series. */
#include "tests/fuzz/harness.h"

const fuzz_parser fuzz_parsers[] = {
    {"utility file:path=" FUZZ_FILE, NULL},
    {"grants " FUZZ_FILE, NULL},
    {"outages " FUZZ_FILE, NULL},
    {"machine ./cluster.conf\ninterference matrix:path=" FUZZ_FILE, NULL},
    {"machine mixed\npolicy shift\ncarbon " FUZZ_FILE ":align=start,hold=yes", NULL},
    {"machine mixed\npolicy shift\nelectricity-price " FUZZ_FILE ":repeat=1d", NULL},
    {0},
};
