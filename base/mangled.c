#include "base/mangled.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

#define DIGITS "0123456789"
#define SECONDS_IN_DAY 86400.0

enum {
    UNIX_TIME_POWER = 9,
    SERIAL_DIGITS = 5,
    /* With fewer decimals of a day, any number is within rounding of a whole second. */
    TELLING_DECIMALS = 6,
    EXACT_DECIMALS = 9, /* a spreadsheet's own arithmetic blurs those after these */
};

/* The length of the mark that the text starts with; 0 if none. */
static size_t mark_length(const char *text)
{
    static const char *const marks[] = {".", ",", " ", "'", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; i < BL_COUNT(marks); i++)
        if (strncmp(text, marks[i], strlen(marks[i])) == 0)
            return strlen(marks[i]);
    return 0;
}

bool bl_has_thousands_marks(const char *text)
{
    text += *text == '-';
    size_t group = 0;
    while (text[group] >= '0' && text[group] <= '9')
        group++;
    const char *mark = text + group, *at = mark;
    size_t width = *mark && *text != '0' && group >= 1 && group <= 3 ? mark_length(mark) : 0;
    if (width == 0)
        return false;
    /* In India all groups but the last have two digits. */
    for (; strncmp(at, mark, width) == 0; at += width + group) {
        group = strspn(at + width, DIGITS);
        if (group != 2 && group != 3)
            return false;
    }
    if (*at == '.' || *at == ',')
        at += 1 + strspn(at + 1, DIGITS);
    return group == 3 && !*at;
}

bool bl_check_thousands_marks(const char *text, bl_error *error)
{
    return !bl_has_thousands_marks(text) ||
           bl_fail(error,
                   "'%.60s' has a thousands separator, as a spreadsheet may write; use the "
                   "original file, or save numbers without separators",
                   text);
}

bool bl_is_rounded_time(const char *text)
{
    if (*text < '1' || *text > '9' || (text[1] != '.' && text[1] != ','))
        return false;
    size_t decimals = strspn(text + 2, DIGITS);
    const char *exponent = text + 2 + decimals;
    long power = strncmp(exponent, "E+", 2) == 0 ? strtol(exponent + 2, NULL, 10) : 0;
    return power >= UNIX_TIME_POWER && decimals < UNIX_TIME_POWER;
}

bl_serial_evidence bl_serial_evidence_of(const char *text)
{
    double days = 0, fraction = 0, place = 1;
    size_t digits = 0, decimals = 0;
    for (; *text >= '0' && *text <= '9' && digits <= SERIAL_DIGITS; text++, digits++)
        days = days * 10 + (*text - '0');
    if (!bl_could_be_serial_date(days))
        return BL_NOT_SERIAL;
    text += *text == '.' || *text == ',';
    for (size_t i = 1; *text >= '0' && *text <= '9'; text++, i++) {
        place /= 10;
        fraction += place * (*text - '0');
        decimals = *text == '0' ? decimals : i;
    }
    if (*text)
        return BL_NOT_SERIAL;
    double rounding = SECONDS_IN_DAY * pow(10, -(double)BL_MIN(decimals, EXACT_DECIMALS)) / 2;
    return decimals >= TELLING_DECIMALS && fabs(remainder(fraction * SECONDS_IN_DAY, 1)) <= rounding
               ? BL_SURELY_SERIAL
               : BL_MAYBE_SERIAL;
}
