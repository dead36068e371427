#include "app/prepare/site/site_files.h"
#include "app/prepare/site/site_settings.h"
#include "models/charging/charging.h"
#include "policies/policies.h"
#include "policies/slurm/config.h"
#include "tests/support/test.h"

static bl_site site;
static bl_spec spec;

static bool open_site(const char *conf)
{
    bl_scenario scenario = {0};
    bl_spec_free(&spec);
    bl_site_free(&site);
    bool ok = bl_scenario_set(&scenario, "machine", test_file("slurm.conf", conf), &test_error) &&
              bl_site_init(&site, &scenario, &(bl_workload){0}, &test_error);
    bl_scenario_free(&scenario);
    return ok;
}

static bool parse_policy(const char *text)
{
    bl_spec_free(&spec);
    return bl_site_parse_policy(&site, text, &spec, &test_error);
}

static const char *charging_mode(const char *text)
{
    bl_spec_free(&spec);
    if (!bl_site_parse_charging(&site, text, &spec, &test_error))
        return "";
    const bl_param *mode = bl_param_find(spec.component->params, "mode", "parameter", &test_error);
    return mode->choices[*(const int *)(const void *)((const char *)spec.config + mode->offset)];
}

TEST(a_users_setting_beats_the_sites_which_beats_the_default)
{
    CHECK_OK(open_site("NodeName=n\nSchedulerParameters=bf_resolution=7\n"
                       "SchedulerParameters=defer,bf_window=60,bf_interval=9\nPriorityFlags=MAX_"
                       "TRES,NO_FAIR_TREE\n"));
    CHECK_OK(parse_policy("Slurm:BF_WINDOW=5"));
    const bl_slurm_config *config = spec.config;
    CHECK_TEXT(spec.text, "Slurm:BF_WINDOW=5");
    CHECK(config->bf_window == 5 && config->defer && config->bf_interval == 9);
    CHECK_TEXT(config->flags, "MAX_TRES,NO_FAIR_TREE");
    CHECK_INT(config->bf_resolution, 60);
    CHECK_TEXT(charging_mode("slurm"), "max_tres");
    CHECK_TEXT(charging_mode("slurm:mode=sum"), "sum");
}

TEST(a_bad_site_setting_names_its_line_unless_it_is_not_used)
{
    CHECK_OK(open_site("NodeName=n\nPriorityWeightAge=5\nPriorityMaxAge=soon\n"
                       "PriorityCalcPeriod=6\n"));
    CHECK_FAILS(parse_policy("slurm"), "slurm.conf:3: slurm: PriorityMaxAge: ");
    CHECK_OK(parse_policy("slurm:PriorityMaxAge=1-0"));
    CHECK_OK(parse_policy("easy"));
}

TEST(site_settings_that_nothing_models_are_noted)
{
    CHECK_OK(open_site("NodeName=n\nPartitionName=p Nodes=n ReqResv=YES\nSlurmdLogFile=/x\n"
                       "SchedulerParameters=defer,bf_yield_sleep=1\nPreemptType=preempt/qos\n"
                       "SelectType=select/cons_tres\n"));
    CHECK_OK(parse_policy("slurm"));
    bl_notes notes = {0};
    CHECK_OK(site.scheduler->note_ignored(site.loaded, &notes, &test_error));
    CHECK_TEXT(strchr(notes.items[0], ':'), ": ReqResv, bf_yield_sleep.");
    bl_notes_free(&notes);
}

TEST(every_site_scheduler_names_components_that_exist)
{
    for (const bl_site_scheduler *const *each = bl_site_schedulers; *each; each++) {
        CHECK_OK(bl_catalog_find(&bl_policy_catalog, (*each)->policy, &test_error));
        bl_spec_free(&spec);
        CHECK_OK(bl_charging_parse(&spec, (*each)->charging, &test_error));
        for (const char *const *policy = (*each)->comparisons; *policy; policy++) {
            bl_spec_free(&spec);
            CHECK_OK(bl_spec_parse(&spec, &bl_policy_catalog, *policy, &test_error));
        }
    }
}
