#include "models/requests/rules.h"

#include <string.h>

#include "base/csv.h"
#include "base/suggest.h"

#define RULES_MAX 10000

static bool blame(const bl_rules *rules, const bl_rule *rule, bl_error *error)
{
    return bl_fail_in(error, "%s:%zu: rule '%.80s' of %.80s", rules->path, rule->line,
                      bl_names_text(&rules->words, rule->name),
                      bl_names_text(&rules->words, rule->type));
}

static int compare_keys(const void *left, const void *right)
{
    const bl_rule *a = left, *b = right;
    return a->type != b->type ? BL_COMPARE(a->type, b->type) : BL_COMPARE(a->name, b->name);
}

static bool read_word(bl_rules *rules, bl_csv *csv, const char *heading, bl_name *word,
                      bl_error *error)
{
    size_t column = bl_csv_column(csv, heading);
    const char *text = bl_csv_text(csv, column);
    if (*text)
        return bl_names_intern(&rules->words, text, strlen(text), word, error);
    bl_error_set(error, "the cell is empty; every rule needs one");
    return bl_csv_blame(csv, column, error);
}

static bool read_rule(bl_rules *rules, bl_csv *csv, bl_error *error)
{
    if (rules->rows.count == RULES_MAX)
        return bl_fail(error, "%s: there are too many rules; the limit is %d", rules->path,
                       RULES_MAX);
    if (!bl_vec_push(&rules->rows, ((bl_rule){.line = bl_csv_line(csv)}), error))
        return false;
    bl_rule *rule = &rules->rows.items[rules->rows.count - 1];
    const char *allocation = bl_csv_text(csv, bl_csv_column(csv, "allocation"));
    return read_word(rules, csv, "name", &rule->name, error) &&
           read_word(rules, csv, "job_type", &rule->type, error) &&
           (bl_allocation_parse(&rule->allocation, allocation, error) || blame(rules, rule, error));
}

static bool sort_rules(bl_rules *rules, bl_error *error)
{
    if (rules->rows.count == 0)
        return bl_fail(error, "%s: there is no rule under the header", rules->path);
    bl_sort(rules->rows.items, rules->rows.count, sizeof(bl_rule), compare_keys);
    for (size_t i = 1; i < rules->rows.count; i++) {
        const bl_rule *rule = &rules->rows.items[i];
        if (compare_keys(rule - 1, rule) == 0) {
            bl_error_set(error, "line %zu has the same name and type; remove one", rule[-1].line);
            return blame(rules, rule, error);
        }
    }
    return true;
}

bool bl_rules_read(bl_rules *rules, const char *path, bl_error *error)
{
    static const char *const required[] = {"name", "job_type", "allocation", NULL};
    *rules = (bl_rules){.path = path};
    bl_csv *csv = bl_csv_open_file(path, required, error);
    if (!csv)
        return false;
    bool ok = true, found = true;
    while (ok && found)
        ok = bl_csv_next(csv, &found, error) && (!found || read_rule(rules, csv, error));
    bl_csv_close(csv);
    return ok && sort_rules(rules, error);
}

void bl_rules_free(bl_rules *rules)
{
    for (size_t i = 0; i < rules->rows.count; i++)
        bl_allocation_free(&rules->rows.items[i].allocation);
    free(rules->rows.items);
    bl_names_free(&rules->words);
    *rules = (bl_rules){0};
}

static void explain_absence(const bl_rules *rules, const char *type, const char *name,
                            bl_error *error)
{
    bl_suggestion suggestion = {.unknown = type};
    bl_name wanted = bl_names_find(&rules->words, type), previous = 0;
    for (size_t i = 0; i < rules->rows.count; i++) {
        bl_name present = rules->rows.items[i].type;
        if (present == wanted) {
            bl_error_set(error, "%.80s has no rule '%.80s' and no 'default'; add one", type, name);
            return;
        }
        if (present != previous)
            bl_suggestion_offer(&suggestion, bl_names_text(&rules->words, present));
        previous = present;
    }
    bl_suggestion_explain(&suggestion, "job type", error);
}

const bl_rule *bl_rules_find(const bl_rules *rules, const char *type, const char *name,
                             bl_error *error)
{
    const char *const names[] = {name, "default"};
    for (size_t i = 0; i < BL_COUNT(names); i++) {
        bl_rule key = {.type = bl_names_find(&rules->words, type),
                       .name = bl_names_find(&rules->words, names[i])};
        const bl_rule *rule =
            bsearch(&key, rules->rows.items, rules->rows.count, sizeof key, compare_keys);
        if (rule)
            return rule;
    }
    explain_absence(rules, type, name, error);
    bl_error_prefix(error, "%s", rules->path);
    return NULL;
}

bool bl_rule_evaluate(const bl_rules *rules, const bl_rule *rule, bl_variables variables,
                      int32_t usual_cores, bl_allocated *resources, bl_error *error)
{
    return bl_allocation_evaluate(&rule->allocation, variables, usual_cores, resources, error) ||
           blame(rules, rule, error);
}
