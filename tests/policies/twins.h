/* For tests in which a tuned policy must do just as its plain twin does. */
#ifndef BL_TESTS_POLICIES_TWINS_H
#define BL_TESTS_POLICIES_TWINS_H

#include "tests/support/scene.h"

enum {
    TWIN_JOBS = 160
};

/* A scene with a long queue. The seed chooses among pools and clusters, ways to select nodes,
 * licences, cancellations, limits, overruns and outages. */
void twins_set_scene(scene *test, uint64_t seed);

/* Runs both, and checks that every job starts and ends at the same times. */
void twins_compare(scene *test, const char *tuned, const bl_policy *plain, uint64_t seed);

#endif
