#include "app/prepare/site/requested.h"

bool bl_can_restate(const bl_workload *log, const bl_site *site)
{
    return site->scheduler && site->scheduler->restate && log->jobs.count > 0 &&
           bl_is_one_of(log->format, site->scheduler->log_formats);
}

bool bl_requested_init(bl_requested *self, const bl_workload *log, const bl_site *site,
                       bl_notes *notes, bl_error *error)
{
    bl_workload *own = &self->log;
    size_t count = log->jobs.count;
    *self = (bl_requested){.log = *log};
    own->names.wishes = (bl_wish_table){0};
    own->jobs =
        (bl_jobs){bl_duplicate(log->jobs.items, count, sizeof(bl_job), error), count, count};
    return own->jobs.items && bl_wish_table_copy(&own->names.wishes, &log->names.wishes, error) &&
           site->scheduler->restate(own, &site->machine, site->queues, &self->dependencies, notes,
                                    error);
}

void bl_requested_free(bl_requested *self)
{
    free(self->log.jobs.items);
    bl_wish_table_free(&self->log.names.wishes);
    free(self->dependencies.items);
    *self = (bl_requested){0};
}
