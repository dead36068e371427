#include "app/prepare/site_files.h"

#include "app/prepare/slurm/slurm.h"

const bl_site_scheduler *const bl_site_schedulers[] = {&bl_slurm_site, NULL};

/* Adds the file if a scheduler recognises it. */
static bool offer_file(bl_site_files *files, const char *path, bl_error *error)
{
    bl_site_file file = {0};
    for (const bl_site_scheduler *const *known = bl_site_schedulers; *known; known++) {
        if (!(*known)->recognise(path, &file.kind, error))
            return false;
        if (!file.kind)
            continue;
        files->scheduler = *known;
        return bl_vec_reserve(&files->list, files->list.count + 1, error) &&
               (file.path = bl_strdup(path, error)) && bl_vec_push(&files->list, file, error);
    }
    return true;
}

bool bl_site_files_find(bl_site_files *files, const bl_scenario *scenario, bl_error *error)
{
    *files = (bl_site_files){0};
    const char *machine = bl_scenario_value(scenario, "machine", 0);
    return !machine || offer_file(files, machine, error);
}

void bl_site_files_free(bl_site_files *files)
{
    for (size_t i = 0; i < files->list.count; i++)
        free(files->list.items[i].path);
    free(files->list.items);
    *files = (bl_site_files){0};
}

static bool find_scheduler(const bl_scenario *scenario, const bl_site_scheduler **scheduler,
                           bl_error *error)
{
    bl_site_files files;
    bool ok = bl_site_files_find(&files, scenario, error);
    *scheduler = files.scheduler;
    bl_site_files_free(&files);
    return ok;
}

const char *bl_usual_policy(const bl_site_scheduler *scheduler)
{
    return scheduler ? scheduler->policy : "easy";
}

bool bl_default_to_site_policy(bl_scenario *scenario, bl_error *error)
{
    const bl_site_scheduler *scheduler;
    return bl_scenario_count(scenario, "policy") > 0 ||
           (find_scheduler(scenario, &scheduler, error) &&
            bl_scenario_set(scenario, "policy", bl_usual_policy(scheduler), error));
}

static bool add_policies(bl_scenario *scenario, const char *const *policies, bl_error *error)
{
    for (; *policies; policies++)
        if (!bl_scenario_set(scenario, "policy", *policies, error))
            return false;
    return true;
}

bool bl_default_to_usual_policies(bl_scenario *scenario, bl_error *error)
{
    const bl_site_scheduler *scheduler;
    return bl_scenario_count(scenario, "policy") > 0 ||
           (find_scheduler(scenario, &scheduler, error) &&
            (!scheduler || add_policies(scenario, scheduler->comparisons, error)) &&
            add_policies(scenario, BL_CHOICES("cons", "easy", "prio", "ga"), error));
}
