/* The rules that a site might have, and the models that choose among them.
 *
 * Every rule is one option of a scenario, with a few values to choose from. A fact that was read
 * off the log has one value; a weight has a ladder of them. A model says, for each rule, which of
 * its values holds, or that none does. So the search needs to know nothing of what rules mean. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_RULES_H
#define BL_APP_QUESTIONS_CALIBRATE_RULES_H

#include "app/scenario/scenario.h"
#include "base/draft.h"
#include "base/notes.h"
#include "base/units.h"

#define BL_RULES_MAX 64

/* All the files that a calibration may write. */
#define BL_SCENARIO_FILE "scenario.json"
#define BL_NODES_FILE "nodes.json"
#define BL_SIZES_FILE "sizes.csv"
#define BL_OUTAGES_FILE "stoppages.csv"

typedef enum bl_rule_kind {
    BL_RULE_NODES,
    BL_RULE_SIZE,
    BL_RULE_OUTAGES,
    BL_RULE_OVERRUN,
    BL_RULE_CAP,
    BL_RULE_LAUNCH,
    BL_RULE_HOLD,
    /* The kinds from here on are found by search, and not read off the log. */
    BL_RULE_USABLE,
    BL_RULE_POLICY, /* a published one, in place of all that follow */
    BL_RULE_BACKFILL,
    BL_RULE_FAIR_SHARE, /* how it counts */
    BL_RULE_WEIGHT,
} bl_rule_kind;

typedef struct bl_site_rule {
    bl_rule_kind kind;
    const char *option;
    char *key;       /* if the rule is one setting in the option's list; else NULL */
    bl_notes values; /* in rising order; one is "", for the rule's absence */
    size_t absent;   /* the place of that one */
    size_t as_read;  /* for a fact, the place of the value that the log shows */
    char *evidence;
    char *content;   /* if the one value names a file, what is in that; else NULL */
    bl_draft *draft; /* a temporary copy of that, for replays */
} bl_site_rule;

/* All zeros is none. */
typedef struct bl_rulebook {
    bl_site_rule items[BL_RULES_MAX];
    size_t count;
    bool has_nodes;          /* the machine has, or a rule gives it some */
    bool was_ever_empty;     /* during the outages that were found */
    const char *usual_owner; /* whose use counts for fair-share, unless a rule says; may be NULL */
    bl_label queue_unit;     /* the hours that a unit of a queue's priority is worth */
} bl_rulebook;

/* For each rule, the place of its value. */
typedef struct bl_model {
    uint8_t choices[BL_RULES_MAX];
} bl_model;

/* Adds a rule whose texts are yet to be filled in, with copies of `values`, which ends with NULL,
 * and of `evidence`. A rule beyond BL_RULES_MAX is passed over. */
bool bl_rulebook_add(bl_rulebook *rules, bl_site_rule rule, const char *const *values,
                     const char *evidence, bl_error *error);

/* Adds a rule with one value. It takes over the texts, of which the first two are NULL only if
 * making them failed. */
bool bl_rulebook_add_fact(bl_rulebook *rules, bl_rule_kind kind, const char *option, char *value,
                          char *evidence, char *content, bl_error *error);

/* Adds a rule that is left to the search. */
bool bl_rulebook_add_ladder(bl_rulebook *rules, bl_rule_kind kind, const char *option,
                            const char *key, const char *const *values, const char *meaning,
                            bl_error *error);
void bl_rulebook_free(bl_rulebook *rules);

/* Whether a user's or a queue's name can stand in a list of settings. If not, it gets no rule. */
bool bl_rule_can_name(const char *name);

static inline bool bl_rule_is_fact(const bl_site_rule *rule)
{
    return rule->kind < BL_RULE_USABLE;
}

/* Whether it tells of the whole period, held-out blocks included. */
static inline bool bl_rule_is_history(const bl_site_rule *rule)
{
    return rule->kind <= BL_RULE_OUTAGES;
}

static inline bool bl_model_has(const bl_model *model, const bl_rulebook *rules, size_t rule)
{
    return model->choices[rule] != rules->items[rule].absent;
}

bool bl_model_uses_arrays(const bl_model *model, const bl_rulebook *rules);

/* The model in which no rule holds. */
bl_model bl_plain_model(const bl_rulebook *rules);

/* Takes out the rules that others leave without effect, so that equal models have equal bytes. */
bl_model bl_model_tidied(bl_model model, const bl_rulebook *rules);

/* Adds the model's rules to a scenario. Their files go by their own names, or by their drafts'. */
bool bl_model_apply(const bl_model *model, const bl_rulebook *rules, bool with_drafts,
                    bl_scenario *scenario, bl_error *error);

#endif
