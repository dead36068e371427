#include "app/questions/sweep/strain.h"

#include <string.h>

#include "app/prepare/input.h"
#include "app/questions/sweep/captions.h"

static const struct {
    const char *subject, *symptom;
} kinds[BL_STRAINS] = {
    {BL_OF_OVERLOAD, "work arrived faster than some part of the machine can do it"},
    {BL_OF_BACKLOG, "the queue was still growing when the last job arrived"},
};

static void count_run(bl_strain_count *self, size_t cell)
{
    if (self->runs++ == 0 || cell != self->last_cell) {
        self->cells++;
        self->last_cell = cell;
        self->last_runs = 0;
    }
    if (++self->last_runs > self->worst_runs) {
        self->worst_cell = cell;
        self->worst_runs = self->last_runs;
    }
}

void bl_strain_add(bl_strain *self, const bl_study *study, size_t run, const cJSON *result)
{
    const cJSON *caveat;
    self->runs_read++;
    cJSON_ArrayForEach (caveat, bl_json_at(result, "caveats"))
        for (size_t k = 0; k < BL_STRAINS; k++)
            if (strcmp(bl_json_text(caveat, "subject"), kinds[k].subject) == 0)
                count_run(&self->counts[k], run / study->replications);
}

static bool report_kind(const bl_strain *self, size_t kind, const bl_study *study, cJSON *result,
                        bl_error *error)
{
    const bl_strain_count *count = &self->counts[kind];
    bl_title where = {"every replay"};
    if (count->runs < self->runs_read)
        where = bl_titlef("%zu of the %zu replays", count->runs, self->runs_read);
    char *worst = bl_name_cell(study, count->worst_cell, error);
    if (!worst)
        return false;
    bool names_one = count->runs < self->runs_read && study->cells > 1;
    char *text = bl_format(error, "In %s%s%s%s, %s. A longer period could show longer waits there.",
                           where.text,
                           !names_one          ? ""
                           : count->cells == 1 ? " (only with "
                                               : " (such as with ",
                           names_one ? worst : "", names_one ? ")" : "", kinds[kind].symptom);
    if (text)
        bl_result_add_caveat(result, kinds[kind].subject, text);
    bool ok = text != NULL;
    free(worst);
    free(text);
    return ok;
}

bool bl_strain_report(const bl_strain *self, const bl_study *study, cJSON *result, bl_error *error)
{
    for (size_t kind = 0; kind < BL_STRAINS; kind++)
        if (self->counts[kind].runs > 0 && !report_kind(self, kind, study, result, error))
            return false;
    return true;
}
