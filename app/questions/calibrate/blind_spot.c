#include "app/questions/calibrate/blind_spot.h"

#include "app/questions/run.h"

static bool add_idle_wait(cJSON *parent, const char *key, const bl_site_record *record,
                          const bl_knowledge *known, bl_error *error)
{
    bl_survey survey;
    bool ok = bl_survey_init(&survey, record, known, error);
    double glances = 0;
    for (size_t i = 0; ok && i < record->count; i++)
        glances += survey.idling[i].glances;
    bl_json_add_number(parent, key, glances * bl_seconds(survey.step) / (double)record->count);
    bl_survey_free(&survey);
    return ok;
}

/* Fewer arrivals stand for more hardware, as any machine can be given those. */
static bool add_roomier_wait(cJSON *parent, const bl_experiment *calibrated, bl_error *error)
{
    bl_scenario lighter = {0};
    bl_experiment experiment = {0};
    bl_run run = {0};
    bool ok = bl_scenario_override(&lighter, calibrated->scenario, error) &&
              bl_scenario_set(&lighter, "arrival-scale", bl_exact_real(BL_ROOMIER).text, error) &&
              bl_experiment_init_bare(&experiment, &lighter, calibrated->as_read, error) &&
              bl_run_policy(&run, &experiment, experiment.options.policy, BL_CHOICES("wait.mean"),
                            NULL, error);
    bl_json_add_number(parent, "roomier", bl_json_number(run.metrics, "wait.mean"));
    bl_run_free(&run);
    bl_experiment_free(&experiment);
    bl_scenario_free(&lighter);
    return ok;
}

/* Both surveys are blind to the caps that were found, so a true one counts alike on both sides. */
bool bl_add_blind_spot(cJSON *calibration, const bl_site_record *record, const bl_knowledge *found,
                       const bl_experiment *calibrated, bl_error *error)
{
    cJSON *idle = bl_json_add_object(calibration, "idle_wait");
    bl_knowledge known = *found;
    known.caps.count = known.caps.known;
    bl_site_record replayed = {0};
    bool ok = add_idle_wait(idle, "recorded", record, &known, error) &&
              bl_record_init_replayed(&replayed, record, calibrated, error) &&
              add_idle_wait(idle, "simulated", &replayed, &known, error);
    bl_record_free(&replayed);
    return ok && add_roomier_wait(idle, calibrated, error);
}
