#include "policies/slurm/books/priority.h"

#include <math.h>

/* priority/basic counts down from here, one for each job. The queue's order of submission does the
 * same. */
#define BASIC_PRIORITY 0xffff0000

static bool weigh_tres(bl_priorities *self, bl_error *error)
{
    if (!bl_tres_weights_parse(&self->tres, self->config->weight_tres, -HUGE_VAL, error))
        return false;
    size_t queues = bl_names_count(&self->scales->site.names->queues);
    double *next = self->per_unit = bl_alloc(queues, self->tres.count * sizeof *next, error);
    for (uint32_t queue = 0; next && queue < queues; queue++)
        for (size_t i = 0; i < self->tres.count; i++) {
            const bl_tres_weight *each = &self->tres.items[i];
            double total = self->rules->raw_tres || self->rules->raw_all
                               ? 1
                               : bl_scales_capacity(self->scales, queue, false, &each->tres);
            *next++ = total > 0 ? each->weight / total : 0;
        }
    return next != NULL;
}

bool bl_priorities_init(bl_priorities *self, const bl_slurm_config *config,
                        const bl_slurm_rules *rules, const bl_scales *scales, bl_error *error)
{
    *self = (bl_priorities){.config = config, .rules = rules, .scales = scales};
    const bl_accounts *accounts = scales->site.accounts;
    for (size_t i = 0; accounts && i < accounts->qos.count; i++)
        self->largest_qos = fmax(self->largest_qos, accounts->qos.items[i].priority);
    for (size_t i = 0; accounts && i < accounts->terms.count; i++)
        self->largest_association =
            fmax(self->largest_association, accounts->terms.items[i].priority);
    return !config->weight_tres || weigh_tres(self, error);
}

void bl_priorities_free(bl_priorities *self)
{
    free(self->tres.items);
    free(self->per_unit);
}

/* Slurm goes by the fewest nodes that a job names. On a pool each processor stands for a node. */
static double size_factor(const bl_priorities *self, const bl_request *job, double cores)
{
    const bl_machine *machine = self->scales->site.machine;
    bool is_pool = bl_machine_is_pool(machine);
    double all_cores = machine->cores, all_nodes = is_pool ? all_cores : machine->nodes;
    double nodes = is_pool ? cores : bl_extent_asked(self->scales, job).nodes;
    double factor = (nodes / all_nodes + cores / all_cores) / 2;
    if (self->rules->small_relative_to_time)
        factor = fmax(cores, nodes * all_cores / all_nodes) / ceil(bl_seconds(job->limit) / 60) /
                 all_cores;
    factor = fmin(factor, 1);
    return self->config->favor_small ? 1 - factor : factor;
}

static double weighted_tres(const bl_priorities *self, const bl_request *job, uint32_t queue)
{
    bl_holding asked = bl_holding_of(self->scales, job, queue, bl_extent_asked(self->scales, job));
    double sum = 0;
    for (size_t i = 0; i < self->tres.count; i++)
        sum += self->per_unit[queue * self->tres.count + i] *
               bl_holding_amount(self->scales, &asked, &self->tres.items[i].tres);
    return sum;
}

static double normalised(const bl_priorities *self, double value, double largest, bool is_raw)
{
    return is_raw || self->rules->raw_all || largest == 0 ? value : value / largest;
}

double bl_fixed_priority(const bl_priorities *self, const bl_request *job, uint32_t queue,
                         const bl_qos *qos)
{
    const bl_slurm_config *config = self->config;
    const bl_slurm_rules *rules = self->rules;
    const bl_accounts *accounts = self->scales->site.accounts;
    double nice = bl_view_submission(self->scales->view, job).wishes->nice;
    /* Those that come later count down from a job that is nice, so they stay behind it. */
    if (config->priority_type == BL_PRIORITY_BASIC)
        return BASIC_PRIORITY - fmin(nice, 0);
    const bl_queue_facts *partition = bl_view_queue(self->scales->view, queue);
    double of_association =
        accounts && accounts->terms.count > 0
            ? accounts->terms.items[accounts->association_of[job->index]].priority
            : 0;
    return (config->weight_size > 0
                ? config->weight_size *
                      size_factor(self, job, bl_extent_in(self->scales, job, queue).cores)
                : 0) +
           config->weight_partition * normalised(self, partition->job_factor,
                                                 partition->largest_job_factor,
                                                 rules->raw_partition) +
           config->weight_qos * normalised(self, qos->priority, self->largest_qos, rules->raw_qos) +
           config->weight_association *
               normalised(self, of_association, self->largest_association, rules->raw_association) +
           (self->tres.count > 0 ? weighted_tres(self, job, queue) : 0) - nice;
}

double bl_priority_of_unasked_cores(const bl_priorities *self, const bl_request *job,
                                    uint32_t queue)
{
    if (self->config->weight_size == 0 || self->config->priority_type == BL_PRIORITY_BASIC)
        return 0;
    return self->config->weight_size *
           (size_factor(self, job, bl_extent_in(self->scales, job, queue).cores) -
            size_factor(self, job, bl_extent_asked(self->scales, job).cores));
}

uint32_t bl_slurm_priority(const bl_slurm_config *config, const bl_slurm_rules *rules, double fixed,
                           bl_time age, double fair_share)
{
    double age_factor = age >= rules->max_age ? 1 : (double)age / (double)rules->max_age,
           sum = fixed;
    if (config->priority_type != BL_PRIORITY_BASIC)
        sum += config->weight_age * age_factor + config->weight_fair_share * fair_share;
    return sum < 1 ? 1 : sum > UINT32_MAX ? UINT32_MAX : (uint32_t)sum;
}
