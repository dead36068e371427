#include "app/report/cells.h"

#include <string.h>

#include "base/names.h"

const char *bl_short_label(const cJSON *label)
{
    const char *slash = strcmp(label->string, "log") == 0 ? strrchr(label->valuestring, '/') : NULL;
    return slash ? slash + 1 : label->valuestring;
}

bl_title bl_cell_title(const cJSON *cell)
{
    bl_title title = {""};
    const cJSON *label;
    cJSON_ArrayForEach (label, bl_json_at(cell, "labels")) {
        double number;
        const char *text = label->valuestring, *end = bl_scan_real(text, &number),
                   *dot = strrchr(label->string, '.');
        bool needs_name = (end && !strchr(end, ' ')) || dot ||
                          bl_is_one_of(text, BL_CHOICES("default", "true", "false"));
        bl_title_append(&title, *title.text ? ", " : "",
                        needs_name ? (dot ? dot + 1 : label->string) : "");
        bl_title_append(&title, needs_name ? " " : "", bl_short_label(label));
    }
    if (!*title.text)
        bl_title_append(&title, "", "the scenario");
    return title;
}

/* Parameters of the policy and keys of the machine speak for themselves. */
const char *bl_axis_title(const char *name)
{
    bool is_plain = strncmp(name, "policy.", strlen("policy.")) == 0 ||
                    strncmp(name, "machine-set.", strlen("machine-set.")) == 0;
    return is_plain ? strchr(name, '.') + 1 : name;
}

const cJSON *bl_cell_estimate(const cJSON *cell, const char *metric)
{
    return bl_json_at(bl_json_at(cell, "metrics"), metric);
}

bool bl_has_verdict(const cJSON *estimate, const char *verdict)
{
    return strcmp(bl_json_text(estimate, "verdict"), verdict) == 0;
}
