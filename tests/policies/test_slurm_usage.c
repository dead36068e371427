/* The check values are those worked out from Slurm's documented formulas. */
#include "policies/slurm/books/fair_share.h"
#include "policies/slurm/books/ledger.h"
#include "tests/support/scene.h"

typedef enum algorithm {
    FAIR_TREE,
    CLASSIC,
    DEPTH_OBLIVIOUS
} algorithm;

static void check_factors(const double *usage, algorithm method, const double *expected)
{
    static const bl_association tree[] = {
        {0},
        {.shares = 60},
        {.shares = 40},
        {.parent = 1, .is_user = true, .shares = 1},
        {.parent = 1, .is_user = true, .shares = 3},
        {.parent = 2, .is_user = true, .shares = 1},
        {.parent = 2, .is_user = true, .shares = 1},
    };
    bl_fair_share shares;
    CHECK_OK(bl_fair_share_init(&shares, tree, BL_COUNT(tree), &test_error));
    for (size_t user = 0; user < 4; user++)
        shares.nodes[3 + user].usage = usage[user];
    if (method != FAIR_TREE)
        bl_fair_share_classic(&shares, 1, method == DEPTH_OBLIVIOUS);
    else
        bl_fair_share_fair_tree(&shares);
    for (size_t user = 0; user < 4; user++)
        CHECK_NEAR(shares.nodes[3 + user].factor, expected[user], 1e-6);
    bl_fair_share_free(&shares);
}

TEST(both_fair_share_factors_match_the_check_values)
{
    const double usage[] = {300, 400, 300, 0};
    check_factors(usage, CLASSIC, (double[]){0.157490, 0.381859, 0.353553, 0.594604});
    check_factors(usage, FAIR_TREE, (double[]){0.25, 0.5, 0.75, 1});
}

TEST(tied_users_share_a_rank_and_tied_accounts_pool_their_users)
{
    check_factors((double[]){0, 0, 0, 0}, FAIR_TREE, (double[]){1, 1, 1, 1});
    check_factors((double[]){1, 1, 5, 5}, FAIR_TREE, (double[]){0.75, 1, 0.5, 0.5});
    check_factors((double[]){2, 4, 1, 3}, FAIR_TREE, (double[]){0.5, 0.75, 1, 0.25});
}

/* Few shares and amounts make many ties, and some associations take their parents' shares. */
TEST(counting_those_ahead_gives_the_factors_of_a_whole_ranking)
{
    enum {
        COUNT = 30
    };

    for (int trial = 0; trial < 300; trial++) {
        bl_random random;
        gsl_rng *rng = bl_random_open(&random, 1, "tree", (uint64_t)trial);
        bl_association tree[COUNT] = {0};
        for (uint32_t i = 1; i < COUNT; i++)
            tree[i] = (bl_association){(uint32_t)test_draw(rng, 0, BL_MIN(i - 1, 7)), i > 7,
                                       .shares = test_draw(rng, 0, 9) ? (double)test_draw(rng, 0, 3)
                                                                      : BL_SHARES_OF_PARENT};
        bl_fair_share whole, lazy;
        CHECK_OK(bl_fair_share_init(&whole, tree, COUNT, &test_error));
        CHECK_OK(bl_fair_share_init(&lazy, tree, COUNT, &test_error));
        for (uint32_t user = 8; user < COUNT; user++) {
            for (size_t i = 8; i < COUNT; i++)
                whole.nodes[i].usage = lazy.nodes[i].usage =
                    (double)test_draw(rng, 0, trial % 2 ? 3 : 1000);
            bl_fair_share_fair_tree(&whole);
            bl_fair_tree_begin(&lazy);
            for (uint32_t asked = user; asked < COUNT; asked += 7)
                CHECK(bl_fair_tree_factor(&lazy, asked) == whole.nodes[asked].factor);
        }
        bl_fair_share_free(&whole);
        bl_fair_share_free(&lazy);
    }
}

/* The first account has used 7/6 of its share. Its first user has 12/7 of a share within it, which
 * counts in full; the second has 16/21, to the power 1 / (1 + (5 ln 7/6)^2). */
TEST(depth_oblivious_fair_share_damps_what_goes_against_the_parent)
{
    check_factors((double[]){300, 400, 300, 0}, DEPTH_OBLIVIOUS,
                  (double[]){0.25, 0.505684, 0.521217, 1});
}

static bl_ledger ledger_of(const bl_slurm_rules *rules, const bl_site_clock *clock, bool books_ends)
{
    bl_ledger ledger = bl_ledger_make(rules, clock, books_ends, 0, 0);
    CHECK_OK(bl_ledger_add_meter(&ledger, true, &test_error));
    return ledger;
}

/* Of an association that has some already, and a job that runs throughout. */
static double usage_after(bl_time end, bl_time step, const bl_slurm_rules *rules,
                          bl_usage_reset reset)
{
    bl_site_clock clock = {.reset = reset};
    bl_ledger ledger = ledger_of(rules, &clock, true);
    ledger.meters.items[0].booked = 1e9;
    bl_ledger_start(&ledger, 0, 3, 0);
    for (bl_time now = end % step; now <= end; now += step)
        bl_ledger_advance(&ledger, now);
    CHECK_INT(ledger.updated, end - end % rules->calc_period);
    double usage = bl_ledger_used(&ledger, 0);
    free(ledger.meters.items);
    return usage;
}

TEST(a_long_gap_leaves_the_same_usage_as_single_periods)
{
    const bl_usage_reset resets[] = {BL_RESET_NEVER, BL_RESET_DAILY, BL_RESET_WEEKLY,
                                     BL_RESET_MONTHLY};
    for (size_t i = 0; i < 4 * BL_COUNT(resets); i++) {
        bl_slurm_rules rules = {.half_life = i % 2 ? 30 * BL_DAY : 0,
                                .calc_period = i / 2 % 2 ? 5 * BL_MINUTE : 7 * BL_MINUTE};
        bl_time end = 100 * BL_DAY + BL_HOUR + 1;
        double expected = usage_after(end, rules.calc_period, &rules, resets[i / 4]);
        CHECK_NEAR(usage_after(end, end, &rules, resets[i / 4]), expected, 1e-9 * expected);
    }
}

TEST(a_gap_of_ages_is_crossed_at_once)
{
    bl_slurm_rules rules = {.calc_period = BL_MINUTE};
    CHECK_NEAR(usage_after(60000 * BL_TIME_MAX, 60000 * BL_TIME_MAX, &rules, BL_RESET_NEVER),
               1e9 + 3 * 6e14, 1);
}

TEST(the_end_of_a_job_is_booked_only_where_limits_are_enforced)
{
    bl_slurm_rules rules = {.calc_period = 5 * BL_MINUTE};
    for (int books_ends = 0; books_ends <= 1; books_ends++) {
        bl_site_clock clock = {0};
        bl_ledger ledger = ledger_of(&rules, &clock, books_ends);
        bl_ledger_start(&ledger, 0, 2, BL_MINUTE);
        bl_ledger_advance(&ledger, 12 * BL_MINUTE);
        CHECK_NEAR(bl_ledger_used(&ledger, 0), 2 * 9 * 60, 1e-9);
        bl_ledger_stop(&ledger, 0, 2, BL_MINUTE, 12 * BL_MINUTE);
        bl_ledger_advance(&ledger, BL_HOUR);
        CHECK_NEAR(bl_ledger_used(&ledger, 0), 2 * (books_ends ? 11 : 9) * 60, 1e-9);
        free(ledger.meters.items);
    }
}

TEST(usage_is_reset_at_the_sites_own_midnight)
{
    static const char *const expected[][2] = {
        [BL_RESET_DAILY] = {"2025-03-25T23:00:00Z", "2025-03-26T23:00:00Z"},
        [BL_RESET_WEEKLY] = {"2025-03-22T23:00:00Z", "2025-03-29T23:00:00Z"},
        [BL_RESET_MONTHLY] = {"2025-02-28T23:00:00Z", "2025-03-31T22:00:00Z"},
        [BL_RESET_QUARTERLY] = {"2024-12-31T23:00:00Z", "2025-03-31T22:00:00Z"},
        [BL_RESET_YEARLY] = {"2024-12-31T23:00:00Z", "2025-12-31T23:00:00Z"},
    };
    for (bl_usage_reset reset = BL_RESET_DAILY; reset <= BL_RESET_YEARLY; reset++) {
        bl_site_clock clock;
        bl_time now, last, next;
        CHECK_OK(bl_site_clock_init(&clock, &(bl_slurm_config){.usage_reset = (int)reset},
                                    &(bl_accounts){.epoch = BL_WEEK, .timezone = "Europe/Oslo"},
                                    &test_error) &&
                 bl_site_clock_parse(&clock, "2025-03-26T00:30:00", &now, &test_error) &&
                 bl_site_clock_parse(&clock, expected[reset][0], &last, &test_error) &&
                 bl_site_clock_parse(&clock, expected[reset][1], &next, &test_error));
        CHECK_INT(bl_site_clock_resets(&clock, now).last, last);
        CHECK_INT(bl_site_clock_resets(&clock, now).next, next);
        bl_site_clock_free(&clock);
    }
}
