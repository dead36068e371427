#include "app/report/jobs_out.h"

#include "app/measure/core_ids.h"
#include "app/measure/score.h"
#include "base/csv_write.h"
#include "base/units.h"

static const char header[] =
    "job_id,submission_time,starting_time,finish_time,waiting_time,execution_time,"
    "requested_time,requested_number_of_resources,allocated_resources,final_state,"
    "policy,user,queue,utility,charge,account,eligible_time,turnaround_time,"
    "bounded_slowdown,utility_offered,nodes,memory,gpus,app,slowdown\n";

static void put_time(FILE *out, bl_time time)
{
    fputc(',', out);
    fputs(bl_exact_seconds(time).text, out);
}

static void put_text(FILE *out, const char *text)
{
    fputc(',', out);
    bl_csv_write_text(out, text);
}

static void put_cores(FILE *out, const bl_core_ids *ids, size_t stint)
{
    fputc(',', out);
    for (size_t i = 0; i < ids->of_stint[stint].count; i++) {
        bl_id_range range = ids->ranges.items[ids->of_stint[stint].first + i];
        fprintf(out, i ? " %d" : "%d", range.first);
        if (range.end - range.first > 1)
            fprintf(out, "-%d", range.end - 1);
    }
}

static void put_nodes(FILE *out, const bl_schedule *schedule, bl_placed span)
{
    fputc(',', out);
    for (size_t i = span.first, end = i + span.count; i < end; i++) {
        const bl_allotment *shares = schedule->allotments.items;
        size_t first = i;
        while (i + 1 < end && shares[i + 1].node == shares[i].node + 1)
            i++;
        fprintf(out, first > span.first ? " %d" : "%d", shares[first].node);
        if (i > first)
            fprintf(out, "-%d", shares[i].node);
    }
}

static const char *final_state(bl_fate fate, bool killed)
{
    if (fate == BL_REJECTED)
        return "REJECTED";
    if (fate == BL_FAILED || fate == BL_PREEMPTED)
        return "COMPLETED_KILLED";
    return fate == BL_TIMED_OUT || killed ? "COMPLETED_WALLTIME_REACHED" : "COMPLETED_SUCCESSFULLY";
}

/* A job's value and charge are all in the row of its last stint. */
static void write_stint(FILE *out, const bl_subject *subject, const bl_run *run,
                        const bl_core_ids *ids, size_t index)
{
    bl_stint stint = bl_schedule_stint(&run->schedule, index);
    const bl_job *job = &subject->setup.jobs[stint.job];
    const bl_job_names *names = &subject->log->names;
    const bl_outcome *outcome = &run->schedule.outcomes[stint.job];
    bl_time submit = bl_submitted(subject, &run->schedule, stint.job);
    bool is_last = index == stint.job, is_scored = is_last && bl_outcome_ran(outcome);
    bl_score score = is_last ? bl_score_job(subject, &run->schedule, index) : (bl_score){0};
    bl_csv_write_text(out, bl_names_text(&names->ids, job->id));
    put_time(out, submit);
    if (bl_outcome_ran(outcome)) {
        put_time(out, stint.start);
        put_time(out, stint.end);
        put_time(out, stint.start - submit); /* evalys adds it to the submission time */
        put_time(out, stint.end - stint.start);
    } else {
        fputs(",,,,", out);
    }
    put_time(out, job->limit);
    fprintf(out, ",%d", job->cores);
    put_cores(out, ids, index);
    put_text(out, final_state(stint.fate, bl_shows_as_killed(job, &score)));
    put_text(out, run->policy.text);
    put_text(out, bl_names_text(&names->users, job->user));
    put_text(out, bl_names_text(&names->queues, job->queue));
    fprintf(out, ",%.10g,%.10g", score.delivered, score.charge);
    put_text(out, bl_names_text(&names->accounts, job->account));
    put_time(out, outcome->arrival);
    if (is_scored)
        fprintf(out, ",%s,%.10g", bl_exact_seconds(outcome->end - submit).text,
                score.bounded_slowdown);
    else
        fputs(",,", out);
    fprintf(out, ",%.10g", score.offered);
    put_nodes(out, &run->schedule, stint.allotments);
    fprintf(out, ",%lld,%d", (long long)job->memory, job->gpus);
    put_text(out, bl_names_text(&names->apps, job->app));
    if (is_scored)
        fprintf(out, ",%.10g\n", score.slowdown);
    else
        fputs(",\n", out);
}

bool bl_write_jobs(FILE *out, const bl_subject *subject, const bl_run *runs, size_t count,
                   bl_error *error)
{
    fputs(header, out);
    bool ok = true;
    for (size_t r = 0; ok && r < count; r++) {
        const bl_run *run = &runs[r];
        bl_core_ids ids;
        ok = bl_core_ids_init(&ids, &subject->setup, &run->schedule, error);
        for (size_t i = 0; ok && i < bl_schedule_stint_count(&run->schedule) && !ferror(out); i++)
            write_stint(out, subject, run, &ids, i);
        bl_core_ids_free(&ids);
    }
    return ok;
}
