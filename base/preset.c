#include "base/preset.h"

#include <string.h>
#include <strings.h>

#include "base/suggest.h"

bl_label bl_preset_name(const bl_asset_file *file)
{
    const char *name = strrchr(file->path, '/') + 1;
    return bl_labelf("%.*s", (int)(strlen(name) - strlen(".json")), name);
}

const char *bl_preset_text(const char *folder, const char *name, const char *kind, bl_error *error)
{
    bl_suggestion suggestion = {.unknown = name};
    bl_label nearest;
    for (const bl_asset_file *file = NULL; (file = bl_asset_next(folder, file));) {
        bl_label known = bl_preset_name(file);
        if (strcasecmp(known.text, name) == 0)
            return file->text;
        bl_suggestion_offer(&suggestion, known.text);
        /* The suggestion borrows its nearest name, so that needs a copy that outlasts the loop. */
        if (suggestion.nearest == known.text) {
            nearest = known;
            suggestion.nearest = nearest.text;
        }
    }
    bl_suggestion_explain(&suggestion, kind, error);
    return NULL;
}
