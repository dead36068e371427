#include "sim/demands.h"

#include "base/units.h"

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

bool bl_demands_resolve(bl_demands *demands, const bl_machine *machine, const bl_job_names *names,
                        const bl_job *jobs, size_t count, bl_notes *notes, bl_error *error)
{
    *demands = (bl_demands){0};
    size_t texts = bl_names_count(&names->needs), ignored = 0;
    if (texts == 1)
        return true;
    size_t *uses = bl_alloc(texts, sizeof *uses, error);
    bool ok = uses && (demands->starts = bl_alloc(texts + 1, sizeof *demands->starts, error));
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
    return ok &&
           (ignored == 0 ||
            bl_note(notes, error,
                    "The machine does not list the %s asked for by %s (such as %s), so no "
                    "job waits for them; give a --machine that does.",
                    example.type->noun, bl_human_tally((double)ignored, "job").text, example.name));
}

void bl_demands_free(bl_demands *demands)
{
    free(demands->extras.items);
    free(demands->starts);
    *demands = (bl_demands){0};
}
