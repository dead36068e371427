#include "app/measure/fairness.h"

#include <math.h>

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

static void add_camp(cJSON *object, const bl_user_sums *users, const bl_utility *utility,
                     bool exaggerating)
{
    double count = 0, offered = 0, delivered = 0;
    for (size_t user = 0; user < bl_names_count(&utility->log->names.users); user++)
        if (utility->exaggerates[user] == exaggerating) {
            count += user > 0 && users[user].submitted > 0;
            offered += users[user].offered;
            delivered += users[user].delivered;
        }
    cJSON *camp = bl_json_add_object(object, exaggerating ? "exaggerating" : "honest");
    bl_json_add_number(camp, "users", count);
    bl_json_add_number(camp, "delivered", delivered);
    bl_json_add_number(camp, "offered", offered);
    bl_json_add_number(camp, "share", offered > 0 ? delivered / offered : (double)NAN);
}

void bl_add_fairness(cJSON *run, const bl_user_sums *users, const bl_utility *utility)
{
    moments shares = {0}, slowdowns = {0};
    for (size_t user = 1; user < bl_names_count(&utility->log->names.users); user++) {
        add_ratio(&shares, users[user].delivered, users[user].offered);
        add_ratio(&slowdowns, users[user].slowdown, (double)users[user].ran);
    }
    cJSON *fairness = bl_json_add_object(run, "fairness");
    bl_json_add_number(fairness, "utility", jain_index(shares));
    bl_json_add_number(fairness, "slowdown", jain_index(slowdowns));
    if (!utility->exaggerates)
        return;
    cJSON *exaggeration = bl_json_add_object(run, "exaggeration");
    add_camp(exaggeration, users, utility, false);
    add_camp(exaggeration, users, utility, true);
}
