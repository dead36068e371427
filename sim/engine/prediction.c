#include "sim/engine/prediction.h"

#include "sim/site_view.h"

static bool start(bl_view *engine, const bl_predictor *predictor, const void *config,
                  bl_error *error)
{
    engine->predictor = predictor;
    engine->predictor_state =
        predictor->create ? predictor->create(config, engine, error) : (void *)config;
    return engine->predictor_state || !predictor->create;
}

bool bl_prediction_init(bl_view *engine, bl_error *error)
{
    const bl_spec *spec = engine->setup.predictor;
    const bl_predictor *predictor = spec ? (const bl_predictor *)spec->component : NULL;
    return !predictor || !predictor->predict || start(engine, predictor, spec->config, error);
}

bool bl_view_default_predictor(bl_view *view, const bl_predictor *predictor, const void *config,
                               bl_error *error)
{
    BL_ASSERT(view->is_creating);
    /* The jobs of a branch bring their planned times with them. */
    return view->predictor || view->setup.is_branch || start(view, predictor, config, error);
}

void bl_prediction_free(bl_view *engine)
{
    if (engine->predictor_state && engine->predictor->create && engine->predictor->destroy)
        engine->predictor->destroy(engine->predictor_state);
}

bool bl_predict(bl_view *engine, bl_live_job *job)
{
    bl_request *request = &job->request;
    bl_time guess = request->limit;
    if (!engine->predictor->predict(engine->predictor_state, engine, request, &guess,
                                    &engine->error))
        return false;
    request->planned = BL_MAX(1, BL_MIN(guess, request->limit));
    return true;
}

/* Past its limit, a job gets the ever longer steps of Tsafrir, Etsion and Feitelson. */
bool bl_correct_prediction(bl_view *engine, bl_live_job *job)
{
    static const bl_time minutes[] = {1, 5, 15, 30, 60, 120, 300, 600, 1200, 3000, 6000};
    bl_time guess = job->request.limit;
    if (job->planned_work >= guess) {
        job->planned_work += minutes[job->overruns] * BL_MINUTE;
        job->overruns += job->overruns + 1 < BL_COUNT(minutes);
        return true;
    }
    const bl_predictor *predictor = engine->predictor;
    if (predictor && predictor->correct &&
        !predictor->correct(engine->predictor_state, engine, &job->request, job->planned_work,
                            &guess, &engine->error))
        return false;
    job->planned_work = BL_MIN(BL_MAX(guess, job->planned_work + BL_SECOND), job->request.limit);
    return true;
}

bool bl_teach_predictor(bl_view *engine, const bl_live_job *job)
{
    /* The rest of a job that went on from a checkpoint says nothing of the next job like it. */
    bl_time whole = bl_schedule_head_start(&engine->schedule, job->request.index) + job->ran;
    return !engine->predictor->learn ||
           engine->predictor->learn(engine->predictor_state, engine, &job->request, whole,
                                    &engine->error);
}
