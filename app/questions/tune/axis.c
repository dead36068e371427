#include "app/questions/tune/axis.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/spec.h"

enum {
    VALUES_MAX = 10001,
    FEWEST_STEPS = 48, /* of a range whose step is ours to choose */
    RUNGS_PER_DECADE = 12,
    DECADES_ABOVE_ZERO = 4 /* of a logarithmic range that begins at 0 */
};

/* In a list, this word stands for the present value. */
static const char PRESENT[] = "present";

typedef enum quantity_kind {
    WHOLE,
    REAL,
    DURATION, /* in seconds */
    SIZE,
    POWER, /* in watts */
} quantity_kind;

typedef struct quantity {
    double amount;
    quantity_kind kind;
} quantity;

/* 5M is a size and 5m a duration. */
static bool read_quantity(const char *text, quantity *read)
{
    bl_error unused;
    int64_t whole;
    if (bl_parse_real(text, &read->amount, &unused))
        read->kind = strpbrk(text, ".") || read->amount != rint(read->amount) ? REAL : WHOLE;
    else if (strchr(text, 'W') && bl_parse_watts(text, &read->amount, &unused))
        read->kind = POWER;
    else if (strpbrk(text, "KMGTPB") && bl_parse_size(text, &whole, &unused))
        *read = (quantity){(double)whole, SIZE};
    else if (bl_parse_duration(text, &whole, &unused))
        *read = (quantity){bl_seconds(whole), DURATION};
    else
        return false;
    return true;
}

static bl_label write_quantity(double amount, quantity_kind kind)
{
    return kind == DURATION ? bl_exact_duration(llround(amount * BL_SECOND))
           : kind == SIZE   ? bl_exact_size(llround(amount))
           : kind == POWER  ? bl_labelf("%skW", bl_ten_digits(amount / 1000).text)
           : kind == WHOLE  ? bl_exact_integer(llround(amount))
                            : bl_ten_digits(amount);
}

static bool add_value(bl_tuning_axis *axis, const char *text, bl_error *error)
{
    bl_name name;
    if (!bl_names_intern(&axis->values, text, strlen(text), &name, error))
        return false;
    axis->count = (int32_t)bl_names_count(&axis->values) - 1;
    return axis->count <= VALUES_MAX ||
           bl_fail(error, "that is over 10,000 values; give fewer, or a larger step");
}

/* The largest round amount of this kind that is at most `most`, or else the smallest. */
static double round_amount(double most, quantity_kind kind)
{
    static const double durations[] = {86400, 21600, 3600, 900, 300, 60, 15, 5, 1};
    if (kind == SIZE)
        return fmax(exp2(floor(log2(most))), 1);
    for (size_t i = 0; kind == DURATION && most >= 1 && most < 10 * durations[0]; i++)
        if (durations[i] <= most)
            return durations[i];
    double unit = kind == DURATION && most >= 1 ? durations[0] : 1,
           power = unit * pow(10, floor(log10(most / unit)));
    return kind == WHOLE ? fmax(power, 1) : power;
}

typedef struct span {
    double low, high;
    quantity_kind kind;
} span;

static bool add_amount(bl_tuning_axis *axis, span range, double amount, bl_error *error)
{
    return add_value(
        axis, write_quantity(fmin(fmax(amount, range.low), range.high), range.kind).text, error);
}

static bool add_steps(bl_tuning_axis *axis, span range, double step, bl_error *error)
{
    const double slack = 1e-9; /* so that 0.1..0.7:0.2 reaches its end */
    bool ok = true;
    for (int64_t i = 0; ok && (double)i <= (range.high - range.low) / step + slack; i++) {
        double amount = range.low + (double)i * step;
        ok = i < VALUES_MAX
                 ? add_amount(axis, range, fabs(amount) < step * slack ? 0 : amount, error)
                 : bl_fail(error, "that is over 10,000 values; give a larger step");
    }
    return ok;
}

/* Whole numbers are all tried if they are not too many. Otherwise the values are the ends, and the
 * multiples of a round step between them. */
static bool add_evenly(bl_tuning_axis *axis, span range, bl_error *error)
{
    double width = range.high - range.low;
    if (width == 0 || (range.kind == WHOLE && width < VALUES_MAX))
        return add_steps(axis, range, 1, error);
    double step = round_amount(width / (range.kind == WHOLE ? 500 : FEWEST_STEPS), range.kind);
    axis->is_our_choice = true;
    bool ok = true;
    for (int64_t i = 0, last = llround(ceil(width / step)) + 1; ok && i <= last; i++)
        ok = add_amount(axis, range, (floor(range.low / step) + (double)i) * step, error);
    return ok;
}

static bool add_logarithmically(bl_tuning_axis *axis, span range, bl_error *error)
{
    if (range.low < 0 || range.high <= 0)
        return bl_fail(error, "a logarithmic range needs ends of 0 or more; leave out ':log'");
    double first = range.low > 0 ? range.low : range.high / pow(10, DECADES_ABOVE_ZERO),
           decades = log10(range.high / first), last = range.low;
    int rungs = (int)fmax(FEWEST_STEPS, fmin(ceil(RUNGS_PER_DECADE * decades), 1000));
    double ratio = pow(10, decades / rungs);
    axis->is_our_choice = true;
    bool ok = add_amount(axis, range, range.low, error);
    for (int i = 0; ok && decades > 0 && i < rungs; i++) {
        double amount = first * pow(ratio, i),
               unit = round_amount(amount * (ratio - 1), range.kind);
        amount = round(amount / unit) * unit;
        ok = amount <= last || add_amount(axis, range, amount, error);
        last = fmax(last, amount);
    }
    return ok && add_amount(axis, range, range.high, error);
}

/* `low` is cut up in place. A colon begins the spacing, so the ends cannot be written like 1:30. */
static bool parse_range(bl_tuning_axis *axis, char *low, bl_error *error)
{
    char *spacing = strstr(low, "..") + 2;
    spacing[-2] = '\0';
    const char *high = strsep(&spacing, ":");
    quantity from, to, step = {1, WHOLE};
    bool has_step = spacing && strcasecmp(spacing, "log") != 0;
    if (!read_quantity(low, &from) || !read_quantity(high, &to) ||
        (from.kind >= DURATION && to.kind >= DURATION && from.kind != to.kind) ||
        fmax(fabs(from.amount), fabs(to.amount)) > 1e15)
        return bl_fail(error,
                       "write both ends as numbers, durations, sizes or powers, as in 0..100, "
                       "0.5..0.9 or 1h..7d");
    if (has_step && (!read_quantity(spacing, &step) || step.amount <= 0))
        return bl_fail(error, "after the colon, write `log` or a step above 0");
    if (from.amount > to.amount)
        return bl_fail(error, "write the lower end first");
    span range = {from.amount, to.amount, BL_MAX(BL_MAX(from.kind, to.kind), step.kind)};
    axis->is_ordered = true;
    return has_step  ? add_steps(axis, range, step.amount, error)
           : spacing ? add_logarithmically(axis, range, error)
                     : add_evenly(axis, range, error);
}

static bool parse_list(bl_tuning_axis *axis, char *list, bl_error *error)
{
    size_t rises = 0, falls = 0;
    quantity last = {(double)NAN, REAL}, next;
    for (const char *item; (item = bl_next_item(&list)); last = next) {
        if (!*item || bl_names_find(&axis->values, item))
            return bl_fail(error, "'%.80s' is %s", item, *item ? "given twice" : "no value");
        if (!add_value(axis, item, error))
            return false;
        if (!read_quantity(item, &next))
            next.amount = (double)NAN;
        rises += next.amount > last.amount;
        falls += next.amount < last.amount;
    }
    axis->is_ordered = BL_MAX(rises, falls) + 1 == (size_t)axis->count;
    return axis->count > 0 || bl_fail(error, "give a range such as 1..8, or a list such as yes,no");
}

static bool parse(bl_tuning_axis *axis, bl_error *error)
{
    char *equals = strchr(axis->name, '=');
    if (!equals)
        return bl_fail(error, "write NAME=A..B for a range, or NAME=X,Y,Z for a list");
    *equals = '\0';
    axis->range = equals + 1;
    bool is_range = strstr(axis->range, "..") && !strpbrk(axis->range, ",/");
    char *pieces = bl_strdup(axis->range, error);
    bool ok = pieces && bl_knob_find(&axis->knob, axis->name, error) &&
              (is_range ? parse_range : parse_list)(axis, pieces, error);
    free(pieces);
    return ok;
}

bool bl_tuning_axis_parse(bl_tuning_axis *axis, const char *text, bl_error *error)
{
    *axis = (bl_tuning_axis){.name = bl_strdup(text, error)};
    return axis->name && (parse(axis, error) || bl_fail_in(error, "--vary %.200s", text));
}

void bl_tuning_axis_free(bl_tuning_axis *axis)
{
    free(axis->name);
    free(axis->present);
    bl_names_free(&axis->values);
    *axis = (bl_tuning_axis){0};
}

/* 0 if the value is the present one, and NaN if the two cannot be compared. */
static double distance_from(const char *present, const char *value)
{
    quantity a, b;
    if (strcmp(value, PRESENT) == 0 || (present && strcmp(value, present) == 0))
        return 0;
    return present && read_quantity(present, &a) && read_quantity(value, &b) ? b.amount - a.amount
                                                                             : (double)NAN;
}

bool bl_tuning_axis_settle(bl_tuning_axis *axis, const char *present, bl_error *error)
{
    double least = (double)INFINITY;
    axis->nearest = present && strcmp(present, "none") == 0 ? axis->count - 1 : axis->count / 2;
    for (int32_t at = 0; at < axis->count; at++) {
        double distance = fabs(distance_from(present, bl_tuning_axis_value(axis, at)));
        if (distance < least) {
            least = distance;
            axis->nearest = at;
        }
    }
    axis->has_present = least == 0 || (axis->is_our_choice && isfinite(least) &&
                                       axis->nearest > 0 && axis->nearest < axis->count - 1);
    return !present || (axis->present = bl_strdup(present, error)) != NULL;
}
