#include "app/questions/compare.h"

#include "app/questions/evaluator/evaluator.h"

bool bl_compare(bl_comparison *comparison, const bl_scenario *scenario, const bl_workload *log,
                const bl_progress *progress, bl_error *error)
{
    *comparison = (bl_comparison){0};
    bl_evaluator evaluator = {(size_t)bl_scenario_options(scenario).threads, .progress = progress};
    bl_failure failure = {0};
    bl_agenda agenda = {scenario, 1, .kept = comparison, .failures = &failure};
    bool ok = bl_logs_lend(&evaluator.logs, scenario, log, error) &&
              bl_evaluate_agenda(&evaluator, &agenda, error) && bl_failure_check(&failure, error);
    bl_failure_clear(&failure);
    bl_evaluator_free(&evaluator);
    return ok;
}
