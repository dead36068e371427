#include "app/report/render.h"

#include <stdlib.h>

bool bl_render(FILE *out, const bl_renderer *renderer, bl_result_format format, const cJSON *result,
               bl_error *error)
{
    if (!bl_json_check(result, error))
        return false;
    if (format == BL_FORMAT_CSV)
        return renderer->csv(out, result, error);
    if (format == BL_FORMAT_TABLE) {
        renderer->table(out, result);
        return true;
    }
    char *text = bl_json_print(result, error);
    if (!text)
        return false;
    fprintf(out, "%s\n", text);
    free(text);
    return true;
}
