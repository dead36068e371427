/* The ways in which a file of outages can say which nodes it means. */
#ifndef BL_APP_PREPARE_SITE_NODE_LIST_H
#define BL_APP_PREPARE_SITE_NODE_LIST_H

#include "sim/machine.h"

/* Consecutive nodes or, on a pool, processors. */
typedef struct bl_node_span {
    int32_t first, count;
} bl_node_span;

typedef BL_VEC(bl_node_span) bl_node_spans;

/* Appends the nodes meant by `all`, a count, `group`, or `group[0-3,8]` with positions from 0.
 * A percentage means that much of a pool, or the last so many of every group, which may be none. */
bool bl_nodes_by_position(const bl_machine *machine, const char *text, bl_node_spans *spans,
                          bl_error *error);

/* Appends those of a host list such as gn[001-004],fat1. A host that a change to the machine has
 * removed is passed over. One that it never had is an error, unless there is `unknown` to intern it
 * in. */
bool bl_nodes_by_host(const bl_machine *machine, const char *list, bl_node_spans *spans,
                      bl_names *unknown, bl_error *error);

/* Whether the text would make as good a list of the machine's hosts, or has their padded numbers.
 */
bool bl_looks_like_hosts(const bl_machine *machine, const char *text);

#endif
