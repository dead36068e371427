#include "tests/fuzz/commands.h"

#include <string.h>

#include "app/questions/compare.h"
#include "app/questions/explain/explanation.h"
#include "app/questions/inspection.h"
#include "app/questions/plots/plots.h"
#include "app/questions/quote.h"
#include "app/questions/statement.h"
#include "app/questions/validation.h"
#include "app/report/charges.h"
#include "app/report/html/pages.h"
#include "app/report/validation.h"
#include "tests/fuzz/mutator.h"
#include "tests/fuzz/sandbox.h"
#include "workloads/formats/jobs_csv_writer.h"
#include "workloads/formats/swf_writer.h"
#include "workloads/load.h"

/* Larger replays are slow for good reasons, which would pass for hangs. */
enum {
    JOBS_MAX = 100,
    NODES_MAX = 5000
};

typedef struct call {
    bl_scenario *scenario;
    const bl_workload *log;
    FILE *out;
    bl_error error;
} call;

static void report_finding(const bl_error *error)
{
    fprintf(stderr, "SUMMARY: %s\n", error->message);
    abort();
}

static void show(call *self, const bl_renderer *renderer, const cJSON *result)
{
    static const bl_result_format formats[] = {BL_FORMAT_TABLE, BL_FORMAT_CSV, BL_FORMAT_JSON};
    for (size_t i = 0; result && i < BL_COUNT(formats); i++)
        bl_render(self->out, renderer, formats[i], result, &self->error);
}

static void show_and_delete(call *self, const bl_renderer *renderer, cJSON *result)
{
    show(self, renderer, result);
    cJSON_Delete(result);
}

static bool is_small(const bl_experiment *experiment, bl_error *error)
{
    return (experiment->jobs.count <= JOBS_MAX && experiment->site.machine.nodes <= NODES_MAX) ||
           bl_fail(error, "too large to replay quickly");
}

static bool would_be_small(call *self)
{
    bl_experiment experiment;
    bool small = bl_experiment_init(&experiment, self->scenario, self->log, &self->error) &&
                 is_small(&experiment, &self->error);
    bl_experiment_free(&experiment);
    return small;
}

static void replay(call *self)
{
    bl_experiment experiment;
    bl_run run = {0};
    const char *policy = bl_scenario_value(self->scenario, "policy", 0);
    if (bl_experiment_init(&experiment, self->scenario, self->log, &self->error) &&
        is_small(&experiment, &self->error)) {
        experiment.options.check = true;
        if (!bl_run_policy(&run, &experiment, policy, NULL, NULL, &self->error) &&
            strstr(self->error.message, "fails its check"))
            report_finding(&self->error);
    }
    bl_run_free(&run);
    bl_experiment_free(&experiment);
}

static void inspect(call *self)
{
    show_and_delete(self, &bl_inspection_renderer,
                    bl_inspect(self->scenario, self->log, &self->error));
}

static void charge(call *self)
{
    static const bl_quote_request job = {.cores = 8, .memory = 1 << 30, .walltime = BL_HOUR};
    show_and_delete(self, &bl_quote_renderer, bl_quote(self->scenario, &job, &self->error));
    show_and_delete(self, &bl_statement_renderer,
                    bl_statement(self->scenario, self->log, &self->error));
}

static void write_and_read(call *self, bool (*write)(FILE *, const bl_workload *, bl_error *))
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    bool is_written = write(out, self->log, &self->error);
    fclose(out);
    sandbox_write("converted", text, size);
    free(text);
    bl_workload again = {0};
    if (is_written &&
        !bl_workload_read(&again, (const char *[]){"converted"}, 1, NULL, &self->error))
        report_finding(&self->error);
    bl_workload_free(&again);
}

static void convert(call *self)
{
    write_and_read(self, bl_swf_write);
    write_and_read(self, bl_jobs_csv_write);
}

static void validate(call *self)
{
    bl_comparison comparison = {0};
    if (would_be_small(self) &&
        bl_validate(&comparison, self->scenario, self->log, NULL, &self->error))
        show(self, &bl_validation_renderer, comparison.result);
    bl_comparison_free(&comparison);
}

static void explain(call *self)
{
    if (self->log->jobs.count == 0 || !would_be_small(self))
        return;
    const bl_job *last = &self->log->jobs.items[self->log->jobs.count - 1];
    const char *id = bl_names_text(&self->log->names.ids, last->id);
    show_and_delete(self, &bl_explanation_renderer,
                    bl_explain(self->scenario, self->log, &(bl_explain_question){.job = id}, NULL,
                               &self->error));
}

static void report(call *self)
{
    bl_comparison comparison = {0};
    bl_options options = bl_scenario_options(self->scenario);
    cJSON *plots = NULL;
    if (would_be_small(self) &&
        bl_compare(&comparison, self->scenario, self->log, NULL, &self->error)) {
        bl_subject subject = bl_subject_of(&comparison.experiment);
        plots = bl_plot_comparison(&subject, comparison.runs, comparison.run_count,
                                   options.gantt_from, options.gantt_until, &self->error);
    }
    if (plots) {
        show(self, &bl_comparison_renderer, comparison.result);
        bl_page page = {.result = comparison.result};
        bl_comparison_page(&page, plots);
        bl_page_write(self->out, &page, NULL, "batchlab", &self->error);
        bl_page_free(&page);
    }
    cJSON_Delete(plots);
    bl_comparison_free(&comparison);
}

void fuzz_command(size_t choice, bl_scenario *scenario, const bl_workload *log)
{
    /* Replays come often, as they are the quickest and reach the most. */
    static void (*const commands[])(call *) = {
        replay, report, inspect, charge, convert, validate, explain, replay,
        replay, replay, inspect, charge, convert, replay,   replay,  replay,
    };
    if (!bl_scenario_set(scenario, "threads", "1", &(bl_error){0}))
        return;
    call self = {scenario, log, .out = fopen("/dev/null", "w")};
    commands[choice % BL_COUNT(commands)](&self);
    fclose(self.out);
    if (!*self.error.message)
        mutator_note_accepted();
}
