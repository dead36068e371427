#include "app/report/html/glossary.h"

#include <string.h>

#include "app/report/html/vocabulary.h"
#include "app/scenario/recorded_policy.h"
#include "base/names.h"

static bool has_term(const bl_outline *outline, const char *term)
{
    return bl_outline_has(outline, BL_TERM, term);
}

/* `label` is what the page calls it, or NULL if that is its name. */
static void explain_policy(bl_outline *outline, const bl_component *policy, const char *label)
{
    const char *term = label || !policy ? label : policy->name;
    if (!policy || has_term(outline, term))
        return;
    if (policy == bl_policy_named(BL_RECORDED))
        bl_say_under(outline, BL_TERM, term, "What really happened, %s.", policy->summary);
    else
        bl_say_under(outline, BL_TERM, term, "A scheduling policy%s%s. %s.",
                     label ? ", here a name for " : "", label ? policy->name : "", policy->summary);
}

static void explain_policies(bl_outline *outline)
{
    const cJSON *result = outline->result, *each;
    cJSON_ArrayForEach (each, bl_json_at(result, "runs"))
        explain_policy(outline, bl_policy_of(each),
                       bl_json_at(each, "policy_spec") ? bl_json_text(each, "policy") : NULL);
    cJSON_ArrayForEach (each, bl_json_at(result, "study.policies"))
        explain_policy(outline, bl_policy_named(each->valuestring),
                       strcmp(each->string, each->valuestring) != 0 ? each->string : NULL);
    cJSON_ArrayForEach (each, bl_json_at(result, "calibration.rules")) {
        const char *option = strstr(bl_json_text(each, "setting"), "--policy ");
        if (option)
            explain_policy(outline, bl_policy_named(option + strlen("--policy ")), NULL);
    }
    explain_policy(outline, bl_policy_named(bl_json_text(result, "fidelity.policy")), NULL);
}

static const char *charge_unit(const cJSON *result)
{
    const cJSON *run = cJSON_GetArrayItem(bl_json_at(result, "runs"), 0);
    return bl_json_text(run ? run : result,
                        bl_json_at(result, "charge_unit") ? "charge_unit" : "charge.unit");
}

/* Times, sizes and percentages show their own units, and so do some terms. */
static bl_title word_unit(const cJSON *result, const char *term, const bl_metric *metric)
{
    const char *unit = metric->unit_name;
    if (metric->id >= BL_METRIC_SLOWDOWN_MEAN && metric->id <= BL_METRIC_SLOWDOWN_MAX)
        return bl_titlef(" Here it is bounded at %s.", bl_slowdown_bound_label(result).text);
    if (strcmp(unit, "charge.unit") == 0)
        return bl_titlef(" In %s.", charge_unit(result));
    if (strcmp(unit, "money") == 0)
        return bl_titlef(" In the currency of the prices that were given.");
    return metric->unit == BL_UNIT_AMOUNT && !strstr(term, unit) &&
                   !bl_is_one_of(unit, BL_CHOICES("ratio", "value"))
               ? bl_titlef(" In %s.", unit)
               : (bl_title){""};
}

static void explain_metric(bl_outline *outline, const char *term, const bl_metric *metric)
{
    static const char *const ways[] = {
        [BL_NEITHER_IS_BETTER] = "Neither higher nor lower is better in itself",
        [BL_LOWER_IS_BETTER] = "Lower is better",
        [BL_HIGHER_IS_BETTER] = "Higher is better",
    };
    if (metric && !has_term(outline, term))
        bl_say_under(outline, BL_TERM, term, "%s.%s %s.", metric->meaning,
                     word_unit(outline->result, term, metric).text, ways[metric->better]);
}

static void explain_block(bl_outline *outline, bl_outline_block block)
{
    if (block.metric)
        explain_metric(outline, block.label, &bl_metrics[block.metric]);
    for (const bl_column *column = block.table.columns; column && column->title; column++)
        if (column->meaning && !has_term(outline, column->title))
            bl_say_under(outline, BL_TERM, column->title, "%s.", column->meaning);
        else
            explain_metric(outline, column->title, bl_column_metric(column));
}

/* An axis shows a metric if it has its path or its title. */
static void explain_channel(bl_outline *outline, const bl_channel *channel)
{
    for (bl_metric_id id = BL_NO_METRIC + 1; channel->column && id < BL_METRIC_END; id++) {
        const bl_metric *metric = &bl_metrics[id];
        bool is_shown = strcmp(channel->column, metric->path) == 0 ||
                        (channel->title && strcmp(channel->title, metric->title) == 0);
        if (is_shown &&
            !has_term(outline, bl_titlef("%s (%s)", metric->title, metric->unit_name).text))
            explain_metric(outline, metric->title, metric);
    }
}

static void read_table(bl_word_set *used, const bl_table *table)
{
    bl_find_words(used, table->title);
    bl_find_words(used, table->legend);
    for (const bl_column *column = table->columns; column && column->title; column++) {
        bl_find_words(used, column->title);
        const cJSON *row = table->rows->child;
        for (size_t n = 0; row && n < BL_PAGE_ROWS_MAX; row = row->next, n++) {
            const cJSON *cell = bl_json_at(row, column->path);
            double value =
                cJSON_IsObject(cell) ? bl_json_number(cell, "mean") : cJSON_GetNumberValue(cell);
            bl_find_words(used,
                          column->show ? column->show(value).text : cJSON_GetStringValue(cell));
            if (cJSON_IsTrue(bl_json_at(cell, "is_noise")))
                bl_find_words(used, "noise");
        }
    }
}

static void explain_words(bl_page *page)
{
    bl_outline *outline = &page->outline;
    bl_word_set used = 0;
    bl_find_words(&used, page->subtitle.text);
    for (size_t i = 0; i < outline->blocks.count; i++) {
        const bl_outline_block *block = &outline->blocks.items[i];
        if (block->role == BL_KEY)
            continue;
        bl_find_words(&used, block->label);
        bl_find_words(&used, block->text);
        read_table(&used, &block->table);
    }
    for (size_t i = 0; i < page->figures.count; i++) {
        const bl_chart *chart = &page->figures.items[i].chart;
        const char *const texts[] = {chart->title, chart->caption, chart->x.title, chart->y.title,
                                     chart->fill.title};
        for (size_t t = 0; t < BL_COUNT(texts); t++)
            bl_find_words(&used, texts[t]);
    }
    for (size_t w = 0; bl_words[w].term; w++)
        if (used >> w & 1 && !has_term(outline, bl_words[w].term)) {
            bl_say_under(outline, BL_TERM, bl_words[w].term, "%s.", bl_words[w].meaning);
            bl_find_words(&used, bl_words[w].meaning);
        }
}

void bl_page_add_glossary(bl_page *page)
{
    bl_outline *outline = &page->outline;
    if (outline->out_of_memory)
        return;
    explain_policies(outline);
    for (size_t i = 0; i < outline->blocks.count; i++)
        explain_block(outline, outline->blocks.items[i]);
    for (size_t i = 0; i < page->figures.count; i++) {
        const bl_chart *chart = &page->figures.items[i].chart;
        explain_channel(outline, &chart->x);
        explain_channel(outline, &chart->y);
        explain_channel(outline, &chart->fill);
    }
    explain_words(page);
}
