#include "policies/slurm/books/holding.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "sim/gpus/gpu_types.h"
#include "sim/select/layout.h"

bool bl_scales_init(bl_scales *self, const bl_slurm_rules *rules, bl_view *view, bl_error *error)
{
    *self = (bl_scales){.view = view,
                        .site = bl_view_surroundings(view),
                        .mode = rules->bills_max_tres_gres ? BL_BILL_MAX_TRES_GRES
                                : rules->bills_max_tres    ? BL_BILL_MAX_TRES
                                                           : BL_BILL_SUM};
    for (size_t queue = 0; queue < bl_names_count(&self->site.names->queues); queue++) {
        const char *list = self->site.queues[queue].billing_weights;
        self->has_weights |= list != NULL;
        if (!bl_vec_push(&self->billing, (bl_tres_weights){0}, error) ||
            (list && !bl_tres_weights_parse(&self->billing.items[queue], list, 0, error)))
            return false;
    }
    return true;
}

void bl_scales_free(bl_scales *self)
{
    for (size_t queue = 0; queue < self->billing.count; queue++)
        free(self->billing.items[queue].items);
    free(self->billing.items);
}

static double whole_mib(double bytes)
{
    return floor(bytes / (double)BL_MIB);
}

static bool is_licence(const bl_machine *machine, uint32_t resource, const char *member)
{
    static const char family[] = "licenses.";
    const char *name = bl_machine_resource(machine, resource).name;
    return strncmp(name, family, strlen(family)) == 0 &&
           strcasecmp(name + strlen(family), member) == 0;
}

static int32_t gpus_on_each(const bl_holding *holding, const bl_parcel *parcel,
                            const bl_node_group *group)
{
    return holding->has_whole_nodes ? group->each.gpus : parcel->amount.gpus;
}

static bool is_typed(const bl_machine *machine, const bl_parcels *parcels)
{
    return bl_machine_group_of(machine, parcels->items[0].node)->gpu_type != NULL;
}

/* A job with whole nodes has all their GPUs, whichever type it names. */
static double gpus_of_type(const bl_machine *machine, const bl_holding *holding, const char *type)
{
    const bl_parcels *parcels = holding->parcels;
    if (*holding->gpu_type && !(parcels && holding->has_whole_nodes && is_typed(machine, parcels)))
        return strcasecmp(holding->gpu_type, type) == 0 ? holding->of[BL_TRES_GPU] : 0;
    double total = 0;
    for (size_t i = 0; parcels && i < parcels->count; i++) {
        const bl_parcel *parcel = &parcels->items[i];
        const bl_node_group *group = bl_machine_group_of(machine, parcel->node);
        total +=
            (double)(parcel->count * bl_group_gpus_of_type(machine, group, type,
                                                           gpus_on_each(holding, parcel, group)));
    }
    return total;
}

double bl_holding_amount(const bl_scales *self, const bl_holding *holding, const bl_tres *tres)
{
    if (tres->kind < BL_TRES_PLAIN_KINDS)
        return floor(holding->of[tres->kind]);
    if (tres->kind == BL_TRES_GPU_TYPE)
        return gpus_of_type(self->site.machine, holding, tres->member);
    for (size_t i = 0; tres->kind == BL_TRES_LICENCE && i < holding->extras.count; i++)
        if (is_licence(self->site.machine, holding->extras.items[i].resource, tres->member))
            return holding->extras.items[i].amount;
    return 0;
}

/* Where nothing gives weights, a billing in the log is the better word, as long as the job has the
 * CPUs that it had there. */
static void set_billing(const bl_scales *self, const bl_request *job, uint32_t queue,
                        bl_holding *holding)
{
    const bl_tres_weights *weights = &self->billing.items[queue];
    bl_bill bill = {.mode = self->mode};
    for (size_t i = 0; i < weights->count; i++)
        bl_bill_add(&bill, weights->items[i].tres.kind,
                    weights->items[i].weight *
                        bl_holding_amount(self, holding, &weights->items[i].tres));
    bool is_as_logged =
        !self->has_weights && self->site.accounts && holding->of[BL_TRES_CPU] == job->shape.cores;
    holding->of[BL_TRES_BILLING] = weights->count > 0 ? bl_bill_total(&bill)
                                   : is_as_logged ? (double)self->site.accounts->billing[job->index]
                                                  : holding->of[BL_TRES_CPU];
}

bl_extent bl_extent_asked(const bl_scales *self, const bl_request *job)
{
    bl_submission wanted = bl_view_submission(self->view, job);
    int32_t nodes = wanted.wishes->min_nodes ? wanted.wishes->min_nodes : wanted.nodes;
    return (bl_extent){.cores = wanted.asked.cores, .nodes = BL_MAX(nodes, 1)};
}

bl_extent bl_extent_in(const bl_scales *self, const bl_request *job, uint32_t queue)
{
    const bl_machine *machine = self->site.machine;
    bl_shape shape;
    if (bl_machine_is_pool(machine) || !bl_view_shape_in(self->view, job, queue, &shape))
        return bl_extent_asked(self, job);
    const bl_kind *kind = bl_view_kind(self->view, shape.kind);
    bl_layout layout = bl_layout_of(machine, kind, &shape);
    int64_t smallest = BL_CORES_MAX, largest = 1;
    for (size_t i = 0; i < kind->groups.count; i++) {
        smallest = BL_MIN(smallest, machine->groups.items[kind->groups.items[i]].each.cores);
        largest = BL_MAX(largest, machine->groups.items[kind->groups.items[i]].each.cores);
    }
    int64_t nodes = BL_MAX(layout.min_nodes, (shape.cores + largest - 1) / largest);
    int64_t cores = layout.whole_nodes ? BL_MIN(nodes * smallest, machine->cores) : 0;
    return (bl_extent){.cores = (int32_t)BL_MAX(cores, shape.cores),
                       .nodes = (int32_t)nodes,
                       .has_whole_nodes = layout.whole_nodes,
                       .may_grow = layout.whole_nodes || layout.max_nodes > nodes};
}

bl_holding bl_holding_of(const bl_scales *self, const bl_request *job, uint32_t queue,
                         bl_extent extent)
{
    bl_submission wanted = bl_view_submission(self->view, job);
    bl_holding holding = {
        .of = {[BL_TRES_CPU] = extent.cores,
               [BL_TRES_MEMORY] = whole_mib((double)wanted.asked.memory),
               [BL_TRES_NODE] = extent.nodes,
               [BL_TRES_GPU] = wanted.asked.gpus},
        .gpu_type = bl_names_text(&self->site.names->wishes.texts, wanted.wishes->gpu_type),
        .extras = wanted.extras,
        .has_whole_nodes = extent.has_whole_nodes,
        .may_grow = extent.may_grow};
    set_billing(self, job, queue, &holding);
    return holding;
}

/* A job with whole nodes has all their CPUs and GPUs, but only the memory that it asks for. */
bl_holding bl_holding_given(const bl_scales *self, const bl_request *job, uint32_t queue,
                            const bl_holding *least, const bl_parcels *parcels)
{
    bl_holding holding = *least;
    double cores = 0, bytes = 0, nodes = 0, gpus = 0;
    int64_t per_core = bl_view_submission(self->view, job).wishes->memory_per_core;
    for (const bl_parcel *each = parcels->items; each < parcels->items + parcels->count; each++) {
        const bl_node_group *group = bl_machine_group_of(self->site.machine, each->node);
        double count = each->count;
        double own = least->has_whole_nodes ? group->each.cores : each->amount.cores;
        cores += count * own;
        bytes += count * fmax((double)each->amount.memory, own * (double)per_core);
        nodes += count;
        gpus += count * gpus_on_each(least, each, group);
    }
    holding.of[BL_TRES_CPU] = cores;
    holding.of[BL_TRES_MEMORY] = whole_mib(bytes);
    holding.of[BL_TRES_NODE] = nodes;
    holding.of[BL_TRES_GPU] = gpus;
    holding.parcels = parcels;
    holding.may_grow = false;
    set_billing(self, job, queue, &holding);
    return holding;
}

bl_holding bl_holding_of_past_job(const bl_scales *self, const bl_earlier_job *job)
{
    const bl_wish_table *wishes = &self->site.names->wishes;
    return (bl_holding){
        .of = {[BL_TRES_CPU] = job->held.cores,
               [BL_TRES_MEMORY] = whole_mib((double)job->held.memory),
               [BL_TRES_NODE] = job->nodes,
               [BL_TRES_GPU] = job->held.gpus,
               [BL_TRES_BILLING] = job->billing},
        .gpu_type = bl_names_text(&wishes->texts, bl_wishes_at(wishes, job->wishes)->gpu_type)};
}

static double amount_on_node(const bl_machine *machine, const bl_node_group *group,
                             const bl_tres *tres)
{
    switch (tres->kind) {
    case BL_TRES_CPU:
        return group->each.cores;
    case BL_TRES_MEMORY:
        return whole_mib((double)group->each.memory);
    case BL_TRES_NODE:
        return 1;
    case BL_TRES_GPU:
        return group->each.gpus;
    case BL_TRES_GPU_TYPE:
        return (double)bl_group_gpus_of_type(machine, group, tres->member, group->each.gpus);
    default:
        return 0;
    }
}

static double stock_of(const bl_scales *self, uint32_t queue, bool whole_machine,
                       const bl_tres *tres)
{
    const bl_machine *machine = self->site.machine;
    if (tres->kind == BL_TRES_CPU && bl_machine_is_pool(machine))
        return machine->cores;
    for (uint32_t r = BL_FIRST_EXTRA; r < bl_machine_resource_count(machine); r++)
        if (tres->kind == BL_TRES_LICENCE && is_licence(machine, r, tres->member))
            return bl_machine_resource(machine, r).total;
    double total = 0;
    for (size_t g = 0; g < machine->groups.count; g++)
        if (whole_machine || bl_machine_admits(machine, g, &self->site.queues[queue], ""))
            total += machine->groups.items[g].count *
                     amount_on_node(machine, &machine->groups.items[g], tres);
    return total;
}

double bl_scales_capacity(const bl_scales *self, uint32_t queue, bool whole_machine,
                          const bl_tres *tres)
{
    const bl_tres_weights *weights = &self->billing.items[queue];
    if (tres->kind != BL_TRES_BILLING)
        return stock_of(self, queue, whole_machine, tres);
    if (weights->count == 0)
        return stock_of(self, queue, whole_machine, &(bl_tres){.kind = BL_TRES_CPU});
    bl_bill bill = {.mode = self->mode};
    for (const bl_tres_weight *each = weights->items; each < weights->items + weights->count;
         each++)
        bl_bill_add(&bill, each->tres.kind,
                    each->weight * stock_of(self, queue, whole_machine, &each->tres));
    return floor(bl_bill_total(&bill));
}
