#include "models/charging/grants.h"
#include "tests/support/test.h"

static double core_hours(const void *context, const bl_job *job, bl_placing where, bl_time elapsed)
{
    (void)context, (void)where;
    return job->cores * bl_hours(elapsed);
}

TEST(grants_reserve_the_request_and_charge_the_use)
{
    const bl_time origin = 5 * BL_HOUR, renewal = origin + 91 * BL_DAY;
    bl_workload log = {0};
    bl_notes notes = {0};
    bl_job job = {.cores = 10, .limit = 6 * BL_HOUR};
    CHECK_OK(bl_names_intern(&log.names.accounts, "p", 1, &job.account, &test_error));
    bl_grants grants = {.price = core_hours, .origin = origin};
    CHECK_OK(bl_grants_read(&grants, test_file("g.csv", "account,amount\np,100\n"), &log, &notes,
                            &test_error));
    const bl_admission *rule = &grants.admission;
    void *state = rule->create(rule->model, &test_error);
    CHECK_OK(state);

    CHECK_INT(rule->admit(state, &job, origin), origin);
    CHECK_INT(rule->admit(state, &job, origin), renewal); /* 60 are reserved */
    bl_time now = origin + 4 * BL_HOUR;
    rule->settle(state, &job, &(bl_ending){.held = &job, .elapsed = 4 * BL_HOUR}, now);
    CHECK_INT(rule->admit(state, &job, now), now); /* 40 used and 60 reserved: an exact fit */
    CHECK_INT(rule->admit(state, &job, renewal), renewal + 91 * BL_DAY); /* still reserved */
    rule->settle(state, &job, &(bl_ending){.held = &job, .elapsed = BL_HOUR}, renewal + 1);
    CHECK_INT(rule->admit(state, &job, renewal + 1), renewal + 1); /* the 40 have lapsed */

    job.cores = 17;
    CHECK_INT(rule->admit(state, &job, renewal + 1), BL_NEVER);
    job.account = 0;
    CHECK_INT(rule->admit(state, &job, renewal + 1), renewal + 1);

    rule->destroy(state);
    bl_grants_free(&grants);
    bl_notes_free(&notes);
    bl_workload_free(&log);
}
