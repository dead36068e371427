/* Usage: replays COUNT METRIC OPTION=VALUE...
 *
 * For `make bench`: asks the evaluator for one metric of COUNT scenarios on one thread, as a search
 * does, and prints the answers. An @ in a value stands for the last digit of the scenario's number.
 */
#include <stdio.h>
#include <string.h>

#include "app/questions/evaluator/evaluator.h"
#include "base/random.h"
#include "base/units.h"

static bool set_option(bl_scenario *scenario, const char *setting, size_t number, bl_error *error)
{
    char *name = bl_strdup(setting, error), *value = name;
    if (!name)
        return false;
    strsep(&value, "=");
    for (char *mark = value; mark && (mark = strchr(mark, '@'));)
        *mark = (char)('0' + number % 10);
    bool ok = value ? bl_scenario_set(scenario, name, value, error)
                    : bl_fail(error, "'%.60s' is not OPTION=VALUE", setting);
    free(name);
    return ok;
}

/* Each has a seed of its own, so that none is answered from the cache. */
static bool describe(bl_scenario *scenario, char **settings, size_t number, bl_error *error)
{
    bool ok = bl_scenario_set(scenario, "seed", bl_labelf("%zu", number + 1).text, error);
    for (; ok && *settings; settings++)
        ok = set_option(scenario, *settings, number, error);
    return ok;
}

static bool replay(size_t count, const char *metric, char **settings, bl_error *error)
{
    bl_evaluator evaluator = {.threads = 1, .wanted = BL_CHOICES(metric)};
    bl_scenario *scenarios = bl_alloc(count, sizeof *scenarios, error);
    bl_evaluation *answers = bl_alloc(count, sizeof *answers, error);
    bool ok = scenarios && answers;
    for (size_t i = 0; ok && i < count; i++)
        ok = describe(&scenarios[i], settings, i, error);
    ok = ok && bl_evaluate(&evaluator, scenarios, count, answers, error);
    for (size_t i = 0; ok && i < count; i++)
        if ((ok = bl_failure_check(&answers[i].failure, error)))
            printf("%.17g\n", bl_json_number(answers[i].metrics, metric));
    bl_evaluator_free(&evaluator);
    for (size_t i = 0; scenarios && i < count; i++)
        bl_scenario_free(&scenarios[i]);
    free(scenarios);
    free(answers);
    return ok;
}

int main(int argc, char **argv)
{
    bl_error error;
    int64_t count;
    bl_gsl_init();
    if (argc < 3 || !bl_parse_integer(argv[1], &count, &error) || count < 1) {
        fputs("Usage: replays COUNT METRIC OPTION=VALUE...\n", stderr);
        return 2;
    }
    if (replay((size_t)count, argv[2], argv + 3, &error))
        return 0;
    fprintf(stderr, "replays: %s\n", error.message);
    return 1;
}
