#include "app/prepare/requested/requested.h"

#include <stdio.h>
#include <string.h>

#include "app/prepare/requested/steps.h"
#include "base/units.h"

bool bl_can_restate(const bl_workload *log, const bl_site *site)
{
    return site->scheduler && log->jobs.count > 0 &&
           bl_is_one_of(log->format, site->scheduler->log_formats);
}

/* How many jobs gave each option. */
typedef struct ignored_options {
    bl_names names;
    BL_VEC(size_t) jobs; /* of name n at n - 1 */
} ignored_options;

static bool count_options(ignored_options *self, const char *words, bl_error *error)
{
    for (size_t length; *words; words += length + 1) {
        length = strcspn(words, " ");
        bl_name name;
        if (!bl_names_intern(&self->names, words, length, &name, error) ||
            (name > self->jobs.count && !bl_vec_push(&self->jobs, 0, error)))
            return false;
        self->jobs.items[name - 1]++;
    }
    return true;
}

static bool note_ignored_options(const bl_workload *log, bl_notes *notes, bl_error *error)
{
    ignored_options found = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < log->jobs.count; i++) {
        bl_name ignored = bl_asks_get(&log->asks, log->jobs.items[i].id).ignored;
        ok = count_options(&found, bl_names_text(&log->names.wishes.texts, ignored), error);
    }
    char list[2048] = "";
    for (bl_name name = 1; name <= found.jobs.count; name++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s (%s)", name > 1 ? ", " : "",
                 bl_names_text(&found.names, name),
                 bl_human_tally((double)found.jobs.items[name - 1], "job").text);
    bl_names_free(&found.names);
    free(found.jobs.items);
    return ok && (!*list || bl_note(notes, error,
                                    "These options in SubmitLine bear on scheduling, but are not "
                                    "modelled as they are given: %s.",
                                    list));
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
           bl_restate_sizes(own, site, notes, error) && bl_restate_queues(own, site, error) &&
           bl_join_attempts(own, notes, error) &&
           bl_restate_arrivals(own, &self->dependencies, notes, error) &&
           note_ignored_options(own, notes, error);
}

void bl_requested_free(bl_requested *self)
{
    free(self->log.jobs.items);
    bl_wish_table_free(&self->log.names.wishes);
    free(self->dependencies.items);
    *self = (bl_requested){0};
}
