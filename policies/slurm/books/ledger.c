#include "policies/slurm/books/ledger.h"

#include <math.h>

#include "base/divide.h"

/* Slurm's own approximation: one half-life leaves 0.50007. */
static double decay_over(const bl_ledger *self, bl_time time)
{
    double half_life = bl_seconds(self->rules->half_life);
    return half_life > 0 ? pow(1 - 0.693 / BL_MAX(half_life, 1), bl_seconds(time)) : 1;
}

/* Slurm decays a stretch of use as if all of it had come at its beginning. */
static double seconds_booked(const bl_ledger *self, const bl_ledger_meter *meter, bl_time time)
{
    return bl_seconds(time) * (meter->decays ? decay_over(self, time) : 1);
}

bl_ledger bl_ledger_make(const bl_slurm_rules *rules, const bl_site_clock *clock, bool books_ends,
                         bl_time now, bl_time phase)
{
    bl_time period = rules->calc_period, updated = now - bl_modulo(now - phase, period);
    return (bl_ledger){.rules = rules,
                       .clock = clock,
                       .books_ends = books_ends,
                       .updated = updated,
                       .resets = bl_site_clock_resets(clock, updated)};
}

bool bl_ledger_add_meter(bl_ledger *self, bool decays, bl_error *error)
{
    return bl_vec_push(&self->meters, (bl_ledger_meter){.decays = decays}, error);
}

void bl_ledger_recall(bl_ledger *self, uint32_t number, double rate, bl_time start, bl_time end)
{
    bl_ledger_meter *meter = &self->meters.items[number];
    bl_time length = BL_MAX(end - BL_MAX(start, self->resets.last), 0);
    double per_second = meter->decays ? -log(decay_over(self, BL_SECOND)) : 0;
    if (self->clock->reset == BL_RESET_NOW)
        return;
    meter->booked += per_second > 0 ? rate * (1 - decay_over(self, length)) / per_second *
                                          decay_over(self, BL_MAX(self->updated - end, 0))
                                    : rate * bl_seconds(length);
}

/* If it closes more than one, no job may have started or ended in them. */
static void close_periods(bl_ledger *self, int64_t count)
{
    bl_time period = self->rules->calc_period, end = self->updated + count * period;
    bool resets = end >= self->resets.next;
    /* A reset comes at the end of a period, just before that period is booked. */
    if (resets) {
        self->resets = bl_site_clock_resets(self->clock, end);
        count = BL_MIN(count, (end - self->resets.last) / period + 1);
    }
    double kept = decay_over(self, period), all_kept = pow(kept, (double)count);
    double whole = bl_seconds(period) * (double)count;
    double decayed = count == 1 ? whole * kept
                     : kept < 1 ? bl_seconds(period) * kept * (1 - all_kept) / (1 - kept)
                                : whole;
    for (size_t i = 0; i < self->meters.count; i++) {
        bl_ledger_meter *each = &self->meters.items[i];
        double before = resets ? 0 : (each->booked + each->ended) * (each->decays ? all_kept : 1);
        double used = before + (each->rate * (each->decays ? decayed : whole) - each->shortfall);
        /* Amounts too small to matter would become denormal, and slow. */
        each->booked = used < 1e-100 ? 0 : used;
        each->ended = each->shortfall = 0;
    }
    self->updated = end;
}

void bl_ledger_advance(bl_ledger *self, bl_time now)
{
    int64_t count = (now - self->updated) / self->rules->calc_period;
    if (count > 0)
        close_periods(self, 1);
    if (count > 1)
        close_periods(self, count - 1);
}

static double shortfall_of(const bl_ledger *self, const bl_ledger_meter *meter, bl_time start)
{
    bl_time period = self->rules->calc_period;
    return start > self->updated ? seconds_booked(self, meter, period) -
                                       seconds_booked(self, meter, self->updated + period - start)
                                 : 0;
}

void bl_ledger_start(bl_ledger *self, uint32_t number, double rate, bl_time now)
{
    bl_ledger_meter *meter = &self->meters.items[number];
    meter->jobs++;
    meter->rate += rate;
    meter->shortfall += rate * shortfall_of(self, meter, now);
}

void bl_ledger_stop(bl_ledger *self, uint32_t number, double rate, bl_time start, bl_time now)
{
    bl_ledger_meter *meter = &self->meters.items[number];
    if (self->books_ends)
        meter->ended += rate * seconds_booked(self, meter, now - BL_MAX(start, self->updated));
    meter->rate -= rate;
    meter->shortfall -= rate * shortfall_of(self, meter, start);
    /* Starting from an exact 0 keeps rounding errors from adding up. */
    if (--meter->jobs == 0)
        meter->rate = meter->shortfall = 0;
}

bool bl_ledger_forgets(const bl_ledger *self, uint32_t meter)
{
    return self->resets.next != BL_NEVER ||
           (self->meters.items[meter].decays && self->rules->half_life > 0);
}

bl_time bl_ledger_stays_above(const bl_ledger *self, uint32_t meter, double amount)
{
    double kept = self->meters.items[meter].decays ? decay_over(self, self->rules->calc_period) : 1;
    if (kept == 1)
        return self->resets.next;
    double periods = floor(log(amount / bl_ledger_used(self, meter)) / log(kept));
    return BL_MIN(self->updated + (bl_time)fmax(periods, 0) * self->rules->calc_period,
                  self->resets.next);
}
