#include "app/report/utility_out.h"

#include "app/measure/score.h"
#include "base/csv_write.h"
#include "base/units.h"
#include "sim/id_index.h"

static void write_curve(FILE *out, const bl_subject *subject, const bl_id_index *index,
                        size_t position)
{
    const bl_job *job = &subject->setup.jobs[position];
    const bl_workflow *workflow = bl_workflow_of(subject->setup.workflows, position);
    bl_job_key key = {bl_names_text(&subject->log->names.ids, job->id), job->origin};
    bl_curve curve;
    if (workflow)
        bl_workflow_curve(subject->setup.workflows, workflow->curve, &curve);
    else
        bl_utility_curve(subject->setup.utility, job, &curve);
    for (size_t i = 0; i < curve.count; i++) {
        bl_csv_write_text(out, key.id);
        fprintf(out, ",%s,%s", bl_exact_seconds(curve.points[i].turnaround).text,
                bl_exact_real(curve.points[i].value).text);
        if (index->has_repeats)
            fprintf(out, ",%zu", bl_id_index_occurrence(index, key));
        fputc('\n', out);
    }
}

bool bl_write_curves(FILE *out, const bl_subject *subject, bl_error *error)
{
    bl_id_index index;
    bool ok = bl_id_index_init(&index, subject->log, error);
    if (ok)
        fprintf(out, "job_id,turnaround,value%s\n", index.has_repeats ? ",occurrence" : "");
    for (size_t i = 0; ok && i < subject->setup.job_count && !ferror(out); i++)
        if (bl_bears_curve(&subject->setup, i))
            write_curve(out, subject, &index, i);
    bl_id_index_free(&index);
    return ok;
}
