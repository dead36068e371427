#include "app/report/chart/text.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "app/report/markup.h"
#include "base/memory.h"
#include "base/utf8.h"

static const double EM = 12.5; /* the size of type in assets/chart.css */
static const char ELLIPSIS[] = "…";

/* About the width in DejaVu Sans, the broadest font that a browser is likely to fall back on. */
static double ems_of(const char *character)
{
    static const struct {
        const char *characters;
        double ems;
    } classes[] = {
        {" ',./:;-IJijl|\\", 0.33}, {"!\"()[]frt", 0.41}, {"#&+<=>^~DGHNOQUw", 0.82}, {"%@MWm", 1}};

    if (bl_utf8_length(character) > 1) {
        gunichar code = g_utf8_get_char(character);
        if (g_unichar_iswide(code))
            return g_unichar_isalnum(code) ? 1 : 1.25; /* emoji are broader than ideographs */
        return g_unichar_iszerowidth(code) ? 0 : g_unichar_islower(code) ? 0.7 : 1;
    }
    for (size_t i = 0; i < BL_COUNT(classes); i++)
        if (strchr(classes[i].characters, *character))
            return classes[i].ems;
    return g_ascii_isupper(*character) ? 0.7 : 0.62;
}

static const char *after(const char *character)
{
    return character + BL_MAX(bl_utf8_length(character), 1);
}

static double width_of(const char *text, const char *end)
{
    double width = 0;
    for (; text < end; text = after(text))
        width += EM * ems_of(text);
    return width;
}

/* The end of the characters that fit. The first always does. */
static const char *end_within(const char *text, double width)
{
    const char *end = text;
    while (*end && ((width -= EM * ems_of(end)) >= 0 || end == text))
        end = after(end);
    return end;
}

/* The last place up to `end` at which a line may break, or NULL. */
static const char *last_break(const char *text, const char *end)
{
    for (; end > text; end--)
        if (*end == ' ' || strchr(",:-", end[-1]))
            return end;
    return NULL;
}

bl_wrapped bl_wrap_text(const char *text, double width, size_t most_lines)
{
    bl_wrapped self = {.is_whole = true};
    do {
        const char *end = end_within(text, width);
        self.is_cut = *end && self.count + 1 == most_lines;
        double ellipsis = self.is_cut ? EM * ems_of(ELLIPSIS) : 0;
        if (self.is_cut) {
            end = end_within(text, width - ellipsis);
            self.is_whole = false;
        } else if (*end && last_break(text, end)) {
            end = last_break(text, end);
        } else if (*end) {
            self.is_whole = false;
        }
        self.lines[self.count].start = text;
        self.lines[self.count++].end = end;
        self.width = fmax(self.width, width_of(text, end) + ellipsis);
        text = end + (*end == ' ');
    } while (*text && !self.is_cut);
    return self;
}

double bl_wrapped_depth(const bl_wrapped *text)
{
    return BL_WRAPPED_LINE * (double)(text->count - 1);
}

void bl_put_wrapped(FILE *out, const char *classes, double x, double y, const bl_wrapped *text)
{
    for (size_t n = 0; n < text->count; n++) {
        fprintf(out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">", classes, x,
                y + BL_WRAPPED_LINE * (double)n);
        bl_put_markup_within(out, text->lines[n].start,
                             (size_t)(text->lines[n].end - text->lines[n].start));
        fprintf(out, "%s</text>", text->is_cut && n + 1 == text->count ? ELLIPSIS : "");
    }
}
