/* A load is work over capacity, between the first and the last arrival. The nodes of a queue bear
 * the work of every queue that is confined to them. With these queues,
 *
 *     all: nodes a, b, c      gpu: nodes b, c      debug: node c
 *
 * the load on the nodes of gpu is that of gpu's and debug's jobs. Those of all may go elsewhere. */
#include "app/questions/overload.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "app/prepare/input.h"

/* A little below 1, because rounding the arrivals can leave --load 1 just short of it. */
static const double FULL_LOAD = 0.9995;

enum {
    NOTED_MAX = 3
};

typedef struct overload {
    const bl_queue *queue; /* NULL for the whole machine */
    uint32_t column;
    double load;
} overload;

/* A row of amounts has a column for each of the machine's resources, and a last one for nodes that
 * jobs take whole. Those may run out while most cores are idle. */
typedef struct ledger {
    const bl_experiment *experiment;
    const bl_machine *machine;
    uint32_t whole_nodes, width;
    double usable; /* the fraction of any capacity that can go to jobs */
    double span;   /* from the first arrival to the last */
    double
        *work; /* a row for each queue of the machine, and a last for jobs that may go anywhere */
    double *offered, *capacity; /* a row each, for the nodes in question */
    bool *is_in_question;       /* by group */
    BL_VEC(overload) found;
} ledger;

/* The site's queues are copies of the machine's, and share their lists of groups. */
static size_t row_of(const bl_machine *machine, const bl_queue *queue)
{
    size_t row = queue->groups.count ? 0 : machine->queues.count;
    while (row < machine->queues.count &&
           machine->queues.items[row].groups.items != queue->groups.items)
        row++;
    return row;
}

static void add_job(const ledger *self, const bl_setup *setup, const bl_schedule *schedule,
                    const bl_stint *stint, double *row)
{
    const bl_job *job = &setup->jobs[stint->job];
    double time = (double)bl_job_runtime(job, setup->grace);
    for (uint32_t resource = 0; resource < BL_FIRST_EXTRA; resource++)
        row[resource] += time * (double)bl_stint_amount(self->machine, stint, resource);
    for (size_t e = 0; e < stint->extras.count; e++) {
        uint32_t resource = stint->extras.items[e].resource;
        row[resource] += time * (double)bl_stint_amount(self->machine, stint, resource);
    }
    if (stint->placed.nodes > 0 && bl_stint_is_exclusive(setup, schedule, stint))
        row[self->whole_nodes] += time * stint->placed.nodes;
}

static bool add_work(ledger *self, const bl_schedule *schedule, bl_error *error)
{
    bl_setup setup = bl_experiment_setup(self->experiment, NULL);
    size_t queues = bl_names_count(&setup.names->queues),
           *rows = bl_alloc(queues, sizeof *rows, error);
    if (!rows)
        return false;
    for (size_t q = 0; q < queues; q++)
        rows[q] = row_of(self->machine, &setup.queues[q]);
    for (size_t i = self->experiment->jobs.inherited; i < schedule->count; i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        if (stint.fate != BL_REJECTED && !bl_job_never_ran(&setup.jobs[i]))
            add_job(self, &setup, schedule, &stint, self->work + rows[stint.queue] * self->width);
    }
    free(rows);
    return true;
}

static bool is_confined(const ledger *self, const bl_queue *queue)
{
    for (size_t i = 0; i < queue->groups.count; i++) {
        uint32_t group = queue->groups.items[i];
        if (!self->is_in_question[group] && self->machine->groups.items[group].count > 0)
            return false;
    }
    return queue->groups.count > 0;
}

/* `queue` is NULL for the whole machine. */
static void sum_offered(ledger *self, const bl_queue *queue)
{
    const bl_machine *machine = self->machine;
    memset(self->offered, 0, self->width * sizeof *self->offered);
    for (size_t q = 0; q <= machine->queues.count; q++) {
        const double *row = self->work + q * self->width;
        if (row[BL_CORES] == 0 ||
            (queue && !(q < machine->queues.count && is_confined(self, &machine->queues.items[q]))))
            continue;
        for (uint32_t column = 0; column < self->width; column++)
            self->offered[column] += row[column];
    }
}

/* Memory that is not described limits no job. */
static void sum_capacity(ledger *self, const bl_queue *queue)
{
    const bl_machine *machine = self->machine;
    memset(self->capacity, 0, self->width * sizeof *self->capacity);
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        self->is_in_question[g] =
            group->count > 0 && (!queue || bl_machine_admits(machine, g, queue, ""));
        if (!self->is_in_question[g])
            continue;
        for (uint32_t resource = 0; resource < self->whole_nodes; resource++)
            self->capacity[resource] += group->count * (double)bl_group_amount(group, resource);
        self->capacity[self->whole_nodes] += group->count;
        if (group->each.memory == 0)
            self->capacity[BL_MEMORY] = (double)INFINITY;
    }
    for (uint32_t resource = 0; !queue && resource < self->whole_nodes; resource++)
        if (self->capacity[resource] == 0)
            self->capacity[resource] = bl_machine_resource(machine, resource).total;
}

static double load_on(const ledger *self, uint32_t column)
{
    double room = self->capacity[column] * self->span;
    return room > 0 ? self->offered[column] / room : (double)NAN;
}

/* Queues on the same nodes have the same load, and the one with the most work stands for them. */
static bool keep(ledger *self, overload next, bl_error *error)
{
    for (size_t i = 0; i < self->found.count; i++) {
        overload *known = &self->found.items[i];
        if (known->column != next.column || known->load != next.load)
            continue;
        const double *column = self->work + next.column;
        if (known->queue && next.queue &&
            column[row_of(self->machine, next.queue) * self->width] >
                column[row_of(self->machine, known->queue) * self->width])
            known->queue = next.queue;
        return true;
    }
    return bl_vec_push(&self->found, next, error);
}

static bool weigh(ledger *self, const bl_queue *queue, bl_error *error)
{
    sum_capacity(self, queue);
    sum_offered(self, queue);
    bool ok = true;
    for (uint32_t column = 0; ok && column < self->width; column++) {
        double load = load_on(self, column) / self->usable;
        ok = !(load >= FULL_LOAD) || keep(self, (overload){queue, column, load}, error);
    }
    return ok;
}

static int worst_first(const void *left, const void *right)
{
    const overload *a = left, *b = right;
    int order = BL_COMPARE(b->load, a->load);
    return order ? order : BL_COMPARE(a->column, b->column);
}

/* Appends, say, " and 1.20 times that of the GPUs of queue gpu". */
static void describe(const ledger *self, size_t index, size_t count, char *text, size_t room)
{
    const overload *found = &self->found.items[index];
    bl_resource_noun noun = found->column < self->whole_nodes
                                ? bl_machine_resource_noun(self->machine, found->column)
                                : (bl_resource_noun){"whole nodes"};
    size_t used = strlen(text);
    snprintf(text + used, room - used, "%s%.2f times %s of the %s%s%s%s",
             bl_list_joint(index, count), found->load,
             index > 0          ? "that"
             : self->usable < 1 ? "the usable capacity"
                                : "the capacity",
             found->queue ? "" : "machine's ", noun.text, found->queue ? " of queue " : "",
             bl_labelf("%s", found->queue ? found->queue->name : "").text);
}

static void note_worst(const ledger *self, cJSON *result)
{
    char text[256 * (NOTED_MAX + 1)] = "The offered load is ";
    size_t count = BL_MIN(self->found.count, NOTED_MAX);
    for (size_t i = 0; i < count; i++)
        describe(self, i, count, text, sizeof text);
    snprintf(text + strlen(text), sizeof text - strlen(text),
             ", so the queue keeps growing and waits depend on the length of the log.");
    bl_result_add_caveat(result, BL_OF_OVERLOAD, text);
}

static void report(ledger *self, cJSON *result)
{
    bl_sort(self->found.items, self->found.count, sizeof(overload), worst_first);
    cJSON *list = bl_json_add_array(bl_json_at(result, "experiment"), "overloads");
    for (size_t i = 0; i < self->found.count; i++) {
        const overload *found = &self->found.items[i];
        cJSON *object = bl_json_add_object(list, NULL);
        bl_json_add_text(object, "resource",
                         found->column == self->whole_nodes
                             ? "nodes"
                             : bl_machine_resource(self->machine, found->column).name);
        bl_json_add_text(object, "queue", found->queue ? found->queue->name : NULL);
        bl_json_add_number(object, "load", found->load);
    }
    if (self->found.count > 0)
        note_worst(self, result);
}

static bool weigh_all(ledger *self, cJSON *result, bl_error *error)
{
    bool ok = weigh(self, NULL, error);
    cJSON *cores = bl_json_at(result, "experiment.offered_load");
    if (cJSON_IsNumber(cores))
        cJSON_SetNumberHelper(cores, load_on(self, BL_CORES));
    for (size_t q = 0; ok && q < self->machine->queues.count; q++)
        ok = self->work[q * self->width + BL_CORES] == 0 ||
             weigh(self, &self->machine->queues.items[q], error);
    report(self, result);
    return ok;
}

bool bl_add_overloads(const bl_experiment *experiment, const bl_run *run, cJSON *result,
                      bl_error *error)
{
    const bl_job_set *jobs = &experiment->jobs;
    const bl_machine *machine = &experiment->site.machine;
    uint32_t width = bl_machine_resource_count(machine) + 1;
    ledger self = {
        .experiment = experiment,
        .machine = machine,
        .whole_nodes = width - 1,
        .width = width,
        .usable = bl_usable_fraction(&experiment->options),
        .work = bl_alloc((machine->queues.count + 1) * width, sizeof(double), error),
        .offered = bl_alloc(width, sizeof(double), error),
        .capacity = bl_alloc(width, sizeof(double), error),
        .is_in_question = bl_alloc(machine->groups.count, sizeof(bool), error),
    };
    if (jobs->count > jobs->inherited)
        self.span =
            (double)(jobs->items[jobs->count - 1].eligible - jobs->items[jobs->inherited].eligible);
    bool ok = self.work && self.offered && self.capacity && self.is_in_question &&
              add_work(&self, &run->schedule, error) && weigh_all(&self, result, error);
    free(self.work);
    free(self.offered);
    free(self.capacity);
    free(self.is_in_question);
    free(self.found.items);
    return ok;
}
