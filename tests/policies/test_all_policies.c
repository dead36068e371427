#include "base/units.h"
#include "policies/policies.h"
#include "tests/support/scene.h"

/* NULL for a policy that needs a file. */
static const char *usable_spec(const bl_component *policy)
{
    if (strcmp(policy->name, "score") == 0)
        return "score:formula=wait*size/request+value+priority";
    return strcmp(policy->name, "plugin") == 0 ? NULL : policy->name;
}

TEST(every_policy_passes_the_checker_and_repeats_itself)
{
    static const bl_time graces[] = {0, 2 * BL_SECOND, BL_NEVER};
    for (const bl_component *const *policy = bl_policy_catalog.components; *policy; policy++)
        for (uint64_t seed = 0; seed < 45 && usable_spec(*policy); seed++) {
            scene test;
            scene_random(&test, seed, 150);
            if (seed % 5 < 3)
                scene_make_cluster(&test, seed);
            test.setup.grace = graces[seed % 3];
            CHECK_OK(scene_run(&test, usable_spec(*policy)));
            int64_t starts[150];
            for (size_t j = 0; j < BL_COUNT(starts); j++)
                starts[j] = scene_start(&test, j);
            test.setup.checked = false;
            CHECK_OK(scene_run(&test, usable_spec(*policy)));
            for (size_t j = 0; j < BL_COUNT(starts); j++)
                CHECK_INT(scene_start(&test, j), starts[j]);
            scene_free(&test);
        }
}
