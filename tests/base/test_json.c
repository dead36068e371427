#include "base/json.h"
#include "base/memory.h"
#include "batchlab/time.h"
#include "tests/support/test.h"

TEST(printed_trees_read_back_exactly)
{
    cJSON *tree = cJSON_CreateObject(), *inner = bl_json_add_object(tree, "a.b");
    bl_json_add_number(inner, "sum", 0.1 + 0.2);
    bl_json_add_number(inner, "undefined", (double)NAN);
    bl_json_add_text(tree, "name", "caf\xe9 \\u0000");
    char *text = bl_json_print(tree, &test_error);
    cJSON *again = bl_json_parse(text, "t.json", &test_error);
    CHECK_OK(again);
    CHECK_NEAR(bl_json_number(again, "a.b.sum"), 0.1 + 0.2, 0);
    CHECK(cJSON_IsNull(bl_json_at(again, "a.b.undefined")));
    CHECK_TEXT(bl_json_text(again, "name"), "caf? \\u0000");
    free(text);
    cJSON_Delete(tree);
    cJSON_Delete(again);
}

TEST(faulty_json_is_refused)
{
    const char *cases[][2] = {
        {"{\n\"a\": 1\n\"b\": 2}", "t.json:3: not valid JSON"},
        {"{} x", "near 'x'"},
        {" \n", "the file is empty"},
        {"{\"a\": [1", "ends too early"},
        {"{\"a\": 1,\n}\n", "t.json:1: not valid JSON: nothing follows the last comma"},
        {"{\"a\": [1,\n2, ]}", "t.json:2: not valid JSON: nothing follows the last comma"},
        {"[{\"a\": 1, }]", "nothing follows the last comma"},
        {"{\"a\": [{\"b\": 1, \"b\": 2}]}", "a: the key \"b\" is repeated"},
        {"{\"a\": 1e999}", "too large"},
        {"{\"a\": \"x\\u0000y\"}", "u0000"},
        {"[1]", "must hold a JSON object"},
        {"{\"format\": 2}", "\"format\": 1"},
    };
    for (size_t i = 0; i < BL_COUNT(cases); i++)
        CHECK_FAILS(bl_json_read(test_file("t.json", cases[i][0]), &test_error), cases[i][1]);
}

typedef struct settings {
    const char *name;
    bl_time limit;
    bool shared;
} settings;

/* `name` points into a tree that is gone by the time this returns. */
static bool configure(const char *text, settings *config)
{
    static const bl_param params[] = {
        {BL_PARAM(settings, name, "name", TEXT, NULL, ""), .required = 1},
        {BL_PARAM(settings, limit, "limit", DURATION, "1h", "")},
        {BL_PARAM(settings, shared, "shared", FLAG, "no", "")},
        {0},
    };
    cJSON *tree = bl_json_parse(text, "t.json", &test_error);
    bool ok = bl_json_configure(tree, params, BL_CHOICES("nodes"), config, &test_error);
    cJSON_Delete(tree);
    return ok;
}

TEST(objects_fill_configurations)
{
    settings config;
    CHECK_OK(configure("{\"name\": \"a\", \"shared\": true, \"nodes\": []}", &config));
    CHECK(config.shared && config.limit == BL_HOUR);
    CHECK_OK(configure("{\"name\": \"a\", \"limit\": 1.5}", &config));
    CHECK_INT(config.limit, 1500);
    CHECK_FAILS(configure("{}", &config), "\"name\" is missing");
    CHECK_FAILS(configure("{\"name\": 1}", &config), "name: give a string");
    CHECK_FAILS(configure("{\"limit\": []}", &config), "limit: give a string, a number");
    CHECK_FAILS(configure("{\"node\": 1}", &config), "did you mean 'nodes'");
}
