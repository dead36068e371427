/* A limit on how many things may happen in a minute, as a bucket of tokens. It refills evenly, and
 * holds what one interval brings, and the part of a token that may be left from the one before. */
#ifndef BL_BASE_THROTTLE_H
#define BL_BASE_THROTTLE_H

#include "base/memory.h"
#include "batchlab/time.h"

/* Start with the first two set, which makes a full one. */
typedef struct bl_throttle {
    int32_t per_minute; /* 0 for no limit */
    bl_time interval;   /* at most a minute */
    bl_time asked;      /* when it was last asked, if it has a limit */
    int64_t lacking;    /* then; a token counts BL_MINUTE, so that refilling needs no division */
} bl_throttle;

/* Takes as many of `wanted` tokens as there are at `time`, which must not be before `asked`. */
static inline int32_t bl_throttle_take(bl_throttle *throttle, bl_time time, int32_t wanted)
{
    int64_t rate = throttle->per_minute;
    if (rate == 0)
        return wanted;
    int64_t refill = BL_MIN(time - throttle->asked, BL_MINUTE) * rate;
    int64_t full = rate * throttle->interval + BL_MINUTE - 1;
    throttle->lacking = BL_MAX(throttle->lacking - refill, 0);
    throttle->asked = time;
    int32_t taken = (int32_t)BL_MIN(wanted, (full - throttle->lacking) / BL_MINUTE);
    throttle->lacking += taken * BL_MINUTE;
    return taken;
}

#endif
