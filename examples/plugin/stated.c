/* A predictor that takes its guesses from a column of the log, in seconds, and doubles each that a
 * job outlives.
 *
 *     cc -O2 -shared -fPIC $(pkg-config --cflags batchlab) stated.c -o stated.so
 *     batchlab run jobs.csv --procs 64 --predictor plugin:path=stated.so,column=guess
 */
#include <batchlab.h>
#include <stdlib.h>

typedef struct config {
    const char *column;
} config;

static void *create(const void *given, bl_view *view, bl_error *error)
{
    uint32_t found = bl_view_feature(view, ((const config *)given)->column, error);
    uint32_t *feature = found ? malloc(sizeof *feature) : NULL;
    if (feature)
        *feature = found;
    return feature;
}

static bool predict(void *feature, bl_view *view, const bl_request *job, bl_time *planned,
                    bl_error *error)
{
    (void)error;
    double guess = bl_view_number(view, job, *(uint32_t *)feature) * BL_SECOND;
    if (guess > 0 && guess < (double)job->limit)
        *planned = (bl_time)guess;
    return true;
}

static bool correct(void *state, bl_view *view, const bl_request *job, bl_time outlived,
                    bl_time *planned, bl_error *error)
{
    (void)state, (void)view, (void)job, (void)error;
    *planned = 2 * outlived;
    return true;
}

static const bl_param params[] = {
    {BL_PARAM(config, column, "column", TEXT, "guess", "the feature that holds the guesses")},
    {0},
};

static const bl_predictor stated = {
    .component = {.name = "stated", .params = params, .config_size = sizeof(config)},
    .create = create,
    .destroy = free,
    .predict = predict,
    .correct = correct,
};

BL_PREDICTOR_PLUGIN(stated);
