#include "app/report/chart/text.h"

#include <math.h>
#include <string.h>

#include "app/report/markup.h"
#include "base/memory.h"
#include "base/units.h"
#include "base/utf8.h"

/* So many characters of four bytes fit in a bl_title. */
static const double MOST_CHARACTERS = 79;

/* The start of the line after one that holds `characters`, of a text that has more. */
static const char *next_line(const char *text, size_t characters, bool *is_whole)
{
    const char *after_word = NULL;
    for (size_t n = 0; n < characters; n++) {
        bool ends_word = strchr(",:-", *text) != NULL;
        text += BL_MAX(bl_utf8_length(text), 1);
        if (ends_word || *text == ' ')
            after_word = text + (*text == ' ');
    }
    *is_whole &= after_word != NULL;
    return after_word ? after_word : text;
}

static int bytes_in_line(const bl_wrapped *text, size_t line)
{
    const char *end = text->starts[line + 1];
    return (int)(end - text->starts[line]) - (end[-1] == ' ');
}

bl_wrapped bl_wrap_text(const char *text, double width, size_t most_lines)
{
    bl_wrapped self = {{text}, .count = 1, .is_whole = true};
    self.characters = (size_t)fmax(fmin(width / BL_CHARACTER_WIDTH, MOST_CHARACTERS), 1);
    size_t widest = 0;
    while (bl_utf8_count(text) > self.characters && self.count < most_lines) {
        self.starts[self.count] = next_line(text, self.characters, &self.is_whole);
        size_t length = bl_utf8_count_within(text, (size_t)bytes_in_line(&self, self.count - 1));
        widest = BL_MAX(widest, length);
        text = self.starts[self.count++];
    }
    size_t rest = bl_utf8_count(text);
    self.is_whole &= rest <= self.characters;
    self.width = BL_CHARACTER_WIDTH * fmax((double)widest, (double)BL_MIN(rest, self.characters));
    return self;
}

double bl_wrapped_depth(const bl_wrapped *text)
{
    return BL_WRAPPED_LINE * (double)(text->count - 1);
}

void bl_put_wrapped(FILE *out, const char *classes, double x, double y, const bl_wrapped *text)
{
    for (size_t line = 0; line < text->count; line++) {
        fprintf(out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">", classes, x,
                y + BL_WRAPPED_LINE * (double)line);
        if (line + 1 < text->count)
            bl_put_markup(out,
                          bl_titlef("%.*s", bytes_in_line(text, line), text->starts[line]).text);
        else
            bl_put_markup_within(out, text->starts[line], text->characters);
        fputs("</text>", out);
    }
}
