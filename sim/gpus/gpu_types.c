#include "sim/gpus/gpu_types.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "sim/constraint.h"
#include "sim/gpus/mig.h"

#define FAMILY "gres."
#define TYPE_LENGTH_MAX 90

/* The type that the resource counts; NULL if it is another resource. */
static const char *type_counted_by(const bl_machine *machine, uint32_t resource)
{
    const char *name = machine->extras.items[resource - BL_FIRST_EXTRA].name;
    size_t length = strlen(BL_GPUS_OF_TYPE);
    return strncasecmp(name, BL_GPUS_OF_TYPE, length) == 0 ? name + length : NULL;
}

/* Of the resource that would count a type, or the first of a list. */
typedef struct row_name {
    char text[sizeof BL_GPUS_OF_TYPE + TYPE_LENGTH_MAX];
} row_name;

static row_name row_name_of(const char *type)
{
    row_name name;
    snprintf(name.text, sizeof name.text, BL_GPUS_OF_TYPE "%.*s",
             (int)BL_MIN(strcspn(type, ","), TYPE_LENGTH_MAX), type);
    return name;
}

static bool stock(bl_machine *machine, bl_node_group *group, const char *type, int64_t count,
                  bl_error *error)
{
    return bl_machine_stock(machine, group, bl_resource_type_of(FAMILY),
                            &row_name_of(type).text[strlen(FAMILY)], count, error);
}

static void forget_counts(const bl_machine *machine, bl_node_group *group)
{
    size_t kept = 0;
    for (size_t i = 0; i < group->extras.count; i++)
        if (!type_counted_by(machine, group->extras.items[i].resource))
            group->extras.items[kept++] = group->extras.items[i];
    group->extras.count = kept;
}

/* `types` has room for the item. */
static bool add_type(bl_machine *machine, bl_node_group *group, char *item, char *types,
                     bl_error *error)
{
    const char *type = strsep(&item, ":");
    if (!*type || strlen(type) > TYPE_LENGTH_MAX || strchr(type, '='))
        return bl_fail(error, "'%.60s' is no type; use 1 to %d characters, as in a100", type,
                       TYPE_LENGTH_MAX);
    if (bl_list_has(types, type, strlen(type)))
        return bl_fail(error, "%s is given twice; keep one", type);
    if (!item && (*types || group->counts_gpu_types))
        return bl_fail(error, "give several types with their counts, as in a100:2,v100:1");
    stpcpy(stpcpy(types + strlen(types), *types ? "," : ""), type);
    int64_t count;
    return !item ||
           (bl_parse_integer(item, &count, error) && stock(machine, group, type, count, error));
}

bool bl_group_set_gpu_types(bl_machine *machine, bl_node_group *group, const char *list,
                            bl_error *error)
{
    forget_counts(machine, group);
    group->counts_gpu_types = list && strchr(list, ':');
    free(group->gpu_type);
    group->gpu_type = NULL;
    if (!list)
        return true;
    group->gpu_type = bl_alloc(strlen(list) + 1, 1, error);
    char *copy = bl_strdup(list, error);
    bool ok = group->gpu_type && copy;
    for (char *rest = copy; ok && rest;) {
        rest += strspn(rest, " ");
        ok = add_type(machine, group, strsep(&rest, ","), group->gpu_type, error);
    }
    free(copy);
    return ok;
}

static bool may_have(const bl_node_group *group, const char *type)
{
    return group->each.gpus > 0 &&
           (group->gpu_type ? bl_list_has(group->gpu_type, type, strlen(type))
                            : !bl_is_slice(type));
}

static bool spread_to(bl_machine *machine, bl_node_group *group, bl_error *error)
{
    int64_t counted = 0;
    if (!group->counts_gpu_types)
        forget_counts(machine, group);
    for (uint32_t r = BL_FIRST_EXTRA; r < bl_machine_resource_count(machine); r++) {
        const char *type = type_counted_by(machine, r);
        if (type && group->counts_gpu_types)
            counted += bl_group_amount(group, r);
        else if (type && may_have(group, type) &&
                 !bl_vec_push(&group->extras, ((bl_extra){r, group->each.gpus}), error))
            return false;
    }
    return counted <= group->each.gpus ||
           bl_fail(error, "nodes.%.60s: gpu_type counts %lld GPUs, but gpus is %d", group->name,
                   (long long)counted, group->each.gpus);
}

bool bl_machine_spread_gpu_types(bl_machine *machine, bl_error *error)
{
    for (size_t g = 0; g < machine->groups.count; g++)
        if (!spread_to(machine, &machine->groups.items[g], error))
            return false;
    return true;
}

int64_t bl_group_gpus_of_type(const bl_machine *machine, const bl_node_group *group,
                              const char *type, int64_t gpus)
{
    for (const char *list = group->gpu_type; list && *(list += *list == ',');
         list += strcspn(list, ",")) {
        size_t length = strcspn(list, ",");
        uint32_t row;
        bool is_counted = group->counts_gpu_types &&
                          bl_machine_find_resource(machine, row_name_of(list).text, &row);
        int64_t listed = is_counted ? BL_MIN(gpus, bl_group_amount(group, row)) : gpus;
        if (bl_list_has(type, list, length))
            return listed;
        gpus -= listed;
    }
    return 0;
}

const char *bl_group_gpu_type(const bl_machine *machine, const bl_node_group *group,
                              size_t position, int32_t *count)
{
    *count = group->each.gpus;
    if (!group->counts_gpu_types)
        return position == 0 ? group->gpu_type : NULL;
    for (size_t i = 0; i < group->extras.count; i++) {
        const char *type = type_counted_by(machine, group->extras.items[i].resource);
        *count = group->extras.items[i].amount;
        if (type && position-- == 0)
            return type;
    }
    return NULL;
}

const char *bl_group_whole_gpu_type(const bl_machine *machine, const bl_node_group *group)
{
    const char *type;
    int32_t count;
    for (size_t i = 0; (type = bl_group_gpu_type(machine, group, i, &count)); i++)
        if (count > 0 && !bl_is_slice(type))
            break;
    return type;
}

static bool is_smaller(const bl_mig_slice *a, const bl_mig_slice *b)
{
    double difference = bl_slice_fraction(a) - bl_slice_fraction(b);
    return difference < 0 || (difference == 0 && a->gb < b->gb);
}

/* The type that a job gets for the one that it wants: the same, unless that is a slice which no
 * node has. "" is a whole GPU of any type. */
static const char *type_given(const bl_machine *machine, const char *wanted)
{
    bl_mig_slice needed, offered, least = {0};
    if (!bl_slice_parse(wanted, &needed))
        return wanted;
    const char *best = "", *type;
    int32_t count;
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        for (size_t i = 0; (type = bl_group_gpu_type(machine, group, i, &count)); i++) {
            if (group->count == 0 || count == 0 || !bl_slice_parse(type, &offered))
                continue;
            if (strcasecmp(type, wanted) == 0)
                return wanted;
            if (offered.gb >= needed.gb &&
                bl_slice_fraction(&offered) >= bl_slice_fraction(&needed) &&
                (!*best || is_smaller(&offered, &least))) {
                best = type;
                least = offered;
            }
        }
    }
    return best;
}

bool bl_group_suits_gpu_type(const bl_machine *machine, const bl_node_group *group,
                             const char *type)
{
    type = type_given(machine, type);
    return !*type || (group->gpu_type ? bl_list_has(group->gpu_type, type, strlen(type))
                                      : !bl_is_slice(type));
}

/* A job that may take more nodes is spread over as few as have enough of the resource. */
static bl_extra on_each_node(const bl_machine *machine, const bl_wishes *wishes, const bl_job *job,
                             const char *resource)
{
    uint32_t row;
    if (!bl_machine_find_resource(machine, resource, &row))
        return (bl_extra){0};
    if (wishes->gpus_per_node)
        return (bl_extra){row, wishes->gpus_per_node};
    int64_t share = (job->gpus - 1) / BL_MAX(job->nodes, 1) + 1, most = 1;
    if (job->nodes && wishes->min_nodes == wishes->max_nodes)
        return (bl_extra){row, (int32_t)share};
    for (size_t g = 0; g < machine->groups.count; g++)
        if (machine->groups.items[g].count > 0)
            most = BL_MAX(most, bl_group_amount(&machine->groups.items[g], row));
    return (bl_extra){row, (int32_t)BL_MIN(share, most)};
}

bl_gpu_demand bl_job_gpu_demand(const bl_machine *machine, const bl_job_names *names,
                                const bl_job *job, bool any_will_do)
{
    bl_gpu_demand demand = {0};
    bl_job asked = bl_job_as_asked(names, job);
    if (asked.gpus == 0)
        return demand;
    const bl_wishes *wishes = bl_job_wishes(names, job);
    const char *type = type_given(machine, bl_names_text(&names->wishes.texts, wishes->gpu_type));
    if (*type)
        demand.typed = on_each_node(machine, wishes, &asked, row_name_of(type).text);
    if (machine->has_slices && !bl_is_slice(type) && (wishes->gpu_type || !any_will_do))
        demand.whole = on_each_node(machine, wishes, &asked, BL_WHOLE_GPUS);
    if (demand.typed.amount > 0)
        demand.whole.amount = BL_MIN(demand.whole.amount, demand.typed.amount);
    return demand;
}

static bool counts_whole_gpus(const bl_machine *machine, uint32_t resource)
{
    return strcasecmp(machine->extras.items[resource - BL_FIRST_EXTRA].name, BL_WHOLE_GPUS) == 0;
}

int32_t bl_most_gpus_on_a_node(const bl_machine *machine, bl_extra_list extras)
{
    int32_t most = 0;
    for (const bl_extra *extra = extras.items; extras.count-- > 0; extra++)
        if (type_counted_by(machine, extra->resource) ||
            counts_whole_gpus(machine, extra->resource))
            most = most ? BL_MIN(most, extra->amount) : extra->amount;
    return most;
}

const char *bl_gpu_type_on(const bl_machine *machine, const bl_node_group *group,
                           bl_extra_list extras)
{
    const char *type = group->gpu_type;
    for (size_t i = 0; group->counts_gpu_types && i < extras.count; i++) {
        uint32_t resource = extras.items[i].resource;
        if (type_counted_by(machine, resource))
            return type_counted_by(machine, resource);
        if (group->cut.slices > 0 && counts_whole_gpus(machine, resource))
            type = bl_group_whole_gpu_type(machine, group);
    }
    return type;
}

typedef struct survey {
    size_t types; /* that jobs ask for */
    size_t typed, untyped, homeless, upsized;
    bl_examples lacking, replaced;
} survey;

static bool has_type(const bl_machine *machine, const char *type)
{
    for (size_t g = 0; g < machine->groups.count; g++)
        if (machine->groups.items[g].count > 0 && may_have(&machine->groups.items[g], type))
            return true;
    return false;
}

static bool survey_jobs(const bl_machine *machine, const bl_job_names *names, const bl_job *jobs,
                        size_t count, survey *found, bl_error *error)
{
    const bl_names *texts = &names->wishes.texts;
    size_t *uses = bl_alloc(bl_names_count(texts), sizeof *uses, error);
    if (!uses)
        return false;
    for (size_t i = 0; i < count; i++)
        uses[bl_job_wishes(names, &jobs[i])->gpu_type] += jobs[i].gpus > 0;
    found->untyped = uses[0];
    for (bl_name type = 1; type < bl_names_count(texts); type++) {
        const char *name = bl_names_text(texts, type);
        if (uses[type] == 0)
            continue;
        if (type_given(machine, name) != name) {
            found->upsized += uses[type];
            bl_examples_add(&found->replaced, name);
        } else if (!has_type(machine, name)) {
            found->homeless += uses[type];
            bl_examples_add(&found->lacking, name);
        }
        found->types += !bl_is_slice(name);
        found->typed += bl_is_slice(name) ? 0 : uses[type];
    }
    free(uses);
    return true;
}

bool bl_note_gpu_types(const bl_machine *machine, const bl_job_names *names, const bl_job *jobs,
                       size_t count, bl_notes *notes, bl_error *error)
{
    survey found = {0};
    bool has_typed = false, has_untyped = false, has_mixed = false;
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        has_untyped |= group->each.gpus > 0 && !group->gpu_type;
        has_typed |= group->gpu_type != NULL;
        has_mixed |= group->counts_gpu_types && group->cut.slices == 0;
    }
    return machine->gpus == 0 ||
           (survey_jobs(machine, names, jobs, count, &found, error) &&
            (!found.homeless ||
             bl_note(notes, error,
                     "No node has the type of GPU asked for by %s (%s); such jobs cannot run.",
                     bl_human_tally((double)found.homeless, "job").text, found.lacking.text)) &&
            (!found.upsized ||
             bl_note(
                 notes, error,
                 "No node has the MIG slice asked for by %s (%s). Each gets the next larger one "
                 "or else a whole GPU, pays for that, and runs no faster.",
                 bl_human_tally((double)found.upsized, "job").text, found.replaced.text)) &&
            (found.types < (has_typed ? 1U : 2U) || !has_untyped ||
             bl_note(notes, error,
                     "Some nodes' GPUs have no type, so they are taken to be of the type asked for "
                     "by any of %s; give those groups a gpu_type.",
                     bl_human_tally((double)found.typed, "job").text)) &&
            (!found.typed || !found.untyped || !has_mixed ||
             bl_note(notes, error,
                     "On nodes that mix types of GPU, a job that names none is not tied to one. "
                     "Jobs that do name one may really have waited longer.")));
}
