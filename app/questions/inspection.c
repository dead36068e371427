#include "app/questions/inspection.h"

#include <math.h>

#include "app/measure/accuracy.h"
#include "app/measure/groups.h"
#include "app/measure/room.h"
#include "app/measure/statistics.h"
#include "app/measure/usage.h"
#include "app/prepare/input.h"
#include "app/prepare/selection.h"
#include "app/prepare/site/site.h"
#include "workloads/transforms/scale.h"

typedef struct inspection {
    const bl_workload *log;
    bl_range window;
    bl_job_set ran; /* the jobs of the window that ran */
    double *sample; /* room for a value of each job */
    cJSON *result;
} inspection;

static void add_date(cJSON *parent, const char *key, const bl_workload *log, bl_time time)
{
    bl_label date = bl_log_date(log, time);
    bl_json_add_text(parent, key, *date.text ? date.text : NULL);
}

static double cores_of(const bl_job *job)
{
    return job->cores;
}

static double runtime_of(const bl_job *job)
{
    return bl_seconds(job->runtime);
}

static double limit_of(const bl_job *job)
{
    return bl_seconds(job->limit);
}

static void add_spread(const inspection *self, cJSON *parent, const char *key,
                       double (*of)(const bl_job *))
{
    for (size_t i = 0; i < self->ran.count; i++)
        self->sample[i] = of(&self->ran.items[i]);
    bl_add_distribution(parent, key, self->sample, self->ran.count);
}

static bool count_users(const inspection *self, size_t *users, bl_error *error)
{
    bl_groups groups;
    bool ok = bl_groups_init(&groups, BL_BY_USER, self->ran.items, (bl_range){0, self->ran.count},
                             &self->log->names, error);
    *users = 0;
    for (size_t user = 1; ok && user < groups.count; user++)
        *users += groups.starts[user] < groups.starts[user + 1];
    bl_groups_free(&groups);
    return ok;
}

static bool add_overview(const inspection *self, int32_t cores, bl_error *error)
{
    size_t count = self->ran.count;
    size_t users;
    if (!count_users(self, &users, error))
        return false;
    cJSON *object = bl_json_add_object(self->result, "log");
    bl_json_add_number(object, "jobs", (double)count);
    bl_json_add_number(object, "users", (double)users);
    bl_json_add_number(object, "machine_cores", cores ? cores : (double)NAN);
    bl_json_add_number(object, "offered_load",
                       cores ? bl_offered_load(self->ran.items, count, cores, 0) : (double)NAN);
    if (count > 0) {
        add_date(object, "first_submit", self->log, self->ran.items[0].eligible);
        add_date(object, "last_submit", self->log, self->ran.items[count - 1].eligible);
        bl_json_add_number(
            object, "span",
            bl_seconds(self->ran.items[count - 1].eligible - self->ran.items[0].eligible));
    }
    add_spread(self, object, "cores", cores_of);
    add_spread(self, object, "runtime", runtime_of);
    add_spread(self, object, "limit", limit_of);
    return bl_add_recorded_waits(self->result, self->ran.items, count, error) &&
           bl_add_estimate_accuracy(self->result, self->ran.items, count, error);
}

static bool add_usage(const inspection *self, const bl_scenario *scenario, const bl_site *site,
                      bl_error *error)
{
    bl_options options = bl_scenario_options(scenario);
    bl_billing billing;
    bl_notes notes = {0};
    bl_time origin = self->ran.count ? self->ran.items[0].eligible : 0;
    bool ok = bl_billing_init(&billing, scenario, self->log, site, origin, &notes, error) &&
              bl_add_log_usage(self->log, &options, self->window, &billing, self->result, error);
    bl_result_add_notes(self->result, &site->notes);
    bl_result_add_notes(self->result, &notes);
    bl_notes_free(&notes);
    bl_billing_free(&billing);
    return ok;
}

static void add_group(const inspection *self, const bl_groups *groups, size_t g, cJSON *list)
{
    double core_hours = 0;
    size_t waits = 0;
    for (size_t m = groups->starts[g]; m < groups->starts[g + 1]; m++) {
        const bl_job *job = &self->ran.items[groups->members[m]];
        core_hours += job->cores * bl_hours(job->runtime);
        if (job->wait >= 0)
            self->sample[waits++] = bl_seconds(job->wait);
    }
    bl_label room;
    cJSON *group = bl_json_add_object(list, NULL);
    bl_json_add_text(group, "name", bl_group_name(groups, g, &room));
    bl_json_add_number(group, "jobs", (double)(groups->starts[g + 1] - groups->starts[g]));
    bl_json_add_number(group, "cpu_hours", core_hours);
    bl_add_distribution(group, "wait", self->sample, waits);
}

static bool add_groups(const inspection *self, bl_grouping by, bl_error *error)
{
    bl_groups groups;
    bool ok = bl_groups_init(&groups, by, self->ran.items, (bl_range){0, self->ran.count},
                             &self->log->names, error);
    cJSON *list = bl_json_add_array(self->result, "groups");
    for (size_t g = 0; ok && g < groups.count; g++)
        if (groups.starts[g] < groups.starts[g + 1])
            add_group(self, &groups, g, list);
    bl_groups_free(&groups);
    return ok;
}

cJSON *bl_inspect(const bl_scenario *scenario, const bl_workload *log, bl_error *error)
{
    bl_options options = bl_scenario_options(scenario);
    inspection self = {.log = log};
    if (!bl_select_window(log, &options, &self.window, error))
        return NULL;
    self.sample = bl_alloc(self.window.count, sizeof *self.sample, error);
    self.result = bl_result_create(scenario,
                                   BL_OPTIONS_LOG | BL_OPTIONS_SEED | BL_OPTIONS_MACHINE |
                                       BL_OPTIONS_CHARGING | BL_OPTIONS_BY,
                                   log);
    bl_site site = {0};
    bl_notes notes = {0};
    bool ok = self.sample && bl_site_init(&site, scenario, log, error) &&
              bl_select_jobs_that_ran(&self.ran, log, self.window, &notes, error) &&
              add_overview(&self, site.machine.cores, error) &&
              add_usage(&self, scenario, &site, error) &&
              (options.by == BL_BY_NOTHING || add_groups(&self, (bl_grouping)options.by, error));
    if (ok)
        bl_add_room_for_neighbours(log, self.window, &site.machine, site.queues, self.result);
    bl_result_add_notes(self.result, &notes);
    ok = ok && bl_json_check(self.result, error);
    bl_notes_free(&notes);
    bl_job_set_free(&self.ran);
    bl_site_free(&site);
    free(self.sample);
    if (ok)
        return self.result;
    cJSON_Delete(self.result);
    return NULL;
}
