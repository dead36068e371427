/* How a run's results are spread over its users. */
#include "app/measure/parts.h"

typedef struct moments {
    double count, sum, squares;
} moments;

static void add_ratio(moments *self, double part, double whole)
{
    if (whole <= 0)
        return;
    double ratio = part / whole;
    self->count++;
    self->sum += ratio;
    self->squares += ratio * ratio;
}

/* Jain, Chiu and Hawe (DEC-TR-301, 1984): 1 if all are equal, 1/n if one has everything. */
static double jain_index(moments of)
{
    return of.squares > 0 ? BL_MIN(1, of.sum * of.sum / (of.count * of.squares)) : (double)NAN;
}

/* The sums over the users who exaggerate, or over those who do not. */
typedef struct camp {
    double users, offered, delivered;
} camp;

static void record_exaggeration(const bl_meter *meter, const bl_user_sums *users)
{
    const bl_setup *setup = &meter->subject->setup;
    camp honest = {0}, exaggerating = {0};
    for (size_t user = 0; user < bl_names_count(&setup->names->users); user++) {
        camp *own = setup->utility->exaggerates[user] ? &exaggerating : &honest;
        own->users += user > 0 && users[user].submitted > 0;
        own->offered += users[user].offered;
        own->delivered += users[user].delivered;
    }
    bl_record_metric(meter, BL_METRIC_HONEST_USERS, honest.users);
    bl_record_metric(meter, BL_METRIC_HONEST_DELIVERED, honest.delivered);
    bl_record_metric(meter, BL_METRIC_HONEST_OFFERED, honest.offered);
    bl_record_metric(meter, BL_METRIC_HONEST_UTILITY, bl_ratio(honest.delivered, honest.offered));
    bl_record_metric(meter, BL_METRIC_EXAGGERATING_USERS, exaggerating.users);
    bl_record_metric(meter, BL_METRIC_EXAGGERATING_DELIVERED, exaggerating.delivered);
    bl_record_metric(meter, BL_METRIC_EXAGGERATING_OFFERED, exaggerating.offered);
    bl_record_metric(meter, BL_METRIC_EXAGGERATING_UTILITY,
                     bl_ratio(exaggerating.delivered, exaggerating.offered));
}

void bl_record_fairness(const bl_meter *meter, const bl_user_sums *users)
{
    const bl_setup *setup = &meter->subject->setup;
    moments utilities = {0}, slowdowns = {0};
    /* Name 0 stands for all the jobs whose user is unknown, and so is no user. */
    for (size_t user = 1; user < bl_names_count(&setup->names->users); user++) {
        add_ratio(&utilities, users[user].delivered, users[user].offered);
        add_ratio(&slowdowns, users[user].slowdown, (double)users[user].ran);
    }
    bl_record_metric(meter, BL_METRIC_UTILITY_FAIRNESS, jain_index(utilities));
    bl_record_metric(meter, BL_METRIC_SLOWDOWN_FAIRNESS, jain_index(slowdowns));
    if (setup->utility->exaggerates)
        record_exaggeration(meter, users);
}
