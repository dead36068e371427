#include "policies/recent_use.h"

#include <math.h>

bool bl_recent_use_admit(bl_recent_use *self, uint32_t consumer, bl_error *error)
{
    return bl_vec_extend(&self->consumers, (size_t)consumer + 1, error);
}

/* The mean closes half of its distance to what is held in each half-life. */
static double mean_at(const bl_recent_use *self, const bl_consumer *of, bl_time time)
{
    double left = exp2((double)(of->since - time) / (double)self->half_life);
    return (double)of->cores + (of->mean - (double)of->cores) * left;
}

double bl_recent_use_of(const bl_recent_use *self, uint32_t consumer, bl_time now)
{
    const bl_consumer *of = &self->consumers.items[consumer];
    bl_time beginning = now - now % self->period;
    return of->since < beginning ? mean_at(self, of, beginning) : of->published;
}

void bl_recent_use_count(bl_recent_use *self, uint32_t consumer, int64_t cores, bl_time now)
{
    bl_consumer *of = &self->consumers.items[consumer];
    *of = (bl_consumer){.cores = of->cores + cores,
                        .mean = mean_at(self, of, now),
                        .since = now,
                        .published = bl_recent_use_of(self, consumer, now)};
}
