/* An agenda is cut into tasks, one for each policy of each scenario, which threads take in order.
 * The first task to reach a scenario prepares it, all its tasks share that experiment, and the last
 * to end hands it over and frees it. So one scenario with four policies and four scenarios with one
 * are both four tasks, and no more scenarios are in memory than there are threads. */
#include "app/questions/evaluator/evaluator.h"

#include <pthread.h>

#include "app/questions/parallel.h"

/* One scenario of the agenda. */
typedef struct trial {
    bl_shared_log *log;
    size_t first_task, task_count;

    pthread_mutex_t lock; /* over the next four */
    bool was_begun;
    bl_comparison *comparison; /* NULL if there was no memory for it */
    size_t tasks_ended;
    size_t failed_policy; /* the first that has failed so far, if any has */

    double done; /* the fraction that the progress has been told of */
} trial;

typedef struct task {
    struct team *team;
    size_t index, policy; /* of the scenario in the agenda, and of the policy in the scenario */
    double done;
} task;

typedef struct team {
    bl_evaluator *evaluator;
    const bl_agenda *agenda;
    trial *trials; /* by the agenda's scenarios */
    BL_VEC(task) tasks;

    pthread_mutex_t lock; /* over every `done`, and the call of the progress */
    double done;          /* the sum of the trials' */
} team;

/* A scenario is as far along as the slowest of its policies that have begun. */
static void report_progress(void *context, double fraction)
{
    task *mine = context;
    team *all = mine->team;
    const bl_evaluator *evaluator = all->evaluator;
    trial *of = &all->trials[mine->index];
    pthread_mutex_lock(&all->lock);
    mine->done = fraction;
    for (size_t i = of->first_task; i < of->first_task + of->task_count; i++)
        if (all->tasks.items[i].done > 0)
            fraction = BL_MIN(fraction, all->tasks.items[i].done);
    all->done += fraction - of->done;
    of->done = fraction;
    size_t before = evaluator->finished + evaluator->recalled,
           total = BL_MAX(evaluator->expected, before + all->agenda->count);
    evaluator->progress->report(evaluator->progress->context,
                                BL_MIN(1, ((double)before + all->done) / (double)total));
    pthread_mutex_unlock(&all->lock);
}

static bool prepare(const bl_agenda *agenda, size_t index, trial *of, bl_error *error)
{
    const bl_scenario *scenario = &agenda->scenarios[index];
    of->comparison =
        agenda->kept ? &agenda->kept[index] : bl_alloc(1, sizeof(bl_comparison), error);
    const bl_workload *log = of->comparison ? bl_shared_log_open(of->log, scenario, error) : NULL;
    return log &&
           bl_comparison_begin(of->comparison, scenario, log, bl_scenario_count(scenario, "policy"),
                               agenda->wanted != NULL, error);
}

/* Whether the task's policy should be run: the scenario is prepared, and no earlier policy has
 * failed. A later one's failure does not stop it, since the first must be the one to report. */
static bool begin_task(const task *mine)
{
    const bl_agenda *agenda = mine->team->agenda;
    trial *of = &mine->team->trials[mine->index];
    bl_failure *failure = &agenda->failures[mine->index];
    bl_error error;
    pthread_mutex_lock(&of->lock);
    if (!of->was_begun && !prepare(agenda, mine->index, of, &error))
        bl_failure_keep(failure, &error);
    of->was_begun = true;
    bool should_run = !failure->happened || mine->policy < of->failed_policy;
    pthread_mutex_unlock(&of->lock);
    return should_run && mine->policy < of->comparison->run_count;
}

/* `failed` is NULL unless the task's policy failed. True for the scenario's last task. */
static bool end_task(const task *mine, const bl_error *failed)
{
    trial *of = &mine->team->trials[mine->index];
    bl_failure *failure = &mine->team->agenda->failures[mine->index];
    pthread_mutex_lock(&of->lock);
    if (failed && (!failure->happened || mine->policy < of->failed_policy)) {
        bl_failure_keep(failure, failed);
        of->failed_policy = mine->policy;
    }
    bool is_last = ++of->tasks_ended == of->task_count;
    pthread_mutex_unlock(&of->lock);
    return is_last;
}

static void hand_over(const bl_agenda *agenda, size_t index, trial *of)
{
    bl_failure *failure = &agenda->failures[index];
    bl_error error;
    if (!failure->happened &&
        !((agenda->wanted || bl_comparison_finish(of->comparison, &error)) &&
          (!agenda->receive || agenda->receive(agenda->context, index, of->comparison, &error))))
        bl_failure_keep(failure, &error);
    if (of->comparison && !agenda->kept) {
        bl_comparison_free(of->comparison);
        free(of->comparison);
    }
    bl_shared_log_release(of->log);
}

static void do_task(void *context, size_t turn)
{
    team *all = context;
    task *mine = &all->tasks.items[turn];
    trial *of = &all->trials[mine->index];
    const bl_progress *progress =
        all->evaluator->progress ? &(bl_progress){report_progress, mine} : NULL;
    const char *policy =
        bl_scenario_value(&all->agenda->scenarios[mine->index], "policy", mine->policy);
    bl_error error;
    bool failed = begin_task(mine) &&
                  !bl_run_policy(&of->comparison->runs[mine->policy], &of->comparison->experiment,
                                 policy, all->agenda->wanted, progress, &error);
    if (end_task(mine, failed ? &error : NULL))
        hand_over(all->agenda, mine->index, of);
    if (progress)
        report_progress(mine, 1);
}

/* Scenarios of one log go together, so that few logs are in memory at once. A list of policies
 * tends to end with the costliest, which should not be left until last, so they go backwards. */
static int in_order_of_work(const void *left, const void *right)
{
    const task *a = left, *b = right;
    int order = BL_COMPARE(bl_shared_log_number(a->team->trials[a->index].log),
                           bl_shared_log_number(b->team->trials[b->index].log));
    order = order ? order : BL_COMPARE(a->index, b->index);
    return order ? order : BL_COMPARE(b->policy, a->policy);
}

static bool plan_tasks(team *all, bl_error *error)
{
    for (size_t i = 0; i < all->agenda->count; i++) {
        const bl_scenario *scenario = &all->agenda->scenarios[i];
        trial *of = &all->trials[i];
        *of = (trial){.log = bl_logs_reserve(&all->evaluator->logs, scenario, error),
                      .task_count = BL_MAX(bl_scenario_count(scenario, "policy"), 1),
                      .lock = PTHREAD_MUTEX_INITIALIZER};
        if (!of->log)
            return false;
        for (size_t policy = 0; policy < of->task_count; policy++)
            if (!bl_vec_push(&all->tasks, ((task){all, i, policy, 0}), error))
                return false;
    }
    bl_sort(all->tasks.items, all->tasks.count, sizeof(task), in_order_of_work);
    for (size_t turn = all->tasks.count; turn-- > 0;)
        all->trials[all->tasks.items[turn].index].first_task = turn;
    return true;
}

bool bl_evaluate_agenda(bl_evaluator *evaluator, const bl_agenda *agenda, bl_error *error)
{
    team all = {evaluator, agenda, bl_alloc(agenda->count, sizeof(trial), error),
                .lock = PTHREAD_MUTEX_INITIALIZER};
    bool ok = all.trials && plan_tasks(&all, error);
    if (ok) {
        bl_parallel_for(all.tasks.count, evaluator->threads, do_task, &all);
        evaluator->finished += agenda->count;
    }
    free(all.tasks.items);
    free(all.trials);
    return ok;
}

void bl_evaluator_free(bl_evaluator *evaluator)
{
    for (size_t i = 0; i < evaluator->cache.count; i++) {
        bl_failure_clear(&evaluator->cache.items[i].failure);
        cJSON_Delete(evaluator->cache.items[i].metrics);
    }
    free(evaluator->cache.items);
    bl_names_free(&evaluator->digests);
    bl_digests_free(&evaluator->inputs);
    bl_logs_free(&evaluator->logs);
    *evaluator = (bl_evaluator){0};
}
