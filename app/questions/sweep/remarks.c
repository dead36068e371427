#include "app/questions/sweep/remarks.h"

#include <ctype.h>
#include <glib.h>
#include <string.h>

#include "app/prepare/input.h"
#include "app/questions/sweep/captions.h"

/* The note without its policy, its figures and its plurals. The caller frees it with g_free. */
static char *gist_of(const char *note, const char *policy)
{
    GString *gist = g_string_new(NULL);
    size_t named = strlen(policy);
    for (const char *word = note; *word; word += strspn(word, " ")) {
        bool is_policy =
            named > 0 && strncmp(word, policy, named) == 0 && strchr(" ,.", word[named]);
        size_t length = is_policy ? named + strcspn(word + named, " ") : strcspn(word, " "),
               kept = length;
        while (kept > 0 && strchr("s,.;:", word[kept - 1]))
            kept--;
        if (!is_policy && !isdigit((unsigned char)word[*word == '(']))
            g_string_append_printf(gist, "%.*s ", (int)kept, word);
        word += length;
    }
    return g_string_free(gist, FALSE);
}

/* Two notes of one run are never the same remark, or the second would be lost. */
static bl_remark *find_remark(const bl_remarks *self, const char *gist, const char *text,
                              size_t run)
{
    bl_remark *alike = NULL;
    for (size_t i = 0; i < self->kept.count; i++) {
        bl_remark *remark = &self->kept.items[i];
        if (remark->last_run == run)
            continue;
        if (strcmp(remark->text, text) == 0)
            return remark;
        if (!alike && strcmp(remark->gist, gist) == 0)
            alike = remark;
    }
    return alike;
}

static void free_remark(bl_remark *remark)
{
    g_free(remark->gist);
    g_free(remark->text);
}

static bool add_note(bl_remarks *self, const bl_study *study, size_t run, const cJSON *result,
                     const char *text, bl_error *error)
{
    const char *subject = bl_caveat_subject(result, text);
    char *gist = subject ? g_strdup(subject)
                         : gist_of(text, bl_json_text(bl_json_at(result, "runs")->child, "policy"));
    bool is_first = run % study->replications == 0;
    bl_remark *remark = find_remark(self, gist, text, run);
    bool is_new = !remark && is_first && (subject || self->kept.count < BL_REMARKS_MAX);
    self->overflows |= !remark && is_first && !is_new;
    if (is_new) {
        bl_remark fresh = {gist, .text = g_strdup(text)};
        if (!bl_vec_push(&self->kept, fresh, error)) {
            free_remark(&fresh);
            return false;
        }
        remark = &self->kept.items[self->kept.count - 1];
    } else {
        g_free(gist);
    }
    if (!remark)
        return true;
    bool is_same = strcmp(remark->text, text) == 0;
    remark->last_run = run;
    remark->runs += is_same;
    remark->varies |= is_first && !is_same;
    if (is_first && remark->count < BL_REMARK_CELLS)
        remark->cells[remark->count] = run / study->replications;
    remark->count += is_first;
    return true;
}

bool bl_remarks_add(bl_remarks *self, const bl_study *study, size_t run, const cJSON *result,
                    bl_error *error)
{
    self->cells_read += run % study->replications == 0;
    self->runs_read++;
    const cJSON *note;
    cJSON_ArrayForEach (note, bl_json_at(result, "notes")) {
        if (cJSON_IsString(note) && !add_note(self, study, run, result, note->valuestring, error))
            return false;
    }
    return true;
}

static bool append_name(GString *out, const char *before, const bl_study *study, size_t cell,
                        bl_error *error)
{
    char *name = bl_name_cell(study, cell, error);
    if (!name)
        return false;
    g_string_append_printf(out, "%s%s", before, name);
    free(name);
    return true;
}

static bool name_others(GString *out, const bl_remarks *self, const bl_remark *remark,
                        const bl_study *study, bl_error *error)
{
    bool names_them = remark->count < self->cells_read && remark->count <= BL_REMARK_CELLS,
         ok = true;
    g_string_append(out, " Likewise, with other details,");
    for (size_t i = 1; ok && names_them && i < remark->count; i++)
        ok = append_name(out, i == 1 ? " for " : bl_list_joint(i, remark->count), study,
                         remark->cells[i], error);
    if (remark->count == self->cells_read)
        g_string_append(out, " in every other scenario");
    else if (!names_them)
        g_string_append_printf(out, " in %s",
                               bl_human_tally((double)remark->count - 1, "other scenario").text);
    g_string_append_c(out, '.');
    return ok;
}

static bool word_remark(GString *out, const bl_remarks *self, const bl_remark *remark,
                        const bl_study *study, bl_error *error)
{
    if (remark->count == self->cells_read && !remark->varies) {
        g_string_append_printf(out, "%s%s",
                               remark->runs < self->runs_read ? "In the first replication: " : "",
                               remark->text);
        return true;
    }
    if (!append_name(out, "With ", study, remark->cells[0], error))
        return false;
    if (remark->count > 1 && !remark->varies)
        g_string_append_printf(out, ", and in %s",
                               bl_human_tally((double)remark->count - 1, "other scenario").text);
    g_string_append_printf(out, "%s: %s", study->replications > 1 ? " (first replication)" : "",
                           remark->text);
    return !remark->varies || name_others(out, self, remark, study, error);
}

bool bl_remarks_attribute(const bl_remarks *self, const bl_study *study, cJSON *result,
                          bl_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < self->kept.count; i++) {
        GString *text = g_string_new(NULL);
        ok = word_remark(text, self, &self->kept.items[i], study, error);
        bl_json_add_text(bl_json_at(result, "notes"), NULL, text->str);
        g_string_free(text, TRUE);
    }
    if (self->overflows)
        bl_json_add_text(bl_json_at(result, "notes"), NULL,
                         "There are more notes in the results of the single runs.");
    return ok;
}

void bl_remarks_free(bl_remarks *self)
{
    for (size_t i = 0; i < self->kept.count; i++)
        free_remark(&self->kept.items[i]);
    free(self->kept.items);
}
