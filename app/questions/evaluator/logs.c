#include "app/questions/evaluator/logs.h"

#include <pthread.h>
#include <string.h>

#include "app/prepare/input.h"
#include "app/questions/evaluator/failure.h"

struct bl_shared_log {
    size_t number;
    const bl_workload *lent; /* if there is one, nothing is read */

    pthread_mutex_t lock; /* over the rest */
    size_t users;
    bool was_read;
    bl_failure failure;
    bl_workload workload;
};

static bl_shared_log *find_log(bl_logs *logs, const bl_scenario *scenario, bl_error *error)
{
    char *identity = bl_input_identity(scenario, error);
    if (!identity)
        return NULL;
    bl_name name = bl_names_find(&logs->identities, identity);
    bl_shared_log *added = name ? NULL : bl_alloc(1, sizeof *added, error);
    if (added && bl_vec_reserve(&logs->list, logs->list.count + 1, error) &&
        bl_names_intern(&logs->identities, identity, strlen(identity), &name, error)) {
        *added = (bl_shared_log){.number = name, .lock = PTHREAD_MUTEX_INITIALIZER};
        logs->list.items[logs->list.count++] = added;
    } else if (added) {
        free(added);
        name = 0;
    }
    free(identity);
    return name ? logs->list.items[name - 1] : NULL;
}

bool bl_logs_lend(bl_logs *logs, const bl_scenario *scenario, const bl_workload *log,
                  bl_error *error)
{
    bl_shared_log *shared = find_log(logs, scenario, error);
    if (shared)
        shared->lent = log;
    return shared != NULL;
}

bl_shared_log *bl_logs_reserve(bl_logs *logs, const bl_scenario *scenario, bl_error *error)
{
    bl_shared_log *shared = find_log(logs, scenario, error);
    if (shared)
        shared->users++;
    return shared;
}

static void forget(bl_shared_log *log)
{
    bl_workload_free(&log->workload);
    bl_failure_clear(&log->failure);
    log->was_read = false;
}

void bl_logs_free(bl_logs *logs)
{
    for (size_t i = 0; i < logs->list.count; i++) {
        forget(logs->list.items[i]);
        free(logs->list.items[i]);
    }
    free(logs->list.items);
    bl_names_free(&logs->identities);
    *logs = (bl_logs){0};
}

size_t bl_shared_log_number(const bl_shared_log *log)
{
    return log->number;
}

const bl_workload *bl_shared_log_open(bl_shared_log *log, const bl_scenario *scenario,
                                      bl_error *error)
{
    if (log->lent)
        return log->lent;
    pthread_mutex_lock(&log->lock);
    if (!log->was_read && !bl_input_load(scenario, &log->workload, error))
        bl_failure_keep(&log->failure, error);
    log->was_read = true;
    bool ok = bl_failure_check(&log->failure, error);
    pthread_mutex_unlock(&log->lock);
    return ok ? &log->workload : NULL;
}

void bl_shared_log_release(bl_shared_log *log)
{
    pthread_mutex_lock(&log->lock);
    if (--log->users == 0)
        forget(log);
    pthread_mutex_unlock(&log->lock);
}
