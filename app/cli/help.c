#include "app/cli/help.h"

#include <limits.h>
#include <string.h>

#include "app/report/table.h"
#include "base/assert.h"
#include "base/names.h"

enum {
    LISTING_COLUMN = 28,
    /* Help fits the narrowest usual terminal, so that its length does not depend on the width. */
    HELP_WIDTH = 80,
    HELP_COLUMN = 24,
    /* Groups of the options that are not in bl_option_table. */
    OWN_OPTIONS = 1 << 29,
    HELP_OPTIONS = 1 << 30,
};

/* The headings of the full help. */
static const struct topic {
    const char *heading;
    unsigned groups;
} topics[] = {
    {"Options", OWN_OPTIONS},
    {"The log", BL_OPTIONS_LOG},
    {"The machine", BL_OPTIONS_MACHINE},
    {"Scheduling", BL_OPTIONS_SCHEDULING},
    {"Arrivals and requests", BL_OPTIONS_DEMAND},
    {"Value and charges", BL_OPTIONS_VALUE | BL_OPTIONS_CHARGING},
    {"Sharing nodes", BL_OPTIONS_SHARING},
    {"Energy", BL_OPTIONS_ENERGY},
    {"Outages and failures", BL_OPTIONS_FAILURES},
    {"Measuring", BL_OPTIONS_MEASURING | BL_OPTIONS_BY},
    {"Running", BL_OPTIONS_SEED | BL_OPTIONS_RUNNING},
    {"Output", BL_OPTIONS_FORMAT | BL_OPTIONS_RUN_FILES | BL_OPTIONS_REPORT},
    {"Help", HELP_OPTIONS},
};

static void print_entry(FILE *out, int indent, const char *term, const char *explanation,
                        size_t explanation_column, size_t margin)
{
    int column = fprintf(out, "%*s%s", indent, "", term);
    if (column + 2 > (int)explanation_column) {
        fputc('\n', out);
        column = 0;
    }
    fprintf(out, "%*s", (int)explanation_column - column, "");
    bl_print_wrapped_at(out, explanation, explanation_column, explanation_column, margin);
}

void cli_print_entry(FILE *out, int indent, const char *term, const char *explanation)
{
    print_entry(out, indent, term, explanation, LISTING_COLUMN, BL_TERMINAL_WIDTH);
}

static void append(cli_explanation *explanation, const char *before, const char *text)
{
    size_t used = strlen(explanation->text);
    snprintf(explanation->text + used, sizeof explanation->text - used, "%s%s", before, text);
}

cli_explanation cli_explain(const bl_param *param, const bl_catalog *catalog)
{
    cli_explanation explanation = {""};
    append(&explanation, "", param->help);
    for (size_t i = 0; param->choices && param->choices[i]; i++)
        append(&explanation, i ? ", " : ": ", param->choices[i]);
    for (size_t i = 0; catalog && catalog->components[i]; i++)
        append(&explanation, i ? ", " : ": ", catalog->components[i]->name);
    if (param->preset) {
        append(&explanation, " (default: ", param->preset);
        append(&explanation, "", ")");
    }
    if (param->required)
        append(&explanation, "", " (required)");
    return explanation;
}

bl_label cli_option_term(const cli_listed_option *option)
{
    return bl_labelf("%s--%s%s%s", option->letter ? bl_labelf("-%c, ", option->letter).text : "",
                     option->param->name, option->placeholder ? " " : "",
                     option->placeholder ? option->placeholder : "");
}

cli_explanation cli_option_explanation(const cli_listed_option *option)
{
    cli_explanation explanation = cli_explain(option->param, option->catalog);
    if (option->repeatable)
        append(&explanation, "", "; may be repeated");
    return explanation;
}

static bool is_in_short_help(const cli_command *command, const bl_option *option)
{
    return option->is_common ||
           (command->featured && bl_is_one_of(option->param.name, command->featured));
}

/* The command's options that are in `groups`, and that such a help shows. */
static void list_options(FILE *out, const cli_command *command, unsigned groups, cli_help help,
                         cli_option_printer *print)
{
    static const bl_param scenario = {
        .name = "scenario", .help = "options as JSON, or a result to rerun; flags override it"};
    static const bl_param short_help = {.name = "help", .help = "show the common options"};
    static const bl_param full_help = {.name = "help-all", .help = "show every option, by topic"};
    if (groups & OWN_OPTIONS)
        for (const cli_option *own = command->options; own && own->param.name; own++)
            print(out, &(cli_listed_option){&own->param, own->placeholder, NULL, own->letter,
                                            own->repeatable});
    for (const bl_option *option = bl_option_table; option->param.name; option++)
        if (option->group & command->groups & groups &&
            (help == CLI_FULL_HELP || is_in_short_help(command, option)))
            print(out, &(cli_listed_option){&option->param, option->placeholder,
                                            help == CLI_FULL_HELP ? option->catalog : NULL, 0,
                                            option->repeatable});
    if (groups & BL_OPTIONS_SEED && command->groups & BL_OPTIONS_LOG)
        print(out, &(cli_listed_option){.param = &scenario, .placeholder = "FILE"});
    if (groups & HELP_OPTIONS && help == CLI_FULL_HELP)
        print(out, &(cli_listed_option){.param = &short_help, .letter = 'h'});
    if (groups & HELP_OPTIONS)
        print(out, &(cli_listed_option){.param = &full_help});
}

void cli_list_options(FILE *out, const cli_command *command, cli_option_printer *print)
{
    list_options(out, command, UINT_MAX, CLI_FULL_HELP, print);
}

static void print_option(FILE *out, const cli_listed_option *option)
{
    print_entry(out, 2, cli_option_term(option).text, cli_option_explanation(option).text,
                HELP_COLUMN, HELP_WIDTH);
}

static void print_topics(FILE *out, const cli_command *command)
{
    unsigned groups = command->groups | HELP_OPTIONS | (command->options ? OWN_OPTIONS : 0);
    for (const struct topic *topic = topics; topic < topics + BL_COUNT(topics); topic++)
        if (topic->groups & groups) {
            fprintf(out, "\n%s:\n", topic->heading);
            list_options(out, command, topic->groups, CLI_FULL_HELP, print_option);
        }
}

void cli_print_command_help(FILE *out, const cli_command *command, cli_help help)
{
    for (const char *const *name = command->featured; name && *name; name++)
        BL_ASSERT(bl_option_find(*name, command->groups, &(bl_error){""}));
    fprintf(out, "Usage: batchlab %s %s [OPTION...]\n\n", command->name, command->operands);
    cli_explanation about = {""};
    append(&about, "", command->summary);
    append(&about, ". ", command->description);
    bl_print_wrapped_at(out, about.text, 0, 0, HELP_WIDTH);
    if (help == CLI_FULL_HELP) {
        print_topics(out, command);
    } else {
        fputs("\nOptions:\n", out);
        list_options(out, command, UINT_MAX, help, print_option);
    }
    if (command->groups & BL_OPTIONS_SCHEDULING)
        fputs("\n" CLI_COMPONENT_SYNTAX "\n", out);
    fputs("\nExamples:\n", out);
    for (const char *const *example = command->examples; *example; example++)
        fprintf(out, "  batchlab %s\n", *example);
}
