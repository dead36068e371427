#include "app/questions/tune/slices.h"

#include "app/questions/fidelity.h"

enum {
    JOBS_WORTH_SLICING = 10000,
    JOBS_IN_A_SLICE = 500, /* at least */
    WARMUPS_IN_A_BLOCK = 3
};

static bool moves_jobs(const bl_space *space)
{
    for (size_t a = 0; a < space->count; a++) {
        const bl_option *option = space->axes[a].knob.option;
        if (option->group == BL_OPTIONS_LOG || bl_option_changes_jobs(option->param.name) ||
            bl_is_one_of(option->param.name, BL_CHOICES("seed", "warmup", "cooldown")))
            return true;
    }
    return bl_change_to_jobs(space->present) != NULL;
}

/* A slice begins a little early, so that its own jobs do not find the machine empty. */
static bl_slice slice_of(bl_range range, bl_time warmup, const bl_experiment *present)
{
    const bl_job *own = present->jobs.items + present->jobs.inherited,
                 *first = &present->jobs.items[range.first];
    size_t early = bl_count_before(own, (size_t)(first - own), first->eligible - warmup);
    bl_time origin = present->log->jobs.items[0].eligible;
    return (bl_slice){own[early].eligible - origin, first[range.count - 1].eligible + 1 - origin,
                      first->eligible - own[early].eligible};
}

bl_slices bl_choose_slices(const bl_blocks *blocks, const bl_space *space,
                           const bl_experiment *present)
{
    bl_slices slices = {0};
    if (blocks->count < BL_BLOCKS_MAX || present->measured.count < JOBS_WORTH_SLICING ||
        moves_jobs(space))
        return slices;
    bl_subject subject = bl_subject_of(present);
    for (size_t b = 0; b < blocks->count; b += 2 * blocks->turn) {
        bl_range range = bl_block_jobs(blocks, &subject, b);
        range.count = bl_block_jobs(blocks, &subject, b + blocks->turn).first - range.first;
        if (range.count >= JOBS_IN_A_SLICE)
            slices.items[slices.count++] =
                slice_of(range, blocks->length / WARMUPS_IN_A_BLOCK, present);
    }
    return slices;
}

bool bl_slice_apply(const bl_slice *slice, bl_scenario *scenario, bl_error *error)
{
    bl_scenario_unset(scenario, "first");
    bl_scenario_unset(scenario, "cooldown");
    return bl_scenario_set(scenario, "from", bl_exact_duration(slice->from).text, error) &&
           bl_scenario_set(scenario, "until", bl_exact_duration(slice->until).text, error) &&
           bl_scenario_set(scenario, "warmup", bl_exact_duration(slice->warmup).text, error);
}
