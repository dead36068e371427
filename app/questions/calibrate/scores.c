#include "app/questions/calibrate/scores.h"

#include <math.h>

#include "app/measure/calendar.h"
#include "app/measure/groups.h"
#include "app/measure/moving_wait.h"
#include "app/measure/statistics.h"

enum {
    STEPS_MAX = 120 /* of the series */
};

static const char *const part_names[] = {"fit", "check", "held out"};

/* Two waits of nothing match. */
static double ratio(double simulated, double recorded)
{
    return simulated == recorded ? 1 : simulated / recorded;
}

static void describe(double *recorded, double *simulated, size_t count, double moving_error,
                     cJSON *score)
{
    const cJSON *real = bl_add_distribution(score, "recorded", recorded, count),
                *replayed = bl_add_distribution(score, "simulated", simulated, count);
    bl_json_add_number(score, "jobs", (double)count);
    bl_json_add_number(score, "mean_ratio",
                       ratio(bl_json_number(replayed, "mean"), bl_json_number(real, "mean")));
    bl_json_add_number(score, "p95_ratio",
                       ratio(bl_json_number(replayed, "p95"), bl_json_number(real, "p95")));
    bl_json_add_number(score, "moving_error", moving_error);
}

/* The blocks of some parts are laid end to end, so that a moving mean is of whole weeks of theirs.
 */
static bl_time time_within(const bl_site_record *record, unsigned parts, bl_time time)
{
    bl_time since = time - record->first, round = BL_PARTS * record->block;
    return record->block ? since / round * __builtin_popcount(parts) * record->block + since % round
                         : since;
}

/* A part of a log that is long enough may itself be too short. Then its one mean is of all of it.
 */
static double moving_error_of(const bl_daily_waits *days, const bl_site_record *record)
{
    bool is_long = (record->last - record->first) / BL_DAY + 1 >= BL_MOVING_DAYS;
    return is_long && days->count > 0
               ? bl_moving_error(days, BL_MIN(bl_days_spanned(days), BL_MOVING_DAYS))
               : (double)NAN;
}

static bool add_score(cJSON *score, const bl_site_record *record, const double *waits,
                      unsigned parts, bl_error *error)
{
    double *recorded = bl_alloc(2 * record->count, sizeof *recorded, error);
    bl_daily_waits days = {0};
    size_t count = 0;
    bool ok = recorded != NULL;
    for (size_t i = 0; ok && i < record->count; i++) {
        const bl_past_job *past = &record->jobs[i];
        if (!(parts & 1U << past->part) || isnan(waits[i]))
            continue;
        recorded[record->count + count] = waits[i];
        recorded[count++] = bl_seconds(past->job->wait);
        ok = bl_daily_waits_add(&days, time_within(record, parts, past->arrival),
                                bl_seconds(past->job->wait), waits[i], error);
    }
    if (ok)
        describe(recorded, recorded + record->count, count, moving_error_of(&days, record), score);
    free(recorded);
    free(days.items);
    return ok;
}

/* The sums of some jobs' waits. */
typedef struct sums {
    double jobs, recorded, plain, calibrated;
} sums;

static void count_job(sums *into, const bl_site_record *record, const bl_replays *replays,
                      size_t job)
{
    if (record->jobs[job].part == BL_UNSCORED || isnan(replays->plain.waits[job]) ||
        isnan(replays->calibrated.waits[job]))
        return;
    into->jobs++;
    into->recorded += bl_seconds(record->jobs[job].job->wait);
    into->plain += replays->plain.waits[job];
    into->calibrated += replays->calibrated.waits[job];
}

static void add_means(cJSON *row, const sums *of)
{
    bl_json_add_number(row, "jobs", of->jobs);
    bl_json_add_number(row, "recorded", of->recorded / of->jobs);
    bl_json_add_number(row, "plain", of->plain / of->jobs);
    bl_json_add_number(row, "calibrated", of->calibrated / of->jobs);
}

/* A step is a block, or some rounds of them if they are too many. */
static void add_series(cJSON *series, const bl_site_record *record, const bl_replays *replays)
{
    bl_time period = record->last - record->first + 1,
            step = record->block ? record->block : period / 24 + 1;
    while (period / step >= STEPS_MAX)
        step *= BL_PARTS;
    for (size_t first = 0, end = 0; first < record->count; first = end) {
        bl_time from = (record->jobs[first].arrival - record->first) / step * step;
        sums those = {0};
        for (; end < record->count && record->jobs[end].arrival - record->first < from + step;
             end++)
            count_job(&those, record, replays, end);
        if (those.jobs == 0)
            continue;
        cJSON *row = bl_json_add_object(series, NULL);
        bl_json_add_number(row, "from", bl_seconds(from));
        bl_json_add_number(row, "until", bl_seconds(from + step));
        bl_json_add_text(row, "part",
                         step == record->block
                             ? part_names[bl_record_part_at(record, record->first + from)]
                             : NULL);
        add_means(row, &those);
    }
}

/* `places` has the place in the record of each of the experiment's jobs, plus one. */
static bool add_groups(cJSON *by, bl_grouping grouping, const size_t *places,
                       const bl_site_record *record, const bl_replays *replays, bl_error *error)
{
    const bl_experiment *experiment = record->experiment;
    cJSON *list = bl_json_add_array(by, bl_grouping_names[grouping]);
    bl_groups groups;
    bool ok = bl_groups_init(&groups, grouping, experiment->jobs.items, experiment->measured,
                             record->names, error);
    for (size_t g = 0; ok && g < groups.count; g++) {
        sums those = {0};
        for (size_t m = groups.starts[g]; m < groups.starts[g + 1]; m++)
            if (places[groups.members[m]])
                count_job(&those, record, replays, places[groups.members[m]] - 1);
        if (those.jobs == 0)
            continue;
        cJSON *row = bl_json_add_object(list, NULL);
        bl_label room;
        bl_json_add_text(row, "name", bl_group_name(&groups, g, &room));
        add_means(row, &those);
    }
    bl_groups_free(&groups);
    return ok;
}

static bool add_breakdowns(cJSON *by, const bl_site_record *record, const bl_replays *replays,
                           bl_error *error)
{
    const bl_job_set *jobs = &record->experiment->jobs;
    size_t *places = bl_alloc(jobs->count, sizeof *places, error);
    for (size_t i = 0; places && i < record->count; i++)
        places[record->jobs[i].job - jobs->items] = i + 1;
    bool ok = places && add_groups(by, BL_BY_SIZE, places, record, replays, error) &&
              add_groups(by, BL_BY_QUEUE, places, record, replays, error) &&
              add_groups(by, BL_BY_USER, places, record, replays, error);
    free(places);
    return ok;
}

bool bl_add_scores(cJSON *calibration, const bl_site_record *record, const bl_replays *replays,
                   bl_error *error)
{
    const struct {
        const char *key;
        const double *waits;
        unsigned parts;
    } scores[] = {
        {"before", replays->plain.waits, BL_ALL_PARTS},
        {"fitted", replays->calibrated.waits, BL_SEEN_PARTS},
        {"held_out", replays->calibrated.waits, 1 << BL_HELD_OUT},
        {"held_out_before", replays->plain.waits, 1 << BL_HELD_OUT},
        {"held_out_without_history", replays->without_history.waits, 1 << BL_HELD_OUT},
        {"whole", replays->calibrated.waits, BL_ALL_PARTS},
    };

    for (size_t i = 0; i < BL_COUNT(scores); i++)
        if (!add_score(bl_json_add_object(calibration, scores[i].key), record, scores[i].waits,
                       scores[i].parts, error))
            return false;
    double waiting = bl_json_number(calibration, "whole.simulated.mean") *
                     bl_json_number(calibration, "whole.jobs");
    bl_json_add_number(calibration, "held_share",
                       waiting > 0 ? replays->calibrated.held / waiting : 0);
    add_series(bl_json_add_array(calibration, "series"), record, replays);
    const bl_experiment *experiment = record->experiment;
    return bl_add_calendar(calibration, experiment->log, experiment->options.timezone,
                           (bl_period){record->first, record->last}, error) &&
           add_breakdowns(bl_json_add_object(calibration, "by"), record, replays, error);
}
