#include "sim/accounts.h"

#include <strings.h>

const bl_qos bl_plain_qos = {.preempt_exempt = -1, .usage_factor = 1};

void bl_quotas_free(bl_quotas *quotas)
{
    free(quotas->all.items);
    bl_names_free(&quotas->names);
    *quotas = (bl_quotas){0};
}

void bl_qos_list_free(bl_qos_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].name);
        free(list->items[i].preempts.items);
    }
    free(list->items);
    *list = (bl_qos_list){0};
}

void bl_accounts_free(bl_accounts *accounts)
{
    free(accounts->associations.items);
    free(accounts->terms.items);
    bl_qos_list_free(&accounts->qos);
    bl_quotas_free(&accounts->quotas);
    free(accounts->association_of);
    free(accounts->billing);
    free(accounts->qos_of);
    free(accounts->qos_of_queue);
    free(accounts->history.items);
    free(accounts->past_jobs.items);
    *accounts = (bl_accounts){0};
}

uint32_t bl_qos_find(const bl_qos_list *list, const char *name)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (strcasecmp(list->items[i].name, name) == 0)
            return i;
    return BL_NO_QOS;
}

static int by_priority(const void *left, const void *right)
{
    return BL_COMPARE((*(bl_qos *const *)left)->priority, (*(bl_qos *const *)right)->priority);
}

bool bl_qos_rank_all(bl_qos_list *list, bl_error *error)
{
    bl_qos **sorted = bl_alloc(list->count, sizeof(bl_qos *), error);
    if (!sorted)
        return false;
    for (size_t i = 0; i < list->count; i++)
        sorted[i] = &list->items[i];
    bl_sort(sorted, list->count, sizeof(bl_qos *), by_priority);
    for (size_t i = 0; i < list->count; i++)
        sorted[i]->rank =
            i == 0 ? 0 : sorted[i - 1]->rank + (sorted[i]->priority > sorted[i - 1]->priority);
    free(sorted);
    return true;
}
