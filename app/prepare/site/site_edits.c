#include "app/prepare/site/site_edits.h"

#include <glib.h>
#include <string.h>
#include <strings.h>

#include "app/prepare/input.h"
#include "app/prepare/site/site_files.h"
#include "app/prepare/site/site_settings.h"
#include "policies/policies.h"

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

typedef BL_VEC(bl_site_change) change_list;

static bool has_change_to(const change_list *list, bl_knob knob)
{
    for (size_t i = 0; i < list->count; i++) {
        bl_knob own = list->items[i].knob;
        if (own.option == knob.option && own.parameter &&
            strcasecmp(own.parameter, knob.parameter) == 0)
            return true;
    }
    return false;
}

/* The policy may also differ from the site's by what was written in a whole value of --policy.
 * `rooms` has one for each parameter, and holds the values. */
static bool add_implied(change_list *list, const bl_spec *real, const bl_spec *changed,
                        bl_label *rooms, bl_error *error)
{
    bl_knob knob;
    bool ok = bl_knob_find(&knob, "policy", error);
    for (const bl_param *param = changed->component->params; ok && param->name; param++) {
        bl_label room;
        const char *before = bl_param_get(param, real->config, &room),
                   *after = bl_param_get(param, changed->config, rooms++);
        knob.parameter = param->name;
        if (after && g_strcmp0(before, after) != 0 && !has_change_to(list, knob))
            ok = bl_vec_push(list, ((bl_site_change){knob, after, .is_implied = true}), error);
    }
    return ok;
}

static bool write_edits(const bl_site_scheduler *scheduler, const bl_experiment *experiment,
                        const bl_site_change *changes, size_t count, bl_site_edits *edits,
                        bl_error *error)
{
    const bl_site *site = &experiment->site;
    const void *loaded = scheduler == site->scheduler ? site->loaded : NULL;
    /* Without the site's files, the present policy is all that is known of it. */
    const char *present = bl_scenario_value(experiment->scenario, "policy", 0);
    bool tells_of_site = !loaded && present && modelled_by(present) == scheduler;
    bl_spec real = {0}, changed = {0};
    change_list list = {0};
    bool ok =
        bl_site_parse_policy(site, tells_of_site ? present : scheduler->policy, &real, error) &&
        bl_site_parse_policy(site, bl_scenario_value(edits->changed, "policy", 0), &changed, error);
    for (size_t i = 0; ok && i < count; i++)
        if (changes[i].knob.parameter || changes[i].knob.option->catalog != &bl_policy_catalog)
            ok = bl_vec_push(&list, changes[i], error);
    size_t params = 0;
    while (ok && changed.component->params[params].name)
        params++;
    bl_label *rooms = ok ? bl_alloc(params, sizeof *rooms, error) : NULL;
    edits->config = changed.config;
    ok = rooms && add_implied(&list, &real, &changed, rooms, error) &&
         scheduler->write_edits(loaded, list.items, list.count, edits, error);
    free(rooms);
    free(list.items);
    bl_spec_free(&real);
    bl_spec_free(&changed);
    return ok;
}

bool bl_add_site_edits(const bl_experiment *experiment, const bl_scenario *changed,
                       const bl_site_change *changes, size_t count, cJSON *parent, bl_error *error)
{
    const bl_site_scheduler *scheduler = modelled_by(bl_scenario_value(changed, "policy", 0));
    if (!scheduler || !scheduler->write_edits)
        return true;
    bl_setup setup = bl_experiment_setup(experiment, NULL);
    bl_site_edits edits = {.setup = &setup, .changed = changed};
    bool ok = write_edits(scheduler, experiment, changes, count, &edits, error);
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
