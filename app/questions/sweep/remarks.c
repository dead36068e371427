#include "app/questions/sweep/remarks.h"

#include <string.h>

#include "app/questions/sweep/captions.h"

static bool add_remark(bl_remarks *self, size_t cell, bool is_first, const char *text,
                       bl_error *error)
{
    size_t i = 0;
    while (i < self->texts.count && strcmp(self->texts.items[i], text) != 0)
        i++;
    if (i < self->texts.count || (is_first && i < BL_REMARKS_MAX))
        self->cells[i].runs++;
    if (!is_first)
        return true;
    if (i == BL_REMARKS_MAX) {
        self->overflows = true;
        return true;
    }
    if (self->cells[i].count++ == 0)
        self->cells[i].first = cell;
    return bl_note(&self->texts, error, "%s", text);
}

bool bl_remarks_add(bl_remarks *self, const bl_study *study, size_t run, const cJSON *notes,
                    bl_error *error)
{
    bool is_first = run % study->replications == 0;
    self->cells_read += is_first;
    self->runs_read++;
    const cJSON *note;
    cJSON_ArrayForEach (note, notes) {
        if (cJSON_IsString(note) &&
            !add_remark(self, run / study->replications, is_first, note->valuestring, error))
            return false;
    }
    return true;
}

bool bl_remarks_attribute(const bl_remarks *self, const bl_study *study, bl_notes *notes,
                          bl_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < self->texts.count; i++) {
        size_t others = self->cells[i].count - 1;
        if (others + 1 == self->cells_read) {
            ok = bl_note(notes, error, "%s%s",
                         self->cells[i].runs < self->runs_read ? "In the first replication: " : "",
                         self->texts.items[i]);
            continue;
        }
        char *name = bl_name_cell(study, self->cells[i].first, error);
        ok = name &&
             bl_note(notes, error, "With %s%s%s%s: %s", name, others ? ", and in " : "",
                     others ? bl_human_tally((double)others, "other scenario").text : "",
                     study->replications > 1 ? " (first replication)" : "", self->texts.items[i]);
        free(name);
    }
    return ok && (!self->overflows ||
                  bl_note(notes, error, "There are more notes in the results of the single runs."));
}
