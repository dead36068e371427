/* What the fuzz targets share. An input's first byte chooses a parser, its second a command
 * and its conditions, and the rest is the text. In both bytes '0' is the first choice. */
#ifndef BL_TESTS_FUZZ_HARNESS_H
#define BL_TESTS_FUZZ_HARNESS_H

#include "app/scenario/scenario.h"

/* The file that holds the text, in a scratch folder. Nothing outside that folder can be read. */
#define FUZZ_FILE "./input"

typedef struct fuzz_input {
    char *text;           /* ends with a NUL, and may be changed */
    bl_scenario scenario; /* the conditions, then the parser's settings */
    size_t command;       /* for fuzz_command */
} fuzz_input;

typedef struct fuzz_parser {
    const char *settings;           /* lines of `option value` */
    void (*run)(fuzz_input *input); /* NULL for fuzz_replay */
} fuzz_parser;

/* Each target defines it. It ends with {0}. */
extern const fuzz_parser fuzz_parsers[];

/* Sets each line of `option value`; false if one is refused. */
bool fuzz_set(bl_scenario *scenario, const char *lines);
/* Runs the command on the scenario's log, or else on a few fixed jobs. */
void fuzz_replay(fuzz_input *input);
/* The same, with the first line of the text as --columns and the rest as the file. */
void fuzz_replay_with_columns(fuzz_input *input);
/* The same, with the fixed jobs as a second log. */
void fuzz_replay_with_another_log(fuzz_input *input);

#endif
