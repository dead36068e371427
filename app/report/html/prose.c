#include "app/report/html/prose.h"

#include <glib.h>
#include <string.h>

#include "app/report/markup.h"

/* How the blocks of one role are marked up: around a run of them, each label and each text. Labels
 * are left out where there is no markup for them. */
typedef struct form {
    const char *run[2], *label[2], *text[2];
} form;

static const form forms[BL_GAP + 1] = {
    [BL_WARNING] = {{"<ul class=\"caveats warnings\">", "</ul>\n"},
                    {"<li><strong>", ".</strong> "},
                    {"", "</li>\n"}},
    [BL_ANSWER] = {{"<p class=\"answer\">", "</p>\n"}, .text = {"", " "}},
    [BL_FINDING] = {{"<ul class=\"findings\">", "</ul>\n"}, .text = {"<li>", "</li>\n"}},
    [BL_CAVEAT] = {{"<ul class=\"caveats\">", "</ul>\n"},
                   {"<li><strong>", ".</strong> "},
                   {"", "</li>\n"}},
    [BL_REMARK] = {{"<p class=\"remarks\">", "</p>\n"}, .text = {"", " "}},
    [BL_HEADING] = {{"", ""}, .text = {"<h2>", "</h2>\n"}},
    [BL_PARAGRAPH] = {{"", ""}, .text = {"<p>", "</p>\n"}},
    [BL_ITEM] = {{"<ul>", "</ul>\n"}, .text = {"<li>", "</li>\n"}},
    [BL_VERBATIM] = {{"<pre>", "</pre>\n"}, .text = {"", "\n"}},
    [BL_FACT] = {{"<dl class=\"facts\">", "</dl>\n"}, {"<dt>", "</dt>"}, {"<dd>", "</dd>\n"}},
    [BL_NOTE] = {{"<h2>Notes</h2>\n<ul id=\"notes\">", "</ul>\n"}, .text = {"<li>", "</li>\n"}},
    [BL_TERM] = {{"<h2 id=\"words\">What the words mean</h2>\n<dl id=\"glossary\">", "</dl>\n"},
                 {"<dt>", "</dt>"},
                 {"<dd>", "</dd>\n"}},
};

/* Our sentences set commands and keywords between backticks, for the terminal. */
static bool opens_code(const char *text, const char *tick)
{
    return (tick == text || tick[-1] == ' ') && g_ascii_islower(tick[1]) && strchr(tick + 1, '`');
}

static void put_sentences(FILE *out, const char *text)
{
    char *copy = g_strdup(text), *rest = copy;
    for (char *tick = copy; (tick = strchr(tick, '`')); tick++) {
        if (!opens_code(copy, tick))
            continue;
        char *end = strchr(tick + 1, '`');
        *tick = *end = '\0';
        bl_put_markup(out, rest);
        fputs("<code>", out);
        bl_put_markup(out, tick + 1);
        fputs("</code>", out);
        tick = end;
        rest = end + 1;
    }
    bl_put_markup(out, rest);
    g_free(copy);
}

static void put_within(FILE *out, const char *const tags[2], const char *text)
{
    fputs(tags[0], out);
    put_sentences(out, text);
    fputs(tags[1], out);
}

static void put_block(FILE *out, const bl_outline_block *block)
{
    const form *own = &forms[block->role];
    if (own->label[0])
        put_within(out, own->label, block->label);
    put_within(out, own->text, block->text);
}

/* As one run, wherever they stand. */
static void put_all(FILE *out, const bl_outline *outline, bl_block_role role)
{
    bool has_begun = false;
    for (size_t i = 0; i < outline->blocks.count; i++) {
        if (outline->blocks.items[i].role != role)
            continue;
        fputs(has_begun ? "" : forms[role].run[0], out);
        put_block(out, &outline->blocks.items[i]);
        has_begun = true;
    }
    fputs(has_begun ? forms[role].run[1] : "", out);
}

/* Long findings would push the caveats away from the answer, so those then come first. */
void bl_put_opening(FILE *out, const bl_outline *outline)
{
    const size_t short_findings = 800; /* bytes */
    size_t length = 0;
    for (size_t i = 0; i < outline->blocks.count; i++)
        length +=
            outline->blocks.items[i].role == BL_FINDING ? strlen(outline->blocks.items[i].text) : 0;
    put_all(out, outline, BL_WARNING);
    put_all(out, outline, BL_ANSWER);
    put_all(out, outline, length <= short_findings ? BL_FINDING : BL_CAVEAT);
    put_all(out, outline, length <= short_findings ? BL_CAVEAT : BL_FINDING);
    put_all(out, outline, BL_REMARK);
}

static bool is_in_body(const bl_outline_block *block)
{
    return block->role >= BL_HEADING && block->role <= BL_TABLE;
}

size_t bl_lead_end(const bl_outline *outline)
{
    bool has_begun = false;
    for (size_t i = 0; i < outline->blocks.count; i++) {
        const bl_outline_block *block = &outline->blocks.items[i];
        if (block->table.title || (block->role == BL_HEADING && has_begun))
            return i;
        has_begun |= is_in_body(block);
    }
    return outline->blocks.count;
}

void bl_put_body_text(FILE *out, const bl_outline *outline, size_t index)
{
    const bl_outline_block *block = &outline->blocks.items[index];
    if (!is_in_body(block) || block->role == BL_TABLE)
        return;
    if (index == 0 || block[-1].role != block->role)
        fputs(forms[block->role].run[0], out);
    put_block(out, block);
    if (index + 1 == outline->blocks.count || block[1].role != block->role)
        fputs(forms[block->role].run[1], out);
}

void bl_put_closing(FILE *out, const bl_outline *outline)
{
    put_all(out, outline, BL_NOTE);
    put_all(out, outline, BL_TERM);
}
