/* What the books say of a waiting job: its priority, and which limit refuses or holds it. */
#include "policies/slurm/books/state.h"

#define FAIR_TREE_BY_DEFAULT_SINCE 1905

static const char *name_of(const bl_books *self, const bl_binding *binding)
{
    return binding ? bl_names_text(&self->accounts->quotas.names, binding->quota->name) : NULL;
}

const char *bl_books_refusal(bl_books *self, const bl_request *job, uint32_t queue)
{
    bl_submission submission = bl_view_submission(self->view, job);
    if (bl_books_qos_of(self, job)->needs_reservation && !submission.wishes->reservation)
        return "naming no reservation, in a QOS with RequiresReservation";
    const bl_class_rules *rules = bl_books_rules_of(self, job, queue);
    if (!rules || rules->bindings.count == 0)
        return NULL;
    bl_holding least =
        bl_holding_of(&self->scales, job, queue, bl_extent_in(&self->scales, job, queue));
    bl_bound_job bound = {rules, &least, bl_view_time_asked(self->view, job)};
    const bl_binding *obstacle = bl_limits_holding_for_ever(&self->bindings, &bound);
    /* Slurm accepted such a job long ago. */
    if (obstacle || submission.is_requeued || job->arrival > job->submit)
        return name_of(self, obstacle);
    return name_of(self, bl_limits_denying(&self->bindings, &bound));
}

static bool uses_fair_tree(const bl_slurm_rules *rules)
{
    return !rules->classic && !rules->depth_oblivious &&
           (rules->fair_tree || rules->version >= FAIR_TREE_BY_DEFAULT_SINCE);
}

static double fair_share_of(bl_books *self, const bl_request *job)
{
    if (self->factors_are_stale) {
        for (size_t i = 0; i < self->tree.count; i++)
            self->tree.nodes[i].usage = self->ledger.meters.items[i].booked;
        if (!uses_fair_tree(self->rules))
            bl_fair_share_classic(&self->tree, self->config->dampening,
                                  self->rules->depth_oblivious);
        else
            bl_fair_tree_begin(&self->tree);
        self->factors_are_stale = false;
    }
    uint32_t user = self->accounts->association_of[job->index];
    return uses_fair_tree(self->rules) ? bl_fair_tree_factor(&self->tree, user)
                                       : self->tree.nodes[user].factor;
}

void bl_books_prioritise(bl_books *self, const bl_request *job, bl_standing *standing)
{
    if (standing->accrues_since == BL_NEVER)
        standing->accrues_since = bl_booking_of(&self->bookings, job)->accrues_since;
    bl_time age = BL_MAX(self->ledger.updated - standing->accrues_since, 0);
    uint32_t priority = bl_slurm_priority(self->config, self->rules, standing->fixed_priority, age,
                                          self->weighs_fair_share ? fair_share_of(self, job) : 0);
    standing->priority =
        self->rules->increase_only ? BL_MAX(standing->priority, priority) : priority;
}

bl_standing bl_books_standing(bl_books *self, const bl_request *job, uint32_t queue)
{
    const bl_class_rules *rules = bl_books_rules_of(self, job, queue);
    bl_standing standing = {.queue = queue,
                            .fixed_priority = bl_fixed_priority(&self->priorities, job, queue,
                                                                bl_books_qos_of(self, job)),
                            .is_personal = rules && rules->accrual && self->config->weight_age > 0,
                            .accrues_since = job->arrival};
    if (standing.is_personal)
        standing.accrues_since = bl_booking_of(&self->bookings, job)->accrues_since;
    else if (self->rules->accrues_always && !bl_view_submission(self->view, job).is_requeued)
        standing.accrues_since = job->submit;
    if (rules && rules->may_hold) {
        standing.rules = rules;
        standing.least = bl_extent_in(&self->scales, job, queue);
    }
    bl_standing first = standing;
    if (job->arrival == job->submit)
        first.fixed_priority -= bl_priority_of_unasked_cores(&self->priorities, job, queue);
    self->time_matters |= first.fixed_priority != standing.fixed_priority;
    bl_books_prioritise(self, job, &first);
    first.fixed_priority = standing.fixed_priority;
    return first;
}

static bl_holding holding_of(bl_books *self, const bl_request *job, const bl_standing *standing,
                             const bl_parcels *grant)
{
    const bl_booking *booking = bl_booking_of(&self->bookings, job);
    bl_holding least = booking->queue == standing->queue
                           ? booking->holding
                           : bl_holding_of(&self->scales, job, standing->queue, standing->least);
    return grant && grant->count > 0
               ? bl_holding_given(&self->scales, job, standing->queue, &least, grant)
               : least;
}

typedef const bl_binding *limit_test(const bl_bindings *all, const bl_bound_job *job);

static const char *apply(bl_books *self, limit_test *test, const bl_request *job,
                         const bl_standing *standing, const bl_parcels *grant)
{
    bl_holding holding = holding_of(self, job, standing, grant);
    return name_of(self,
                   test(&self->bindings, &(bl_bound_job){standing->rules, &holding,
                                                         bl_view_time_asked(self->view, job)}));
}

const char *bl_books_holder(bl_books *self, const bl_request *job, const bl_standing *standing,
                            const bl_parcels *grant)
{
    return standing->rules ? apply(self, bl_limits_holding, job, standing, grant) : NULL;
}

/* While other jobs run, a job may yet be given other nodes. */
const char *bl_books_lasting_holder(bl_books *self, const bl_request *job,
                                    const bl_standing *standing, const bl_parcels *grant)
{
    return standing->rules ? apply(self, bl_limits_holding_for_ever, job, standing,
                                   self->started == 0 ? grant : NULL)
                           : NULL;
}

bl_time bl_books_held_until(bl_books *self, const bl_request *job, const bl_standing *standing)
{
    if (!standing->rules)
        return -BL_NEVER;
    bl_holding holding = holding_of(self, job, standing, NULL);
    return bl_limits_held_until(
        &self->bindings,
        &(bl_bound_job){standing->rules, &holding, bl_view_time_asked(self->view, job)});
}
