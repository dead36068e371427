#include "app/cli/manual.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/cli/help.h"
#include "app/measure/metrics.h"
#include "sim/version.h"

bool cli_print_docs_folder(FILE *out, bl_error *error)
{
    char program[PATH_MAX], readme[PATH_MAX + 64];
    if (!realpath("/proc/self/exe", program))
        return bl_fail(error, "cannot tell where the program is, as /proc/self/exe is unreadable");
    const char *prefix = dirname(dirname(program));
    for (const char *const *folder = BL_CHOICES("/share/doc/batchlab", ""); *folder; folder++) {
        snprintf(readme, sizeof readme, "%s%s/examples/data/README.md", prefix, *folder);
        if (access(readme, F_OK) == 0) {
            fprintf(out, "%s%s\n", prefix, *folder);
            return true;
        }
    }
    return bl_fail(error,
                   "the manual and the examples are not in %.300s/share/doc/batchlab; "
                   "`make install` puts them there, and the source has them too",
                   prefix);
}

/* One line of roff, in which no character of `text` is markup. */
static void print_line(FILE *out, const char *markup, const char *text)
{
    fprintf(out, "%s\\&", markup);
    for (; *text; text++) {
        switch (*text) {
        case '\\':
            fputs("\\e", out);
            break;
        case '-':
            fputs("\\-", out);
            break;
        case '\'':
            fputs("\\(aq", out);
            break;
        case '"':
            fputs("\\(dq", out);
            break;
        case '`':
            fputs("\\(ga", out);
            break;
        case '\n':
            fputc(' ', out);
            break;
        default:
            fputc(*text, out);
        }
    }
    fputc('\n', out);
}

static void print_man_option(FILE *out, const cli_listed_option *option)
{
    print_line(out, ".TP\n.B ", cli_option_term(option).text);
    print_line(out, "", cli_option_explanation(option).text);
}

static void print_man_command(FILE *out, const cli_command *command)
{
    fprintf(out, ".SS batchlab %s ", command->name);
    print_line(out, "", command->operands);
    fprintf(out, "%s.\n", command->summary);
    print_line(out, "", command->description);
    cli_list_options(out, command, print_man_option);
    fputs(".PP\nExamples:\n", out);
    for (const char *const *example = command->examples; *example; example++)
        print_line(out, ".IP\nbatchlab ", *example);
}

static void print_man_metrics(FILE *out)
{
    print_line(out, ".SH METRICS\n", CLI_METRIC_SYNTAX);
    for (const bl_metric *metric = bl_metrics + 1; metric < bl_metrics + BL_METRIC_END; metric++) {
        print_line(out, ".TP\n.B ", metric->path);
        print_line(out, "", metric->meaning);
        print_line(out, "", bl_labelf("(%s)", metric->unit_name).text);
    }
}

void cli_print_man_page(FILE *out)
{
    fputs(".TH BATCHLAB 1 \"\" \"batchlab " BL_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
          ".SH NAME\nbatchlab \\- simulate HPC batch scheduling on real or synthetic job logs\n"
          ".SH SYNOPSIS\n.B batchlab\nCOMMAND [ARGUMENT...] [OPTION...]\n"
          ".br\n.B batchlab \\-\\-version | \\-\\-docs\n"
          ".SH DESCRIPTION\n" CLI_COMPONENT_SYNTAX "\n.SH COMMANDS\n",
          out);
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_man_command(out, *command);
    print_man_metrics(out);
    fprintf(out,
            ".SH EXIT STATUS\n%d on success, %d on failure, %d for a wrong command line.\n"
            ".SH EXPORTING A SLURM SITE\n.B batchlab\\-export\\-slurm\n"
            "writes all that a replay needs, on a login node. Its \\-\\-help gives its options.\n"
            ".SH SEE ALSO\nThe manual and the examples, in the folder that\n"
            ".B batchlab \\-\\-docs\nprints. Begin with README.md there.\n",
            CLI_DONE, CLI_FAILED, CLI_BAD_USAGE);
}

static void print_flag(FILE *out, const cli_listed_option *option)
{
    fprintf(out, " --%s", option->param->name);
}

/* A branch of the command's `case $previous`. With no words to offer, bash offers file names. */
static void print_values(FILE *out, const cli_listed_option *option)
{
    const bl_param *param = option->param;
    if (!option->placeholder)
        return;
    fprintf(out, "        --%s) words='", param->name);
    for (size_t i = 0; param->choices && param->choices[i]; i++)
        fprintf(out, " %s", param->choices[i]);
    for (size_t i = 0; option->catalog && option->catalog->components[i]; i++)
        fprintf(out, " %s", option->catalog->components[i]->name);
    fputs("' ;;\n", out);
}

static void print_command_completion(FILE *out, const cli_command *command)
{
    fprintf(out, "    %s)\n        case $previous in\n", command->name);
    cli_list_options(out, command, print_values);
    fputs("        *) [[ $current != -* ]] || words='", out);
    cli_list_options(out, command, print_flag);
    fputs("' ;;\n        esac\n        ;;\n", out);
}

void cli_print_bash_completion(FILE *out)
{
    fputs("# bash completion for batchlab, written by `batchlab --bash-completion`\n"
          "_batchlab() {\n"
          "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
          "    local command=${COMP_WORDS[1]} words=\n"
          "    # bash splits --option=value into three words.\n"
          "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    [[ $current != = ]] || current=\n"
          "    ((COMP_CWORD > 1)) || command=help\n"
          "    case $command in\n"
          "    help) words='--docs --help --version",
          out);
    for (const cli_command *const *command = cli_commands; *command; command++)
        fprintf(out, " %s", (*command)->name);
    fputs("' ;;\n", out);
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_command_completion(out, *command);
    fputs("    esac\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
          "}\n"
          "complete -o default -F _batchlab batchlab\n",
          out);
}
