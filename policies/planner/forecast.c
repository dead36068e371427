/* Each past job suggests that the new one will use the same fraction of its request. Recent jobs
 * and similar ones count for more. The weights are a first guess that did well on SDSC-BLUE. */
#include "policies/planner/forecast.h"

#include <string.h>

static const double FADING = 0.85;      /* for each job since */
static const double OTHER_LIMIT = 0.15; /* if it requested another time */
static const double OTHER_SIZE = 0.3;
static const double PRIOR_WEIGHT =
    0.05; /* of each fraction below, which stand in for a missing history */
static const double prior_fractions[] = {0.01, 0.1, 0.3, 0.6, 1};

typedef struct guess {
    double fraction, weight;
} guess;

bool bl_histories_learn(bl_histories *histories, const bl_request *job, bl_time runtime,
                        bl_error *error)
{
    if (!bl_vec_extend(histories, (size_t)job->user + 1, error))
        return false;
    bl_history *history = &histories->items[job->user];
    history->jobs[history->count++ % BL_HISTORY_LENGTH] =
        (struct bl_past_job){job->limit, runtime, job->shape.cores};
    return true;
}

static void insert_guess(guess *guesses, size_t *count, guess added)
{
    size_t at = (*count)++;
    for (; at > 0 && guesses[at - 1].fraction > added.fraction; at--)
        guesses[at] = guesses[at - 1];
    guesses[at] = added;
}

bl_forecast bl_histories_forecast(const bl_histories *histories, const bl_request *job)
{
    guess guesses[BL_HISTORY_LENGTH + BL_COUNT(prior_fractions)];
    size_t count = 0;
    for (size_t i = 0; i < BL_COUNT(prior_fractions); i++)
        insert_guess(guesses, &count, (guess){prior_fractions[i], PRIOR_WEIGHT});
    const bl_history *history = job->user < histories->count ? &histories->items[job->user] : NULL;
    double recency = 1;
    for (size_t age = 0; history && age < BL_MIN(history->count, BL_HISTORY_LENGTH); age++) {
        const struct bl_past_job *past =
            &history->jobs[(history->count - 1 - age) % BL_HISTORY_LENGTH];
        double likeness = (past->limit == job->limit ? 1 : OTHER_LIMIT) *
                          (past->cores == job->shape.cores ? 1 : OTHER_SIZE);
        insert_guess(guesses, &count,
                     (guess){(double)past->runtime / (double)past->limit, recency * likeness});
        recency *= FADING;
    }
    double total = 0, below = guesses[0].weight;
    for (size_t i = 0; i < count; i++)
        total += guesses[i].weight;
    bl_forecast forecast = {0};
    for (size_t point = 0, i = 0; point < BL_FORECAST_POINTS; point++) {
        while (i + 1 < count && below < total * ((double)point + 0.5) / BL_FORECAST_POINTS)
            below += guesses[++i].weight;
        forecast.runtimes[point] = (bl_time)(BL_MIN(guesses[i].fraction, 1) * (double)job->limit);
    }
    return forecast;
}

void bl_forecast_presume(bl_forecast *forecast, bl_time presumed)
{
    double sum = 0;
    for (size_t i = 0; i < BL_FORECAST_POINTS; i++)
        sum += (double)BL_MAX(forecast->runtimes[i], 1);
    forecast->presumed = presumed;
    forecast->scale = presumed > 0 ? sum / BL_FORECAST_POINTS / (double)presumed : 0;
}

void bl_forecast_widen(bl_forecast *forecast, const bl_request *job, double doubt)
{
    for (size_t i = 0; i < BL_FORECAST_POINTS; i++) {
        double even = (double)job->limit * (double)(i + 1) / BL_FORECAST_POINTS;
        forecast->runtimes[i] += (bl_time)(doubt * (even - (double)forecast->runtimes[i]));
    }
}
