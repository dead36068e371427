#include "app/questions/statement.h"

#include <math.h>
#include <string.h>

#include "app/measure/groups.h"
#include "app/measure/usage.h"
#include "app/measure/workflow.h"
#include "app/prepare/billing.h"
#include "app/prepare/input.h"
#include "app/prepare/selection.h"
#include "app/prepare/unreplayed.h"
#include "models/charging/charging.h"
#include "workloads/formats/nextflow.h"

/* The kinds of job whose costs are shown apart. Cached ones cost an earlier run, so they count in
 * neither the total nor the groups. */
typedef enum part {
    REPLAYABLE,
    UNREPLAYED,
    CACHED,
    PART_COUNT
} part;

static const struct {
    const char *key, *meaning;
} parts[PART_COUNT] = {
    [REPLAYABLE] = {"replayable", "that a simulation can replay"},
    [UNREPLAYED] = {"unreplayed", "that it cannot, such as those still running"},
    [CACHED] = {"cached", "taken from the cache, paid for by an earlier run"},
};

typedef struct sum {
    size_t group, jobs, unpriced;
    double core_hours, charge;
} sum;

typedef struct statement {
    const bl_workload *log;
    bl_billing billing;
    bl_jobs jobs;
    size_t replayable; /* the first so many of the jobs */
    cJSON *result;
} statement;

static part part_of(const statement *self, size_t job)
{
    if (self->jobs.items[job].flags & BL_JOB_CACHED)
        return CACHED;
    return job < self->replayable ? REPLAYABLE : UNREPLAYED;
}

static bool select_jobs(statement *self, const bl_options *options, bl_notes *notes,
                        bl_error *error)
{
    bl_range window;
    bl_job_set ran = {0};
    bool ok = bl_select_window(self->log, options, &window, error) &&
              bl_select_jobs_that_ran(&ran, self->log, window, notes, error) &&
              bl_vec_reserve(&self->jobs, ran.count, error);
    for (size_t i = 0; ok && i < ran.count; i++)
        self->jobs.items[self->jobs.count++] = ran.items[i];
    self->replayable = self->jobs.count;
    bl_job_set_free(&ran);
    return ok && bl_select_unreplayed(self->log, options, window, &self->jobs, error);
}

static void add_job(const statement *self, size_t position, sum *to)
{
    const bl_job *job = &self->jobs.items[position];
    double price = bl_billing_price_or_nan(&self->billing, job, BL_UNPLACED, job->runtime);
    to->jobs++;
    to->core_hours += job->cores * bl_hours(job->runtime);
    if (isnan(price))
        to->unpriced++;
    else
        to->charge += price;
}

static void add_unless_cached(const statement *self, size_t position, sum *to)
{
    if (part_of(self, position) != CACHED)
        add_job(self, position, to);
}

static void write_sum(cJSON *row, const sum *of)
{
    bl_json_add_number(row, "jobs", (double)of->jobs);
    bl_json_add_number(row, "unpriced", (double)of->unpriced);
    bl_json_add_number(row, "cpu_hours", of->core_hours);
    bl_json_add_number(row, "total",
                       of->jobs && of->unpriced == of->jobs ? (double)NAN : of->charge);
}

static void add_totals(const statement *self)
{
    sum all = {0}, by_part[PART_COUNT] = {{0}};
    for (size_t i = 0; i < self->jobs.count; i++) {
        add_unless_cached(self, i, &all);
        add_job(self, i, &by_part[part_of(self, i)]);
    }
    cJSON *charge = bl_json_add_object(self->result, "charge");
    write_sum(charge, &all);
    bl_json_add_text(charge, "unit", self->billing.unit);
    bl_json_add_text(self->result, "charging", self->billing.name);
    cJSON *list = bl_json_add_object(charge, "parts");
    for (size_t p = 0; p < PART_COUNT; p++) {
        cJSON *row = bl_json_add_object(list, parts[p].key);
        write_sum(row, &by_part[p]);
        bl_json_add_text(row, "meaning", parts[p].meaning);
    }
}

static int dearest_first(const void *left, const void *right)
{
    const sum *a = left, *b = right;
    int order = BL_COMPARE(b->charge, a->charge);
    return order ? order : BL_COMPARE(a->group, b->group);
}

static void write_rows(const statement *self, const char *by, const bl_groups *groups, sum *sums)
{
    for (size_t g = 0; g < groups->count; g++)
        sums[g].group = g;
    bl_sort(sums, groups->count, sizeof *sums, dearest_first);
    cJSON *rows = bl_json_at(self->result, "groups");
    double total = bl_json_number(self->result, "charge.total");
    for (size_t g = 0; g < groups->count; g++) {
        if (sums[g].jobs == 0)
            continue;
        bl_label room;
        cJSON *row = bl_json_add_object(rows, NULL);
        bl_json_add_text(row, "by", by);
        bl_json_add_text(row, "name", bl_group_name(groups, sums[g].group, &room));
        write_sum(row, &sums[g]);
        bl_json_add_text(row, "unit", self->billing.unit);
        bl_json_add_number(row, "share", bl_json_number(row, "total") / total);
    }
}

static void write_groups(const statement *self, const bl_groups *groups, sum *sums)
{
    for (size_t g = 0; g < groups->count; g++) {
        for (size_t i = groups->starts[g]; i < groups->starts[g + 1]; i++)
            add_unless_cached(self, groups->members[i], &sums[g]);
    }
    write_rows(self, bl_grouping_names[groups->by], groups, sums);
}

static bool add_processes(const statement *self, bl_error *error)
{
    const bl_names *apps = &self->log->names.apps;
    bl_groups groups = {.names = apps, .count = bl_names_count(apps)};
    sum *sums = bl_alloc(groups.count, sizeof *sums, error);
    if (!sums)
        return false;
    for (size_t i = 0; i < self->jobs.count; i++)
        add_unless_cached(self, i, &sums[self->jobs.items[i].app]);
    write_rows(self, "process", &groups, sums);
    free(sums);
    return true;
}

static bool add_groups(const statement *self, bl_grouping by, bl_error *error)
{
    bl_groups groups;
    sum *sums = NULL;
    if (bl_groups_init(&groups, by, self->jobs.items, (bl_range){0, self->jobs.count},
                       &self->log->names, error))
        sums = bl_alloc(groups.count, sizeof *sums, error);
    bool ok = sums != NULL;
    if (ok)
        write_groups(self, &groups, sums);
    free(sums);
    bl_groups_free(&groups);
    return ok;
}

static bool is_workflow(const bl_workload *log)
{
    return strcmp(log->format, BL_NEXTFLOW_FORMAT) == 0;
}

static bool add_charges(const statement *self, bl_grouping by, bl_error *error)
{
    add_totals(self);
    bl_json_add_array(self->result, "groups");
    if (by != BL_BY_NOTHING)
        return add_groups(self, by, error);
    if (is_workflow(self->log) && !add_processes(self, error))
        return false;
    return add_groups(self, BL_BY_USER, error) && add_groups(self, BL_BY_ACCOUNT, error) &&
           add_groups(self, BL_BY_QUEUE, error) &&
           (bl_names_count(&self->log->names.qos) <= 1 || add_groups(self, BL_BY_QOS, error));
}

static bool is_billed_otherwise(const void *context, const bl_job *job)
{
    (void)context;
    return job->used.billing >= 0 && job->used.billing != (float)job->cores;
}

/* The default model knows nothing of the site, while its log may. */
static bool note_recorded_billing(const statement *self, bl_notes *notes, bl_error *error)
{
    size_t count = bl_count_billed(self->log, is_billed_otherwise, NULL, NULL);
    return count == 0 || self->billing.model != &bl_charging_su ||
           bl_note(
               notes, error,
               "The log shows that the site billed %s for other than the CPUs; --charging slurm "
               "gives its own figures.",
               bl_human_tally((double)count, "job").text);
}

/* Records that may have cost something, but lack what a price needs. No window can place them. */
static bool add_incomplete(const statement *self, bl_notes *notes, bl_error *error)
{
    const bl_tallies *dropped = &self->log->dropped;
    const char *const *reason =
        BL_CHOICES("no_runtime", "no_size", "no_submit", "bad_row", "bad_value");
    size_t count = 0;
    while (*reason)
        count += bl_tally_count(dropped, *reason++);
    if (is_workflow(self->log)) {
        size_t by_status = bl_tally_count(dropped, BL_NEXTFLOW_CACHED) +
                           bl_tally_count(dropped, BL_NEXTFLOW_UNFINISHED);
        count += by_status - BL_MIN(by_status, self->log->unreplayed.count);
    }
    bl_json_add_number(bl_json_at(self->result, "charge"), "incomplete_records", (double)count);
    return count == 0 ||
           bl_note(notes, error,
                   "Charges leave out %s of the log with no readable run time, size or submit "
                   "time; `batchlab inspect` gives the lines.",
                   bl_human_tally((double)count, "record").text);
}

/* Seqera's metrics, and ours to stand beside them. */
static bool add_workflow(const statement *self, const bl_options *options, bl_error *error)
{
    if (!bl_has_seqera_metrics(self->log, options))
        return true;
    cJSON *totals = cJSON_CreateObject();
    bool ok = bl_add_log_usage(self->log, options, (bl_range){0, self->log->jobs.count},
                               &self->billing, totals, error) &&
              bl_json_check(totals, error);
    for (const char *const *key = BL_CHOICES("usage", "seqera"); ok && *key; key++)
        bl_json_add(self->result, *key, cJSON_DetachItemFromObject(totals, *key));
    cJSON_Delete(totals);
    return ok;
}

static bool check_requests(const bl_workload *log, bl_error *error)
{
    return bl_tally_count(&log->adjusted, BL_NEXTFLOW_NO_REQUESTS) == 0 ||
           bl_fail(error, "the trace lacks the cpus or memory that its tasks asked for, which set "
                          "their price. " BL_NEXTFLOW_SETTINGS);
}

cJSON *bl_statement(const bl_scenario *scenario, const bl_workload *log, bl_error *error)
{
    bl_options options = bl_scenario_options(scenario);
    statement self = {.log = log, .result = bl_result_create(scenario, BL_STATEMENT_OPTIONS, log)};
    bl_site site = {0};
    bl_notes notes = {0};
    bool ok = check_requests(log, error) && bl_site_init(&site, scenario, log, error) &&
              bl_billing_init(&self.billing, scenario, log, &site, 0, &notes, error) &&
              note_recorded_billing(&self, &notes, error) &&
              select_jobs(&self, &options, &notes, error) &&
              add_charges(&self, (bl_grouping)options.by, error) &&
              add_incomplete(&self, &notes, error) && add_workflow(&self, &options, error);
    bl_result_add_notes(self.result, &site.notes);
    bl_result_add_notes(self.result, &notes);
    bl_notes_free(&notes);
    free(self.jobs.items);
    bl_billing_free(&self.billing);
    bl_site_free(&site);
    if (ok && bl_json_check(self.result, error))
        return self.result;
    cJSON_Delete(self.result);
    return NULL;
}
