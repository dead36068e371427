#include <string.h>

#include "sim/gpus/mig.h"
#include "tests/support/test.h"

TEST(a_slice_is_known_by_its_profile)
{
    const struct {
        const char *type;
        double fraction;
    } cases[] = {{"1g.5gb", 1.0 / 7},     {"nvidia_a100_3G.20GB", 3.0 / 7},
                 {"1g.10gb+me", 1.0 / 7}, {"2c.4g.20gb", 2.0 / 7},
                 {"2g.12gb", 0.5},        {"rtx_1g.24gb", 0.25},
                 {"1g.24gb", 1.0 / 7},    {"7g.80gb", 1}};

    for (size_t i = 0; i < BL_COUNT(cases); i++)
        CHECK_THAT(bl_is_slice(cases[i].type) &&
                       bl_gpu_fraction(cases[i].type) == cases[i].fraction,
                   "%s", cases[i].type);
    const char *const others[] = {"", "a100", "a100_80gb", "2080ti", "5g.25gb", "11g.5gb", "1g."};
    for (size_t i = 0; i < BL_COUNT(others); i++)
        CHECK_THAT(!bl_is_slice(others[i]), "%s", others[i]);
}

/* An A100's profiles, with the slots at which `nvidia-smi mig -lgipp` lets each begin. */
static const struct {
    const char *name;
    int slots;
    const char *starts;
} profiles[] = {{"7g.40gb", 8, "0"},   {"4g.20gb", 4, "0"},    {"3g.20gb", 4, "04"},
                {"2g.10gb", 2, "024"}, {"1g.10gb", 2, "0246"}, {"1g.5gb", 1, "0123456"}};

enum {
    PROFILES = BL_COUNT(profiles)
};

/* Tries every place for every slice. `taken` has 8 bits for each GPU. */
static bool can_place(int *left, size_t profile, int first_slot, int gpus, uint32_t taken)
{
    if (profile == PROFILES)
        return true;
    if (left[profile] == 0)
        return can_place(left, profile + 1, 0, gpus, taken);
    bool found = false;
    left[profile]--;
    for (int slot = first_slot; !found && slot < 8 * gpus; slot++) {
        uint32_t mask = ((1U << profiles[profile].slots) - 1) << slot;
        found = strchr(profiles[profile].starts, '0' + slot % 8) && !(taken & mask) &&
                can_place(left, profile, slot + 1, gpus, taken | mask);
    }
    left[profile]++;
    return found;
}

TEST(slices_take_as_few_gpus_as_trying_every_place_finds)
{
    for (int code = 0; code < 2 * 3 * 4 * 4 * 5 * 8; code++) {
        static const int choices[PROFILES] = {2, 3, 4, 4, 5, 8};
        int counts[PROFILES];
        bl_slice_count slices[PROFILES];
        for (int p = 0, rest = code; p < PROFILES; rest /= choices[p++]) {
            slices[p].count = counts[p] = rest % choices[p];
            CHECK_OK(bl_slice_parse(profiles[p].name, &slices[p].slice));
        }
        int32_t gpus;
        CHECK_OK(bl_gpus_to_cut(slices, PROFILES, &gpus, &test_error));
        for (int tried = 0; tried <= 2; tried++)
            CHECK_THAT(can_place(counts, 0, 0, tried, 0) == (gpus <= tried), "case %d", code);
    }
}
