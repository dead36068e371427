/* The functions of batchlab/job_features.h. A feature's number is its place among the features that
 * all jobs have, counting from 1, and the log's further columns follow those. */
#include "batchlab/job_features.h"

#include <math.h>
#include <string.h>

#include "base/suggest.h"
#include "sim/columns.h"
#include "sim/engine/misuse.h"
#include "sim/hindsight.h"

typedef enum own_feature {
    ID = 1,
    NAME,
    APP,
    USER,
    ACCOUNT,
    QUEUE,
    QOS,
    ARRAY,
    CONSTRAINT,
    GPU_TYPE,
    NICE,
    CORES_PER_TASK,
    TASKS_PER_NODE,
    CONFIDENCE,
    LAST_OWN = CONFIDENCE
} own_feature;

static const char *const own_names[LAST_OWN + 1] = {
    [ID] = "id",
    [NAME] = "name",
    [APP] = "app",
    [USER] = "user",
    [ACCOUNT] = "account",
    [QUEUE] = "queue",
    [QOS] = "qos",
    [ARRAY] = "array",
    [CONSTRAINT] = "constraint",
    [GPU_TYPE] = "gpu_type",
    [NICE] = "nice",
    [CORES_PER_TASK] = "cores_per_task",
    [TASKS_PER_NODE] = "tasks_per_node",
    [CONFIDENCE] = "confidence",
};

/* What the view remembers of each column. */
enum {
    UNJUDGED,
    SHOWN,
    WITHHELD
};

static const bl_extras *columns_of(const bl_view *view)
{
    static const bl_extras none;
    return view->setup.log ? &view->setup.log->extras : &none;
}

static uint32_t last_feature(const bl_view *view)
{
    return LAST_OWN + (uint32_t)bl_names_count(&columns_of(view)->columns) - 1;
}

static const char *name_of(const bl_view *view, uint32_t feature)
{
    return feature <= LAST_OWN ? own_names[feature]
                               : bl_names_text(&columns_of(view)->columns, feature - LAST_OWN);
}

static bool is_shown(bl_view *view, uint32_t feature)
{
    if (feature <= LAST_OWN)
        return true;
    if (!view->column_verdicts && !view->failed) {
        view->verdict_count = last_feature(view) + 1;
        view->failed = !(view->column_verdicts = bl_alloc(view->verdict_count, 1, &view->error));
    }
    if (!view->column_verdicts)
        return false;
    unsigned char *verdict = &view->column_verdicts[feature];
    if (*verdict == UNJUDGED)
        *verdict = bl_column_hindsight(view->setup.log, feature - LAST_OWN) ? WITHHELD : SHOWN;
    return *verdict == SHOWN;
}

/* A column takes the place of its namesake, unless the log's reader has made that from it. */
static uint32_t find(const bl_view *view, const char *name)
{
    bl_name column = bl_extras_find(columns_of(view), name);
    for (uint32_t own = ID; own <= LAST_OWN; own++)
        if (bl_column_names_match(own_names[own], name) &&
            (!column || own == QOS || own == ARRAY || own == GPU_TYPE))
            return own;
    return column ? LAST_OWN + column : 0;
}

const char *bl_view_feature_name(bl_view *view, size_t position)
{
    for (uint32_t feature = 1; feature <= last_feature(view); feature++) {
        const char *name = name_of(view, feature);
        if (find(view, name) == feature && is_shown(view, feature) && position-- == 0)
            return name;
    }
    return NULL;
}

uint32_t bl_view_feature(bl_view *view, const char *name, bl_error *error)
{
    uint32_t feature = find(view, name);
    if (feature && is_shown(view, feature))
        return feature;
    if (view->failed) {
        *error = view->error;
    } else if (feature) {
        bl_error_set(error, "the log's column '%.60s' is withheld from schedulers: %s",
                     name_of(view, feature),
                     bl_column_hindsight(view->setup.log, feature - LAST_OWN));
    } else {
        bl_suggestion suggestion = {.unknown = name};
        for (uint32_t other = last_feature(view); other > 0; other--)
            if (find(view, name_of(view, other)) == other && is_shown(view, other))
                bl_suggestion_offer(&suggestion, name_of(view, other));
        bl_suggestion_explain(&suggestion, "feature", error);
    }
    return 0;
}

/* In Batsim's files it is the name of a profile, which stands for a run time. */
static const char *app_of(const bl_setup *setup, const bl_job *job)
{
    const char *format = setup->log && setup->log->format ? setup->log->format : "";
    return strncmp(format, "batsim", strlen("batsim")) == 0
               ? ""
               : bl_names_text(&setup->names->apps, job->app);
}

static const char *wished_number(bl_view *view, int32_t number)
{
    view->feature_text = bl_exact_integer(number);
    return number ? view->feature_text.text : "";
}

static const char *stated_confidence(bl_view *view, const bl_job *job)
{
    const bl_confidence *all = view->setup.confidences;
    if (!all || !all[job->origin].is_stated)
        return "";
    view->feature_text = bl_exact_integer(all[job->origin].level);
    return view->feature_text.text;
}

static const char *own_text(bl_view *view, const bl_job *job, own_feature feature)
{
    const bl_job_names *names = view->setup.names;
    const bl_wishes *wishes = bl_job_wishes(names, job);
    switch (feature) {
    case ID:
        return bl_names_text(&names->ids, job->id);
    case NAME:
    case APP:
        return app_of(&view->setup, job);
    case USER:
        return bl_names_text(&names->users, job->user);
    case ACCOUNT:
        return bl_names_text(&names->accounts, job->account);
    case QUEUE:
        return bl_names_text(&names->queues, job->queue);
    case QOS:
        return bl_names_text(&names->qos, job->qos);
    case ARRAY:
        return bl_names_text(&names->arrays, job->array);
    case CONSTRAINT:
        return bl_names_text(&names->features, job->features);
    case GPU_TYPE:
        return bl_names_text(&names->wishes.texts, wishes->gpu_type);
    case NICE:
        return wished_number(view, wishes->nice);
    case CORES_PER_TASK:
        return wished_number(view, wishes->cores_per_task);
    case TASKS_PER_NODE:
        return wished_number(view, wishes->tasks_per_node);
    case CONFIDENCE:
        return stated_confidence(view, job);
    }
    return "";
}

static const char *text_for(bl_view *view, const char *call, const bl_request *request,
                            uint32_t feature)
{
    const bl_live_job *live = bl_engine_find(view, call, request);
    if (!live)
        return "";
    if (feature == 0 || feature > last_feature(view) || !is_shown(view, feature)) {
        bl_engine_blame(view, call, NULL, "there is no such feature; ask bl_view_feature for one");
        return "";
    }
    const bl_job *job = &view->setup.jobs[live->request.index];
    return feature <= LAST_OWN ? own_text(view, job, (own_feature)feature)
                               : bl_extras_text(columns_of(view), job->id, feature - LAST_OWN);
}

const char *bl_view_text(bl_view *view, const bl_request *job, uint32_t feature)
{
    return text_for(view, __func__, job, feature);
}

double bl_view_number(bl_view *view, const bl_request *job, uint32_t feature)
{
    const char *text = text_for(view, __func__, job, feature);
    double number;
    bl_error unused;
    return *text && bl_parse_real(text, &number, &unused) ? number : (double)NAN;
}
