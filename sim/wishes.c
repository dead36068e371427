#include "sim/wishes.h"

#include <string.h>

static const bl_wishes no_wishes;

bool bl_wishes_intern(bl_wish_table *table, const bl_wishes *wishes, bl_name *number,
                      bl_error *error)
{
    *number = 0;
    return memcmp(wishes, &no_wishes, sizeof *wishes) == 0 ||
           (bl_vec_reserve(&table->all, table->all.count + 1, error) &&
            bl_names_intern(&table->keys, (const char *)wishes, sizeof *wishes, number, error) &&
            (*number <= table->all.count || bl_vec_push(&table->all, *wishes, error)));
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
    bl_names_free(&table->keys);
    bl_names_free(&table->texts);
    *table = (bl_wish_table){0};
}

const bl_wishes *bl_wishes_at(const bl_wish_table *table, bl_name number)
{
    return number ? &table->all.items[number - 1] : &no_wishes;
}
