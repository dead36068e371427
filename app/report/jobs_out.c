#include "app/report/jobs_out.h"

#include <string.h>

#include "app/measure/core_ids.h"
#include "app/measure/energy.h"
#include "app/measure/score.h"
#include "app/measure/stints.h"
#include "base/csv_write.h"
#include "base/units.h"
#include "sim/power/draw.h"
#include "workloads/machine/hostlist.h"

/* evalys knows a job by its workload and its id. This is Batsim's name for a run's first workload.
 */
#define WORKLOAD_NAME "w0"

static const char header[] =
    "job_id,submission_time,starting_time,finish_time,waiting_time,execution_time,"
    "requested_time,requested_number_of_resources,allocated_resources,final_state,"
    "policy,user,queue,utility,charge,account,eligible_time,turnaround_time,"
    "bounded_slowdown,utility_offered,nodes,memory,gpus,app,slowdown,workload_name";

static void put_time(FILE *out, bl_time time)
{
    fputc(',', out);
    fputs(bl_exact_seconds(time).text, out);
}

static void put_integer(FILE *out, int64_t value)
{
    fputc(',', out);
    fputs(bl_exact_integer(value).text, out);
}

static void put_real(FILE *out, double value)
{
    fputc(',', out);
    fputs(bl_ten_digits(value).text, out);
}

/* One of a cell's ranges of numbers: 4, or 4-7. */
static void put_range(FILE *out, bool is_first, int32_t first, int32_t end)
{
    if (!is_first)
        fputc(' ', out);
    fputs(bl_exact_integer(first).text, out);
    if (end - first > 1) {
        fputc('-', out);
        fputs(bl_exact_integer(end - 1).text, out);
    }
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
        put_range(out, i == 0, range.first, range.end);
    }
}

static void put_nodes(FILE *out, bl_parcels parcels)
{
    fputc(',', out);
    for (size_t i = 0; i < parcels.count; i++) {
        int32_t first = parcels.items[i].node, end = first + parcels.items[i].count;
        bool is_first = i == 0;
        while (i + 1 < parcels.count && parcels.items[i + 1].node == end)
            end += parcels.items[++i].count;
        put_range(out, is_first, first, end);
    }
}

static bool has_hosts(const bl_machine *machine)
{
    return bl_names_count(&machine->hosts) > 1;
}

static void put_hosts(FILE *out, const bl_machine *machine, bl_parcels parcels)
{
    bl_hostlist_writer list = {.text = g_string_new("")};
    BL_EACH_NODE (node, parcel, parcels) {
        const char *host = bl_machine_host_of(machine, node);
        if (host)
            bl_hostlist_add(&list, host);
    }
    bl_hostlist_add(&list, NULL);
    put_text(out, list.text->str);
    g_string_free(list.text, true);
}

static const char *final_state(bl_fate fate, bool killed)
{
    static const char *const states[] = {
        [BL_FINISHED] = "COMPLETED_SUCCESSFULLY",
        [BL_TIMED_OUT] = "COMPLETED_WALLTIME_REACHED",
        [BL_REJECTED] = "REJECTED",
        [BL_FAILED] = "COMPLETED_KILLED",
        [BL_PREEMPTED] = "COMPLETED_KILLED",
        [BL_SUSPENDED] = "SUSPENDED",
        [BL_CANCELLED] = "CANCELLED",
    };
    return states[fate == BL_FINISHED && killed ? BL_TIMED_OUT : fate];
}

/* The columns from starting_time to execution_time. */
static void put_times(FILE *out, const bl_stint *stint, bl_time submit)
{
    if (stint->fate == BL_REJECTED) {
        fputs(",,,,", out);
    } else if (stint->fate == BL_CANCELLED && bl_stint_length(stint) == 0) {
        fprintf(out, ",,%s,,", bl_exact_seconds(stint->end).text);
    } else {
        put_time(out, stint->start);
        put_time(out, stint->end);
        put_time(out, stint->start - submit); /* evalys adds this to the submission time. */
        put_time(out, bl_stint_length(stint));
    }
}

typedef struct writer {
    FILE *out;
    const bl_subject *subject;
    const bl_run *run;
    bl_core_ids ids;
    bool has_power;
    bl_consumption *used;                   /* by stint; NULL if the run has no energy */
    BL_VEC(const bl_resource_type *) types; /* of the machine's extras; each has a column */
    BL_VEC(char) cell;
} writer;

static bool list_types(writer *self, bl_error *error)
{
    const bl_machine *machine = self->subject->setup.machine;
    for (const bl_resource_type *type = bl_resource_types + BL_FIRST_EXTRA; type->name; type++) {
        size_t e = 0;
        while (e < machine->extras.count && machine->extras.items[e].type != type)
            e++;
        if (e < machine->extras.count && !bl_vec_push(&self->types, type, error))
            return false;
    }
    return true;
}

/* What the stint held of one type, written as a jobs CSV gives it: "4", or "matlab:1,ansys:2". */
static bool put_extras(writer *self, const bl_stint *stint, const bl_resource_type *type,
                       bl_error *error)
{
    const bl_machine *machine = self->subject->setup.machine;
    self->cell.count = 0;
    for (size_t e = 0; e < stint->extras.count; e++) {
        uint32_t resource = stint->extras.items[e].resource;
        bl_resource row = bl_machine_resource(machine, resource);
        if (row.type != type)
            continue;
        size_t room = strlen(row.name) + sizeof ",:1000000000";
        if (!bl_vec_reserve(&self->cell, self->cell.count + room, error))
            return false;
        self->cell.count += (size_t)snprintf(
            self->cell.items + self->cell.count, room, "%s%s%s%d", self->cell.count ? "," : "",
            type->is_family ? row.name + strlen(type->name) + 1 : "", type->is_family ? ":" : "",
            stint->extras.items[e].amount);
    }
    put_text(self->out, self->cell.count ? self->cell.items : "");
    return true;
}

/* A workflow is known by the id of the task whose row has its value. */
static void put_workflow(FILE *out, const bl_setup *setup, size_t job)
{
    const bl_workflow *workflow = bl_workflow_of(setup->workflows, job);
    bl_name id = workflow ? setup->jobs[bl_workflow_bearer(workflow)].id : 0;
    put_text(out, bl_names_text(&setup->names->ids, id));
}

static void name_energy_columns(const writer *self)
{
    const bl_subject *subject = self->subject;
    if (self->has_power)
        fprintf(self->out, ",energy_kwh%s%s",
                bl_series_is_empty(&subject->price.series) ? "" : ",energy_cost",
                bl_series_is_empty(&subject->carbon.series) ? "" : ",carbon_kg");
}

static void put_energy(const writer *self, size_t stint)
{
    const bl_subject *subject = self->subject;
    bl_consumption used = self->used ? self->used[stint] : (bl_consumption){0};
    const double cells[] = {used.kwh, used.cost, used.carbon_kg};
    const bool has_column[] = {true, !bl_series_is_empty(&subject->price.series),
                               !bl_series_is_empty(&subject->carbon.series)};
    for (size_t i = 0; i < BL_COUNT(cells); i++)
        if (has_column[i] && self->used)
            put_real(self->out, cells[i]);
        else if (has_column[i])
            fputc(',', self->out);
}

/* A job's value and charge are all in the row of its last stint. */
static bool write_stint(writer *self, size_t index, bl_error *error)
{
    FILE *out = self->out;
    const bl_schedule *schedule = &self->run->schedule;
    bl_stint stint = bl_schedule_stint(schedule, index);
    const bl_job *job = &self->subject->setup.jobs[stint.job];
    const bl_job_names *names = self->subject->setup.names;
    const bl_outcome *outcome = &schedule->outcomes[stint.job];
    bl_time submit = bl_submitted(self->subject, schedule, stint.job);
    bool is_last = index == stint.job, is_scored = is_last && bl_outcome_ran(outcome);
    bl_score score = is_last ? bl_score_job(self->subject, schedule, index) : (bl_score){0};
    bl_csv_write_text(out, bl_names_text(&names->ids, job->id));
    put_time(out, submit);
    put_times(out, &stint, submit);
    put_time(out, job->limit);
    put_integer(out, stint.amount.cores);
    put_cores(out, &self->ids, index);
    put_text(out, final_state(stint.fate, bl_shows_as_killed(job, &score)));
    put_text(out, bl_spec_name(&self->run->policy));
    put_text(out, bl_names_text(&names->users, job->user));
    put_text(out, bl_names_text(&names->queues, stint.queue));
    put_real(out, score.delivered);
    put_real(out, score.charge);
    put_text(out, bl_names_text(&names->accounts, job->account));
    put_time(out, outcome->arrival);
    if (is_scored) {
        put_time(out, outcome->end - submit);
        put_real(out, score.bounded_slowdown);
    } else {
        fputs(",,", out);
    }
    put_real(out, score.offered);
    put_nodes(out, bl_schedule_parcels(schedule, stint.placed));
    put_integer(out, stint.amount.memory);
    put_integer(out, stint.amount.gpus);
    put_text(out, bl_names_text(&names->apps, job->app));
    if (is_scored)
        put_real(out, score.slowdown);
    else
        fputc(',', out);
    put_text(out, WORKLOAD_NAME);
    if (self->subject->setup.workflows)
        put_workflow(out, &self->subject->setup, stint.job);
    bool ok = true;
    for (size_t t = 0; ok && t < self->types.count; t++)
        ok = put_extras(self, &stint, self->types.items[t], error);
    if (has_hosts(self->subject->setup.machine))
        put_hosts(out, self->subject->setup.machine, bl_schedule_parcels(schedule, stint.placed));
    if (self->has_power)
        put_energy(self, index);
    fputc('\n', out);
    return ok;
}

bool bl_write_jobs(FILE *out, const bl_subject *subject, const bl_run *runs, size_t count,
                   bl_error *error)
{
    writer self = {
        .out = out, .subject = subject, .has_power = bl_machine_has_power(subject->setup.machine)};
    bool ok = list_types(&self, error);
    flockfile(out); /* once, instead of for every cell */
    fputs(header, out);
    if (subject->setup.workflows)
        put_text(out, "workflow");
    for (size_t t = 0; t < self.types.count; t++)
        put_text(out, self.types.items[t]->name);
    fputs(has_hosts(subject->setup.machine) ? ",hosts" : "", out);
    name_energy_columns(&self);
    fputc('\n', out);
    for (self.run = runs; ok && self.run < runs + count; self.run++) {
        const bl_schedule *schedule = &self.run->schedule;
        ok = bl_core_ids_init(&self.ids, subject->setup.machine, schedule, error) &&
             bl_measure_stint_energy(subject, schedule, &self.used, error);
        for (size_t i = 0; ok && i < bl_schedule_stint_count(schedule) && !ferror(out); i++)
            ok = write_stint(&self, i, error);
        bl_core_ids_free(&self.ids);
        free(self.used);
        self.used = NULL;
    }
    funlockfile(out);
    free(self.types.items);
    free(self.cell.items);
    return ok;
}
