#include "base/spec.h"
#include "tests/support/test.h"

typedef struct settings {
    int64_t depth;
    int order;
    const char *score;
} settings;

static const bl_param params[] = {
    {BL_PARAM(settings, depth, "depth", INTEGER, "4", ""), .min = 1, .max = 9},
    {BL_PARAM(settings, order, "order", CHOICE, "old", ""), .choices = BL_CHOICES("old", "new")},
    {BL_PARAM(settings, score, "score", TEXT, NULL, ""), .required = 1},
    {0},
};
static const bl_component ranked = {"ranked", "", params, sizeof(settings), NULL};
static const bl_catalog catalog = {.kind = "policy",
                                   .components = (const bl_component *const[]){&ranked, NULL}};

TEST(settings_override_presets)
{
    bl_spec spec;
    CHECK_OK(bl_spec_parse(&spec, &catalog, "Ranked:score=min(a,b), order = NEW", &test_error));
    const settings *config = spec.config;
    CHECK(config->depth == 4 && config->order == 1);
    CHECK_TEXT(config->score, "min(a,b)");
    bl_spec_free(&spec);
}

TEST(mistakes_get_a_suggestion)
{
    bl_spec spec;
    CHECK_FAILS(bl_spec_parse(&spec, &catalog, "rankd", &test_error), "did you mean 'ranked'");
    CHECK_FAILS(bl_spec_parse(&spec, &catalog, "ranked:dept=1", &test_error), "mean 'depth'");
    CHECK_FAILS(bl_spec_parse(&spec, &catalog, "ranked:order=x", &test_error), "old, new");
    CHECK_FAILS(bl_spec_parse(&spec, &catalog, "ranked:depth=10", &test_error), "give 1 to 9");
    CHECK_FAILS(bl_spec_parse(&spec, &catalog, "ranked:depth", &test_error), "key=value");
    CHECK_FAILS(bl_spec_parse(&spec, &catalog, "ranked", &test_error), "score is missing");
}
