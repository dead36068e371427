#include "app/report/render.h"

#include <stdlib.h>

static bool print_for_people(FILE *out, const bl_renderer *renderer, const cJSON *result,
                             bl_error *error)
{
    bl_outline outline = {.result = result};
    if (renderer->outline)
        renderer->outline(&outline);
    bool ok = bl_outline_check(&outline, error);
    if (ok) {
        renderer->table(out, result);
        bl_print_outline(out, &outline);
    }
    bl_outline_free(&outline);
    return ok;
}

bool bl_render(FILE *out, const bl_renderer *renderer, bl_result_format format, const cJSON *result,
               bl_error *error)
{
    if (!bl_json_check(result, error))
        return false;
    if (format == BL_FORMAT_CSV)
        return renderer->csv(out, result, error);
    if (format == BL_FORMAT_TABLE)
        return print_for_people(out, renderer, result, error);
    char *text = bl_json_print(result, error);
    if (!text)
        return false;
    fprintf(out, "%s\n", text);
    free(text);
    return true;
}
