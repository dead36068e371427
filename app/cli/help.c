#include "app/cli/help.h"

#include <string.h>

#include "app/report/table.h"

enum {
    EXPLANATION_COLUMN = 28
};

void cli_print_entry(FILE *out, int indent, const char *term, const char *explanation)
{
    int column = fprintf(out, "%*s%s", indent, "", term);
    if (column + 2 > EXPLANATION_COLUMN) {
        fputc('\n', out);
        column = 0;
    }
    fprintf(out, "%*s", EXPLANATION_COLUMN - column, "");
    bl_print_wrapped(out, explanation, EXPLANATION_COLUMN, EXPLANATION_COLUMN);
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
    return bl_labelf("%s--%s %s", option->letter ? bl_labelf("-%c, ", option->letter).text : "",
                     option->param->name, option->placeholder ? option->placeholder : "");
}

cli_explanation cli_option_explanation(const cli_listed_option *option)
{
    cli_explanation explanation = cli_explain(option->param, option->catalog);
    if (option->repeatable)
        append(&explanation, "", "; may be repeated");
    return explanation;
}

void cli_list_options(FILE *out, const cli_command *command, cli_option_printer *print)
{
    static const bl_param scenario = {
        .name = "scenario",
        .help = "these options as JSON, or a JSON result to rerun; flags override it"};
    static const bl_param help = {.name = "help", .help = "show the command's help"};
    for (const cli_option *own = command->options; own && own->param.name; own++)
        print(out, &(cli_listed_option){&own->param, own->placeholder, NULL, own->letter,
                                        own->repeatable});
    for (const bl_option *option = bl_option_table; option->param.name; option++)
        if (option->group & command->groups)
            print(out, &(cli_listed_option){&option->param, option->placeholder, option->catalog, 0,
                                            option->repeatable});
    if (command->groups & BL_OPTIONS_LOG)
        print(out, &(cli_listed_option){.param = &scenario, .placeholder = "FILE"});
    print(out, &(cli_listed_option){.param = &help, .letter = 'h'});
}

static void print_option(FILE *out, const cli_listed_option *option)
{
    cli_print_entry(out, 2, cli_option_term(option).text, cli_option_explanation(option).text);
}

void cli_print_command_help(FILE *out, const cli_command *command)
{
    fprintf(out, "Usage: batchlab %s %s [OPTION...]\n\n", command->name, command->operands);
    bl_print_paragraph(out, "%s. %s", command->summary, command->description);
    fputs("\nOptions:\n", out);
    cli_list_options(out, command, print_option);
    if (command->groups & BL_OPTIONS_MODELS)
        fputs("\n" CLI_COMPONENT_SYNTAX "\n", out);
    fputs("\nExamples:\n", out);
    for (const char *const *example = command->examples; *example; example++)
        fprintf(out, "  batchlab %s\n", *example);
}
