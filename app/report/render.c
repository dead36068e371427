#include "app/report/render.h"

#include <stdlib.h>
#include <string.h>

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

bl_title bl_input_title(const cJSON *result)
{
    bl_title title;
    const cJSON *logs = bl_json_at(result, "scenario.log");
    if (!logs || !logs->child) {
        const char *generator = bl_json_text(result, "scenario.generator");
        snprintf(title.text, sizeof title.text, "%s (synthetic)",
                 *generator ? generator : "The built-in workload");
        return title;
    }
    const char *path = logs->child->valuestring, *slash = strrchr(path, '/');
    const char *name = strcmp(path, "-") == 0 ? "Standard input" : slash ? slash + 1 : path;
    int more = cJSON_GetArraySize(logs) - 1;
    snprintf(title.text, sizeof title.text, "%.255s%s", name,
             more ? bl_labelf(" and %d more", more).text : "");
    return title;
}
