#include "app/prepare/over_limit.h"

#include "base/units.h"

/* More pieces than this for one job are surely a mistake in a unit. */
#define PIECES_MAX 10000

static double core_hours(const bl_job *job, bl_time grace)
{
    return bl_job_never_ran(job) ? 0 : job->cores * bl_hours(bl_job_runtime(job, grace));
}

/* The jobs that one treatment applied to. */
typedef struct treated {
    size_t jobs;
    double core_hours;
} treated;

static bool is_over(const bl_site *site, const bl_job *job)
{
    return bl_job_is_over_time(&site->queues[job->queue], job);
}

/* Slurm lets a job past MaxTime if its QOS says so, or if an operator extends it. Neither shows in
 * a log, but that the job ran does. This says nothing about a limit that the user has changed. */
static bool was_let_through(const bl_job_set *jobs, const bl_site *site, const bl_job *job)
{
    const bl_job *logged = bl_job_set_logged(jobs, job),
                 *submitted = bl_job_set_submitted(jobs, job);
    return submitted->queue == logged->queue && submitted->qos == logged->qos &&
           submitted->limit <= logged->limit && site->scheduler &&
           bl_is_one_of(jobs->log->format, site->scheduler->log_formats) &&
           !site->queues[job->queue].walltime_was_changed && bl_job_has_start(logged) &&
           is_over(site, logged);
}

bool bl_stays_over_time(const bl_job_set *jobs, const bl_site *site, const bl_options *options,
                        const bl_job *job)
{
    bl_over_limit rule = (bl_over_limit)options->over_limit;
    return is_over(site, job) &&
           (rule == BL_OVER_LIMIT_REJECT ||
            (rule == BL_OVER_LIMIT_AS_LOGGED && !was_let_through(jobs, site, job)));
}

static bool exempt(bl_job_set *jobs, const bl_site *site, treated *done, bl_error *error)
{
    for (size_t i = 0; i < jobs->count; i++) {
        if (!is_over(site, &jobs->items[i]) || !was_let_through(jobs, site, &jobs->items[i]))
            continue;
        bl_jobs *edited = bl_job_set_edit(jobs, error);
        if (!edited)
            return false;
        edited->items[i].flags |= BL_JOB_EXEMPT;
        done->jobs++;
        done->core_hours += core_hours(&edited->items[i], jobs->grace);
    }
    return true;
}

/* Counts only the work that is cut off. */
static bool clamp(bl_job_set *jobs, const bl_site *site, treated *done, bl_error *error)
{
    for (size_t i = 0; i < jobs->count; i++) {
        if (!is_over(site, &jobs->items[i]))
            continue;
        bl_jobs *edited = bl_job_set_edit(jobs, error);
        if (!edited)
            return false;
        bl_job *job = &edited->items[i];
        double before = core_hours(job, jobs->grace);
        job->limit = site->queues[job->queue].max_walltime;
        done->jobs++;
        done->core_hours += before - core_hours(job, jobs->grace);
    }
    return true;
}

/* Every piece asks for what is left of the request, up to the queue's limit. The last one keeps
 * whatever the job ran past its request, so that it is killed if the job was. */
static bool add_pieces(bl_jobs *pieces, bl_job rest, bl_time most, bl_error *error)
{
    if (BL_MIN(rest.runtime, rest.limit) / most >= PIECES_MAX)
        return bl_fail(error,
                       "--over-limit split would cut a job of %s into more than %d pieces of %s; "
                       "check the queue's time limit",
                       bl_human_duration(bl_seconds(rest.runtime)).text, PIECES_MAX,
                       bl_human_duration(bl_seconds(most)).text);
    while (rest.runtime > most && rest.limit > most && !bl_job_never_ran(&rest)) {
        bl_job piece = rest;
        piece.runtime = piece.limit = most;
        piece.flags = (piece.flags & (uint16_t)~BL_JOB_OUT_OF_MEMORY) | BL_JOB_UNFINISHED;
        if (!bl_vec_push(pieces, piece, error))
            return false;
        rest.runtime -= most;
        rest.limit -= most;
        rest.wait = -1;
        rest.used = BL_USAGE_UNKNOWN;
        rest.used.watts = piece.used.watts;
        rest.flags =
            (rest.flags & (uint16_t) ~(BL_JOB_IMPATIENT | BL_JOB_UNDER_WAY)) | BL_JOB_CONTINUES;
    }
    rest.limit = BL_MIN(rest.limit, most);
    return bl_vec_push(pieces, rest, error);
}

static bool split(bl_job_set *jobs, const bl_site *site, treated *done, bl_error *error)
{
    bl_jobs pieces = {0};
    size_t inherited = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < jobs->count; i++) {
        const bl_job *job = &jobs->items[i];
        bool is_cut = is_over(site, job);
        ok = is_cut ? add_pieces(&pieces, *job, site->queues[job->queue].max_walltime, error)
                    : bl_vec_push(&pieces, *job, error);
        ok = ok && (pieces.count <= BL_JOBS_MAX ||
                    bl_fail(error, "--over-limit split makes more than %d jobs", BL_JOBS_MAX));
        inherited = i < jobs->inherited ? pieces.count : inherited;
        done->jobs += is_cut;
        done->core_hours += is_cut ? core_hours(job, jobs->grace) : 0;
    }
    bl_job_set_replace(jobs, pieces);
    jobs->inherited = inherited;
    return ok;
}

bool bl_meet_time_limits(bl_job_set *jobs, const bl_site *site, const bl_options *options,
                         bl_notes *notes, bl_error *error)
{
    bl_over_limit rule = (bl_over_limit)options->over_limit;
    if (rule == BL_OVER_LIMIT_SPLIT && options->feedback)
        return bl_fail(error, "--feedback and --over-limit split both decide when jobs arrive; "
                              "leave one out");
    if (rule == BL_OVER_LIMIT_REJECT || (rule == BL_OVER_LIMIT_AS_LOGGED && !site->scheduler))
        return true;
    size_t count = jobs->count;
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += core_hours(&jobs->items[i], jobs->grace);
    treated done = {0};
    if (!(rule == BL_OVER_LIMIT_CLAMP   ? clamp
          : rule == BL_OVER_LIMIT_SPLIT ? split
                                        : exempt)(jobs, site, &done, error))
        return false;
    if (done.jobs == 0)
        return true;
    bl_label tally = bl_human_tally((double)done.jobs, "job"),
             share = bl_human_percent(total > 0 ? done.core_hours / total : 0);
    if (rule == BL_OVER_LIMIT_CLAMP)
        return bl_note(notes, error,
                       "--over-limit clamp cut the request of %s to the queue's limit, which "
                       "removes %s of the work.",
                       tally.text, share.text);
    if (rule == BL_OVER_LIMIT_SPLIT)
        return bl_note(
            notes, error,
            "--over-limit split made %s, with %s of the work, into %s. Each is submitted "
            "when the one before it ends, and counts as a job.",
            tally.text, share.text,
            bl_human_tally((double)(jobs->count - count + done.jobs), "piece").text);
    return bl_note(notes, error,
                   "The log shows %s, with %s of the work, running on a request over the queue's "
                   "time limit, so the replay allows that too. To hold every job to the limit, "
                   "give --over-limit.",
                   tally.text, share.text);
}

/* The log's own links need no mending: one to a split job finds its last piece, and one from it is
 * met before any further piece could start. */
bool bl_chain_pieces(bl_dependencies *dependencies, const bl_job_set *jobs, bl_error *error)
{
    for (uint32_t i = 1; i < jobs->count; i++)
        if (jobs->items[i].flags & BL_JOB_CONTINUES &&
            !bl_vec_push(dependencies, ((bl_dependency){.job = i, .after = i - 1}), error))
            return false;
    return true;
}

void bl_add_turned_away(const bl_setup *setup, cJSON *parent)
{
    treated over = {0};
    double total = 0;
    for (size_t i = 0; setup->machine->queues.count > 0 && i < setup->job_count; i++) {
        const bl_job *job = &setup->jobs[i];
        total += core_hours(job, setup->grace);
        if (bl_job_never_ran(job) || bl_job_is_within_limits(setup, job))
            continue;
        over.jobs++;
        over.core_hours += core_hours(job, setup->grace);
    }
    if (over.jobs == 0)
        return;
    cJSON *object = bl_json_add_object(parent, "over_queue_limits");
    bl_json_add_number(object, "jobs", (double)over.jobs);
    bl_json_add_number(object, "share_of_work", over.core_hours / total);
}
