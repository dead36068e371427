#include "sim/tres.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/spec.h"
#include "base/suggest.h"
#include "base/units.h"

#define WEIGHT_MAX 1e12

static bool set_member(bl_tres *tres, bl_tres_kind kind, const char *member, bl_error *error)
{
    size_t length = strlen(member);
    if (length == 0 || length >= sizeof tres->member)
        return bl_fail(error, "the name of a TRES must have from 1 to %zu characters",
                       sizeof tres->member - 1);
    tres->kind = kind;
    memcpy(tres->member, member, length + 1);
    return true;
}

bool bl_tres_parse(const char *name, bl_tres *tres, bl_error *error)
{
    static const char *const plain[BL_TRES_PLAIN_KINDS] = {"CPU", "Mem", "Node", "GRES/gpu",
                                                           "Billing"};
    static const char typed_gpu[] = "GRES/gpu:", licence[] = "License/";
    bl_suggestion suggestion = {.unknown = name};
    for (bl_tres_kind kind = 0; kind < BL_TRES_PLAIN_KINDS; kind++) {
        *tres = (bl_tres){.kind = kind};
        if (strcasecmp(name, plain[kind]) == 0 ||
            (kind == BL_TRES_GPU && strcasecmp(name, "gpu") == 0))
            return true;
        bl_suggestion_offer(&suggestion, plain[kind]);
    }
    if (strncasecmp(name, typed_gpu, strlen(typed_gpu)) == 0)
        return set_member(tres, BL_TRES_GPU_TYPE, name + strlen(typed_gpu), error);
    if (strncasecmp(name, licence, strlen(licence)) == 0)
        return set_member(tres, BL_TRES_LICENCE, name + strlen(licence), error);
    if (strchr(name, '/') || strcasecmp(name, "Energy") == 0 || strcasecmp(name, "VMem") == 0 ||
        strcasecmp(name, "Pages") == 0)
        return set_member(tres, BL_TRES_UNCOUNTED, name, error);
    return bl_fail_unknown(&suggestion, "TRES", error);
}

bool bl_tres_equal(const bl_tres *a, const bl_tres *b)
{
    return a->kind == b->kind && strcasecmp(a->member, b->member) == 0;
}

static bool scan_weight(bl_tres_weight *into, const char *text)
{
    static const char units[] = "KMGTP";
    const char *end = bl_scan_real(text, &into->weight);
    bool is_size = into->tres.kind == BL_TRES_MEMORY || into->tres.kind == BL_TRES_UNCOUNTED;
    const char *unit = end && *end && is_size ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit)
        into->weight /= pow(1024, (double)(unit - strchr(units, 'M')));
    return end && !end[unit != NULL];
}

bool bl_tres_weights_set(bl_tres_weights *weights, const char *name, const char *text, double least,
                         bl_error *error)
{
    bl_tres_weight next;
    if (!bl_tres_parse(name, &next.tres, error))
        return false;
    if (!scan_weight(&next, text) || next.weight < least || fabs(next.weight) > WEIGHT_MAX)
        return bl_fail(error, "%.80s: '%.60s' is not a weight such as 2, or for memory 0.25G", name,
                       text);
    for (size_t i = 0; i < weights->count; i++)
        if (bl_tres_equal(&weights->items[i].tres, &next.tres)) {
            weights->items[i] = next;
            return true;
        }
    return bl_vec_push(weights, next, error);
}

bool bl_tres_weights_parse(bl_tres_weights *weights, const char *list, double least,
                           bl_error *error)
{
    char *copy = bl_strdup(list, error), *rest = copy, *name = NULL, *text;
    bool ok = copy != NULL;
    while (ok && (ok = bl_next_setting(&rest, &name, &text, error)) && name)
        ok = bl_tres_weights_set(weights, name, text, least, error);
    free(copy);
    return ok;
}

/* As assoc_mgr_tres_weighted in Slurm's assoc_mgr.c. Licences are on no node, so they are added in
 * every mode. */
void bl_bill_add(bl_bill *bill, bl_tres_kind kind, double weighted_amount)
{
    if (kind == BL_TRES_BILLING)
        return;
    bool is_gres = kind == BL_TRES_GPU || kind == BL_TRES_GPU_TYPE;
    if (bill->mode == BL_BILL_SUM || kind == BL_TRES_LICENCE ||
        (bill->mode == BL_BILL_MAX_TRES_GRES && is_gres))
        bill->added += weighted_amount;
    else
        bill->largest = fmax(bill->largest, weighted_amount);
}
