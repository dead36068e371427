/* A job that moves d of the bandwidth alone, and runs s times slower, moves d / s. Jobs are slowed
 * just so far that together they move what the file system can.
 *
 * Take two jobs that want 0.9 and 0.3, and spend half of their time on I/O. Without QoS all I/O
 * takes 1.4 times as long, so both are slowed by 1.2 and move 0.75 and 0.25. With QoS and equal
 * weights the second is within its half and gets all 0.3; the first gets 0.7, and is slowed by
 * 0.9 / 0.7. */
#include "models/interference/storage.h"

enum {
    NEWTON_STEPS_MAX = 100
};

static void enrol(const bl_storage *storage, const bl_node_group *node, const bl_tenant *tenant,
                  int32_t nodes, bl_storage_client *client)
{
    const bl_file_system *self = (const bl_file_system *)storage;
    const bl_app *app = &self->apps[tenant->app];
    double rate = (double)app->storage.rate * bl_app_part(app, tenant->amount.cores) * nodes;
    double cores = (double)BL_MAX(tenant->amount.cores, 1) / node->each.cores;
    double gpus = node->each.gpus ? (double)tenant->amount.gpus / node->each.gpus : 0;
    /* Its logged time is that which it took alone, so the file system did carry it then. */
    client->demand = BL_MIN(client->demand + rate / self->bandwidth, 1);
    client->io_fraction = app->storage.time;
    client->weight += bl_boosted(BL_MAX(cores, gpus) * nodes, self->boost, tenant->priority);
}

/* Finds by how much all I/O is lengthened. One over the bandwidth that is moved is concave in that,
 * so Newton's method comes up to it from 0 and never overshoots. */
static void divide_freely(bl_storage_client *clients, size_t count)
{
    double longer = 0;
    for (int step = 0; step < NEWTON_STEPS_MAX; step++) {
        double moved = 0, slope = 0;
        for (bl_storage_client *client = clients; client < clients + count; client++) {
            client->harm = client->io_fraction * longer;
            double speed = 1 / (client->slowdown + client->harm);
            moved += client->demand * speed;
            slope += client->demand * client->io_fraction * speed * speed;
        }
        if (moved <= 1 + 1e-12)
            return;
        longer += moved * (moved - 1) / slope;
    }
}

/* Weighted max-min sharing. Each round satisfies those that want no more than the present level
 * gives them, and raises the level by dividing what they leave among the rest. */
static void divide_by_weight(bl_storage_client *clients, size_t count)
{
    double level = 0;
    for (;;) {
        double left = 1, thirsty = 0;
        for (const bl_storage_client *client = clients; client < clients + count; client++) {
            double wanted = client->demand / client->slowdown;
            if (wanted <= level * client->weight)
                left -= wanted;
            else
                thirsty += client->weight;
        }
        if (thirsty == 0 || left / thirsty <= level)
            break;
        level = left / thirsty;
    }
    for (bl_storage_client *client = clients; client < clients + count; client++)
        client->harm = BL_MAX(client->demand / (level * client->weight) - client->slowdown, 0);
}

bl_file_system bl_file_system_of(int64_t bandwidth, bool has_qos, double boost, const bl_app *apps)
{
    return (bl_file_system){.storage = {enrol, has_qos ? divide_by_weight : divide_freely},
                            .bandwidth = (double)bandwidth,
                            .boost = boost,
                            .apps = apps};
}
