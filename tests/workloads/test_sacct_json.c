/* cJSON is not built with the sanitizers, so overlapping parses are seen through its allocator. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/json.h"
#include "tests/support/test.h"
#include "workloads/load.h"

#define EXPORT                                                                                     \
    "{\"jobs\": [{\"job_id\": 1, \"allocation_nodes\": 1, \"required\": {\"CPUs\": 2},"            \
    "\"state\": {\"current\": \"COMPLETED\"}, \"time\": {\"submission\": 1700000000,"              \
    "\"start\": 1700000010, \"end\": 1700000070, \"elapsed\": 60}}]}"

static atomic_int parsers, overlaps, failures;

static void *watch_allocation(size_t size)
{
    overlaps += ++parsers > 1;
    sched_yield();
    parsers--;
    return malloc(size);
}

static void *read_both_ways(void *path)
{
    for (int round = 0; round < 5; round++) {
        bl_error error;
        bl_workload log;
        cJSON *tree = bl_json_read(path, &error);
        bool ok = bl_workload_read(&log, (const char *[]){path}, 1, NULL, &error);
        failures += !tree || !ok || log.jobs.count != 1;
        cJSON_Delete(tree);
        bl_workload_free(&log);
    }
    return NULL;
}

TEST(threads_take_turns_in_the_json_parser)
{
    void *path = (void *)test_file("sacct.json", EXPORT);
    pthread_t threads[3];
    cJSON_InitHooks(&(cJSON_Hooks){watch_allocation, free});
    for (size_t i = 0; i < BL_COUNT(threads); i++)
        CHECK_INT(pthread_create(&threads[i], NULL, read_both_ways, path), 0);
    for (size_t i = 0; i < BL_COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    cJSON_InitHooks(NULL);
    CHECK_INT(failures, 0);
    CHECK_INT(overlaps, 0);
}
