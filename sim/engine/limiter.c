#include "sim/engine/limiter.h"

#include "base/assert.h"

bool bl_limiter_add(bl_limiter *self, const bl_limit *limit, bl_error *error)
{
    BL_ASSERT(self->class_ends.count == 0);
    bool is_general = limit->per != BL_PER_ASSOCIATION;
    if (!is_general && !self->first_of_association &&
        !(self->first_of_association =
              bl_alloc(self->setup->accounts->associations.count, sizeof(uint32_t), error)))
        return false;
    bl_limit copy = *limit;
    if (!bl_vec_push(&self->next_limit, 0, error) ||
        !bl_vec_reserve(self->limits, self->limits->count + 1, error) ||
        !(copy.name = bl_strdup(limit->name, error)))
        return false;
    self->limits->items[self->limits->count++] = copy;
    uint32_t *link =
        is_general ? &self->first_general : &self->first_of_association[limit->association];
    while (*link)
        link = &self->next_limit.items[*link - 1];
    *link = (uint32_t)self->limits->count;
    return true;
}

void bl_limiter_free(bl_limiter *self)
{
    free(self->first_of_association);
    free(self->next_limit.items);
    bl_names_free(&self->budget_keys);
    bl_names_free(&self->class_keys);
    free(self->budgets.items);
    free(self->claims.items);
    free(self->class_ends.items);
}

static uint32_t group_of(const bl_limit *limit, const bl_job *job)
{
    const uint32_t groups[] = {[BL_PER_USER] = job->user,   [BL_PER_ACCOUNT] = job->account,
                               [BL_PER_QUEUE] = job->queue, [BL_PER_ARRAY] = job->array,
                               [BL_PER_ASSOCIATION] = 0,    [BL_PER_THROTTLE] = job->array};
    return groups[limit->per];
}

/* Adds the job's claims under one list of limits. */
static bool add_claims(bl_limiter *self, uint32_t link, const bl_job *job, bool *is_too_large,
                       bl_error *error)
{
    for (; link; link = self->next_limit.items[link - 1]) {
        const bl_limit *limit = &self->limits->items[link - 1];
        int64_t weight = bl_limit_weight(limit, self->setup->names, self->setup->demands,
                                         self->setup->logged, job);
        if (weight == 0)
            continue;
        *is_too_large |= weight > limit->most && !limit->spares_lone_job;
        const uint32_t key[] = {link, group_of(limit, job)};
        bl_name budget;
        if (!bl_names_intern(&self->budget_keys, (const char *)key, sizeof key, &budget, error) ||
            (budget > self->budgets.count &&
             !bl_vec_push(&self->budgets, ((bl_budget){.limit = link - 1, .most = limit->most}),
                          error)) ||
            !bl_vec_push(&self->claims, ((bl_claim){budget - 1, weight}), error))
            return false;
    }
    return true;
}

/* The job's claims are drafted behind those of the known classes, and stay only if they are new. */
bool bl_limiter_classify(bl_limiter *self, uint32_t index, uint32_t *limit_class,
                         bool *is_too_large, bl_error *error)
{
    const bl_job *job = &self->setup->jobs[index];
    const bl_accounts *accounts = self->setup->accounts;
    size_t first = self->claims.count;
    *limit_class = 0;
    *is_too_large = false;
    bool ok = (self->class_ends.count > 0 || bl_vec_push(&self->class_ends, 0, error)) &&
              add_claims(self, self->first_general, job, is_too_large, error);
    if (self->first_of_association)
        for (uint32_t at = accounts->association_of[index]; ok;
             at = accounts->associations.items[at].parent) {
            ok = add_claims(self, self->first_of_association[at], job, is_too_large, error);
            if (at == 0)
                break;
        }
    if (!ok || self->claims.count == first)
        return ok;
    if (!bl_names_intern(&self->class_keys, (const char *)(self->claims.items + first),
                         (self->claims.count - first) * sizeof(bl_claim), limit_class, error))
        return false;
    if (*limit_class == self->class_ends.count)
        return bl_vec_push(&self->class_ends, self->claims.count, error);
    self->claims.count = first;
    return true;
}

void bl_limiter_count_waiting(bl_limiter *self, uint32_t limit_class, int sign)
{
    for (bl_claim_range range = bl_limiter_claims(self, limit_class); range.first < range.end;
         range.first++) {
        const bl_claim *claim = &self->claims.items[range.first];
        bl_budget *budget = &self->budgets.items[claim->budget];
        BL_ASSERT(sign > 0 || budget->waiting > 0);
        budget->waiting = sign > 0 ? budget->waiting + 1 : budget->waiting - 1;
        budget->heaviest = budget->waiting > 0 ? BL_MAX(budget->heaviest, claim->weight) : 0;
    }
}

void bl_limiter_count_running(bl_limiter *self, uint32_t limit_class, int sign)
{
    for (bl_claim_range range = bl_limiter_claims(self, limit_class); range.first < range.end;
         range.first++) {
        const bl_claim *claim = &self->claims.items[range.first];
        bl_budget *budget = &self->budgets.items[claim->budget];
        self->loosenings +=
            sign < 0 && budget->waiting > 0 && bl_budget_lacks_room(budget, budget->heaviest);
        budget->used += sign * claim->weight;
        BL_ASSERT(budget->used >= 0);
        self->has_tightened |=
            sign > 0 && budget->waiting > 0 && bl_budget_lacks_room(budget, budget->heaviest);
    }
}
