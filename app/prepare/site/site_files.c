#include "app/prepare/site/site_files.h"

#include <dirent.h>
#include <string.h>

#include "app/prepare/slurm/slurm.h"

#define FOLDER_FILES_MAX 1000

const bl_site_scheduler *const bl_site_schedulers[] = {&bl_slurm_site, NULL};

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **left, const struct dirent **right)
{
    return strcmp((*left)->d_name, (*right)->d_name);
}

static bool list_folder(const char *folder, bl_names *paths, bl_error *error)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, by_name);
    if (count < 0)
        return errno == ENOTDIR
                   ? bl_fail(error, "%s is no folder; give a single file as --machine", folder)
                   : bl_fail_errno(error, "cannot read the folder %s", folder);
    bool ok = count <= FOLDER_FILES_MAX ||
              bl_fail(error, "%s has too many files; the limit is %d", folder, FOLDER_FILES_MAX);
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        char *path = ok ? bl_format(error, "%s%s%s", folder, slash, entries[i]->d_name) : NULL;
        ok = path && bl_names_intern(paths, path, strlen(path), &(bl_name){0}, error);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

bool bl_site_files_find(bl_site_files *files, const bl_scenario *scenario, bl_error *error)
{
    *files = (bl_site_files){0};
    const char *machine = bl_scenario_value(scenario, "machine", 0),
               *folder = bl_scenario_value(scenario, "site", 0);
    bl_names paths = {0};
    bool ok = !folder || list_folder(folder, &paths, error) || bl_fail_in(error, "--site");
    for (const bl_site_scheduler *const *known = bl_site_schedulers;
         ok && *known && !files->scheduler; known++) {
        ok = (*known)->gather(machine, &paths, files, error);
        files->scheduler = files->list.count > 0 ? *known : NULL;
    }
    bl_names_free(&paths);
    if (ok && folder && !bl_site_file_for(files, "machine", 0))
        return bl_fail(error,
                       "--site: %s has neither a slurm.conf nor the output of `scontrol show node`",
                       folder);
    return ok;
}

const char *bl_site_file_for(const bl_site_files *files, const char *option, size_t n)
{
    for (size_t i = 0; i < files->list.count; i++)
        if (strcmp(files->list.items[i].option, option) == 0 && n-- == 0)
            return files->list.items[i].path;
    return NULL;
}

bool bl_scenario_has_machine(const bl_scenario *scenario)
{
    return bl_scenario_count(scenario, "machine") > 0 || bl_scenario_count(scenario, "site") > 0;
}

void bl_site_files_free(bl_site_files *files)
{
    for (size_t i = 0; i < files->list.count; i++)
        free(files->list.items[i].path);
    free(files->list.items);
    bl_notes_free(&files->notes);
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
