#include "policies/outlook.h"

#include <math.h>

#include "base/assert.h"
#include "base/divide.h"

/* Weather moves prices and carbon, and lasts for about a day. This figure is assumed. */
#define HALF_LIFE (12 * BL_HOUR)

typedef struct observation {
    int64_t slot;
    double mean;
} observation;

struct bl_outlook {
    bl_view *view;
    bl_signal_kind kind;
    bl_outlook_terms terms;
    bl_time origin; /* where slot 0 begins */

    observation *seen; /* a cache: slot s is at s modulo `seen_count` */
    int64_t seen_count;

    /* The forecast is made once in each slot, and only as far as it is asked for. */
    int64_t present;
    int64_t frontier; /* the slot that holds the horizon */
    double latest;    /* the value at the horizon */
    double anomaly;   /* what is left of its excess over the usual, by the forecast's last slot */
    double fading;    /* what is left of that after a slot */
    double *sums;     /* of the first 0, 1, 2... slots from the present one */
    int64_t count, most;
};

static int64_t slot_of(const bl_outlook *self, bl_time time)
{
    return bl_divide_down(time - self->origin, self->terms.step);
}

static bl_time start_of(const bl_outlook *self, int64_t slot)
{
    return self->origin + slot * self->terms.step;
}

/* Of a slot before the frontier. NaN if it is before the series. */
static double observed(bl_outlook *self, int64_t slot)
{
    observation *kept = &self->seen[bl_modulo(slot, self->seen_count)];
    if (kept->slot != slot)
        *kept =
            (observation){slot, bl_view_signal_mean(self->view, self->kind, start_of(self, slot),
                                                    start_of(self, slot + 1))};
    return kept->mean;
}

/* Of a slot from the frontier on. NaN if no cycle has been seen yet. */
static double usual(bl_outlook *self, int64_t slot)
{
    int64_t cycle = self->terms.cycle / self->terms.step, count = 0;
    double sum = 0;
    slot -= ((slot - self->frontier) / cycle + 1) * cycle;
    for (; count < self->terms.history; count++, slot -= cycle) {
        double mean = observed(self, slot);
        if (isnan(mean))
            break;
        sum += mean;
    }
    return count ? sum / (double)count : (double)NAN;
}

static void begin_forecast(bl_outlook *self, int64_t present)
{
    bl_time horizon = bl_view_signal_horizon(self->view, self->kind);
    self->present = present;
    self->frontier = slot_of(self, horizon);
    self->latest = bl_view_signal_mean(self->view, self->kind, horizon, horizon + 1);
    self->anomaly = self->latest - usual(self, self->frontier);
    self->anomaly = isnan(self->anomaly) ? 0 : self->anomaly;
    self->count = 0;
}

static void extend_forecast(bl_outlook *self)
{
    BL_ASSERT(self->count < self->most);
    int64_t slot = self->present + self->count;
    double mean = (double)NAN;
    if (slot < self->frontier) {
        mean = observed(self, slot);
    } else if (slot > self->frontier) {
        self->anomaly *= self->fading;
        mean = usual(self, slot) + self->anomaly;
    }
    self->sums[self->count + 1] = self->sums[self->count] + (isnan(mean) ? self->latest : mean);
    self->count++;
}

/* The integral from the start of the present slot, with time in slots. */
static double sum_until(bl_outlook *self, bl_time time)
{
    bl_time since = time - start_of(self, self->present), step = self->terms.step;
    int64_t whole = since / step;
    while (self->count <= whole)
        extend_forecast(self);
    return self->sums[whole] +
           (self->sums[whole + 1] - self->sums[whole]) * (double)(since % step) / (double)step;
}

double bl_outlook_mean(bl_outlook *self, bl_time start, bl_time length)
{
    int64_t present = slot_of(self, bl_view_now(self->view));
    if (present != self->present)
        begin_forecast(self, present);
    double until_end = sum_until(self, start + length);
    return (until_end - sum_until(self, start)) * (double)self->terms.step / (double)length;
}

bl_time bl_outlook_next_slot(const bl_outlook *self, bl_time time)
{
    return start_of(self, slot_of(self, time) + 1);
}

bl_outlook *bl_outlook_create(bl_view *view, bl_signal_kind kind, bl_outlook_terms terms,
                              bl_time reach, bl_error *error)
{
    bl_outlook start = {.view = view,
                        .kind = kind,
                        .terms = terms,
                        .origin = bl_view_signal_origin(view, kind),
                        .seen_count = (terms.history * terms.cycle + reach) / terms.step + 2,
                        .present = INT64_MIN,
                        .fading = exp2(-(double)terms.step / HALF_LIFE),
                        .most = reach / terms.step + 2};
    bl_outlook *self = bl_duplicate(&start, 1, sizeof start, error);
    if (!self || !(self->seen = bl_alloc((size_t)self->seen_count, sizeof *self->seen, error)) ||
        !(self->sums = bl_alloc((size_t)self->most + 1, sizeof *self->sums, error))) {
        bl_outlook_destroy(self);
        return NULL;
    }
    for (int64_t i = 0; i < self->seen_count; i++)
        self->seen[i].slot = INT64_MIN;
    return self;
}

void bl_outlook_destroy(bl_outlook *self)
{
    if (self) {
        free(self->seen);
        free(self->sums);
    }
    free(self);
}
