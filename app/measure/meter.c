#include "app/measure/meter.h"

#include <string.h>

#include "app/measure/statistics.h"

_Static_assert(BL_METRIC_USED_MEMORY - BL_METRIC_USED_CORES == BL_MEMORY &&
                   BL_METRIC_USED_GPUS - BL_METRIC_USED_CORES == BL_GPUS &&
                   BL_METRIC_USED_EXTRA - BL_METRIC_USED_CORES == BL_FIRST_EXTRA,
               "a BY_RESOURCE follows the order of the machine's table");
_Static_assert(BL_METRIC_WAIT_MAX - BL_METRIC_WAIT_MEAN == BL_PERCENTILES,
               "a DISTRIBUTION is a mean and the percentiles");

static void want(bl_wanted *wanted, const bl_metric *metric)
{
    wanted->metrics[metric->id] = true;
    wanted->parts[metric->part] = true;
}

bool bl_wanted_init(bl_wanted *wanted, const char *const *paths, bl_error *error)
{
    *wanted = (bl_wanted){0};
    for (bl_metric_id id = BL_NO_METRIC + 1; !paths && id < BL_METRIC_END; id++)
        want(wanted, &bl_metrics[id]);
    for (; paths && *paths; paths++) {
        if (strcmp(*paths, BL_CLASSES) == 0) {
            wanted->classes = true;
            continue;
        }
        const bl_metric *metric = bl_metric_find(*paths, error);
        if (!metric)
            return false;
        want(wanted, metric);
    }
    return true;
}

/* The member of `parent` that is an object with this key. It is added if it is missing. */
static cJSON *object_in(cJSON *parent, const char *key)
{
    cJSON *object = cJSON_GetObjectItemCaseSensitive(parent, key);
    return object ? object : bl_json_add_object(parent, key);
}

/* The object that holds the last key of a path. `path` is left at that key. */
static cJSON *holder_of(cJSON *object, const char **path)
{
    for (const char *dot; (dot = strchr(*path, '.')); *path = dot + 1) {
        bl_label key = {""};
        memcpy(key.text, *path, BL_MIN((size_t)(dot - *path), sizeof key.text - 1));
        object = object_in(object, key.text);
    }
    return object;
}

void bl_record_metric(const bl_meter *meter, bl_metric_id id, double value)
{
    if (!meter->wanted->metrics[id])
        return;
    const char *key = bl_metrics[id].path;
    cJSON *holder = holder_of(meter->object, &key);
    bl_json_add_number(holder, key, value);
}

void bl_record_for_resource(const bl_meter *meter, bl_metric_id of_cores, uint32_t resource,
                            double value)
{
    bl_metric_id id = of_cores + BL_MIN(resource, BL_FIRST_EXTRA);
    if (!meter->wanted->metrics[id])
        return;
    const char *path = bl_metrics[id].path;
    cJSON *holder = holder_of(meter->object, &path);
    bl_resource row = bl_machine_resource(meter->subject->setup.machine, resource);
    /* A member's name is the user's, so it is one key even if it holds a dot. */
    if (row.type->is_family)
        bl_json_add_number(object_in(holder, row.type->name), row.name + strlen(row.type->name) + 1,
                           value);
    else
        bl_json_add_number(holder, row.name, value);
}

bool bl_wants_distribution(const bl_meter *meter, bl_metric_id mean)
{
    return memchr(&meter->wanted->metrics[mean], true, 1 + BL_PERCENTILES) != NULL;
}

void bl_record_distribution(const bl_meter *meter, bl_metric_id mean, double *sample, size_t count)
{
    if (meter->wanted->metrics[mean])
        bl_record_metric(meter, mean, bl_mean(sample, count));
    if (!memchr(&meter->wanted->metrics[mean + 1], true, BL_PERCENTILES))
        return;
    double percentiles[BL_PERCENTILES];
    bl_find_percentiles(sample, count, percentiles);
    for (unsigned i = 0; i < BL_PERCENTILES; i++)
        bl_record_metric(meter, mean + 1 + i, percentiles[i]);
}

void bl_record_charge(const bl_meter *meter, double total, size_t unpriced,
                      const bl_billing *billing)
{
    bl_record_metric(meter, BL_METRIC_CHARGE, total);
    bl_json_add_text(object_in(meter->object, "charge"), "unit", billing->unit);
    bl_record_metric(meter, BL_METRIC_UNPRICED, (double)unpriced);
}
