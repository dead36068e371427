#include "models/requests/expression.h"

#include <ctype.h>
#include <fenv.h>
#include <math.h>
#include <string.h>

#include "base/units.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef struct translator {
    const char *at;
    char out[BL_FORMULA_LENGTH_MAX + 1];
    size_t length;
    bl_names *variables;
    bl_error *error;
} translator;

/* What has been seen of a run of operands and operators. */
typedef struct sequence {
    bool is_condition, after_operand, compared;
} sequence;

static bool translate_choice(translator *self, bool is_condition);

static bool refuse_length(bl_error *error)
{
    return bl_fail(error, "the formula is too long; the limit is %d characters",
                   BL_FORMULA_LENGTH_MAX);
}

static bool emit_part(translator *self, const char *text, size_t length)
{
    if (self->length + length > BL_FORMULA_LENGTH_MAX)
        return refuse_length(self->error);
    memcpy(self->out + self->length, text, length);
    self->length += length;
    self->out[self->length] = '\0';
    return true;
}

static bool emit(translator *self, const char *text)
{
    return emit_part(self, text, strlen(text));
}

static bool copy(translator *self, size_t length)
{
    self->at += length;
    return emit_part(self, self->at - length, length);
}

static bool at_word(const translator *self, const char *word)
{
    size_t length = strlen(word);
    return strspn(self->at, NAME_LETTERS) == length && strncmp(self->at, word, length) == 0;
}

static bool skip_word(translator *self, const char *word)
{
    bool found = at_word(self, word);
    self->at += found ? strlen(word) : 0;
    return found;
}

static bool translate_variable(translator *self)
{
    const char *name = self->at + 1;
    size_t length = strspn(name, NAME_LETTERS);
    if (length == 0 || name[length] != '}')
        return bl_fail(self->error, "'%.20s' is no variable; write it like {input_size}", self->at);
    bl_name variable;
    if (!bl_names_intern(self->variables, name, length, &variable, self->error))
        return false;
    self->at = name + length + 1;
    return variable <= BL_FORMULA_VARIABLES_MAX
               ? emit_part(self, name, length)
               : bl_fail(self->error, "there are more than %d variables", BL_FORMULA_VARIABLES_MAX);
}

static bool translate_parentheses(translator *self, bool is_condition)
{
    do {
        if (!copy(self, 1) || !translate_choice(self, is_condition))
            return false;
    } while (*self->at == ',');
    return *self->at == ')' ? copy(self, 1) : bl_fail(self->error, "a ( is not closed");
}

static bool translate_call(translator *self)
{
    static const char *const functions[][2] = {
        {"nlog", "ln"}, {"log", "ln"},  {"log2", "log2"}, {"log10", "log10"}, {"sqrt", "sqrt"},
        {"exp", "exp"}, {"min", "min"}, {"max", "max"},   {"abs", "abs"},
    };
    const char *word = self->at;
    int length = (int)strspn(word, NAME_LETTERS ".");
    const char *next = word + length + strspn(word + length, " \t");
    if (*next != '(')
        return bl_fail(self->error, "'%.*s' is not defined; a variable needs braces, as in {%.*s}",
                       length, word, length, word);
    for (size_t i = 0; i < BL_COUNT(functions); i++)
        if (word[length - 1] != '.' && skip_word(self, functions[i][0])) {
            self->at = next;
            return emit(self, functions[i][1]) && translate_parentheses(self, false);
        }
    return bl_fail(self->error,
                   "there is no function '%.*s'; write nlog for the natural logarithm, or log2, "
                   "log10, sqrt, exp, min, max or abs",
                   length, word);
}

static bool translate_operand(translator *self, sequence *run)
{
    if (run->after_operand)
        return bl_fail(self->error, "an operator such as * is missing before '%.20s'", self->at);
    run->after_operand = true;
    if (*self->at == '{')
        return translate_variable(self);
    if (*self->at == '(')
        return translate_parentheses(self, run->is_condition);
    double number;
    const char *end = bl_scan_real(self->at, &number);
    if (end && isalpha((unsigned char)*end))
        return bl_fail(self->error, "a formula takes no units, as in '%.20s'; use bytes or seconds",
                       self->at);
    return end ? copy(self, (size_t)(end - self->at)) : translate_call(self);
}

static bool translate_operator(translator *self, sequence *run)
{
    const char *at = self->at;
    run->after_operand = false;
    if (at[0] == '*' && at[1] == '*') {
        self->at += 2;
        return emit(self, "^");
    }
    if (strchr("+-*/", *at))
        return copy(self, 1);
    if (*at == '^')
        return bl_fail(self->error, "write ** for a power, not ^");
    if (!strchr("<>=!", *at))
        return bl_fail(self->error, "'%.20s' does not start with one of + - * / ** < > ==", at);
    if (run->compared)
        return bl_fail(self->error, "join two comparisons with 'and'");
    run->compared = true;
    return copy(self, at[1] == '=' ? 2 : 1);
}

/* Translates up to the next `if`, `else`, comma or closing parenthesis. */
static bool translate_sequence(translator *self, bool is_condition)
{
    sequence run = {.is_condition = is_condition};
    for (bool ok = true; ok;) {
        self->at += strspn(self->at, " \t");
        if (strchr(",)", *self->at) || at_word(self, "if") || at_word(self, "else"))
            return run.after_operand || bl_fail(self->error, "a value is missing");
        bool both = skip_word(self, "and");
        if (both || skip_word(self, "or")) {
            run = (sequence){.is_condition = is_condition};
            ok = is_condition ? emit(self, both ? "&&" : "||")
                              : bl_fail(self->error, "'and' and 'or' belong after 'if'");
        } else if (strchr(NAME_LETTERS "{(.", *self->at)) {
            ok = translate_operand(self, &run);
        } else {
            ok = translate_operator(self, &run);
        }
    }
    return false;
}

/* `A if C else B` becomes `(C)?(A):(B)`. */
static bool translate_choice(translator *self, bool is_condition)
{
    size_t start = self->length;
    if (!translate_sequence(self, is_condition))
        return false;
    if (!skip_word(self, "if"))
        return !at_word(self, "else") || bl_fail(self->error, "an 'else' has no 'if'");
    char *chosen = bl_strdup(self->out + start, self->error);
    self->length = start;
    bool ok = chosen && emit(self, "((") && translate_sequence(self, true) &&
              (skip_word(self, "else") || bl_fail(self->error, "an 'if' has no 'else'")) &&
              emit(self, ")?(") && emit(self, chosen) && emit(self, "):(") &&
              translate_choice(self, is_condition) && emit(self, "))");
    free(chosen);
    return ok;
}

bool bl_expression_compile(bl_expression *expression, const char *text, bl_error *error)
{
    if (strlen(text) > BL_FORMULA_LENGTH_MAX)
        return refuse_length(error);
    translator self = {.at = text, .variables = &expression->variables, .error = error};
    if (translate_choice(&self, false) &&
        (!*self.at || bl_fail(error, "'%c' has no ( before it", *self.at))) {
        const char *names[BL_FORMULA_VARIABLES_MAX + 1] = {0};
        for (bl_name name = 1; name < bl_names_count(self.variables); name++)
            names[name - 1] = bl_names_text(self.variables, name);
        expression->formula = bl_formula_compile(self.out, names, error);
    } else {
        bl_error_prefix(error, "in '%.200s'", text);
    }
    return expression->formula != NULL;
}

void bl_expression_free(bl_expression *expression)
{
    bl_formula_destroy(expression->formula);
    bl_names_free(&expression->variables);
}

bool bl_expression_evaluate(const bl_expression *expression, bl_variables variables, double *value,
                            bl_error *error)
{
    double values[BL_FORMULA_VARIABLES_MAX];
    for (bl_name name = 1; name < bl_names_count(&expression->variables); name++)
        if (!variables.get(variables.context, bl_names_text(&expression->variables, name),
                           &values[name - 1], error))
            return false;
    /* The flags catch what a finite result can hide, as in min(1/0, 5). */
    feclearexcept(FE_DIVBYZERO | FE_INVALID);
    *value = bl_formula_evaluate(expression->formula, values);
    return (isfinite(*value) && !fetestexcept(FE_DIVBYZERO | FE_INVALID)) ||
           bl_fail(error, "the formula has no value: a division by zero, an overflow, or a "
                          "logarithm or root out of range");
}

bool bl_parse_quantity(const char *text, double *value, bl_error *error)
{
    if (bl_parse_real(text, value, error))
        return true;
    int64_t bytes;
    bl_error not_a_size;
    if (!bl_parse_size(text, &bytes, &not_a_size))
        return false;
    *value = (double)bytes;
    return true;
}
