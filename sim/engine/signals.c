#include "sim/power/signals.h"

#include <math.h>

#include "sim/engine/state.h"

bool bl_view_has_signal(const bl_view *view, bl_signal_kind kind)
{
    return view->setup.signals[kind].series != NULL;
}

bl_time bl_view_signal_origin(const bl_view *view, bl_signal_kind kind)
{
    return view->setup.signals[kind].series->steps.items[0].time;
}

bl_time bl_view_signal_horizon(const bl_view *view, bl_signal_kind kind)
{
    return view->now + view->setup.signals[kind].ahead;
}

double bl_view_signal_mean(const bl_view *view, bl_signal_kind kind, bl_time from, bl_time until)
{
    const bl_series *series = view->setup.signals[kind].series;
    if (until - 1 > bl_view_signal_horizon(view, kind) ||
        (!series->period && from < bl_view_signal_origin(view, kind)))
        return (double)NAN;
    return bl_series_integral(series, from, until) / (double)(until - from);
}

uint64_t bl_view_job_stream(const bl_request *job)
{
    const bl_live_job *live = job->handle;
    return bl_job_stream(&live->engine->setup.jobs[job->index]);
}

void bl_view_mark_shifted(const bl_request *job, bool is_shifted)
{
    bl_live_job *live = job->handle;
    live->is_shifted = is_shifted;
}
