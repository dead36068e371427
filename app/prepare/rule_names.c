#include "app/prepare/rule_names.h"

#include "base/suggest.h"

bool bl_rule_name(bl_rule_names *self, const bl_names *known, const char *noun, const char *text,
                  bl_name *name, bl_error *error)
{
    if (!text || self->has_stranger || (*name = bl_names_find(known, text)))
        return true;
    self->has_stranger = true;
    bl_suggestion suggestion = {.unknown = text};
    for (bl_name other = 1; other < bl_names_count(known); other++)
        bl_suggestion_offer(&suggestion, bl_names_text(known, other));
    const char *nearest = suggestion.nearest;
    return bl_note(self->notes, error,
                   "--%s %.200s changes nothing, as the log has no %s '%.60s'%s%.60s%s",
                   self->option, self->rule, noun, text, nearest ? "; did you mean '" : "",
                   nearest ? nearest : "", nearest ? "'?" : ".");
}
