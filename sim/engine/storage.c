#include "sim/engine/storage.h"

/* The load that fills the file system. */
static const int64_t FULL = INT64_C(1) << 36;

static void count_load(bl_storage_use *use, const bl_storage_client *client, int sign)
{
    use->load += sign * (int64_t)(client->demand / client->slowdown * (double)FULL);
    use->has_changed = true;
}

bool bl_storage_join(bl_storage_use *use, bl_live_job *job, bl_storage_client client,
                     bl_error *error)
{
    job->storage_client = 0;
    if (client.demand == 0)
        return true;
    client.slowdown = 1;
    if (!bl_vec_push(&use->clients, client, error) || !bl_vec_push(&use->jobs, job, error))
        return false;
    job->storage_client = use->clients.count;
    count_load(use, &client, 1);
    return true;
}

void bl_storage_leave(bl_storage_use *use, bl_live_job *job)
{
    if (!job->storage_client)
        return;
    size_t at = job->storage_client - 1;
    count_load(use, &use->clients.items[at], -1);
    use->clients.items[at] = use->clients.items[--use->clients.count];
    use->jobs.items[at] = use->jobs.items[--use->jobs.count];
    use->jobs.items[at]->storage_client = at + 1;
    job->storage_client = 0;
}

double bl_storage_set_slowdown(bl_storage_use *use, const bl_live_job *job, double slowdown)
{
    if (!job->storage_client)
        return 0;
    bl_storage_client *client = &use->clients.items[job->storage_client - 1];
    count_load(use, client, -1);
    client->slowdown = slowdown;
    count_load(use, client, 1);
    return client->harm;
}

bool bl_storage_settle(bl_storage_use *use)
{
    bool needs_dividing = use->has_changed && (use->is_saturated || use->load > FULL);
    use->has_changed = false;
    if (!needs_dividing)
        return false;
    use->is_saturated = use->load > FULL;
    if (use->is_saturated)
        use->model->divide(use->clients.items, use->clients.count);
    for (size_t i = 0; !use->is_saturated && i < use->clients.count; i++)
        use->clients.items[i].harm = 0;
    return true;
}

void bl_storage_use_free(bl_storage_use *use)
{
    free(use->clients.items);
    free(use->jobs.items);
}
