#include "app/prepare/slurm/requests/requests.h"

#include <stdio.h>
#include <string.h>

#include "app/prepare/slurm/requests/steps.h"
#include "base/units.h"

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

bool bl_slurm_restate(bl_workload *log, const bl_machine *machine, const bl_queue *queues,
                      bl_dependencies *dependencies, bl_notes *notes, bl_error *error)
{
    return bl_restate_sizes(log, machine, queues, notes, error) &&
           bl_restate_queues(log, machine, queues, error) && bl_join_attempts(log, notes, error) &&
           bl_restate_arrivals(log, dependencies, notes, error) &&
           note_ignored_options(log, notes, error);
}
