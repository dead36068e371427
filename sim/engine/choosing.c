#include "sim/engine/choosing.h"

#include "sim/select/chooser.h"

typedef struct choosing {
    bl_chooser chooser; /* first, as the kinds point to it */
    const bl_node_selector *selector;
    void *state;
} choosing;

static void complain(bl_view *engine, const bl_request *job, const char *complaint)
{
    const bl_setup *setup = &engine->setup;
    engine->failed = true;
    bl_error_set(&engine->error, "selector %s, at time %s s, for job %s: %s", setup->selector->text,
                 bl_exact_seconds(engine->now).text,
                 bl_names_text(&setup->names->ids, setup->jobs[job->index].id), complaint);
}

/* Jobs that were made up to probe the plan are not the guest's concern. */
static bool ask(void *context, const bl_request *job, bl_time start)
{
    bl_view *engine = context;
    if (engine->failed || !bl_live_of(job))
        return false;
    if (engine->is_choosing) {
        complain(engine, job, "it searched the plan, which a selector may not use");
        return false;
    }
    choosing *self = (choosing *)engine->kinds.chooser;
    bl_chooser *chooser = &self->chooser;
    bool in_pass = engine->in_pass;
    bl_error own;
    engine->in_pass = false;
    engine->is_choosing = true;
    bool ok = self->selector->choose(self->state, engine, job, start, chooser->order.items,
                                     &chooser->order.count, &own);
    engine->is_choosing = false;
    engine->in_pass = in_pass;
    if (!engine->failed && !(ok && bl_chooser_check(chooser, &own)))
        complain(engine, job, own.message);
    return !engine->failed;
}

bool bl_choosing_init(bl_view *engine, bl_error *error)
{
    const bl_setup *setup = &engine->setup;
    if (setup->selection != BL_AS_CHOSEN)
        return true;
    choosing *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return false;
    engine->kinds.chooser = &self->chooser;
    if (!bl_chooser_init(&self->chooser, setup->machine, error))
        return false;
    self->chooser.ask = ask;
    self->chooser.context = engine;
    self->selector = (const bl_node_selector *)setup->selector->component;
    engine->is_choosing = true;
    self->state = self->selector->create(setup->selector->config, engine, error);
    engine->is_choosing = false;
    return self->state != NULL;
}

void bl_choosing_free(bl_view *engine)
{
    choosing *self = (choosing *)engine->kinds.chooser;
    if (!self)
        return;
    if (self->state)
        self->selector->destroy(self->state);
    bl_chooser_free(&self->chooser);
    free(self);
}
