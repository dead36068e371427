#include "policies/slurm/nodes/vacancies.h"

bool bl_vacancies_init(bl_vacancies *self, const bl_machine *machine, bl_error *error)
{
    *self = (bl_vacancies){.after = bl_alloc((size_t)machine->nodes, sizeof(bl_resources), error)};
    return self->after != NULL;
}

void bl_vacancies_free(bl_vacancies *self)
{
    free(self->all.items);
    free(self->ends.items);
    free(self->after);
    free(self->lent.items);
}

bool bl_vacancies_follow(bl_vacancies *self, const bl_residents *residents, bl_error *error)
{
    if (self->version == residents->version)
        return true;
    self->version = residents->version;
    for (size_t i = 0; i < self->all.count; i++)
        self->after[self->all.items[i].node].cores = 0;
    self->all.count = self->ends.count = 0;
    return bl_vec_reserve(&self->ends, residents->all.count, error) &&
           bl_vec_reserve(&self->all, residents->nodes, error) &&
           bl_vec_reserve(&self->lent, residents->nodes, error);
}

/* Nothing has been lent for a node that has had no vacancy, so the occupancy has its present. */
static void add_vacancies(bl_vacancies *self, const bl_resident *resident,
                          const bl_occupancy *occupancy)
{
    for (size_t i = 0; i < resident->parcel_count; i++) {
        const bl_parcel *parcel = &resident->parcels[i];
        const bl_resources *each = bl_occupancy_capacity(occupancy, parcel->node);
        if (resident->has_whole_nodes || parcel->amount.cores == each->cores) {
            self->all.items[self->all.count++] =
                (bl_parcel){.node = parcel->node, .count = parcel->count, .amount = *each};
            continue;
        }
        for (int32_t node = parcel->node; node < parcel->node + parcel->count; node++) {
            bl_resources *after = &self->after[node];
            *after =
                bl_resources_plus(after->cores ? *after : occupancy->free[node], parcel->amount);
            self->all.items[self->all.count++] =
                (bl_parcel){.node = node, .count = 1, .amount = *after};
        }
    }
    self->ends.items[self->ends.count++] = self->all.count;
}

bl_supply bl_vacancies_lend(bl_vacancies *self, const bl_residents *residents, size_t first,
                            size_t end, const bl_bits *allowed, bl_resources least,
                            bl_occupancy *occupancy)
{
    while (self->ends.count < end)
        add_vacancies(self, residents->all.items[self->ends.count], occupancy);
    const bl_parcel *vacancy = self->all.items + (first ? self->ends.items[first - 1] : 0),
                    *last = self->all.items + self->ends.items[end - 1];
    bl_supply gained = {0};
    for (; vacancy < last; vacancy++) {
        if (!bl_occupancy_may_serve(&vacancy->amount, &least) ||
            !bl_bits_meets_range(allowed, vacancy->node, vacancy->count))
            continue;
        bl_parcel *loan = &self->lent.items[self->lent.count++];
        *loan = *vacancy;
        loan->amount =
            bl_resources_minus(vacancy->amount, bl_occupancy_free_on(occupancy, loan->node));
        bl_occupancy_count_parcel(occupancy, loan, -1);
        gained.nodes += vacancy->count;
        gained.cores += (int64_t)vacancy->count * vacancy->amount.cores;
    }
    return gained;
}

void bl_vacancies_take_back(bl_vacancies *self, bl_occupancy *occupancy)
{
    while (self->lent.count > 0)
        bl_occupancy_count_parcel(occupancy, &self->lent.items[--self->lent.count], 1);
}
