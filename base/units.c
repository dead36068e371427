#include "base/units.h"

#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/utf8.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

/* Long numbers and exponents are rare, and need the C library's correct rounding. */
static const char *scan_with_strtod(const char *text, double *value)
{
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    if (!plain)
        return NULL;
    char *end;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    *value = *value == 0 ? 0 : *value;
    return isfinite(*value) ? end : NULL;
}

const char *bl_scan_real(const char *text, double *value)
{
    /* Up to 15 digits and their power of ten are exact doubles, so one division rounds rightly. */
    enum {
        EXACT_DIGITS = 15
    };

    const char *at = text + (*text == '-' || *text == '+');
    double digits = 0, scale = 1;
    int count = 0;
    for (; is_digit(*at); at++, count++)
        digits = digits * 10 + (*at - '0');
    if (*at == '.')
        for (at++; is_digit(*at); at++, count++) {
            digits = digits * 10 + (*at - '0');
            scale *= 10;
        }
    if (count == 0)
        return NULL;
    if (count > EXACT_DIGITS || *at == 'e' || *at == 'E')
        return scan_with_strtod(text, value);
    *value = (*text == '-' && digits > 0 ? -digits : digits) / scale;
    return at;
}

bool bl_parse_real(const char *text, double *value, bl_error *error)
{
    const char *end = bl_scan_real(skip_blanks(text), value);
    if (!end || *skip_blanks(end))
        return bl_fail(error, "'%.60s' is not a number; write it like 12 or 0.75", text);
    *value = fabs(*value) < BL_REAL_MIN ? 0 : *value;
    return true;
}

bool bl_parse_watts(const char *text, double *watts, bl_error *error)
{
    static const struct {
        const char *name;
        double watts;
    } units[] = {{"", 1},     {"W", 1},    {"w", 1},    {"kW", 1e3},
                 {"KW", 1e3}, {"kw", 1e3}, {"MW", 1e6}, {"GW", 1e9}};

    const char *unit = bl_scan_real(skip_blanks(text), watts);
    for (size_t i = 0; unit && i < BL_COUNT(units); i++) {
        size_t length = strlen(units[i].name);
        if (strncmp(skip_blanks(unit), units[i].name, length) == 0 &&
            !*skip_blanks(skip_blanks(unit) + length)) {
            *watts *= units[i].watts;
            return true;
        }
    }
    return bl_fail(error, "'%.60s' is not a power; write it like 1500, 600kW or 1.2MW", text);
}

bool bl_parse_integer(const char *text, int64_t *value, bl_error *error)
{
    double real;
    if (!bl_parse_real(text, &real, error) || real != floor(real))
        return bl_fail(error, "'%.60s' is not a whole number", text);
    if (fabs(real) >= 0x1p53)
        return bl_fail(error, "'%.60s' is too large; whole numbers must be below 2^53", text);
    *value = (int64_t)real;
    return true;
}

bool bl_parse_percentage(const char *text, double *fraction, bl_error *error)
{
    double percent;
    const char *end = bl_scan_real(text, &percent);
    if (!end || strcmp(end + strspn(end, " "), "%") != 0)
        return bl_fail(error, "'%.60s' is not a percentage such as 12.5%%", text);
    *fraction = percent / 100;
    return (percent > 0 && percent <= 100) ||
           bl_fail(error, "%.60s is out of range; give more than 0%% and at most 100%%", text);
}

int64_t bl_fraction_of(double fraction, double whole)
{
    return llround(fmin(fraction * whole * (1 + 0x1p-50), 0x1p62));
}

static const char *scan_unsigned(const char *text, double *value)
{
    return is_digit(*text) || *text == '.' ? bl_scan_real(text, value) : NULL;
}

static bool scan_clock(const char *text, double *seconds)
{
    double days = 0, parts[3] = {0};
    const char *after_days = scan_unsigned(text, &days);
    if (after_days && !*after_days) { /* plain seconds, as most logs have them */
        *seconds = days;
        return true;
    }
    bool has_days = after_days && *after_days == '-';
    text = has_days ? after_days + 1 : text;
    size_t count = 0;
    do {
        text = scan_unsigned(text + (count > 0), &parts[count]);
        if (!text)
            return false;
    } while (++count < BL_COUNT(parts) && *text == ':');
    if (has_days || count == 3)
        *seconds = (has_days ? days * 86400 : 0) + parts[0] * 3600 + parts[1] * 60 + parts[2];
    else
        *seconds = count == 2 ? parts[0] * 60 + parts[1] : parts[0];
    return *skip_blanks(text) == '\0';
}

static bool scan_suffixed(const char *text, double *seconds)
{
    static const struct {
        const char *suffix;
        double seconds;
    } units[] = {
        {"ms", 0.001}, {"min", 60}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}, {"w", 604800},
    };

    *seconds = 0;
    do {
        double amount;
        text = scan_unsigned(text, &amount);
        if (!text)
            return false;
        text = skip_blanks(text);
        size_t u = 0;
        while (u < BL_COUNT(units) &&
               strncasecmp(text, units[u].suffix, strlen(units[u].suffix)) != 0)
            u++;
        if (u == BL_COUNT(units))
            return false;
        *seconds += amount * units[u].seconds;
        text = skip_blanks(text + strlen(units[u].suffix));
    } while (*text);
    return true;
}

bool bl_parse_duration(const char *text, bl_time *value, bl_error *error)
{
    double seconds;
    if (!scan_clock(skip_blanks(text), &seconds) && !scan_suffixed(skip_blanks(text), &seconds))
        return bl_fail(
            error, "'%.60s' is not a duration; write it like 90s, 15m, 4h, 2d or 1-02:03:04", text);
    if (seconds > bl_seconds(BL_TIME_MAX))
        return bl_fail(error, "'%.60s' is too long; the limit is 10^10 seconds", text);
    *value = llround(seconds * (double)BL_SECOND);
    return true;
}

bool bl_parse_size(const char *text, int64_t *bytes, bl_error *error)
{
    static const char prefixes[] = "kmgtp";
    double amount;
    const char *at = scan_unsigned(skip_blanks(text), &amount);
    if (at) {
        at = skip_blanks(at);
        const char *prefix = *at ? strchr(prefixes, *at | 0x20) : NULL;
        if (prefix) {
            amount = ldexp(amount, 10 * (int)(prefix - prefixes + 1));
            at += (at[1] | 0x20) == 'i' && (at[2] | 0x20) == 'b' ? 2 : 1;
        }
        at += *at == 'b' || *at == 'B';
    }
    if (!at || *skip_blanks(at))
        return bl_fail(error, "'%.60s' is not a size; write it like 512M, 4GB or 1.5TiB", text);
    if (amount > (double)BL_SIZE_MAX)
        return bl_fail(error, "'%.60s' is too large; the limit is 64 PiB", text);
    *bytes = llround(amount);
    return true;
}

/* Ends a text with an ellipsis, between two characters, if its `length` did not fit in `size`. */
static void mark_cut(char *text, size_t size, size_t length)
{
    static const char ellipsis[] = "…";
    if (length < size)
        return;
    memcpy(text + bl_utf8_start(text, size - sizeof ellipsis), ellipsis, sizeof ellipsis);
}

bl_label bl_labelf(const char *format, ...)
{
    bl_label label;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    mark_cut(label.text, sizeof label.text, (size_t)length);
    return label;
}

bl_title bl_titlef(const char *format, ...)
{
    bl_title title;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(title.text, sizeof title.text, format, arguments);
    va_end(arguments);
    mark_cut(title.text, sizeof title.text, (size_t)length);
    return title;
}

bl_label bl_in_lower_case(const char *text)
{
    bl_label label = bl_labelf("%s", text);
    for (char *letter = label.text; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return label;
}

void bl_title_append(bl_title *title, const char *before, const char *text)
{
    *title = bl_titlef("%s%s%s", title->text, before, text);
}

static const bl_label undefined = {"-"};

static bl_label two_units(long long count, int per_major, char major, char minor)
{
    if (count % per_major == 0)
        return bl_labelf("%lld%c", count / per_major, major);
    return bl_labelf("%lld%c %lld%c", count / per_major, major, count % per_major, minor);
}

const char *bl_list_joint(size_t position, size_t count)
{
    return position == 0 ? "" : position + 1 == count ? " and " : ", ";
}

bl_label bl_human_duration(double seconds)
{
    if (!isfinite(seconds))
        return undefined;
    if (seconds < 0)
        return bl_labelf("-%s", bl_human_duration(-seconds).text);
    if (seconds < 10)
        return bl_labelf("%gs", round(seconds * 100) / 100);
    if (llround(seconds) < 60)
        return bl_labelf("%llds", llround(seconds));
    if (llround(seconds) < 3600)
        return two_units(llround(seconds), 60, 'm', 's');
    if (llround(seconds / 60) < 1440)
        return two_units(llround(seconds / 60), 60, 'h', 'm');
    return two_units(llround(seconds / 3600), 24, 'd', 'h');
}

bl_label bl_human_size(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    if (!isfinite(bytes))
        return undefined;
    size_t u = 0;
    for (; fabs(bytes) >= 1024 && u + 1 < BL_COUNT(units); u++)
        bytes /= 1024;
    return bl_labelf("%g %s", round(bytes * 100) / 100, units[u]);
}

bl_label bl_human_count(double count)
{
    if (!isfinite(count))
        return undefined;
    if (fabs(count) >= 1e18)
        return bl_labelf("%.3g", count);
    bl_label plain = bl_labelf("%lld", llround(count)), grouped = {{0}};
    size_t length = strlen(plain.text), out = 0;
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && is_digit(plain.text[i - 1]) && (length - i) % 3 == 0)
            grouped.text[out++] = ',';
        grouped.text[out++] = plain.text[i];
    }
    return grouped;
}

bl_label bl_human_tally(double count, const char *noun)
{
    return bl_labelf("%s %s%s", bl_human_count(count).text, noun, count == 1 ? "" : "s");
}

bl_label bl_human_amount(double amount)
{
    double size = fabs(amount);
    if (!isfinite(amount))
        return undefined;
    if (size >= 1e12)
        return bl_labelf("%.3g", amount);
    if (size >= 1e9)
        return bl_labelf("%.2fG", amount / 1e9);
    if (size >= 1e6)
        return bl_labelf("%.2fM", amount / 1e6);
    if (size >= 1000 || amount == round(amount))
        return bl_human_count(amount);
    if (size < 0.1)
        return bl_labelf("%.2g", amount);
    return bl_labelf(size >= 10 ? "%.1f" : "%.2f", amount);
}

bl_label bl_human_percent(double fraction)
{
    return isfinite(fraction) ? bl_labelf("%.1f%%", 100 * fraction) : undefined;
}

/* A jobs file has millions of these, and printf would take most of the time to write it. */
bl_label bl_exact_integer(int64_t value)
{
    char digits[20];
    size_t count = 0;
    for (uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value; rest > 0 || count == 0;
         rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    bl_label label = {"-"};
    for (char *at = label.text + (value < 0); count > 0;)
        *at++ = digits[--count];
    return label;
}

bl_label bl_exact_seconds(bl_time time)
{
    if (time % BL_SECOND == 0)
        return bl_exact_integer(time / BL_SECOND);
    bl_label label = bl_labelf("%s%lld.%03lld", time < 0 ? "-" : "", llabs(time / BL_SECOND),
                               llabs(time % BL_SECOND));
    for (size_t end = strlen(label.text); label.text[end - 1] == '0'; end--)
        label.text[end - 1] = '\0';
    return label;
}

/* Scaled by an exact power of ten, a usual value is off by far less than `doubt`, so its digits are
 * certain unless it lies halfway. Those, and values that need an exponent, are left to printf. */
bl_label bl_ten_digits(double value)
{
    const double doubt = 1e-4;
    if (value == 0 && !signbit(value))
        return bl_exact_integer(0);
    int64_t scale = 1;
    while (value >= 1e-3 && value * (double)scale < 1e9)
        scale *= 10;
    double scaled = value * (double)scale;
    if (!(scaled >= 1e9 && scaled < 1e10 - 1) || fabs(scaled - floor(scaled) - 0.5) < doubt)
        return bl_labelf("%.10g", value);
    int64_t digits = llround(scaled);
    bl_label label = bl_exact_integer(digits / scale);
    if (digits % scale == 0)
        return label;
    /* A leading 1 keeps the decimals' zeros, and gives its place to the point. */
    bl_label decimals = bl_exact_integer(scale + digits % scale);
    decimals.text[0] = '.';
    size_t length = strlen(decimals.text);
    while (decimals.text[length - 1] == '0')
        length--;
    memcpy(label.text + strlen(label.text), decimals.text, length);
    return label;
}

bl_label bl_exact_real(double value)
{
    for (int digits = 15;; digits++) {
        bl_label label = bl_labelf("%.*g", digits, value == 0 ? 0 : value);
        char *comma = strchr(label.text, ','); /* a host program may have set a locale */
        if (comma)
            *comma = '.';
        double again;
        if (digits == 17 || (bl_scan_real(label.text, &again) && again == value))
            return label;
    }
}

bl_label bl_exact_duration(bl_time time)
{
    static const bl_time lengths[] = {BL_DAY, BL_HOUR, BL_MINUTE};
    for (size_t i = 0; time > 0 && i < sizeof lengths / sizeof *lengths; i++)
        if (time % lengths[i] == 0)
            return bl_labelf("%lld%c", (long long)(time / lengths[i]), "dhm"[i]);
    return bl_labelf("%.40ss", bl_exact_seconds(time).text);
}

bl_label bl_exact_size(int64_t bytes)
{
    static const char prefixes[] = "KMGTP";
    size_t steps = 0;
    for (; bytes > 0 && bytes % BL_KIB == 0 && prefixes[steps]; steps++)
        bytes /= BL_KIB;
    return steps ? bl_labelf("%lld%ciB", (long long)bytes, prefixes[steps - 1])
                 : bl_exact_integer(bytes);
}
