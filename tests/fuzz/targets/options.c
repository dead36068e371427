/* The values of options: specs, units, dates, zones and targets. */
#include <string.h>

#include "app/questions/target.h"
#include "base/date.h"
#include "base/units.h"
#include "tests/fuzz/harness.h"

static void set_and_replay(fuzz_input *input)
{
    if (fuzz_set(&input->scenario, input->text))
        fuzz_replay(input);
}

/* What is written for a file must read back to the same value. */
static void parse_units(fuzz_input *input)
{
    bl_error error;
    double real, real_again;
    bl_time time, time_again;
    if (bl_parse_real(input->text, &real, &error) &&
        !(bl_parse_real(bl_exact_real(real).text, &real_again, &error) && real_again == real))
        abort();
    if (bl_parse_duration(input->text, &time, &error) &&
        !(bl_parse_duration(bl_exact_seconds(time).text, &time_again, &error) &&
          time_again == time))
        abort();
    bl_parse_integer(input->text, &(int64_t){0}, &error);
    bl_parse_size(input->text, &(int64_t){0}, &error);
}

/* The first line is a zone, and the rest a date. */
static void parse_date(fuzz_input *input)
{
    bl_error error;
    bl_instant instant;
    char *date = input->text;
    bl_zone *zone = bl_zone_open(strsep(&date, "\n"), &error);
    if (date && bl_parse_date(date, zone, &instant, &error))
        bl_zone_offset(zone, instant.later);
    bl_zone_close(zone);
}

static void parse_target(fuzz_input *input)
{
    bl_error error;
    bl_target target;
    cJSON *run = bl_json_parse(
        "{\"wait\": {\"p95\": 60}, \"groups\": [{\"name\": \"gpu\", \"jobs\": 1}]}", "run", &error);
    if (bl_target_parse(&target, input->text, &error) && bl_target_exists(&target, run, &error))
        bl_target_is_met(&target, bl_target_value(&target, run));
    cJSON_Delete(run);
}

const fuzz_parser fuzz_parsers[] = {
    {"", set_and_replay}, {"", parse_units}, {"", parse_date}, {"", parse_target}, {0},
};
