/* Users' own curves, with another model for the jobs that have none. */
#include <strings.h>

#include "base/spec.h"
#include "base/units.h"
#include "models/utility/curve_table.h"
#include "sim/utility.h"

extern const bl_utility_model bl_utility_synthetic, bl_utility_calendar;

/* The models that may stand in for the file. */
static const bl_catalog generated = {
    .kind = "utility model",
    .components = (const bl_component *const[]){&bl_utility_synthetic.component,
                                                &bl_utility_calendar.component, NULL},
};

typedef struct file_config {
    const char *path, *others;
} file_config;

typedef struct file_model {
    bl_curve_table table;
    bl_spec others_spec;
    bl_utility others; /* without a state if the other jobs are worth nothing */
} file_model;

static bool choose_others(file_model *self, const char *text, bl_error *error)
{
    if (strcasecmp(text, "zero") == 0)
        return true;
    if (!bl_spec_parse(&self->others_spec, &generated, text, error))
        return bl_fail_in(error, "--utility: others takes synthetic, calendar or zero");
    self->others.model = (const bl_utility_model *)self->others_spec.component;
    return true;
}

static bool create_others(file_model *self, const file_config *config,
                          const bl_utility_context *context, bl_notes *notes, bl_error *error)
{
    size_t jobs = context->log->jobs.count;
    if (self->table.curve_count == jobs)
        return true;
    if (!bl_note(notes, error, "The file has curves for %s of the log's %s; the others get %s.",
                 bl_human_count((double)self->table.curve_count).text,
                 bl_human_tally((double)jobs, "job").text, config->others))
        return false;
    if (!self->others.model)
        return true;
    self->others.state =
        self->others.model->create(self->others_spec.config, context, notes, error);
    return self->others.state != NULL;
}

static void destroy(void *state)
{
    file_model *self = state;
    if (self->others.state)
        self->others.model->destroy(self->others.state);
    bl_spec_free(&self->others_spec);
    bl_curve_table_free(&self->table);
    free(self);
}

static void *create(const void *config, const bl_utility_context *context, bl_notes *notes,
                    bl_error *error)
{
    const file_config *given = config;
    file_model *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    if (choose_others(self, given->others, error) &&
        bl_curve_table_read(&self->table, given->path, context->log, error) &&
        create_others(self, given, context, notes, error))
        return self;
    destroy(self);
    return NULL;
}

static bool is_given(const void *state, const bl_job *job)
{
    const size_t *start = &((const file_model *)state)->table.starts[job->origin];
    return start[1] > start[0];
}

static void find_curve(const void *state, const bl_job *job, uint64_t stream, bl_curve *curve)
{
    static const bl_point worthless = {0, 0};
    const file_model *self = state;
    const size_t *start = &self->table.starts[job->origin];
    if (is_given(self, job)) {
        curve->points = self->table.points + start[0];
        curve->count = start[1] - start[0];
    } else if (self->others.state) {
        self->others.model->curve(self->others.state, job, stream, curve);
    } else {
        curve->points = &worthless;
        curve->count = 1;
    }
}

static void declare_curve(const void *state, const bl_job *job, uint64_t stream, bl_curve *curve)
{
    const file_model *self = state;
    if (!is_given(self, job) && self->others.state)
        bl_utility_declare(&self->others, job, stream, curve);
    else
        find_curve(state, job, stream, curve);
}

static const bl_param params[] = {
    {BL_PARAM(file_config, path, "path", PATH, NULL, "a CSV file of job_id,turnaround,value"),
     .required = true},
    {BL_PARAM(file_config, others, "others", TEXT, "synthetic",
              "for jobs without a curve: synthetic, calendar or zero")},
    {0},
};

const bl_utility_model bl_utility_file = {
    .component =
        {
            .name = "file",
            .summary = "Your own curves, for some jobs or all",
            .params = params,
            .config_size = sizeof(file_config),
        },
    .create = create,
    .destroy = destroy,
    .curve = find_curve,
    .declare = declare_curve,
    .is_given = is_given,
};
