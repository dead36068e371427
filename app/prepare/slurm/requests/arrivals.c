/* When a job may join the queue. Its recorded Eligible is often the end of another job, which the
 * replay must find for itself. So it is used only where the log shows no cause that can be
 * replayed.
 *
 * Every job here either ran, so that its conditions came true, or was eligible when it was
 * cancelled. That is why afterok, afternotok and afterany all mean the same: after the other job's
 * end. */
#include <string.h>
#include <strings.h>

#include "app/prepare/slurm/requests/steps.h"
#include "base/units.h"

/* An array that follows an array needs a link for each pair of tasks. */
#define LINKS_MAX 20000000

/* Slurm makes an array's tasks eligible on its next pass, and that is no sign of a hidden option.
 */
#define USUAL_DELAY BL_MINUTE

/* The jobs that were submitted so far, by the names that a dependency may use for them. */
typedef struct directory {
    bl_names keys;
    BL_VEC(uint32_t) latest; /* of key n at n - 1: one more than a job's position */
} directory;

typedef struct linking {
    bl_workload *log;
    bl_dependencies *links;
    directory by_id, by_array, by_name;
    /* By job: one more than the position of the one before it in its array, or of its name. */
    uint32_t *previous_task, *previous_namesake;
    uint32_t job;
    size_t unlinked, unexplained;
    bool is_out_of_memory;
    bl_error *error;
} linking;

static uint32_t look_up(const directory *in, const char *key)
{
    bl_name name = bl_names_find(&in->keys, key);
    return name && name <= in->latest.count ? in->latest.items[name - 1] : 0;
}

static bool enter(directory *in, const char *key, uint32_t job, bl_error *error)
{
    bl_name name;
    if (!bl_names_intern(&in->keys, key, strlen(key), &name, error) ||
        (name > in->latest.count && !bl_vec_push(&in->latest, 0, error)))
        return false;
    if (name)
        in->latest.items[name - 1] = job + 1;
    return true;
}

static void free_directory(directory *self)
{
    bl_names_free(&self->keys);
    free(self->latest.items);
}

static bl_label name_key(const bl_job *job)
{
    return bl_labelf("%u %u", job->user, job->app);
}

static const char *id_of(const linking *self, uint32_t job)
{
    return bl_names_text(&self->log->names.ids, self->log->jobs.items[job].id);
}

/* The functions that add links are false if that cannot be done. `after` is one more than a
 * position, or 0 for a job that the log lacks. */
static bool follow(linking *self, uint32_t after, bl_dependency link)
{
    if (!after || self->links->count == LINKS_MAX)
        return false;
    link.job = self->job;
    link.after = after - 1;
    self->is_out_of_memory |= !bl_vec_push(self->links, link, self->error);
    return !self->is_out_of_memory;
}

static bool follow_tasks(linking *self, uint32_t last, bl_dependency link)
{
    bool ok = follow(self, last, link);
    while (ok && (last = self->previous_task[last - 1]))
        ok = follow(self, last, link);
    return ok;
}

/* One job of a condition: 812, 812_3 or 812_*, and under `after` perhaps +MINUTES. */
static bool follow_job(linking *self, const char *type, char *id)
{
    char *plus = strchrnul(id, '+');
    long minutes = *plus ? strtol(plus + 1, NULL, 10) : 0;
    if (minutes < 0 || minutes > INT32_MAX)
        return false;
    bl_dependency link = {.think = minutes * BL_MINUTE,
                          .awaits = strcasecmp(type, "after") == 0 ? BL_ITS_START : BL_ITS_END};
    *plus = '\0';
    char *star = strstr(id, "_*");
    if (star)
        *star = '\0';
    uint32_t last_task = look_up(&self->by_array, id);
    const char *task = strchr(id_of(self, self->job), '_');
    if (last_task && task && strcasecmp(type, "aftercorr") == 0)
        return follow(self, look_up(&self->by_id, bl_labelf("%s%s", id, task).text), link);
    return last_task ? follow_tasks(self, last_task, link)
                     : follow(self, look_up(&self->by_id, id), link);
}

/* It follows all the earlier jobs of its user and name, back to one that did so itself. */
static bool follow_namesakes(linking *self)
{
    const bl_workload *log = self->log;
    if (!log->jobs.items[self->job].app)
        return false;
    for (uint32_t other = self->previous_namesake[self->job]; other;
         other = self->previous_namesake[other - 1]) {
        if (!follow(self, other, (bl_dependency){0}))
            return false;
        bl_name words = bl_asks_get(&log->asks, log->jobs.items[other - 1].id).dependency;
        if (strcasestr(bl_names_text(&log->names.wishes.texts, words), "singleton"))
            break;
    }
    return true;
}

/* TYPE:JOB:JOB..., or a job alone for afterany. */
static bool follow_condition(linking *self, char *condition)
{
    static const char *const types[] = {"after", "afterany", "afterok", "afternotok", "aftercorr"};
    if (strcasecmp(condition, "singleton") == 0)
        return follow_namesakes(self);
    if (*condition >= '0' && *condition <= '9')
        return follow_job(self, "afterany", condition);
    const char *type = strsep(&condition, ":");
    bool ok = false;
    for (size_t i = 0; condition && i < BL_COUNT(types); i++)
        ok |= strcasecmp(type, types[i]) == 0;
    while (ok && condition)
        ok = follow_job(self, type, strsep(&condition, ":"));
    return ok;
}

/* Adds all the job's links or none. A choice of conditions, a?b, is not modelled. */
static bool follow_all(linking *self, const char *conditions)
{
    size_t before = self->links->count;
    char *copy = bl_strdup(conditions, self->error), *rest = copy;
    self->is_out_of_memory |= !copy;
    bool ok = copy && !strchr(copy, '?');
    while (ok && rest)
        ok = follow_condition(self, strsep(&rest, ","));
    free(copy);
    self->links->count = ok ? self->links->count : before;
    return ok;
}

/* A job that a person or its own script requeued is a job for each attempt, since no replay would
 * requeue it. Each follows the one before, after the delay or hold that it had. */
static bool follow_earlier_attempt(linking *self)
{
    bl_job *jobs = self->log->jobs.items, *job = &jobs[self->job];
    uint32_t earlier = look_up(&self->by_id, id_of(self, self->job));
    if (!earlier || jobs[earlier - 1].user != job->user || bl_job_never_ran(job) ||
        !(bl_asks_get(&self->log->asks, jobs[earlier - 1].id).flags & BL_ASK_REQUEUED) ||
        !follow(self, earlier, (bl_dependency){.think = job->eligible - job->submit}))
        return false;
    job->submit = jobs[earlier - 1].submit;
    bl_move_eligible(job, jobs[earlier - 1].eligible);
    return true;
}

static void restate_job(linking *self)
{
    bl_job *job = &self->log->jobs.items[self->job];
    bl_ask ask = bl_asks_get(&self->log->asks, job->id);
    if (follow_earlier_attempt(self))
        return;
    if (ask.dependency &&
        !follow_all(self, bl_names_text(&self->log->names.wishes.texts, ask.dependency))) {
        self->unlinked++;
        return;
    }
    if (!(ask.flags & BL_ASK_EXPLAINS_DELAY))
        return;
    bl_time eligible = job->submit + ask.delay;
    bool has_cause = ask.dependency || bl_throttle_of(&self->log->names, job->array) ||
                     bl_job_wishes(&self->log->names, job)->reservation;
    self->unexplained += !has_cause && job->eligible > eligible + USUAL_DELAY;
    bl_move_eligible(job, eligible);
}

static bool link_jobs(linking *self, bool has_links)
{
    const bl_workload *log = self->log;
    for (self->job = 0; self->job < log->jobs.count; self->job++) {
        const bl_job *job = &log->jobs.items[self->job];
        if (!has_links) {
            restate_job(self);
            continue;
        }
        const char *array = bl_names_text(&log->names.arrays, job->array);
        bl_label name = name_key(job);
        self->previous_task[self->job] = look_up(&self->by_array, array);
        self->previous_namesake[self->job] = look_up(&self->by_name, name.text);
        restate_job(self);
        if (self->is_out_of_memory ||
            !enter(&self->by_id, id_of(self, self->job), self->job, self->error) ||
            !enter(&self->by_array, array, self->job, self->error) ||
            !enter(&self->by_name, name.text, self->job, self->error))
            return false;
    }
    return true;
}

static bool needs_links(const bl_workload *log)
{
    for (size_t i = 0; i < log->jobs.count; i++) {
        bl_ask ask = bl_asks_get(&log->asks, log->jobs.items[i].id);
        if (ask.dependency || ask.flags & BL_ASK_REQUEUED)
            return true;
    }
    return false;
}

static bool sort_by_arrival(bl_jobs *jobs, bl_dependencies *links, bl_error *error)
{
    for (uint32_t i = 0; i < jobs->count; i++)
        jobs->items[i].origin = i;
    uint32_t *moved_to = bl_alloc(jobs->count, sizeof *moved_to, error);
    bool ok = moved_to && bl_jobs_sort(jobs, error);
    for (uint32_t i = 0; ok && i < jobs->count; i++) {
        moved_to[jobs->items[i].origin] = i;
        jobs->items[i].origin = i;
    }
    for (size_t i = 0; ok && i < links->count; i++) {
        links->items[i].job = moved_to[links->items[i].job];
        links->items[i].after = moved_to[links->items[i].after];
    }
    free(moved_to);
    return ok;
}

static bool note_tallies(const linking *self, bl_notes *notes, bl_error *error)
{
    return (!self->unlinked ||
            bl_note(
                notes, error,
                "The dependencies of %s cannot be replayed: they name a job that the log lacks, "
                "offer a choice, or are too many. Their recorded Eligible stands in.",
                bl_human_tally((double)self->unlinked, "job").text)) &&
           (!self->unexplained ||
            bl_note(notes, error,
                    "The log shows %s becoming eligible late for no reason in SubmitLine, as after "
                    "`scontrol hold` or an option in the script. The replay does not delay them, "
                    "and their recorded waits include that time.",
                    bl_human_tally((double)self->unexplained, "job").text));
}

bool bl_restate_arrivals(bl_workload *log, bl_dependencies *dependencies, bl_notes *notes,
                         bl_error *error)
{
    linking self = {.log = log, .links = dependencies, .error = error};
    bool ok = (self.previous_task = bl_alloc(log->jobs.count, sizeof(uint32_t), error)) &&
              (self.previous_namesake = bl_alloc(log->jobs.count, sizeof(uint32_t), error)) &&
              link_jobs(&self, needs_links(log));
    free(self.previous_task);
    free(self.previous_namesake);
    free_directory(&self.by_id);
    free_directory(&self.by_array);
    free_directory(&self.by_name);
    return ok && sort_by_arrival(&log->jobs, dependencies, error) &&
           note_tallies(&self, notes, error);
}
