#include "policies/cons/folding.h"

#include "sim/shortcuts.h"

enum {
    FEW_BATCHES = 8
};

/* The end of the row that begins at `first`. Only that one may have a block already. */
static size_t row_end(const bl_batch_list *list, size_t first)
{
    const bl_batch *items = list->items;
    size_t end = first + 1;
    while (end < list->count && !items[end].block && items[end].slot.start != BL_NEVER &&
           bl_batches_are_alike(&items[first], &items[end]) &&
           items[end].slot.start >= bl_batch_last_start(&items[end - 1]))
        end++;
    return end;
}

static bl_block *empty_block(bl_folding *folding, bl_view *view, bl_error *error)
{
    for (size_t i = 0; i < folding->blocks.count; i++)
        if (bl_block_count(folding->blocks.items[i]) == 0)
            return folding->blocks.items[i];
    bl_block *block = bl_block_create(bl_view_plan(view), error);
    if (!block || bl_vec_push(&folding->blocks, block, error))
        return block;
    bl_block_destroy(block);
    return NULL;
}

/* Leaves all the row's jobs in its first batch. */
static bool fold_row(bl_folding *folding, bl_view *view, bl_batch *row, size_t length,
                     bl_error *error)
{
    bl_block *block = row->block ? row->block : empty_block(folding, view, error);
    if (!block)
        return false;
    for (size_t i = row->block ? 1 : 0; i < length; i++)
        bl_block_absorb(block, row[i].first, &row[i].slot, row[i].count);
    row->block = block;
    row->count = (uint32_t)bl_block_count(block);
    return true;
}

bool bl_fold(bl_folding *folding, bl_view *view, bl_batch_list *list, bl_error *error)
{
    folding->fewest_batches = BL_MIN(folding->fewest_batches, list->count);
    if (list->count <= 2 * folding->fewest_batches + FEW_BATCHES)
        return true;
    size_t enough = 2 * bl_block_break_even(bl_view_plan(view)), kept = 0;
    for (size_t first = 0, end; first < list->count; first = end) {
        end = row_end(list, first);
        bl_batch *row = &list->items[first];
        bool folds =
            row->block || (end - first >= enough && bl_view_needs_only_cores(view, row->first));
        if (folds && !fold_row(folding, view, row, end - first, error))
            return false;
        for (size_t i = 0; i < (folds ? 1 : end - first); i++)
            list->items[kept++] = row[i];
    }
    folding->fewest_batches = list->count = kept;
    return true;
}

/* Half of what it takes to fold, so that a row does not go back and forth. */
bool bl_should_unfold(bl_view *view, const bl_block *block)
{
    return bl_block_starts(block) < bl_block_break_even(bl_view_plan(view));
}

void bl_folding_free(bl_folding *folding)
{
    for (size_t i = 0; i < folding->blocks.count; i++)
        bl_block_destroy(folding->blocks.items[i]);
    free(folding->blocks.items);
}
