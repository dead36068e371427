#include "app/report/outline.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

#include "base/names.h"

static void free_block(bl_outline_block *block)
{
    free(block->label);
    free(block->text);
    free((bl_column *)block->table.columns);
}

static void add_block(bl_outline *self, bl_outline_block block)
{
    if (bl_vec_push(&self->blocks, block, &(bl_error){""}))
        return;
    free_block(&block);
    self->out_of_memory = true;
}

static char *format_text(bl_outline *self, const char *format, va_list arguments) BL_PRINTF(2, 0);

static char *format_text(bl_outline *self, const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) >= 0)
        return text;
    self->out_of_memory = true;
    return NULL;
}

/* Takes `text`. */
static void add_text(bl_outline *self, bl_block_role role, const char *label, char *text)
{
    if (!text || !*text) {
        free(text);
        return;
    }
    char *own_label = label ? strdup(label) : NULL;
    self->out_of_memory |= label && !own_label;
    add_block(self, (bl_outline_block){role, own_label, .text = text});
}

void bl_say(bl_outline *self, bl_block_role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_text(self, role, NULL, format_text(self, format, arguments));
    va_end(arguments);
}

void bl_say_under(bl_outline *self, bl_block_role role, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_text(self, role, label, format_text(self, format, arguments));
    va_end(arguments);
}

void bl_say_more(bl_outline *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *more = format_text(self, format, arguments);
    va_end(arguments);
    if (!self->out_of_memory) {
        bl_outline_block *last = &self->blocks.items[self->blocks.count - 1];
        char *whole = bl_format(&(bl_error){""}, "%s%s", last->text, more);
        self->out_of_memory = !whole;
        free(last->text);
        last->text = whole;
    }
    free(more);
}

void bl_say_each(bl_outline *self, bl_block_role role, const cJSON *texts)
{
    const cJSON *text;
    cJSON_ArrayForEach (text, texts)
        bl_say(self, role, "%s", text->valuestring);
}

void bl_say_metric(bl_outline *self, const cJSON *run, bl_metric_id metric)
{
    const char *title = bl_metrics[metric].title;
    bl_say_under(self, BL_FACT, bl_labelf("%c%s", toupper((unsigned char)*title), title + 1).text,
                 "%s", bl_metric_label(run, metric).text);
    if (!self->out_of_memory)
        self->blocks.items[self->blocks.count - 1].metric = metric;
}

void bl_outline_gap(bl_outline *self)
{
    add_block(self, (bl_outline_block){.role = BL_GAP});
}

void bl_outline_list(bl_outline *self, const char *heading, bl_block_role role, const cJSON *texts)
{
    if (cJSON_GetArraySize(texts) > 0)
        bl_say(self, BL_HEADING, "%s", heading);
    bl_say_each(self, role, texts);
}

/* With a physical unit, which the numbers do not show. */
static const char *title_in_full(bl_outline *self, const bl_column *column)
{
    const char *title = column->full_title ? column->full_title : column->title;
    const bl_metric *metric = bl_column_metric(column);
    return metric && bl_is_one_of(metric->unit_name, BL_CHOICES("kWh", "kW", "kg"))
               ? bl_outline_own_text(self, bl_titlef("%s (%s)", title, metric->unit_name).text)
               : title;
}

void bl_outline_table(bl_outline *self, bl_table table)
{
    if (!table.rows || !table.rows->child)
        return;
    bl_columns shown = {0};
    for (const bl_column *column = table.columns; column->title; column++) {
        if (!bl_column_is_shown(column, table.rows) || shown.count == BL_COLUMNS_MAX)
            continue;
        shown.items[shown.count] = *column;
        shown.items[shown.count++].title =
            self->is_page ? title_in_full(self, column) : column->title;
    }
    if (shown.count < 2)
        return;
    table.columns = bl_duplicate(shown.items, shown.count + 1, sizeof(bl_column), &(bl_error){""});
    if (table.columns)
        add_block(self, (bl_outline_block){BL_TABLE, .table = table});
    else
        self->out_of_memory = true;
}

bool bl_outline_has(const bl_outline *self, bl_block_role role, const char *label)
{
    for (size_t i = 0; !self->out_of_memory && i < self->blocks.count; i++)
        if (self->blocks.items[i].role == role && strcmp(self->blocks.items[i].label, label) == 0)
            return true;
    return false;
}

cJSON *bl_outline_own_array(bl_outline *self)
{
    self->owned = self->owned ? self->owned : cJSON_CreateArray();
    cJSON *array = bl_json_add_array(self->owned, NULL);
    self->out_of_memory |= !array;
    return array;
}

const char *bl_outline_own_text(bl_outline *self, const char *text)
{
    const cJSON *copy = bl_json_add(bl_outline_own_array(self), NULL, cJSON_CreateString(text));
    return copy ? copy->valuestring : "";
}

bool bl_outline_check(const bl_outline *self, bl_error *error)
{
    return self->out_of_memory ? bl_fail_memory(error)
                               : !self->owned || bl_json_check(self->owned, error);
}

static void print_block(FILE *out, const bl_outline_block *block)
{
    const char *dash = block->label ? block->label : "- ";
    switch (block->role) {
    case BL_FINDING:
    case BL_ITEM:
        fputs(dash, out);
        bl_print_wrapped(out, block->text, strlen(dash), strlen(dash));
        break;
    case BL_WARNING:
        bl_print_paragraph(out, "%s. %s", block->label, block->text);
        break;
    case BL_HEADING:
        bl_print_paragraph(out, "%s:", block->text);
        break;
    case BL_VERBATIM:
        bl_print_verbatim(out, block->text);
        break;
    case BL_FACT:
        bl_print_fact(out, block->label, "%s", block->text);
        break;
    case BL_TABLE:
        bl_print_table(out, block->table.columns, block->table.rows);
        if (block->table.legend)
            bl_print_wrapped(out, block->table.legend, 0, 0);
        break;
    default:
        bl_print_wrapped(out, block->text, 0, 0);
    }
}

/* An empty line sets off each table, with its heading, and stands for any number of gaps. */
void bl_print_outline(FILE *out, const bl_outline *self)
{
    const bl_outline_block *last = NULL;
    bool wants_gap = false;
    for (size_t i = 0; i < self->blocks.count; i++) {
        const bl_outline_block *block = &self->blocks.items[i];
        wants_gap |= block->role == BL_GAP || block->role == BL_HEADING || block->role == BL_TABLE;
        if (block->role == BL_GAP || block->role == BL_TERM)
            continue;
        if (wants_gap && last && last->role != BL_HEADING)
            fputc('\n', out);
        print_block(out, block);
        wants_gap = block->role == BL_TABLE;
        last = block;
    }
}

void bl_outline_free(bl_outline *self)
{
    for (size_t i = 0; i < self->blocks.count; i++)
        free_block(&self->blocks.items[i]);
    free(self->blocks.items);
    cJSON_Delete(self->owned);
}
