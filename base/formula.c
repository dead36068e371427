#include "base/formula.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>

#include <muParserDLL.h>

#include "base/memory.h"
#include "base/suggest.h"

struct bl_formula {
    muParserHandle_t parser;
    size_t count;
    double values[BL_FORMULA_VARIABLES_MAX];
    bool used[BL_FORMULA_VARIABLES_MAX];
};

/* muparser passes names and messages through one static buffer. */
static pthread_mutex_t muparser_lock = PTHREAD_MUTEX_INITIALIZER;

/* muparser would take `a=1` as an assignment, and `1,5` as 5. */
static bool refuse_traps(const char *text, bl_error *error)
{
    int depth = 0;
    for (size_t i = 0; text[i]; i++) {
        depth += (text[i] == '(') - (text[i] == ')');
        if (text[i] == ',' && depth == 0)
            return bl_fail(error, "position %zu: a comma outside a function; decimals take a point",
                           i + 1);
        if (text[i] == '=' && text[i + 1] != '=' && !(i > 0 && strchr("=<>!", text[i - 1])))
            return bl_fail(error, "position %zu: write == to compare", i + 1);
    }
    return true;
}

static bool explain_failure(bl_formula *formula, const char *text, const char *const *variables,
                            bl_error *error)
{
    enum {
        UNKNOWN_TOKEN = 1
    }; /* muparser's ecUNASSIGNABLE_TOKEN */

    int reported = mupGetErrorPos(formula->parser);
    size_t at = reported < 0 ? 0 : BL_MIN((size_t)reported, strlen(text)), length = 0;
    while (isalnum((unsigned char)text[at + length]) || text[at + length] == '_')
        length++;
    if (mupGetErrorCode(formula->parser) == UNKNOWN_TOKEN && length > 0) {
        char word[64] = "";
        memcpy(word, text + at, BL_MIN(length, sizeof word - 1));
        bl_suggestion suggestion = {.unknown = word};
        for (; *variables; variables++)
            bl_suggestion_offer(&suggestion, *variables);
        bl_suggestion_explain(&suggestion, "variable", error);
    } else {
        /* Its message ends with a position that counts from 0. */
        const char *message = mupGetErrorMsg(formula->parser), *tail = strstr(message, " found at");
        tail = tail ? tail : strstr(message, " at ");
        bl_error_set(error, "%.*s", (int)(tail ? (size_t)(tail - message) : strlen(message)),
                     message);
    }
    return bl_fail_in(error, "position %zu", at + 1);
}

/* muparser aborts the process if memory runs out while it makes a parser. */
static muParserHandle_t create_parser(void)
{
    void *volatile ample_room = malloc(1 << 20);
    if (!ample_room)
        return NULL;
    free(ample_room);
    return mupCreate(muBASETYPE_FLOAT);
}

static bool compile(bl_formula *formula, const char *text, const char *const *variables,
                    bl_error *error)
{
    formula->parser = create_parser();
    if (!formula->parser)
        return bl_fail_memory(error);
    for (; variables[formula->count]; formula->count++) {
        if (formula->count == BL_FORMULA_VARIABLES_MAX)
            return bl_fail(error, "there are more than %d variables", BL_FORMULA_VARIABLES_MAX);
        mupDefineVar(formula->parser, variables[formula->count], &formula->values[formula->count]);
        if (mupError(formula->parser))
            return bl_fail(error, "'%.60s' cannot be the name of a variable",
                           variables[formula->count]);
    }
    mupSetExpr(formula->parser, text);
    mupEval(formula->parser);
    if (mupError(formula->parser))
        return explain_failure(formula, text, variables, error);
    for (int i = mupGetExprVarNum(formula->parser); i-- > 0;) {
        const char *name;
        double *address;
        mupGetExprVar(formula->parser, (unsigned)i, &name, &address);
        if (address)
            formula->used[address - formula->values] = true;
    }
    mupEval(formula->parser); /* listing the variables discards the compiled code */
    return !mupError(formula->parser) || bl_fail_memory(error);
}

bl_formula *bl_formula_compile(const char *text, const char *const *variables, bl_error *error)
{
    if (strlen(text) > BL_FORMULA_LENGTH_MAX) {
        bl_error_set(error, "the formula is too long; the limit is %d characters",
                     BL_FORMULA_LENGTH_MAX);
        return NULL;
    }
    bl_formula *formula = bl_alloc(1, sizeof *formula, error);
    if (!formula)
        return NULL;
    pthread_mutex_lock(&muparser_lock);
    errno = 0;
    bool ok = refuse_traps(text, error) &&
              (compile(formula, text, variables, error) || bl_fail_preferring_memory(error));
    pthread_mutex_unlock(&muparser_lock);
    if (ok)
        return formula;
    bl_error_prefix(error, "in '%.200s'", text);
    bl_formula_destroy(formula);
    return NULL;
}

void bl_formula_destroy(bl_formula *formula)
{
    if (formula && formula->parser)
        mupRelease(formula->parser);
    free(formula);
}

bool bl_formula_uses(const bl_formula *formula, size_t variable)
{
    return formula->used[variable];
}

double bl_formula_evaluate(bl_formula *formula, const double *values)
{
    memcpy(formula->values, values, formula->count * sizeof *values);
    return mupEval(formula->parser);
}
