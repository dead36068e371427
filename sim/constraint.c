#include "sim/constraint.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

#define MARKS "&,|()[]* "
#define DEPTH_MAX 32

bool bl_list_has(const char *list, const char *word, size_t length)
{
    while (list && *(list += strspn(list, ", "))) {
        size_t listed = strcspn(list, ", ");
        if (listed == length && strncasecmp(list, word, length) == 0)
            return true;
        list += listed;
    }
    return false;
}

typedef struct reading {
    const char *at, *features;
    bl_constraint_parts *parts;
    uint32_t met;
} reading;

static bool read_sequence(reading *self, int depth, bool in_brackets);

static void add_part(reading *self, bool is_met, long nodes)
{
    if (self->parts->count == BL_PARTS_MAX)
        return;
    self->met |= (uint32_t)is_met << self->parts->count;
    self->parts->nodes[self->parts->count++] = (int32_t)BL_MIN(BL_MAX(nodes, 0), INT32_MAX);
}

/* A name or a group, and its count if it has one. */
static bool read_term(reading *self, int depth, bool in_brackets)
{
    bool is_met;
    if (strchr("([", *self->at)) {
        bool opens_brackets = *self->at++ == '[';
        is_met = depth == DEPTH_MAX || read_sequence(self, depth + 1, opens_brackets);
    } else {
        size_t length = strcspn(self->at, MARKS);
        is_met = bl_list_has(self->features, self->at, length);
        self->at += length;
    }
    char *end = NULL;
    long nodes = *self->at == '*' ? strtol(self->at + 1, &end, 10) : 0;
    self->at = end ? end : self->at;
    if (in_brackets || nodes > 0)
        add_part(self, is_met, nodes);
    /* Outside brackets, the rest of the job's nodes need not have a feature that is counted. */
    return is_met || (nodes > 0 && !in_brackets);
}

/* Terms up to a closing mark. In brackets a node need only meet one of them, unless they are all
 * joined by & and have no counts, when the brackets say nothing. */
static bool read_sequence(reading *self, int depth, bool in_brackets)
{
    size_t first_part = self->parts->count;
    bool value = true, any = false, is_or = false, has_or = false, has_term = false;
    while (*self->at && !(depth > 0 && strchr(")]", *self->at))) {
        if (strchr("&,|)]* ", *self->at)) {
            is_or = *self->at == '|' || (is_or && *self->at == ' ');
            self->at++;
            continue;
        }
        bool term = read_term(self, depth, in_brackets);
        value = is_or && has_term ? value || term : value && term;
        any |= term;
        has_or |= is_or;
        has_term = true;
    }
    self->at += *self->at != '\0';
    if (!in_brackets || self->parts->count == first_part)
        return value;
    self->parts->are_alternatives |= has_or;
    return has_or || self->parts->nodes[first_part] > 0 ? any : value;
}

uint32_t bl_constraint_parts_met(const char *constraint, const char *features,
                                 bl_constraint_parts *parts)
{
    parts->count = 0;
    parts->are_alternatives = false;
    reading self = {constraint, features, parts, 0};
    read_sequence(&self, 0, false);
    return self.met;
}

bool bl_constraint_allows(const char *constraint, const char *features)
{
    bl_constraint_parts unused = {0};
    return read_sequence(&(reading){constraint, features, &unused, 0}, 0, false);
}
