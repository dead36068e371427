/* Lets a guest put a selector's offers in order. The offers are spelt out node by node, the guest
 * sorts those, and the selector then takes the first that will do. So a job's layout is made by the
 * same code as under any other method, and no order can give it what is not free. */
#ifndef BL_SIM_SELECT_CHOOSER_H
#define BL_SIM_SELECT_CHOOSER_H

#include "sim/select/selector.h"

typedef struct bl_chooser {
    /* Reorders `order` and returns whether it may be used, having passed bl_chooser_check. */
    bool (*ask)(void *context, const bl_request *job, bl_time start);
    void *context;
    BL_VEC(const bl_free_node *) order;

    const bl_selector *selector;
    size_t offered;
    struct bl_candidate *candidates; /* by node */
    uint64_t question;               /* counts from 1 */
    bl_offers sorted;
} bl_chooser;

/* Set `ask` and `context` afterwards. It must be freed even if this fails. */
bool bl_chooser_init(bl_chooser *chooser, const bl_machine *machine, bl_error *error);
void bl_chooser_free(bl_chooser *chooser);

/* Call it with all that is offered to the selector. */
void bl_chooser_note(bl_chooser *chooser, const bl_parcel *available);

/* As bl_select_surely, in the guest's order. */
bool bl_chooser_select(bl_chooser *chooser, bl_selector *selector, const bl_request *job,
                       bl_time start);

/* For `ask`: fails with what is wrong with `order`, if anything is. */
bool bl_chooser_check(bl_chooser *chooser, bl_error *error);

#endif
