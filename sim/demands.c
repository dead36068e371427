#include "sim/demands.h"

#include <string.h>

#include "base/units.h"
#include "sim/gpus/gpu_types.h"

/* Adds to the list that begins at `first`, joining needs that name one resource. */
static bool add_demand(bl_demands *demands, size_t first, bl_extra added, bl_error *error)
{
    for (size_t i = first; i < demands->extras.count; i++) {
        bl_extra *known = &demands->extras.items[i];
        if (known->resource == added.resource) {
            /* Anything past the maximum can never fit, so the sum need not be exact there. */
            known->amount = BL_MIN(known->amount + added.amount, BL_EXTRA_MAX + 1);
            return true;
        }
    }
    return bl_vec_push(&demands->extras, added, error);
}

/* Sets `unlisted` to a need of the text that the machine lacks, if there is one. */
static bool resolve_text(bl_demands *demands, const bl_machine *machine, const char *text,
                         bl_need *unlisted, bl_error *error)
{
    size_t first = demands->extras.count;
    for (bl_need need; bl_needs_next(&text, &need);) {
        uint32_t resource;
        if (!bl_machine_find_resource(machine, need.name, &resource))
            *unlisted = need;
        else if (!add_demand(demands, first, (bl_extra){resource, need.amount}, error))
            return false;
    }
    return true;
}

static bl_typed_job key_of(const bl_job *job)
{
    return (bl_typed_job){job->needs, job->wishes, (uint32_t)job->gpus, (uint32_t)job->nodes};
}

static int by_key(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(bl_typed_job));
}

uint32_t bl_demands_find_typed(const bl_demands *demands, const bl_job *job)
{
    bl_typed_job key = key_of(job);
    const bl_typed_job *found =
        bsearch(&key, demands->typed.items, demands->typed.count, sizeof key, by_key);
    return found ? demands->texts + (uint32_t)(found - demands->typed.items) : job->needs;
}

static bool list_typed(bl_demands *demands, const bl_machine *machine, const bl_job_names *names,
                       const bl_job *jobs, size_t count, bl_error *error)
{
    for (size_t i = 0; machine->extras.count > 0 && i < count; i++) {
        bl_gpu_demand gpus = bl_job_gpu_demand(machine, names, &jobs[i], false);
        if ((gpus.typed.amount > 0 || gpus.whole.amount > 0) &&
            !bl_vec_push(&demands->typed, key_of(&jobs[i]), error))
            return false;
    }
    bl_typed_job *all = demands->typed.items;
    bl_sort(all, demands->typed.count, sizeof *all, by_key);
    size_t distinct = 0;
    for (size_t i = 0; i < demands->typed.count; i++)
        if (distinct == 0 || by_key(&all[i], &all[distinct - 1]) != 0)
            all[distinct++] = all[i];
    demands->typed.count = distinct;
    return true;
}

static bool resolve_typed(bl_demands *demands, const bl_machine *machine, const bl_job_names *names,
                          bool any_will_do, bl_error *error)
{
    for (size_t i = 0; i < demands->typed.count; i++) {
        const bl_typed_job *key = &demands->typed.items[i];
        bl_job job = {
            .wishes = key->wishes, .gpus = (int32_t)key->gpus, .nodes = (int32_t)key->nodes};
        bl_gpu_demand gpus = bl_job_gpu_demand(machine, names, &job, any_will_do);
        size_t first = demands->extras.count;
        if (!resolve_text(demands, machine, bl_names_text(&names->needs, key->needs), &(bl_need){0},
                          error) ||
            (gpus.typed.amount > 0 && !add_demand(demands, first, gpus.typed, error)) ||
            (gpus.whole.amount > 0 && !add_demand(demands, first, gpus.whole, error)))
            return false;
        demands->starts[demands->texts + i + 1] = demands->extras.count;
    }
    return true;
}

static bool resolve(bl_demands *demands, const bl_machine *machine, const bl_job_names *names,
                    const bl_job *jobs, size_t count, bool any_will_do, bl_notes *notes,
                    bl_error *error)
{
    size_t texts = bl_names_count(&names->needs), ignored = 0;
    *demands = (bl_demands){.texts = (uint32_t)texts};
    if (!list_typed(demands, machine, names, jobs, count, error))
        return false;
    size_t lists = texts + demands->typed.count;
    if (lists == 1)
        return true;
    size_t *uses = bl_alloc(texts, sizeof *uses, error);
    bool ok = uses && (demands->starts = bl_alloc(lists + 1, sizeof *demands->starts, error));
    for (size_t i = 0; ok && i < count; i++)
        uses[jobs[i].needs]++;
    bl_need example = {0};
    for (bl_name name = 1; ok && name < texts; name++) {
        bl_need unlisted = {0};
        ok = resolve_text(demands, machine, bl_names_text(&names->needs, name), &unlisted, error);
        demands->starts[name + 1] = demands->extras.count;
        if (unlisted.type && uses[name] > 0) {
            example = ignored ? example : unlisted;
            ignored += uses[name];
        }
    }
    free(uses);
    return ok && resolve_typed(demands, machine, names, any_will_do, error) &&
           (ignored == 0 || !notes ||
            bl_note(notes, error,
                    "The machine does not list the %s asked for by %s (such as %s), so no "
                    "job waits for them; give a --machine that does.",
                    example.type->noun, bl_human_tally((double)ignored, "job").text, example.name));
}

bool bl_demands_resolve(bl_demands *demands, const bl_machine *machine, const bl_job_names *names,
                        const bl_job *jobs, size_t count, bl_notes *notes, bl_error *error)
{
    return resolve(demands, machine, names, jobs, count, false, notes, error) &&
           (!machine->has_slices ||
            ((demands->if_any_will_do = bl_alloc(1, sizeof *demands, error)) &&
             resolve(demands->if_any_will_do, machine, names, jobs, count, true, NULL, error)));
}

static void free_lists(bl_demands *demands)
{
    free(demands->extras.items);
    free(demands->starts);
    free(demands->typed.items);
}

void bl_demands_free(bl_demands *demands)
{
    if (demands->if_any_will_do)
        free_lists(demands->if_any_will_do);
    free(demands->if_any_will_do);
    free_lists(demands);
    *demands = (bl_demands){0};
}
