#include "app/prepare/site_edits.h"

#include <string.h>
#include <strings.h>

#include "app/prepare/input.h"
#include "app/prepare/site_files.h"

/* The scheduler that a value of --policy models, or NULL. */
static const bl_site_scheduler *modelled_by(const char *policy)
{
    size_t length = strcspn(policy, ":");
    const bl_site_scheduler *const *each = bl_site_schedulers;
    while (*each && (strncasecmp(policy, (*each)->policy, length) != 0 || (*each)->policy[length]))
        each++;
    return *each;
}

bool bl_list_usual_axes(const bl_experiment *experiment, const bl_spec *policy, bl_notes *axes,
                        bl_error *error)
{
    const bl_site_scheduler *scheduler = modelled_by(policy->component->name);
    bl_setup setup = bl_experiment_setup(experiment, policy);
    return !scheduler || !scheduler->list_axes || scheduler->list_axes(&setup, axes, error);
}

bool bl_add_site_edits(const bl_experiment *experiment, const bl_scenario *changed,
                       const bl_site_change *changes, size_t count, cJSON *parent, bl_error *error)
{
    const bl_site_scheduler *scheduler = modelled_by(bl_scenario_value(changed, "policy", 0));
    if (!scheduler || !scheduler->write_edits)
        return true;
    bl_setup setup = bl_experiment_setup(experiment, NULL);
    bl_site_edits edits = {.setup = &setup, .changed = changed};
    bool ok = scheduler->write_edits(
        scheduler == experiment->site.scheduler ? experiment->site.loaded : NULL, changes, count,
        &edits, error);
    cJSON *object = bl_json_add_object(parent, "edits");
    bl_json_add_text(object, "file", edits.file);
    bl_result_add_sentences(object, "lines", &edits.lines);
    bl_result_add_sentences(object, "commands", &edits.commands);
    bl_result_add_sentences(object, "remarks", &edits.remarks);
    bl_notes_free(&edits.lines);
    bl_notes_free(&edits.commands);
    bl_notes_free(&edits.remarks);
    return ok;
}
