/* What a job asks of its nodes' features, in Slurm's language. Names match in any case.
 *
 *     a&b  a,b    both                 a|b&c       left to right, so (a|b)&c
 *     a|b         either               [a|b]       either, but the same one on all its nodes
 *     a*2         two of its nodes     [a*2&b*1]   two nodes with a, and another with b
 *
 * The forms on the left are about each node alone. The last three are about the nodes together, and
 * have "parts": here a and b. No text is malformed; stray marks are passed over. */
#ifndef BL_SIM_CONSTRAINT_H
#define BL_SIM_CONSTRAINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BL_PARTS_MAX 32

/* Whether a node with these features, separated by commas or NULL, could be one of the job's. */
bool bl_constraint_allows(const char *constraint, const char *features);

typedef struct bl_constraint_parts {
    size_t count;
    bool are_alternatives;       /* all the nodes must meet one and the same part */
    int32_t nodes[BL_PARTS_MAX]; /* otherwise, how many must meet each */
} bl_constraint_parts;

/* Describes the parts, and returns a bit for each one that a node with these features meets. */
uint32_t bl_constraint_parts_met(const char *constraint, const char *features,
                                 bl_constraint_parts *parts);

/* Whether a list separated by commas has the word, in any case. The list may be NULL. */
bool bl_list_has(const char *list, const char *word, size_t length);

#endif
