#include "sim/wishes.h"

#include <string.h>

static const bl_wishes no_wishes;

bl_wishes bl_wishes_without_size(bl_wishes wishes)
{
    wishes.memory_per_node = wishes.memory_per_core = 0;
    wishes.min_nodes = wishes.max_nodes = 0;
    wishes.cores_per_task = wishes.tasks_per_node = wishes.gpus_per_node = 0;
    wishes.asked_cores = wishes.asked_gpus = 0;
    return wishes;
}

/* `resized` is NULL if the wishes are without a size already. */
static bool intern(bl_wish_table *table, const bl_wishes *wishes, const bl_name *resized,
                   bl_name *number, bl_error *error)
{
    *number = 0;
    if (memcmp(wishes, &no_wishes, sizeof *wishes) == 0)
        return true;
    if (!bl_vec_reserve(&table->all, table->all.count + 1, error) ||
        !bl_vec_reserve(&table->resized, table->all.count + 1, error) ||
        !bl_names_intern(&table->keys, (const char *)wishes, sizeof *wishes, number, error))
        return false;
    if (*number > table->all.count) {
        table->all.items[table->all.count++] = *wishes;
        table->resized.items[table->resized.count++] = resized ? *resized : *number;
    }
    return true;
}

bool bl_wishes_intern(bl_wish_table *table, const bl_wishes *wishes, bl_name *number,
                      bl_error *error)
{
    bl_wishes plain = bl_wishes_without_size(*wishes);
    bl_name resized;
    return intern(table, &plain, NULL, &resized, error) &&
           intern(table, wishes, &resized, number, error);
}

bool bl_wish_table_copy(bl_wish_table *table, const bl_wish_table *other, bl_error *error)
{
    bl_name number;
    bool ok = true;
    for (bl_name n = 1; ok && n < bl_names_count(&other->texts); n++) {
        const char *text = bl_names_text(&other->texts, n);
        ok = bl_names_intern(&table->texts, text, strlen(text), &number, error);
    }
    for (size_t i = 0; ok && i < other->all.count; i++)
        ok = bl_wishes_intern(table, &other->all.items[i], &number, error);
    return ok;
}

void bl_wish_table_free(bl_wish_table *table)
{
    free(table->all.items);
    free(table->resized.items);
    bl_names_free(&table->keys);
    bl_names_free(&table->texts);
    *table = (bl_wish_table){0};
}

const bl_wishes *bl_wishes_at(const bl_wish_table *table, bl_name number)
{
    return number ? &table->all.items[number - 1] : &no_wishes;
}
