/* Sample utility curves, with where each policy finished the job. */
#include "app/measure/score.h"
#include "app/questions/plots/tables.h"
#include "base/units.h"

enum {
    SAMPLES = 3,
    MOST_CANDIDATES = 3000
};

static const double MARGIN = 1.08, FURTHEST = 3;

static double curve_end(const bl_curve *curve)
{
    return bl_seconds(curve->points[curve->count - 1].turnaround);
}

/* How well a job would illustrate the policies. It is high if they deliver far-apart values that
 * lie on the curve's slope and within the chart, and negative if the job has nothing to show. */
static double interest(const bl_subject *subject, const bl_run *runs, size_t count, size_t job)
{
    bl_curve curve;
    bl_utility_curve(subject->setup.utility, &subject->setup.jobs[job], &curve);
    if (!bl_job_has_curve(&subject->setup.jobs[job]) ||
        bl_workflow_of(subject->setup.workflows, job) || curve.count == 0 ||
        curve.points[0].value <= 0 || curve_end(&curve) <= 0)
        return -1;
    double least = 1, most = 0, legible = 0;
    for (size_t r = 0; r < count; r++) {
        const bl_schedule *schedule = &runs[r].schedule;
        if (!bl_outcome_ran(&schedule->outcomes[job]))
            continue;
        bl_score score = bl_score_job(subject, schedule, job);
        double earned = score.delivered / score.offered;
        least = BL_MIN(least, earned);
        most = BL_MAX(most, earned);
        if (!score.killed && score.turnaround <= FURTHEST * curve_end(&curve))
            legible += 1 + 2 * earned * (1 - earned);
    }
    return most < least ? -1 : most - least + legible / (double)count;
}

typedef struct sample {
    cJSON *tables;
    const bl_subject *subject;
    size_t number, job;
} sample;

static cJSON *add_point(const sample *self, const char *policy, double turnaround, double value)
{
    cJSON *row = bl_plot_row(self->tables, "curves");
    bl_json_add_number(row, "sample", (double)self->number);
    const bl_job *job = &self->subject->setup.jobs[self->job];
    bl_json_add_text(row, "job",
                     bl_plot_job_title(job, self->subject->setup.names, job->runtime).text);
    bl_json_add_text(row, "series", policy ? policy : "curve");
    bl_json_add_number(row, "turnaround", turnaround);
    bl_json_add_number(row, "value", value);
    bl_json_add_flag(row, "finished", policy != NULL);
    if (!policy)
        bl_json_add_text(row, "detail", "");
    return row;
}

static void add_sample(const sample *self, const bl_run *runs, size_t count)
{
    bl_curve curve;
    bl_utility_curve(self->subject->setup.utility, &self->subject->setup.jobs[self->job], &curve);
    double end = curve_end(&curve), reach = end;
    for (size_t r = 0; r < count; r++) {
        double turnaround = bl_score_job(self->subject, &runs[r].schedule, self->job).turnaround;
        reach = BL_MAX(reach, turnaround);
    }
    reach = BL_MIN(MARGIN * reach, FURTHEST * end);

    if (curve.points[0].turnaround > 0)
        add_point(self, NULL, 0, curve.points[0].value);
    for (size_t i = 0; i < curve.count; i++)
        add_point(self, NULL, bl_seconds(curve.points[i].turnaround), curve.points[i].value);
    if (curve.points[curve.count - 1].value > 0)
        add_point(self, NULL, end, 0);
    add_point(self, NULL, reach, 0);

    for (const bl_run *run = runs; run < runs + count; run++) {
        if (!bl_outcome_ran(&run->schedule.outcomes[self->job]))
            continue;
        bl_score score = bl_score_job(self->subject, &run->schedule, self->job);
        cJSON *row = add_point(self, bl_spec_name(&run->policy), BL_MIN(score.turnaround, reach),
                               score.delivered);
        bl_json_add_text(row, "detail", bl_human_duration(score.turnaround).text);
    }
}

/* One job comes from each third of the run, so that they do not all tell of one jam. */
void bl_plot_curves(cJSON *tables, const bl_subject *subject, const bl_run *runs, size_t count)
{
    bl_range measured = subject->measured;
    sample chosen = {.tables = tables, .subject = subject};
    size_t stride = measured.count / SAMPLES / MOST_CANDIDATES + 1;
    for (size_t part = 0; part < SAMPLES; part++) {
        size_t end = measured.first + measured.count * (part + 1) / SAMPLES;
        double best = -1;
        for (size_t i = measured.first + measured.count * part / SAMPLES; i < end; i += stride) {
            double candidate = interest(subject, runs, count, i);
            if (candidate > best) {
                best = candidate;
                chosen.job = i;
            }
        }
        if (best >= 0) {
            chosen.number++;
            add_sample(&chosen, runs, count);
        }
    }
}
