#include "models/utility/exaggeration.h"

#include <math.h>

#include <gsl/gsl_randist.h>

#include "base/random.h"
#include "base/spec.h"

static const bl_param params[] = {
    {BL_PARAM(bl_exaggeration, fraction, "share", REAL, "0.2", "of the users"), .max = 1},
    {BL_PARAM(bl_exaggeration, factor, "factor", REAL, "10", "claimed over true value"), .min = 1,
     .max = 1e9},
    {0},
};

bool bl_parse_exaggeration(const char *text, bl_exaggeration *exaggeration, bl_error *error)
{
    return bl_params_parse(params, exaggeration, text, error);
}

bool bl_choose_exaggerators(bl_utility *utility, bl_exaggeration exaggeration, uint64_t seed,
                            bl_error *error)
{
    size_t users = bl_names_count(&utility->log->names.users) - 1;
    if (users == 0)
        return bl_fail(error, "--exaggerate needs a log that names its users");
    bool *chosen = bl_alloc(users + 1, sizeof *chosen, error);
    if (!chosen)
        return false;
    size_t count = (size_t)llround(exaggeration.fraction * (double)users);
    for (size_t user = 1; user <= count; user++)
        chosen[user] = true;
    bl_random random;
    gsl_ran_shuffle(bl_random_open(&random, seed, "exaggerate", 0), chosen + 1, users,
                    sizeof *chosen);
    utility->exaggerates = chosen;
    utility->claim_factor = exaggeration.factor;
    return true;
}
